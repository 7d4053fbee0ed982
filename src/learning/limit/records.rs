//! The data, hypotheses and marks of a run's earlier rounds.

use super::image::Image;
use super::machine::{Machine, Mark, Outcome, Past};
use super::store::Store;
use crate::base::{Result, Value};
use crate::ir::Record;
use crate::logic::Solver;

/// Only what the learner asks about is kept, so one that asks nothing runs in constant memory.
pub struct Records {
    /// In the order of [`Record`]. Of the marks, this holds those that were listed one by one.
    listed: [Option<Store>; 3],
    /// For each of the machine's mark sets.
    pub images: Vec<Image>,
}

impl Records {
    pub fn new(solver: &mut Solver, machine: &Machine) -> Result<Records> {
        let learner = &machine.learner;
        let kinds = [
            (Record::Seen, Some(&learner.family.domain)),
            (Record::Guessed, Some(&learner.hypotheses.indices)),
            (Record::Marked, learner.marks.as_ref()),
        ];
        let listed = kinds.map(|(record, set)| set.filter(|_| machine.reads(record)).map(Store::new));
        let images = machine.mark_sets.iter().map(|set| Image::new(solver, set)).collect::<Result<_>>()?;
        Ok(Records { listed, images })
    }

    pub fn clear(&mut self) {
        self.listed.iter_mut().flatten().for_each(Store::clear);
        self.images.iter_mut().for_each(Image::clear);
    }

    pub fn listed(&self, record: Record) -> Option<&Store> {
        self.listed[record as usize].as_ref()
    }

    pub fn add(&mut self, record: Record, value: Option<&Value>) {
        if let (Some(store), Some(value)) = (&mut self.listed[record as usize], value) {
            store.insert(value);
        }
    }

    pub fn add_round(&mut self, datum: Option<&Value>, outcome: &Outcome) {
        self.add(Record::Seen, datum);
        self.add(Record::Guessed, outcome.guess.as_ref());
        for mark in &outcome.marks {
            match mark {
                Mark::One(value) => self.add(Record::Marked, Some(value)),
                Mark::Set(set, arguments) => self.images[*set].insert(arguments),
            }
        }
    }
}

impl Past for Records {
    fn has(&mut self, record: Record, value: &Value) -> bool {
        self.listed[record as usize].as_mut().is_some_and(|store| store.contains(value))
            || record == Record::Marked && self.images.iter_mut().any(|image| image.contains(value))
    }
}
