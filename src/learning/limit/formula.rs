//! Short ways to build the terms and sets that proofs about learners need.

use crate::base::{Meter, Result, Shape, Span, Value};
use crate::ir::{Binder, Comparison, Set, SetKind, Term, TermKind, Var};
use crate::logic::Relation;

pub fn exists(binders: Vec<Binder>, facts: Vec<Term>, span: Span) -> Term {
    let body = Term::all(facts, span);
    if binders.is_empty() { body } else { Term::formula(TermKind::Exists(binders, body), span) }
}

pub fn subset(small: &Set, large: &Set) -> Term {
    Term::formula(TermKind::Subset(small.clone(), large.clone()), small.span)
}

pub fn same_members(a: &Set, b: &Set) -> Term {
    Term::all(vec![subset(a, b), subset(b, a)], a.span)
}

/// `a = b`, compared part by part where both are written as tuples. False if the shapes cannot meet.
pub fn same_value(a: &Term, b: &Term) -> Term {
    match (&a.kind, &b.kind) {
        _ if a.shape.join(&b.shape).is_none() => Term::truth(false, a.span),
        _ if a.id == b.id => a.defined(),
        (TermKind::Tuple(left), TermKind::Tuple(right)) => {
            Term::all(left.iter().zip(right).map(|(a, b)| same_value(a, b)).collect(), a.span)
        }
        _ => a.equals(b),
    }
}

/// `{term}`, which is empty if the term is undefined.
pub fn singleton(term: &Term) -> Set {
    Set::new(SetKind::Listed(vec![term.clone()]), term.shape.clone(), term.span)
}

/// The members of a `Set` value.
pub fn members(term: &Term) -> Set {
    let element = match &term.shape {
        Shape::Set(member, _) => Shape::clone(member),
        other => other.clone(),
    };
    Set::new(SetKind::Members(term.clone()), element, term.span)
}

/// The values of `set` that satisfy a formula about one of them.
pub fn such_that(set: &Set, formula: impl FnOnce(&Term) -> Term) -> Set {
    let binder = set.binder("value");
    let body = formula(&binder.var.term(set.span));
    Set::comprehension(vec![binder], body, set.span)
}

/// The union of sets whose elements meet `element`.
pub fn union(sets: Vec<Set>, element: &Shape, span: Span) -> Set {
    if sets.is_empty() {
        return Set::new(SetKind::Listed(Vec::new()), element.clone(), span);
    }
    let joined = sets.iter().fold(element.clone(), |shape, set| shape.join(&set.element).unwrap_or(shape));
    Set::new(SetKind::Union(sets), joined, span)
}

pub fn difference(a: &Set, b: &Set) -> Set {
    Set::new(SetKind::Difference(a.clone(), b.clone()), a.element.clone(), a.span)
}

pub fn least(set: &Set) -> Term {
    Term::new(TermKind::Min(set.clone()), set.element.clone(), set.span)
}

/// The variable with every value of its shape.
pub fn unrestricted(var: &Var, span: Span) -> Binder {
    Binder { var: var.clone(), set: Set::all(var.shape.clone(), span) }
}

/// The variables as one tuple.
pub fn tuple_of<'a>(vars: impl IntoIterator<Item = &'a Var>, span: Span) -> Term {
    Term::tuple(vars.into_iter().map(|var| var.term(span)).collect(), span)
}

/// `length <= base + excess`, for two lengths.
pub fn at_most(length: &Term, base: &Term, excess: usize) -> Term {
    let excess = Term::value(Value::int(excess), Shape::Int, base.span);
    let sum = TermKind::Sum(vec![(1.into(), base.clone()), (1.into(), excess)]);
    length.compare(Comparison::LessOrEqual, &Term::new(sum, Shape::Len, base.span))
}

/// The least members of a set, at most so many.
pub fn first_members(relation: &Relation, most: usize, meter: &Meter) -> Result<Vec<Value>> {
    let mut members = relation.members();
    std::iter::from_fn(|| members.next(meter).transpose()).take(most).collect()
}
