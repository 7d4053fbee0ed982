//! Comparisons of values, of sets and of sizes, and membership.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::meaning::{Form, Meaning};
use super::settle::refuse_wildcard;
use super::sketch::Sketch;
use super::{Checked, Checker, Failure};
use crate::base::{Diagnostic, Shape, Span, Value};
use crate::ir::{Comparison, Set, Term, TermKind};
use crate::syntax::ast::{self, Link};

/// The greatest bound of a set whose size is a value. Each possible size takes a formula of its own.
const MAX_BOUND: usize = 100_000;

impl Checker<'_> {
    pub(super) fn comparisons(
        &mut self,
        first: &ast::Expr,
        links: &[Link<ast::Comparison>],
        span: Span,
    ) -> Checked<Term> {
        use Comparison::{Equal, Less, LessOrEqual};
        let mut left = self.expression(first)?;
        let mut formulas = Vec::new();
        for link in links {
            let right = self.expression(&link.operand)?;
            let span = if links.len() == 1 { span } else { left.span.to(right.span) };
            formulas.push(match link.operator {
                ast::Comparison::Equal => self.compare(Equal, &left, &right, span)?,
                ast::Comparison::NotEqual => self.compare(Equal, &left, &right, span)?.negated(),
                ast::Comparison::Less => self.compare(Less, &left, &right, span)?,
                ast::Comparison::LessOrEqual => self.compare(LessOrEqual, &left, &right, span)?,
                ast::Comparison::Greater => self.compare(Less, &right, &left, span)?,
                ast::Comparison::GreaterOrEqual => self.compare(LessOrEqual, &right, &left, span)?,
                ast::Comparison::In => self.membership(&left, &right, span)?,
                ast::Comparison::NotIn => self.membership(&left, &right, span)?.negated(),
                ast::Comparison::Subset => self.inclusion(&left, &right, false, span)?,
            });
            left = right;
        }
        Ok(if formulas.len() == 1 { formulas.remove(0) } else { Term::all(formulas, span) })
    }

    pub(super) fn compare(
        &mut self,
        comparison: Comparison,
        a: &Meaning,
        b: &Meaning,
        span: Span,
    ) -> Checked<Term> {
        if let Some(formula) = self.compare_sizes(comparison, a, b, span)? {
            return Ok(formula);
        }
        let sketch = a.sketch.unify(&b.sketch).ok_or_else(|| self.incomparable(a, b, span))?;
        let are_values = match sketch {
            Sketch::Tuple(_) => sketch.is_value(),
            _ => a.sketch.is_value() && b.sketch.is_value(),
        };
        if comparison == Comparison::Equal && !are_values {
            refuse_wildcard(b)?;
            return self.inclusion(a, b, true, span);
        }
        let shape = self.value_shape(&sketch, span)?;
        let [a, b] = [a, b].map(|side| match side.sketch {
            Sketch::Integer => self.exact_term(side),
            _ => self.term_as(side, &shape),
        });
        Ok(Term::formula(TermKind::Compare(comparison, a?, b?), span))
    }

    fn incomparable(&self, a: &Meaning, b: &Meaning, span: Span) -> Failure {
        let (a, b) = if a.span.start <= b.span.start { (a, b) } else { (b, a) };
        let message =
            format!("cannot compare {} with {}", self.describe(&a.sketch), self.describe(&b.sketch));
        self.mismatch(message, &a.sketch, &b.sketch, span).into()
    }

    fn membership(&mut self, value: &Meaning, set: &Meaning, span: Span) -> Checked<Term> {
        let member = self.member_sketch(set)?;
        let sketch = value.sketch.unify(&member).ok_or_else(|| {
            let set = self.describe(&Sketch::set_of(member.clone(), None));
            let message = format!("{} cannot be a member of {set}", self.describe(&value.sketch));
            if value.sketch.member().is_some_and(|inner| inner.unify(&member).is_some()) {
                return Diagnostic::error(message)
                    .at(span)
                    .hint("`subset` says that one set lies inside another");
            }
            self.mismatch(message, &value.sketch, &member, span)
        })?;
        let shape = self.value_shape(&sketch, span)?;
        Ok(Term::formula(TermKind::In(self.term_as(value, &shape)?, self.set_as(set, &shape)?), span))
    }

    /// `a subset b`, and if `both_ways` also `b subset a`. False for an undefined `Set` value.
    fn inclusion(&mut self, a: &Meaning, b: &Meaning, both_ways: bool, span: Span) -> Checked<Term> {
        refuse_wildcard(a)?;
        let member = self
            .member_sketch(a)?
            .unify(&self.member_sketch(b)?)
            .ok_or_else(|| self.incomparable(a, b, span))?;
        let shape = self.value_shape(&member, span)?;
        let (small, large) = (self.set_as(a, &shape)?, self.set_as(b, &shape)?);
        let mut formulas: Vec<Term> = [a, b].into_iter().filter_map(|side| self.presence(side)).collect();
        formulas.push(Term::formula(TermKind::Subset(small.clone(), large.clone()), span));
        formulas.extend(both_ways.then(|| Term::formula(TermKind::Subset(large, small), span)));
        Ok(if formulas.len() == 1 { formulas.remove(0) } else { Term::all(formulas, span) })
    }

    /// A comparison of a size with a constant or another size; none if it is of another kind.
    fn compare_sizes(
        &self,
        comparison: Comparison,
        a: &Meaning,
        b: &Meaning,
        span: Span,
    ) -> Checked<Option<Term>> {
        let (Some(forth), Some(back)) = (size_at_most(a, b, span)?, size_at_most(b, a, span)?) else {
            return Ok(None);
        };
        Ok(Some(match comparison {
            Comparison::LessOrEqual => forth,
            Comparison::Less => back.negated(),
            Comparison::Equal => Term::all(vec![forth, back], span),
        }))
    }

    /// The size of a set as an integer term, which it can be only if it has a bound.
    pub(super) fn bounded_size(&self, set: &Set, most: Option<usize>, span: Span) -> Checked<Term> {
        let most = most.ok_or_else(|| {
            Diagnostic::error("using the size of an unbounded set as a value is not automatic")
                .at(span)
                .note("a size may be compared with a constant or with the size of a bounded set, but not with a value that varies")
                .hint("write `size(S) >= 3` or `size(S) % 2`; `show S` prints the size of a set")
        })?;
        let integer = |value: u64| Term::value(Value::int(value), Shape::Int, span);
        Ok(sizes(most, span)?
            .fold(integer(0), |fewer, size| Term::choice(&at_least(set, size, span), &integer(size), &fewer)))
    }
}

/// `a <= b`, if one is a size and the other a size or a constant.
fn size_at_most(a: &Meaning, b: &Meaning, span: Span) -> Checked<Option<Term>> {
    Ok(Some(match (&a.form, &b.form, a.constant(), b.constant()) {
        (Form::Size(set, _), _, _, Some(bound)) => at_least_constant(set, &(bound + 1), span)?.negated(),
        (_, Form::Size(set, _), Some(bound), _) => at_least_constant(set, bound, span)?,
        (Form::Size(small, small_most), Form::Size(large, large_most), ..) => {
            let decisive =
                [*small_most, large_most.map(|most| most.saturating_add(1))].into_iter().flatten().min();
            let decisive = decisive.ok_or_else(|| {
                Diagnostic::error("comparing the sizes of two unbounded sets is not automatic")
                    .at(span)
                    .note("an automaton cannot count without bound")
                    .hint("compare each with a constant, or compare remainders: `size(S) % 2 = size(T) % 2`")
            })?;
            let keeps_up = |size| at_least(small, size, span).implies(&at_least(large, size, span));
            Term::all(sizes(decisive, span)?.map(keeps_up).collect(), span)
        }
        _ => return Ok(None),
    }))
}

/// From 1 to `most`.
fn sizes(most: usize, span: Span) -> Checked<impl Iterator<Item = u64>> {
    if most > MAX_BOUND {
        let message = format!("this set may have {most} members, and a size may vary only up to {MAX_BOUND}");
        return Err(Diagnostic::limit(message).at(span).hint("compare the size with a constant").into());
    }
    Ok(1..=most as u64)
}

fn at_least_constant(set: &Set, size: &BigInt, span: Span) -> Checked<Term> {
    if !size.is_positive() {
        return Ok(Term::truth(true, span));
    }
    let size = size.to_u64().ok_or_else(|| {
        Diagnostic::limit("a size may be compared only with constants below 2^64 - 1").at(span)
    })?;
    Ok(at_least(set, size, span))
}

fn at_least(set: &Set, size: u64, span: Span) -> Term {
    Term::formula(TermKind::AtLeast(set.clone(), size), span)
}
