//! Set expressions, and concatenation.

use std::sync::Arc;

use super::arithmetic::not_automatic;
use super::expression::word;
use super::meaning::{Combination, Form, Meaning};
use super::sketch::Sketch;
use super::{Checked, Checker, Failure};
use crate::base::{Alphabet, Diagnostic, Letter, Shape, Span, Value, Word};
use crate::ir::{Set, SetKind, Term, TermKind};
use crate::syntax::ast::{self, Operator};

impl Checker<'_> {
    /// `{a, b}`.
    pub(super) fn listed(&mut self, members: Vec<Meaning>, span: Span) -> Checked<Meaning> {
        let sketch = members.iter().try_fold(Sketch::Any, |known, member| self.expect(member, &known))?;
        let sketch = Sketch::set_of(sketch, Some(members.len()));
        Ok(Meaning::new(Form::Listed(members), sketch, span))
    }

    /// `{ pattern: domain | condition }`.
    pub(super) fn comprehension(
        &mut self,
        pattern: &ast::Pattern,
        domain: &ast::Expr,
        condition: &ast::Expr,
        span: Span,
    ) -> Checked<Meaning> {
        let domain = self.expression(domain)?;
        let set = self.set(&domain)?;
        let set = self.scoped(|this| {
            let binder = this.bind_whole(pattern, &set)?;
            Ok(Set::comprehension(vec![binder], this.formula(condition)?, span))
        })?;
        let sketch = Sketch::set_of((&set.element).into(), domain.sketch.most());
        Ok(Meaning::new(Form::Set(set), sketch, span))
    }

    pub(super) fn load(&mut self, path: &ast::Text, span: Span) -> Checked<Meaning> {
        let table = self.oracle.load(path, None).map_err(|error| error.at(span))?.ok_or(Failure::Silent)?;
        let element = table.shape.clone();
        if element.tracks().is_empty() {
            return Ok(Term::truth(table.start_accepts(), span).into());
        }
        Ok(Meaning::set(Set::new(SetKind::Table(Arc::new(table)), element, span), span))
    }

    /// `first union a union b`, and likewise for `inter` and `minus`.
    pub(super) fn combine(
        &mut self,
        operator: Operator,
        first: Meaning,
        rest: Vec<Meaning>,
        span: Span,
    ) -> Checked<Meaning> {
        let mut member = self.member_sketch(&first)?;
        for operand in &rest {
            self.member_sketch(operand)?;
            member = self.expect(operand, &Sketch::set_of(member, None))?.member().unwrap_or(Sketch::Any);
        }
        let combined = |combination, operands: Vec<Meaning>| {
            let mut bounds = operands.iter().map(|operand| operand.sketch.most());
            let most = match combination {
                Combination::Union => bounds.try_fold(0usize, |sum, most| sum.checked_add(most?)),
                Combination::Intersection => bounds.flatten().min(),
                _ => bounds.next().flatten(),
            };
            Meaning::new(Form::Combined(combination, operands), Sketch::set_of(member.clone(), most), span)
        };
        let result = match operator {
            Operator::Union => combined(Combination::Union, [vec![first], rest].concat()),
            Operator::Inter => combined(Combination::Intersection, [vec![first], rest].concat()),
            _ if rest.len() == 1 => combined(Combination::Difference, [vec![first], rest].concat()),
            _ => combined(Combination::Difference, vec![first, combined(Combination::Union, rest)]),
        };
        if result.wildcard.is_some() || !member.is_complete() {
            return Ok(result);
        }
        let set = self.set(&result)?;
        let sketch = Sketch::set_of((&set.element).into(), result.sketch.most());
        Ok(Meaning::new(Form::Set(set), sketch, span))
    }

    /// `first ++ a ++ b`.
    pub(super) fn concatenation(&mut self, first: Meaning, rest: Vec<Meaning>) -> Checked<Meaning> {
        let mut result = first;
        // Neighbouring literals are joined first, so that a long row of them takes linear time.
        for run in rest.chunk_by(|a, b| literal_word(a).is_some() && literal_word(b).is_some()) {
            let letters =
                || run.iter().filter_map(literal_word).flat_map(|word| word.iter().copied()).collect();
            let right = match run {
                [only] => only.clone(),
                _ => word(letters(), run[0].span.to(run[run.len() - 1].span)).into(),
            };
            let span = result.span.to(right.span);
            let are_words = result.sketch.is_word() && right.sketch.is_word();
            result = if are_words {
                self.join_words(&result, &right, span)?
            } else {
                self.join_sets(&result, &right, span)?
            };
        }
        Ok(result)
    }

    fn join_words(&mut self, left: &Meaning, right: &Meaning, span: Span) -> Checked<Meaning> {
        let (a, b) = (self.term(left)?, self.term(right)?);
        let (constant, varying, is_suffix) = match (literal_word(left), literal_word(right)) {
            (Some(a), Some(b)) => return Ok(word([&a[..], b].concat().into(), span).into()),
            (Some(_), None) => (a, b, false),
            _ if b.free.is_empty() => (b, a, true),
            _ if a.free.is_empty() => (a, b, false),
            _ => {
                let hint = "one side must be a constant word; `y in x ++ re\"[01]*\"` and `prefix(x, y)` say that `y` continues `x`";
                return Err(not_automatic("joining two words that vary", span, hint));
            }
        };
        let value = match &constant.kind {
            TermKind::Value(value) => Some(value.clone()),
            _ => self.oracle.value(&constant).map_err(|error| error.at(constant.span))?.flatten(),
        };
        let Some(Value::Word(letters)) = value else {
            return Ok(Term::new(TermKind::Undefined, varying.shape.clone(), span).into());
        };
        let added = Shape::Word(letters.iter().copied().collect());
        let (shape, nothing) = (added.join(&varying.shape).unwrap_or(added), Word::from([] as [Letter; 0]));
        let (before, after) = if is_suffix { (nothing, letters) } else { (letters, nothing) };
        Ok(Term::new(TermKind::Concat(before, varying, after), shape, span).into())
    }

    fn join_sets(&mut self, left: &Meaning, right: &Meaning, span: Span) -> Checked<Meaning> {
        let (mut operands, mut member) = (Vec::new(), Sketch::Known(Shape::Word(Alphabet::default())));
        for side in [left, right] {
            let set = if side.sketch.is_word() {
                self.listed(vec![side.clone()], side.span)?
            } else {
                side.clone()
            };
            member =
                set.sketch.member().and_then(|own| own.unify(&member)).filter(Sketch::is_word).ok_or_else(
                    || {
                        let message = format!(
                            "`++` joins words and sets of words, but this is {}",
                            self.describe(&side.sketch)
                        );
                        Diagnostic::error(message).at(side.span)
                    },
                )?;
            operands.push(set);
        }
        let suffixes = self.set_as(&operands[1], &self.value_shape(&member, span)?)?;
        if let Some(var) = suffixes.free.first() {
            if right.sketch.is_word() {
                let hint =
                    "a set may follow a word, as in `x ++ re\"0*\"`, and a constant word may precede it";
                return Err(not_automatic("a set of words before a word that varies", span, hint));
            }
            return Err(Diagnostic::error(format!(
                "the set after `++` may not have free variables, but `{}` is free in it",
                var.name
            ))
            .at(right.span)
            .note("shifting a set that varies is not automatic in general")
            .hint("for a constant word write `{ y: T | exists x: S. y = \"0\" ++ x }`")
            .into());
        }
        Ok(Meaning::new(
            Form::Combined(Combination::Concatenation, operands),
            Sketch::set_of(member, None),
            span,
        ))
    }
}

fn literal_word(meaning: &Meaning) -> Option<&Word> {
    match meaning.literal() {
        Some(Value::Word(letters)) => Some(letters),
        _ => None,
    }
}
