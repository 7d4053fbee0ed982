//! Trying a learner on hostile texts, for targets whose configurations cannot all be explored.

use super::{Attempt, Failure, Flaw, Verdict};
use crate::base::{Result, Value};
use crate::ir::Sequel;
use crate::learning::limit::student::Student;
use crate::learning::limit::target::Target;
use crate::learning::limit::text::{Datum, Order, Text};
use crate::logic::Solver;

/// A text ends after so many rounds, or sooner if its data are long.
const ROUNDS: usize = 2000;
const LETTERS: usize = 60_000;

/// Each with its seed.
const TEXTS: [(Order, u64); 10] = [
    (Order::Ascending, 0),
    (Order::Descending, 0),
    (Order::Shuffled, 0),
    (Order::Shuffled, 1),
    (Order::Fat, 0),
    (Order::HeldBack(0), 0),
    (Order::HeldBack(1), 0),
    (Order::HeldBack(4), 0),
    (Order::Halting, 0),
    (Order::Adversarial, 0),
];

pub fn description() -> String {
    let kinds = "ascending, blocks descending, shuffled, fat, a word held back, long pauses, adversarial";
    format!("{} texts of up to {ROUNDS} rounds ({kinds})", TEXTS.len())
}

/// Data are dropped one by one from a failing prefix of at most this length.
const SHORT: usize = 16;

/// A failure if some text leads to a state from which every hypothesis is provably wrong, else the worst text.
/// `words` lists the target, if it is small.
pub fn attack(
    solver: &mut Solver,
    student: &mut Student,
    target: &Target,
    words: Option<&[Value]>,
) -> Result<Verdict> {
    let mut attack = Attack { solver, student, target, proofs_finish: true };
    let mut attempts = Vec::new();
    for (order, seed) in TEXTS {
        let attempt = attack.attempt(order, seed)?;
        if attack.is_doomed(&attempt.text, Sequel::Rest)? {
            return attack.failure(attempt.text, words).map(Verdict::Fails);
        }
        attempts.push(attempt);
    }
    let first = attempts.remove(0);
    Ok(Verdict::Unknown(attempts.into_iter().fold(first, |worst, attempt| worse(Some(worst), attempt))))
}

/// Still changing in the last tenth is worst, then ending wrong, then changing late.
pub fn worse(worst: Option<Attempt>, attempt: Attempt) -> Attempt {
    let badness = |Attempt { progress, correct, .. }: &Attempt| {
        (progress.is_restless(), !correct, progress.last_change)
    };
    worst.filter(|worst| badness(worst) >= badness(&attempt)).unwrap_or(attempt)
}

struct Attack<'a> {
    solver: &'a mut Solver,
    student: &'a mut Student,
    target: &'a Target,
    /// False once a proof has run out of work, as the later ones then would.
    proofs_finish: bool,
}

impl Attack<'_> {
    fn attempt(&mut self, order: Order, seed: u64) -> Result<Attempt> {
        let Attack { solver, student, target, .. } = self;
        student.restart(solver)?;
        let mut source = Text::new(solver, student, target, order, seed)?;
        let (mut text, mut letters) = (Vec::new(), 0);
        while text.len() < ROUNDS && letters < LETTERS {
            let datum = source.next(student, solver.meter())?;
            student.step(solver, datum.as_ref())?;
            letters += datum.as_ref().map_or(0, |word| target.set.element.length(word));
            text.push(datum);
        }
        let progress = student.progress().clone();
        let correct = target.is_denoted_by(progress.hypothesis.as_ref());
        Ok(Attempt {
            target: target.name.clone(),
            index: target.index.clone(),
            order,
            text,
            progress,
            correct,
        })
    }

    /// Whether it is proved that the student, which has just read `prefix`, will never be right.
    fn is_doomed(&mut self, prefix: &[Datum], sequel: Sequel<Datum>) -> Result<bool> {
        if !self.proofs_finish || self.target.is_denoted_by(self.student.progress().hypothesis.as_ref()) {
            return Ok(false);
        }
        let later =
            if sequel == Sequel::Rest { self.target.without(prefix) } else { self.target.set.clone() };
        let doomed = self.student.stays_within(self.solver, &later, &self.target.wrong_hypotheses())?;
        self.proofs_finish = doomed.is_some();
        Ok(doomed == Some(true))
    }

    fn replay(&mut self, prefix: &[Datum]) -> Result<()> {
        self.student.restart(self.solver)?;
        prefix.iter().try_for_each(|datum| self.student.step(self.solver, datum.as_ref()).map(drop))
    }

    fn dooms(&mut self, prefix: &[Datum], sequel: &Sequel<Datum>) -> Result<bool> {
        self.replay(prefix)?;
        self.is_doomed(prefix, sequel.clone())
    }

    /// Shortens the prefix, just read, that dooms the student if none of its words comes again.
    fn failure(&mut self, mut prefix: Vec<Datum>, words: Option<&[Value]>) -> Result<Failure> {
        let mut sequel = if self.is_doomed(&prefix, Sequel::All)? { Sequel::All } else { Sequel::Rest };
        for length in (0..prefix.len()).filter(|&length| length == 0 || length.is_power_of_two()) {
            if self.dooms(&prefix[..length], &sequel)? {
                prefix.truncate(length);
                break;
            }
        }
        for position in (0..if prefix.len() <= SHORT { prefix.len() } else { 0 }).rev() {
            let shorter = [&prefix[..position], &prefix[position + 1..]].concat();
            if self.dooms(&shorter, &sequel)? {
                prefix = shorter;
            }
        }
        if let Some(words) = words {
            let rest: Vec<Datum> =
                words.iter().cloned().map(Some).filter(|word| !prefix.contains(word)).collect();
            prefix.extend(rest);
            sequel = Sequel::Repeat(vec![None]);
        }
        self.replay(&prefix)?;
        let Attack { solver, student, target, .. } = self;
        let hypothesis = student.progress().hypothesis.clone();
        let flaw = Flaw::Wrong(hypothesis.clone(), target.mistake(solver, hypothesis.as_ref())?);
        Ok(Failure { target: target.name.clone(), index: target.index.clone(), prefix, sequel, flaw })
    }
}
