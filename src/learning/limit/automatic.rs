//! The state of an automatic learner's run: its memory and its records.

use std::sync::Arc;

use super::lock;
use super::machine::{Answer, Machine, Outcome};
use super::records::Records;
use super::student::Mind;
use crate::base::{Result, Value};
use crate::ir::{Learner, Record, Set};
use crate::logic::Solver;

pub struct Automatic {
    machine: Machine,
    memory: Vec<Value>,
    records: Records,
    outcome: Outcome,
}

impl Automatic {
    pub fn new(solver: &mut Solver, learner: &Arc<Learner>) -> Result<Automatic> {
        let machine = Machine::new(solver, learner)?;
        let records = Records::new(solver, &machine)?;
        Ok(Automatic { machine, memory: Vec::new(), records, outcome: Outcome::default() })
    }
}

impl Mind for Automatic {
    fn restart(&mut self, _: &mut Solver) -> Result<Option<Value>> {
        self.memory.clone_from(&self.machine.first_memory);
        self.records.clear();
        self.records.add(Record::Guessed, self.machine.first_guess.as_ref());
        Ok(self.machine.first_guess.clone())
    }

    fn step(&mut self, _: &mut Solver, datum: Option<&Value>) -> Result<Option<Value>> {
        self.machine.round(&self.memory, datum, &mut self.records, &mut self.outcome)?;
        self.records.add_round(datum, &self.outcome);
        for (field, value) in self.outcome.assigned.drain(..) {
            self.memory[field] = value;
        }
        Ok(self.outcome.guess.take())
    }

    fn peek(&mut self, datum: Option<&Value>) -> Result<Option<Value>> {
        self.machine.round(&self.memory, datum, &mut self.records, &mut self.outcome)?;
        Ok(self.outcome.guess.take())
    }

    fn memory(&self) -> &[Value] {
        &self.memory
    }

    fn answers(&self) -> &[Answer] {
        &self.outcome.answers
    }

    fn stays_within(&mut self, solver: &mut Solver, target: &Set, allowed: &Set) -> Result<bool> {
        let Automatic { machine, memory, records, .. } = self;
        lock::Goal { machine, memory, records, target, allowed }.prove(solver)
    }
}
