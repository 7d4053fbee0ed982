//! Proofs that a learner's memory is at most a constant longer than something else.
//!
//! Each looks for one constant per field such that "no field is more than its constant longer than the
//! measure" holds at first and is kept by every round.

use crate::base::{Result, Shape, Value};
use crate::ir::{Set, Term};
use crate::learning::limit::formula::at_most;
use crate::learning::limit::round::{Case, Round};
use crate::learning::limit::student::PROOF_WORK;
use crate::logic::Solver;

/// The constants that are tried. All fields share them, so that fields which trade values can agree.
const LADDER: [usize; 9] = [0, 1, 2, 4, 8, 16, 32, 64, 128];

/// What the memory's `len` exceeds by at most a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Constant,
    /// The `len` of the last hypothesis.
    Hypothesis,
    /// The `len` of the longest datum so far.
    Datum,
}

impl Bound {
    pub fn name(self) -> &'static str {
        match self {
            Bound::Constant => "constant",
            Bound::Hypothesis => "hypothesis",
            Bound::Datum => "datum",
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Bound::Constant => "a constant",
            Bound::Hypothesis => "the hypothesis",
            Bound::Datum => "the longest datum",
        }
    }
}

#[derive(Clone, Copy)]
enum Measure {
    Outside(Bound),
    Field(usize),
}

pub(super) fn proved(solver: &mut Solver, round: &Round) -> Result<Vec<Bound>> {
    let all: Vec<usize> = (0..round.fields().len()).collect();
    let mut are_bounded = |fields: &[usize], measure: Measure| {
        Result::Ok(
            solver.attempt(PROOF_WORK, |solver| are_bounded(solver, round, fields, measure))? == Some(true),
        )
    };
    if are_bounded(&all, Measure::Outside(Bound::Constant))? {
        return Ok(vec![Bound::Constant, Bound::Hypothesis, Bound::Datum]);
    }
    // A field that is kept while the hypothesis is guessed anew is bounded only by way of another field.
    let mut by_hypothesis = are_bounded(&all, Measure::Outside(Bound::Hypothesis))?;
    for &anchor in all.iter().filter(|_| all.len() > 1) {
        by_hypothesis = by_hypothesis
            || are_bounded(&[anchor], Measure::Outside(Bound::Hypothesis))?
                && are_bounded(&all, Measure::Field(anchor))?;
    }
    let by_datum = are_bounded(&all, Measure::Outside(Bound::Datum))?;
    Ok(by_hypothesis
        .then_some(Bound::Hypothesis)
        .into_iter()
        .chain(by_datum.then_some(Bound::Datum))
        .collect())
}

fn are_bounded(solver: &mut Solver, round: &Round, fields: &[usize], measure: Measure) -> Result<bool> {
    let (learner, span, mut round) = (round.learner, round.span, round.clone());
    let zero = Term::value(Value::int(0), Shape::Len, span);
    let (first, before) = match measure {
        Measure::Outside(Bound::Constant) => (zero.clone(), zero),
        Measure::Field(field) => {
            (learner.memory[field].first.length(), round.fields()[field].var.term(span).length())
        }
        Measure::Outside(bound) => {
            let guess = learner.first_guess.as_ref().filter(|_| bound == Bound::Hypothesis);
            (guess.map_or(zero, Term::length), round.add_variable(&Set::all(Shape::Len, span), "measure"))
        }
    };
    // The measure after a round is the greatest of these.
    let after = |case: &Case| match measure {
        Measure::Outside(Bound::Constant) => vec![before.clone()],
        Measure::Outside(Bound::Datum) => vec![before.clone(), learner.input.var.term(span).length()],
        Measure::Outside(Bound::Hypothesis) => vec![case.guess.as_ref().map_or(before.clone(), Term::length)],
        Measure::Field(field) => vec![case.next[field].length()],
    };
    let mut rungs = vec![0; fields.len()];
    let (mut current, mut kept) = (0, 0);
    while kept < fields.len() {
        let (field, Some(&constant)) = (fields[current], LADDER.get(rungs[current])) else {
            return Ok(false);
        };
        let mut within = round.clone();
        for (&field, &rung) in fields.iter().zip(&rungs) {
            within.assume(at_most(&round.fields()[field].var.term(span).length(), &before, LADDER[rung]));
        }
        let exceeds = |case: &Case| {
            let bounds = after(case)
                .into_iter()
                .map(|measure| at_most(&case.next[field].length(), &measure, constant));
            Some(Term::any(bounds.collect(), span).negated())
        };
        let at_first = at_most(&learner.memory[field].first.length(), &first, constant);
        if solver.decide(&at_first)? && !within.can_in_some_case(solver, exceeds)? {
            (current, kept) = ((current + 1) % fields.len(), kept + 1);
        } else {
            (rungs[current], kept) = (rungs[current] + 1, 0);
        }
    }
    Ok(true)
}
