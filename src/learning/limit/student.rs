//! A learner part of the way through a text.

use super::automatic::Automatic;
use super::machine::Answer;
use super::set_driven::SetDriven;
use super::text::Datum;
use crate::base::{Result, Value};
use crate::ir::{Pupil, Set};
use crate::logic::Solver;

/// A compiled learner with the state of one run.
pub struct Student {
    pupil: Pupil,
    mind: Box<dyn Mind>,
    progress: Progress,
    /// The output of the last round.
    guess: Option<Value>,
}

/// How a run has gone so far.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// The last hypothesis.
    pub hypothesis: Option<Value>,
    pub rounds: u64,
    /// The round, from 1, that first gave the last hypothesis for good; 0 if none did.
    pub last_change: u64,
    /// How often a hypothesis replaced a different one.
    pub mind_changes: u64,
}

impl Progress {
    /// Whether the hypothesis was replaced in the last tenth of the rounds.
    pub fn is_restless(&self) -> bool {
        self.mind_changes > 0 && 10 * self.last_change > 9 * self.rounds
    }
}

/// One round of a trace.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub datum: Datum,
    pub answers: Vec<Answer>,
    /// The fields after the round.
    pub memory: Vec<Value>,
    /// None for `?`.
    pub guess: Option<Value>,
}

/// What differs between automatic learners and the one that is built in.
pub(super) trait Mind: Send {
    /// Forgets the run so far, and gives the initial guess.
    fn restart(&mut self, solver: &mut Solver) -> Result<Option<Value>>;

    /// Does a round and gives its output.
    fn step(&mut self, solver: &mut Solver, datum: Option<&Value>) -> Result<Option<Value>>;

    /// The output that `step` would give, if that can be told without doing it.
    fn peek(&mut self, datum: Option<&Value>) -> Result<Option<Value>>;

    fn memory(&self) -> &[Value];

    /// The questions of the last round.
    fn answers(&self) -> &[Answer];

    /// True only with a proof that on data of `target` and pauses, every further guess is in `allowed`.
    fn stays_within(&mut self, solver: &mut Solver, target: &Set, allowed: &Set) -> Result<bool>;
}

impl Student {
    pub fn new(solver: &mut Solver, pupil: &Pupil) -> Result<Student> {
        let mind: Box<dyn Mind> = match pupil {
            Pupil::Automatic(learner) => Box::new(Automatic::new(solver, learner)?),
            Pupil::SetDriven(family) => Box::new(SetDriven::new(solver, family)?),
        };
        let mut student = Student { pupil: pupil.clone(), mind, progress: Progress::default(), guess: None };
        student.restart(solver)?;
        Ok(student)
    }

    /// Goes back to before the first round.
    pub fn restart(&mut self, solver: &mut Solver) -> Result<()> {
        self.progress = Progress { hypothesis: self.mind.restart(solver)?, ..Progress::default() };
        Ok(())
    }

    /// Does a round on a datum of the domain, or on a pause, and tells whether the hypothesis changed.
    pub fn step(&mut self, solver: &mut Solver, datum: Option<&Value>) -> Result<bool> {
        solver.meter().tick(1000 + 50 * datum.map_or(0, letters))?;
        self.guess = self.mind.step(solver, datum)?;
        self.progress.rounds += 1;
        let changed = self.is_new(self.guess.as_ref());
        if changed {
            self.progress.mind_changes += u64::from(self.progress.hypothesis.is_some());
            self.progress.last_change = self.progress.rounds;
            self.progress.hypothesis.clone_from(&self.guess);
        }
        Ok(changed)
    }

    fn is_new(&self, guess: Option<&Value>) -> bool {
        guess.is_some_and(|guess| !self.progress.hypothesis.as_ref().is_some_and(|held| held.is_same(guess)))
    }

    pub fn pupil(&self) -> &Pupil {
        &self.pupil
    }

    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// The names of the memory's fields.
    pub fn fields(&self) -> Vec<String> {
        match &self.pupil {
            Pupil::Automatic(learner) => {
                learner.memory.iter().map(|field| field.binder.var.name.clone()).collect()
            }
            Pupil::SetDriven(_) => Vec::new(),
        }
    }

    pub fn memory(&self) -> &[Value] {
        self.mind.memory()
    }

    /// The round just done, which was on this datum.
    pub fn last_step(&self, datum: Datum) -> Step {
        Step {
            datum,
            answers: self.mind.answers().to_vec(),
            memory: self.memory().to_vec(),
            guess: self.guess.clone(),
        }
    }

    /// True only if a round on this datum would change the hypothesis.
    pub(super) fn is_upset_by(&mut self, datum: Option<&Value>) -> Result<bool> {
        let guess = self.mind.peek(datum)?;
        Ok(self.is_new(guess.as_ref()))
    }

    /// Tries to prove that on data of `target` and pauses every further guess is in `allowed`.
    /// None if that took too much work.
    pub(super) fn stays_within(
        &mut self,
        solver: &mut Solver,
        target: &Set,
        allowed: &Set,
    ) -> Result<Option<bool>> {
        solver.attempt(PROOF_WORK, |solver| self.mind.stays_within(solver, target, allowed))
    }
}

/// The number of letters in all the words of a value.
fn letters(value: &Value) -> usize {
    match value {
        Value::Word(word) => word.len(),
        _ => value.parts().iter().map(letters).sum(),
    }
}

/// The work allowed for one proof that may be given up, in the meter's units.
pub(super) const PROOF_WORK: u64 = 400_000_000;
