//! Learners, as guarded effects over variables for the memory, the input and the answers.

use std::sync::Arc;

use super::{Binder, Family, Set, Term};
use crate::base::Span;

/// A learner whose `require` lines hold. That its effects are total is proved later, before it is used.
#[derive(Debug)]
pub struct Learner {
    /// As written, with its arguments: `Store[2]`.
    pub name: String,
    pub span: Span,
    pub family: Arc<Family>,
    pub hypotheses: Arc<Family>,
    pub memory: Vec<Field>,
    /// Formulas over the fields.
    pub invariants: Vec<Term>,
    /// The type of the marked memory space.
    pub marks: Option<Set>,
    /// Closed.
    pub first_guess: Option<Term>,
    /// The datum, ranging over the domain; or, if `sees_pauses`, the input, over `Set[Domain, 1]`.
    pub input: Binder,
    /// Whether the round is `on input`. Otherwise a pause changes nothing and asks nothing.
    pub sees_pauses: bool,
    /// In the order asked. Questions mention the fields and the input.
    pub asks: Vec<Ask>,
    /// Guards and effects mention the fields, the input and the answers.
    pub rules: Vec<Rule>,
}

#[derive(Debug)]
pub struct Field {
    pub binder: Binder,
    /// Closed.
    pub first: Term,
}

/// What a question is answered from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Record {
    Seen,
    Guessed,
    Marked,
}

#[derive(Debug)]
pub struct Ask {
    pub span: Span,
    pub record: Record,
    pub question: Question,
    /// Ranges over `Bool`, or over the declared `Set[T, k]`.
    pub answer: Binder,
}

#[derive(Debug)]
pub enum Question {
    One(Term),
    /// A set that must have at most so many members.
    Many(Set, usize),
}

#[derive(Debug)]
pub struct Rule {
    /// None for `always`. Of the other rules, the first whose guard holds is done; `otherwise` has `true`.
    pub guard: Option<Term>,
    pub effects: Vec<Effect>,
}

#[derive(Debug)]
pub struct Effect {
    pub span: Span,
    pub action: Action,
}

#[derive(Debug)]
pub enum Action {
    /// Sets a field, given by its position.
    Assign(usize, Term),
    /// None for `guess ?`.
    Guess(Option<Term>),
    Mark(Set),
}
