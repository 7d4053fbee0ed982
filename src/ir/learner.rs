//! Learners, as guarded effects over variables for the memory, the input and the answers.

use std::sync::Arc;

use super::{Binder, Family, Set, SetKind, Term, TermKind};
use crate::base::{Shape, Span};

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

/// The meaning of a round, as terms over the fields, the input and the answers.
impl Learner {
    /// For each rule, the formula which says that it is done.
    pub fn conditions(&self) -> Vec<Term> {
        // That no earlier guard holds, in blocks whose sizes are powers of two, which the formulas share.
        let mut blocks: Vec<(usize, Term)> = Vec::new();
        let condition = |rule: &Rule| {
            let Some(guard) = &rule.guard else { return Term::truth(true, self.span) };
            let earlier = blocks.iter().map(|(_, block)| block.clone());
            let condition = Term::all(earlier.chain([guard.clone()]).collect(), guard.span);
            let (mut size, mut block) = (1, guard.negated());
            while let Some((_, earlier)) = blocks.pop_if(|(other, _)| *other == size) {
                (size, block) = (2 * size, Term::all(vec![earlier, block], guard.span));
            }
            blocks.push((size, block));
            condition
        };
        self.rules.iter().map(condition).collect()
    }

    /// The value of the field at this position after the round.
    pub fn next_value(&self, field: usize) -> Term {
        let kept = self.memory[field].binder.var.term(self.span);
        self.outcome(kept, |action| match action {
            Action::Assign(assigned, value) if *assigned == field => Some(value),
            _ => None,
        })
    }

    /// The round's output; undefined for `?`.
    pub fn next_guess(&self) -> Term {
        let none = Term::new(TermKind::Undefined, self.hypotheses.indices.element.clone(), self.span);
        self.outcome(none, |action| match action {
            Action::Guess(guess) => guess.as_ref(),
            _ => None,
        })
    }

    /// The term that `select` finds among the effects that are done, or else `default`. The checker has
    /// made sure that there is at most one.
    fn outcome(&self, default: Term, select: impl Fn(&Action) -> Option<&Term>) -> Term {
        let mut guarded = Vec::new();
        for rule in &self.rules {
            let selected = rule.effects.iter().find_map(|effect| select(&effect.action));
            match (&rule.guard, selected) {
                (None, Some(term)) => return term.clone(),
                (None, None) => {}
                (Some(guard), _) => guarded.push((guard, selected.unwrap_or(&default))),
            }
        }
        guarded
            .into_iter()
            .rev()
            .fold(default.clone(), |rest, (guard, term)| Term::choice(guard, term, &rest))
    }

    /// `Memory[M]`: the fields as a tuple, or the one field, within the invariant; `{false}` without memory.
    pub fn memories(&self) -> Set {
        if self.memory.is_empty() {
            return Set::new(SetKind::Listed(vec![self.first_memory()]), Shape::Bool, self.span);
        }
        let binders = self.memory.iter().map(|field| field.binder.clone()).collect();
        Set::comprehension(binders, Term::all(self.invariants.clone(), self.span), self.span)
    }

    /// The member of [`Learner::memories`] before the first round.
    pub fn first_memory(&self) -> Term {
        self.as_memory(self.memory.iter().map(|field| field.first.clone()).collect())
    }

    /// The member of [`Learner::memories`] after the round.
    pub fn next_memory(&self) -> Term {
        self.as_memory((0..self.memory.len()).map(|field| self.next_value(field)).collect())
    }

    fn as_memory(&self, fields: Vec<Term>) -> Term {
        if fields.is_empty() { Term::truth(false, self.span) } else { Term::tuple(fields, self.span) }
    }
}
