//! Terms. A formula is a term of shape `Bool`; it holds where it is defined and true.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use num_bigint::BigInt;

use super::{Function, Id, Sequence, Set, depth, free_variables};
use crate::base::{Shape, Span, Value, Word};

/// A variable. Left free, it ranges over every value of its shape.
#[derive(Clone, Debug)]
pub struct Var(Arc<VarNode>);

#[derive(Debug)]
pub struct VarNode {
    pub id: Id,
    pub name: String,
    pub shape: Shape,
}

impl Var {
    pub fn new(name: impl Into<String>, shape: Shape) -> Var {
        Var(Arc::new(VarNode { id: Id::fresh(), name: name.into(), shape }))
    }

    pub fn term(&self, span: Span) -> Term {
        Term::new(TermKind::Var(self.clone()), self.shape.clone(), span)
    }
}

impl Deref for Var {
    type Target = VarNode;

    fn deref(&self) -> &VarNode {
        &self.0
    }
}

impl PartialEq for Var {
    fn eq(&self, other: &Var) -> bool {
        self.id == other.id
    }
}

impl Eq for Var {}

impl Hash for Var {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

/// A variable with the set that it ranges over, whose members have the variable's shape.
/// The set may mention the variables bound before it.
#[derive(Clone, Debug)]
pub struct Binder {
    pub var: Var,
    pub set: Set,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    Less,
    LessOrEqual,
}

#[derive(Clone, Debug)]
pub struct Term(Arc<TermNode>);

#[derive(Debug)]
pub struct TermNode {
    pub id: Id,
    pub kind: TermKind,
    /// Holds every value that the term can have.
    pub shape: Shape,
    pub span: Span,
    /// The free variables, in the order of their making.
    pub free: Vec<Var>,
    /// How deep a walk recurses from here, through declarations too.
    pub depth: u32,
}

/// Where two shapes meet they need only have a [`Shape::join`], and `Int` meets `Len` and every `Number`.
///
/// *Arithmetic* terms (`Sum`, `Product`, `Quotient`, `Remainder`, and integer literals) are exact as operands
/// of arithmetic and of `Compare`. Anywhere else one of shape `Len` or `Number` is undefined if negative.
/// A term of shape `Int` stands only as such an operand, as a branch of an `If` or `Otherwise` of shape `Int`,
/// under `Defined`, or alone; a `Sum` of one operand gives it another shape.
#[derive(Debug)]
pub enum TermKind {
    Var(Var),
    Value(Value),
    Undefined,

    // Formulas. These are always defined.
    Not(Term),
    And(Vec<Term>),
    Or(Vec<Term>),
    Iff(Term, Term),
    Exists(Vec<Binder>, Term),
    Forall(Vec<Binder>, Term),
    /// False if either side is undefined.
    Compare(Comparison, Term, Term),
    /// False if the term is undefined.
    In(Term, Set),
    Subset(Set, Set),
    Defined(Term),
    Prefix(Term, Term),
    /// Two words in the lexicographic order, where a proper prefix comes first.
    Lexicographic(Comparison, Term, Term),
    Finite(Set),
    /// The set has at least so many members.
    AtLeast(Set, u64),
    /// The Ramsey quantifier, on a set of pairs whose two shapes have a join.
    Clique(Set),

    // Terms of any shape.
    If(Term, Term, Term),
    /// `t ?? u`.
    Otherwise(Term, Term),
    Call(Arc<Function>, Vec<Term>),
    Min(Set),
    Max(Set),
    The(Set),

    Tuple(Vec<Term>),
    Part(Term, usize),
    /// A constructor of the term's enum, by position. Undefined if a part is outside its *shape*;
    /// the checker adds the test of the declared types.
    Construct(usize, Vec<Term>),
    /// A formula: the enum value is defined and made by this constructor.
    Is(Term, usize),
    /// Of this constructor, that part. Undefined for another constructor.
    Field(Term, usize, usize),
    /// The set as a value of the term's shape `Set`; undefined if it does not fit.
    Collect(Set),

    /// A word between two constant words.
    Concat(Word, Term, Word),
    /// `x[n]`.
    At(Term, Term),
    Take(Term, Term),
    Length(Term),
    /// The size of a set modulo a positive constant, of shape `Int`; undefined for an infinite set.
    SizeModulo(Set, u64),

    /// A sum with constant factors. Of shape `Len`, one operand is a length with factor 1 and the others
    /// are of shape `Int`, or all are.
    Sum(Vec<(BigInt, Term)>),
    /// The first factor is of shape `Int`; the second is no length.
    Product(Term, Term),
    /// Rounds down. The divisor is of shape `Int`, and where it is 0 the quotient is undefined.
    /// The dividend is no length.
    Quotient(Term, Term),
    /// `a - k * (a / k)`. The dividend may be a length.
    Remainder(Term, Term),
    /// A sequence's value, of shape `Int`.
    Index(Arc<Sequence>, Vec<Term>),
}

impl Term {
    pub fn new(kind: TermKind, shape: Shape, span: Span) -> Term {
        let (terms, sets) = kind.operands();
        let mentioned = terms.iter().flat_map(|t| &t.free).chain(sets.iter().flat_map(|s| &s.free));
        let free = match &kind {
            TermKind::Var(var) => vec![var.clone()],
            TermKind::Exists(binders, _) | TermKind::Forall(binders, _) => {
                free_variables(mentioned, &binders.iter().map(|binder| &binder.var).collect::<Vec<_>>())
            }
            _ => free_variables(mentioned, &[]),
        };
        let behind = match &kind {
            // A call takes as much stack as the three nodes of a predicate's use.
            TermKind::Call(function, _) => {
                let types: Vec<&Set> =
                    function.parameters.iter().map(|p| &p.set).chain([&function.result]).collect();
                depth(&[&function.body], &types, 0).saturating_add(1)
            }
            _ => 0,
        };
        let depth = depth(&terms, &sets, behind);
        Term(Arc::new(TermNode { id: Id::fresh(), kind, shape, span, free, depth }))
    }

    pub fn formula(kind: TermKind, span: Span) -> Term {
        Term::new(kind, Shape::Bool, span)
    }

    pub fn value(value: Value, shape: Shape, span: Span) -> Term {
        Term::new(TermKind::Value(value), shape, span)
    }

    pub fn truth(holds: bool, span: Span) -> Term {
        Term::formula(TermKind::Value(Value::Bool(holds)), span)
    }

    /// The only term, or the tuple of several.
    pub fn tuple(mut parts: Vec<Term>, span: Span) -> Term {
        if parts.len() == 1 {
            return parts.remove(0);
        }
        let shape = Shape::Tuple(parts.iter().map(|part| part.shape.clone()).collect());
        Term::new(TermKind::Tuple(parts), shape, span)
    }

    pub fn all(formulas: Vec<Term>, span: Span) -> Term {
        Term::formula(TermKind::And(formulas), span)
    }

    pub fn any(formulas: Vec<Term>, span: Span) -> Term {
        Term::formula(TermKind::Or(formulas), span)
    }

    /// `if condition then a else b`, for branches whose shapes have a join.
    pub fn choice(condition: &Term, a: &Term, b: &Term) -> Term {
        if a.id == b.id {
            return a.clone();
        }
        let shape = a.shape.join(&b.shape).unwrap_or_else(|| a.shape.clone());
        Term::new(TermKind::If(condition.clone(), a.clone(), b.clone()), shape, condition.span)
    }

    pub fn negated(&self) -> Term {
        Term::formula(TermKind::Not(self.clone()), self.span)
    }

    pub fn implies(&self, conclusion: &Term) -> Term {
        Term::any(vec![self.negated(), conclusion.clone()], self.span)
    }

    pub fn compare(&self, comparison: Comparison, other: &Term) -> Term {
        Term::formula(TermKind::Compare(comparison, self.clone(), other.clone()), self.span)
    }

    pub fn equals(&self, other: &Term) -> Term {
        self.compare(Comparison::Equal, other)
    }

    pub fn is_in(&self, set: &Set) -> Term {
        Term::formula(TermKind::In(self.clone(), set.clone()), self.span)
    }

    pub fn defined(&self) -> Term {
        Term::formula(TermKind::Defined(self.clone()), self.span)
    }

    pub fn length(&self) -> Term {
        Term::new(TermKind::Length(self.clone()), Shape::Len, self.span)
    }
}

impl Deref for Term {
    type Target = TermNode;

    fn deref(&self) -> &TermNode {
        &self.0
    }
}

impl TermKind {
    /// The terms and the sets directly inside.
    pub fn operands(&self) -> (Vec<&Term>, Vec<&Set>) {
        use TermKind::*;
        match self {
            Var(_) | Value(_) | Undefined => (vec![], vec![]),
            Not(t) | Defined(t) | Part(t, _) | Is(t, _) | Field(t, ..) | Concat(_, t, _) | Length(t) => {
                (vec![t], vec![])
            }
            And(ts) | Or(ts) | Call(_, ts) | Tuple(ts) | Construct(_, ts) | Index(_, ts) => {
                (ts.iter().collect(), vec![])
            }
            Iff(a, b) | Compare(_, a, b) | Prefix(a, b) | Lexicographic(_, a, b) | Otherwise(a, b) => {
                (vec![a, b], vec![])
            }
            At(a, b) | Take(a, b) | Product(a, b) | Quotient(a, b) | Remainder(a, b) => (vec![a, b], vec![]),
            Exists(binders, body) | Forall(binders, body) => {
                (vec![body], binders.iter().map(|b| &b.set).collect())
            }
            In(t, s) => (vec![t], vec![s]),
            Subset(a, b) => (vec![], vec![a, b]),
            Finite(s)
            | AtLeast(s, _)
            | Clique(s)
            | Min(s)
            | Max(s)
            | The(s)
            | Collect(s)
            | SizeModulo(s, _) => (vec![], vec![s]),
            If(condition, a, b) => (vec![condition, a, b], vec![]),
            Sum(operands) => (operands.iter().map(|(_, t)| t).collect(), vec![]),
        }
    }
}
