//! The plain evaluator: the meaning of the typed program, worked out on values and without automata.
//!
//! It shares nothing with the engine, so it serves as a second opinion on witnesses and in the differential tests.
//! It tries members one by one, and so cannot settle everything. But whatever it does answer is exact: a
//! quantifier over an infinite set is settled only by an example.

mod matching;
mod members;
mod terms;

use std::cmp::Ordering;

pub use members::Listing;

use crate::base::{Shape, Value};
use crate::ir::{Binder, Comparison, Set, SetKind, Term, TermKind, Var};

/// The answer depends on members that were not tried, or the steps ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unsettled;

pub type Answer<T> = Result<T, Unsettled>;

/// Evaluates terms and sets, given values for their free variables.
#[derive(Debug)]
pub struct Plain {
    /// For each variable its values, the innermost last.
    bindings: rustc_hash::FxHashMap<Var, Vec<Value>>,
    steps: usize,
    /// None if only members that are written out are tried.
    horizon: Option<usize>,
}

impl Plain {
    /// It gives up after `steps`. Of a set that may be infinite it tries the members of `len` up to `horizon`.
    pub fn new(steps: usize, horizon: usize) -> Plain {
        Plain { bindings: Default::default(), steps, horizon: Some(horizon) }
    }

    /// It leaves unsettled whatever needs the members of a set that is not written out.
    pub fn without_search(steps: usize) -> Plain {
        Plain { horizon: None, ..Plain::new(steps, 0) }
    }

    /// Gives a variable a value.
    pub fn bind(&mut self, var: &Var, value: Value) {
        self.bindings.entry(var.clone()).or_default().push(value);
    }

    /// Whether the values lie in their binders' sets and satisfy the formula.
    pub fn satisfies(&mut self, binders: &[Binder], values: &[Value], formula: &Term) -> Answer<bool> {
        self.within(binders, values, |plain| plain.holds(formula)).map(|holds| holds == Some(true))
    }

    /// Whether a formula is defined and true.
    pub fn holds(&mut self, formula: &Term) -> Answer<bool> {
        use TermKind::*;
        self.spend(1)?;
        Ok(match &formula.kind {
            Not(inner) => !self.holds(inner)?,
            And(parts) => self.all(parts, Plain::holds)?,
            Or(parts) => self.any(parts, Plain::holds)?,
            Iff(a, b) => self.holds(a)? == self.holds(b)?,
            Exists(binders, body) => self.exists(binders, body, true)?,
            Forall(binders, body) => !self.exists(binders, body, false)?,
            Compare(comparison, a, b) => {
                let shape = a.shape.join(&b.shape).unwrap_or(Shape::Int);
                let both = self.exact(a)?.zip(self.exact(b)?);
                both.is_some_and(|(a, b)| fulfils(*comparison, shape.compare(&a, &b)))
            }
            In(term, set) => match self.value(term)? {
                Some(value) => self.contains(set, &value)?,
                None => false,
            },
            Subset(a, b) => !self.some_member(a, |plain, member| Ok(!plain.contains(b, member)?))?,
            Defined(term) => self.value(term)?.is_some(),
            Prefix(a, b) => self.word(a)?.zip(self.word(b)?).is_some_and(|(a, b)| b.starts_with(&a)),
            Lexicographic(comparison, a, b) => {
                self.word(a)?.zip(self.word(b)?).is_some_and(|(a, b)| fulfils(*comparison, a.cmp(&b)))
            }
            Finite(set) => self.longest(set).map(|_| true).ok_or(Unsettled)?,
            Clique(set) => self.longest(set).map(|_| false).ok_or(Unsettled)?,
            AtLeast(set, count) => {
                let listing = self.listing(set)?;
                listing.members.len() as u64 >= *count || listing.whole().map(|_| false)?
            }
            Is(term, tag) => {
                matches!(self.value(term)?, Some(crate::base::Value::Enum(_, own, _)) if own == *tag)
            }
            _ => self.value(formula)? == Some(crate::base::Value::Bool(true)),
        })
    }

    /// Whether a set holds a value, whose shape must have a join with that of its members.
    pub fn contains(&mut self, set: &Set, value: &Value) -> Answer<bool> {
        self.spend(1)?;
        if !fits(&set.element, value) {
            return Ok(false);
        }
        Ok(match &set.kind {
            SetKind::All => true,
            SetKind::Regex(regex) => self.matches(regex, &set.element, value)?,
            SetKind::Table(table) => {
                self.outputs(table, &set.element, value)?.iter().any(|&output| output != 0)
            }
            SetKind::Comprehension(binders, body) => {
                let values = if binders.len() == 1 { std::slice::from_ref(value) } else { value.parts() };
                self.satisfies(binders, values, body)?
            }
            SetKind::Listed(terms) => self.values(terms)?.is_some_and(|members| members.contains(value)),
            SetKind::Members(term) => self.value(term)?.is_some_and(|set| set.parts().contains(value)),
            SetKind::Language(family, index) => match self.value(index)? {
                Some(index) => self.contains(&family.pairs, &Value::tuple(vec![index, value.clone()]))?,
                None => false,
            },
            SetKind::Product(sets) => {
                self.all(sets.iter().zip(value.parts()), |plain, (set, part)| plain.contains(set, part))?
            }
            SetKind::Union(sets) => self.any(sets, |plain, set| plain.contains(set, value))?,
            SetKind::Intersection(sets) => self.all(sets, |plain, set| plain.contains(set, value))?,
            SetKind::Difference(a, b) => self.contains(a, value)? && !self.contains(b, value)?,
            SetKind::If(condition, a, b) => {
                let chosen = if self.holds(condition)? { a } else { b };
                self.contains(chosen, value)?
            }
            SetKind::Concat(stems, endings) => {
                let Value::Word(word) = value else { return Ok(false) };
                self.any(0..=word.len(), |plain, cut| {
                    plain.spend(word.len())?;
                    Ok(plain.contains(stems, &Value::Word(word[..cut].into()))?
                        && plain.contains(endings, &Value::Word(word[cut..].into()))?)
                })?
            }
        })
    }

    /// Whether some values of the binders give the formula the truth value `wanted`.
    fn exists(&mut self, binders: &[Binder], formula: &Term, wanted: bool) -> Answer<bool> {
        let Some((first, rest)) = binders.split_first() else { return Ok(self.holds(formula)? == wanted) };
        self.some_member(&first.set, |plain, member| {
            plain.with(&first.var, member, |plain| plain.exists(rest, formula, wanted))
        })
    }

    fn some_member(
        &mut self,
        set: &Set,
        test: impl FnMut(&mut Plain, &Value) -> Answer<bool>,
    ) -> Answer<bool> {
        let listing = self.listing(set)?;
        Ok(self.any(&listing.members, test)? || listing.whole().map(|_| false)?)
    }

    /// A disjunction. One true operand settles it, even if others are unsettled.
    fn any<T>(
        &mut self,
        operands: impl IntoIterator<Item = T>,
        mut test: impl FnMut(&mut Plain, T) -> Answer<bool>,
    ) -> Answer<bool> {
        let mut answer = Ok(false);
        for operand in operands {
            self.spend(1)?;
            match test(self, operand) {
                Ok(true) => return Ok(true),
                Ok(false) => {}
                unsettled => answer = unsettled,
            }
        }
        answer
    }

    fn all<T>(
        &mut self,
        operands: impl IntoIterator<Item = T>,
        mut test: impl FnMut(&mut Plain, T) -> Answer<bool>,
    ) -> Answer<bool> {
        Ok(!self.any(operands, |plain, operand| Ok(!test(plain, operand)?))?)
    }

    fn with<T>(&mut self, var: &Var, value: &Value, job: impl FnOnce(&mut Plain) -> T) -> T {
        self.bind(var, value.clone());
        let result = job(self);
        self.bindings.get_mut(var).and_then(Vec::pop);
        result
    }

    /// Runs `job` with the binders bound; none if a value lies outside its binder's set.
    fn within<T>(
        &mut self,
        binders: &[Binder],
        values: &[Value],
        job: impl FnOnce(&mut Plain) -> Answer<T>,
    ) -> Answer<Option<T>> {
        let (Some(first), Some(value)) = (binders.first(), values.first()) else {
            return job(self).map(Some);
        };
        if !self.contains(&first.set, value)? {
            return Ok(None);
        }
        self.with(&first.var, value, |plain| plain.within(&binders[1..], &values[1..], job))
    }

    fn spend(&mut self, steps: usize) -> Answer<()> {
        self.steps = self.steps.saturating_sub(steps);
        if self.steps == 0 { Err(Unsettled) } else { Ok(()) }
    }
}

fn fulfils(comparison: Comparison, order: Ordering) -> bool {
    match comparison {
        Comparison::Equal => order.is_eq(),
        Comparison::Less => order.is_lt(),
        Comparison::LessOrEqual => order.is_le(),
    }
}

/// Whether the value's letters, signs and sizes are within those of the shape.
fn fits(shape: &Shape, value: &Value) -> bool {
    match (shape, value) {
        (Shape::Word(alphabet), Value::Word(word)) => {
            word.iter().all(|&letter| alphabet.symbol(letter).is_some())
        }
        (Shape::Len | Shape::Number(_), Value::Int(number)) => number.sign() != num_bigint::Sign::Minus,
        (Shape::Set(_, most), Value::Set(members)) if members.len() > *most => false,
        _ => value.parts().iter().enumerate().all(|(index, part)| fits(shape.part(value, index), part)),
    }
}
