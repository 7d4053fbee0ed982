//! Statements, ready to be executed. Their terms and sets have no free variables.

use std::sync::Arc;

use super::{Binder, Family, Learner, Set, Term};
use crate::base::Span;

#[derive(Clone, Debug)]
pub struct Statement {
    pub span: Span,
    pub kind: StatementKind,
}

#[derive(Clone, Debug)]
pub enum StatementKind {
    Check {
        label: Option<String>,
        claim: Claim,
    },
    Show(Subject),
    AnalyzeFamily(Arc<Family>),
    AnalyzeLearner(Pupil),
    Run {
        learner: Pupil,
        target: Target,
        text: Vec<Datum>,
        sequel: Sequel<Datum>,
    },
    Verify {
        learner: Pupil,
        scope: Scope,
    },
    /// `names` has a name for each track of the set's element.
    Learn {
        set: Set,
        names: Vec<String>,
        method: Method,
    },
}

/// A sentence, with the way to its witness.
#[derive(Clone, Debug)]
pub enum Claim {
    /// It starts with no quantifier.
    Plain(Term),
    /// It holds if some values of the binders satisfy the formula.
    Example(Vec<Binder>, Term),
    /// It holds unless some values of the binders satisfy the formula.
    Counterexample(Vec<Binder>, Term),
}

/// What is shown or compiled.
#[derive(Clone, Debug)]
pub enum Subject {
    Term(Term),
    /// With a name for each track of its element.
    Set(Set, Vec<String>),
}

/// Whatever can be run on a text.
#[derive(Clone, Debug)]
pub enum Pupil {
    /// It has been proved total.
    Automatic(Arc<Learner>),
    /// `SetDriven[L]`, for a family that has been proved learnable.
    SetDriven(Arc<Family>),
}

/// `L(a)`. The family's domain has the shape of the learner's, but the index may be undefined or no index.
#[derive(Clone, Debug)]
pub struct Target {
    pub span: Span,
    pub family: Arc<Family>,
    pub index: Term,
}

#[derive(Clone, Debug)]
pub struct Datum {
    pub span: Span,
    /// None for a pause.
    pub term: Option<Term>,
}

/// What follows the listed data of a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sequel<D> {
    /// Every word of the target, listed or not.
    All,
    /// `then rest`: the words that were not listed.
    Rest,
    /// `repeat [...]`: these data, for ever.
    Repeat(Vec<D>),
}

/// The languages on which a learner is verified.
#[derive(Clone, Debug)]
pub enum Scope {
    On(Target),
    /// Those with an index of at most this `len`.
    UpTo(usize),
}

/// How a set is learned from queries.
#[derive(Clone, Debug)]
pub enum Method {
    Default,
    /// An algorithm's name, not yet looked up.
    Named(String, Span),
    /// A distinguishing set, whose members have the shape of the set's.
    Tests(Set),
}

impl Pupil {
    /// The family that it is meant to learn.
    pub fn family(&self) -> &Arc<Family> {
        match self {
            Pupil::Automatic(learner) => &learner.family,
            Pupil::SetDriven(family) => family,
        }
    }

    /// The family whose indices it guesses.
    pub fn hypotheses(&self) -> &Arc<Family> {
        match self {
            Pupil::Automatic(learner) => &learner.hypotheses,
            Pupil::SetDriven(family) => family,
        }
    }

    /// As written, with its arguments.
    pub fn name(&self) -> String {
        match self {
            Pupil::Automatic(learner) => learner.name.clone(),
            Pupil::SetDriven(family) => format!("SetDriven[{}]", family.name),
        }
    }
}
