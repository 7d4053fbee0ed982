//! Sets, which also serve as types and, by their argument tuples, as predicates.

use std::ops::Deref;
use std::sync::Arc;

use super::{Binder, Family, Id, Regex, Term, Var, depth, free_variables};
use crate::base::{Shape, Span, Table};

#[derive(Clone, Debug)]
pub struct Set(Arc<SetNode>);

#[derive(Debug)]
pub struct SetNode {
    pub id: Id,
    pub kind: SetKind,
    /// Holds every member.
    pub element: Shape,
    pub span: Span,
    /// The free variables, in the order of their making.
    pub free: Vec<Var>,
    /// How deep a walk recurses from here, through declarations too.
    pub depth: u32,
}

#[derive(Debug)]
pub enum SetKind {
    /// Every value of the element's shape: `Len`, `Bool`, a numeration.
    All,
    /// The values whose tracks match, side by side; each track is a word or a number. The element's shape
    /// gives `.` and `[^..]` their letters, and says whether letters are digits.
    Regex(Arc<Regex>),
    /// A loaded automaton. The element's shape has the table's tracks.
    Table(Arc<Table>),
    /// The tuples (or, for one binder, the values) that satisfy the formula. A predicate is one of these.
    Comprehension(Vec<Binder>, Term),
    /// `{a, b}`; empty if a term is undefined.
    Listed(Vec<Term>),
    /// The members of a `Set` value; empty if it is undefined.
    Members(Term),
    /// `L(a)`; empty if the term is undefined or no index.
    Language(Arc<Family>, Term),
    Product(Vec<Set>),
    Union(Vec<Set>),
    Intersection(Vec<Set>),
    Difference(Set, Set),
    If(Term, Set, Set),
    /// `S ++ R`, both of words. The second has no free variables.
    Concat(Set, Set),
}

impl Set {
    pub fn new(kind: SetKind, element: Shape, span: Span) -> Set {
        let (terms, sets) = kind.operands();
        let mentioned = terms.iter().flat_map(|t| &t.free).chain(sets.iter().flat_map(|s| &s.free));
        let bound = match &kind {
            SetKind::Comprehension(binders, _) => binders.iter().map(|binder| &binder.var).collect(),
            _ => Vec::new(),
        };
        let free = free_variables(mentioned, &bound);
        let behind = if let SetKind::Language(family, _) = &kind { family.pairs.depth } else { 0 };
        let depth = depth(&terms, &sets, behind);
        Set(Arc::new(SetNode { id: Id::fresh(), kind, element, span, free, depth }))
    }

    pub fn all(element: Shape, span: Span) -> Set {
        Set::new(SetKind::All, element, span)
    }

    pub fn comprehension(binders: Vec<Binder>, formula: Term, span: Span) -> Set {
        let element = Shape::tuple(binders.iter().map(|binder| binder.var.shape.clone()).collect());
        Set::new(SetKind::Comprehension(binders, formula), element, span)
    }

    /// A new variable that ranges over this set.
    pub fn binder(&self, name: impl Into<String>) -> Binder {
        Binder { var: Var::new(name, self.element.clone()), set: self.clone() }
    }
}

impl Deref for Set {
    type Target = SetNode;

    fn deref(&self) -> &SetNode {
        &self.0
    }
}

impl SetKind {
    /// The terms and the sets directly inside.
    pub fn operands(&self) -> (Vec<&Term>, Vec<&Set>) {
        use SetKind::*;
        match self {
            All | Regex(_) | Table(_) => (vec![], vec![]),
            Comprehension(binders, body) => (vec![body], binders.iter().map(|binder| &binder.set).collect()),
            Listed(terms) => (terms.iter().collect(), vec![]),
            Members(term) | Language(_, term) => (vec![term], vec![]),
            Product(sets) | Union(sets) | Intersection(sets) => (vec![], sets.iter().collect()),
            Difference(a, b) | Concat(a, b) => (vec![], vec![a, b]),
            If(condition, a, b) => (vec![condition], vec![a, b]),
        }
    }
}
