//! Expressions that have been checked, but whose shape may still depend on where they are used.

use std::ops::Deref;
use std::sync::Arc;

use num_bigint::BigInt;

use super::sketch::Sketch;
use crate::base::{Shape, Span, Value};
use crate::ir::{Binder, Id, Regex, Set, Term, TermKind};
use crate::syntax::ast::Quantifier;

#[derive(Clone)]
pub(super) struct Meaning {
    node: Arc<Node>,
    /// Where it is written or, for a name, used.
    pub span: Span,
    /// Its declared type, from which a type argument may be taken.
    pub declared: Option<Set>,
}

pub(super) struct Node {
    pub id: Id,
    pub form: Form,
    pub sketch: Sketch,
    /// A `.` or `[^..]` in it that has yet to be given its letters.
    pub wildcard: Option<Span>,
}

pub(super) enum Form {
    Term(Term),
    /// A formula that starts with a quantifier.
    Quantified(Term, Run),
    Set(Set),
    Undefined,
    Regex(Arc<Regex>),
    /// `size(S)`, with a bound on it if there is one.
    Size(Set, Option<usize>),
    Tuple(Vec<Meaning>),
    Listed(Vec<Meaning>),
    If(Term, Meaning, Meaning),
    Otherwise(Meaning, Meaning),
    Combined(Combination, Vec<Meaning>),
}

/// An operation on sets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Combination {
    Union,
    Intersection,
    /// Of two operands.
    Difference,
    /// Of two operands.
    Concatenation,
}

/// A quantifier with its variables apart, as they are needed for a witness.
pub(super) struct Run {
    pub quantifier: Quantifier,
    pub binders: Vec<Binder>,
    /// What the binders' values satisfy besides lying in their sets.
    pub guards: Vec<Term>,
    pub body: Term,
    /// The body again, if it starts with a quantifier of the same kind.
    pub inner: Option<Meaning>,
}

impl Meaning {
    pub fn new(form: Form, sketch: Sketch, span: Span) -> Meaning {
        let wildcard = match &form {
            Form::Combined(Combination::Intersection | Combination::Difference, operands) => {
                operands[0].wildcard
            }
            Form::Tuple(parts) | Form::Combined(_, parts) => parts.iter().find_map(|part| part.wildcard),
            Form::If(_, a, b) | Form::Otherwise(a, b) => a.wildcard.or(b.wildcard),
            _ => None,
        };
        Meaning::with_wildcard(form, sketch, wildcard, span)
    }

    pub fn with_wildcard(form: Form, sketch: Sketch, wildcard: Option<Span>, span: Span) -> Meaning {
        Meaning { node: Arc::new(Node { id: Id::fresh(), form, sketch, wildcard }), span, declared: None }
    }

    pub fn set(set: Set, span: Span) -> Meaning {
        let sketch = Sketch::set_of((&set.element).into(), None);
        Meaning::new(Form::Set(set), sketch, span)
    }

    pub fn integer(value: BigInt, span: Span) -> Meaning {
        Term::value(Value::Int(value), Shape::Int, span).into()
    }

    pub fn undefined(span: Span) -> Meaning {
        Meaning::new(Form::Undefined, Sketch::Any, span)
    }

    /// A term with its declared type.
    pub fn typed(term: Term, declared: &Set) -> Meaning {
        Meaning::from(term).with_declared(Some(declared.clone()))
    }

    pub fn with_declared(self, declared: Option<Set>) -> Meaning {
        Meaning { declared, ..self }
    }

    /// The same, used at another place.
    pub fn at(&self, span: Span) -> Meaning {
        Meaning { span, ..self.clone() }
    }

    /// The value, if it is a literal or has been folded into one.
    pub fn literal(&self) -> Option<&Value> {
        match &self.form {
            Form::Term(term) => match &term.kind {
                TermKind::Value(value) => Some(value),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn run(&self) -> Option<&Run> {
        match &self.form {
            Form::Quantified(_, run) => Some(run),
            _ => None,
        }
    }

    /// The value of an integer constant.
    pub fn constant(&self) -> Option<&BigInt> {
        match (self.literal(), &self.sketch) {
            (Some(Value::Int(value)), Sketch::Integer) => Some(value),
            _ => None,
        }
    }
}

impl From<Term> for Meaning {
    fn from(term: Term) -> Meaning {
        let (sketch, span) = ((&term.shape).into(), term.span);
        Meaning::new(Form::Term(term), sketch, span)
    }
}

impl Deref for Meaning {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.node
    }
}
