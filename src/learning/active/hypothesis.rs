//! A machine under construction, whose states are known by the words that reach them.

use std::ops::Range;

use super::oracle::{Oracle, Place};
use crate::base::{Diagnostic, Machine, MachineKind, Result};

pub struct Hypothesis {
    pub machine: Machine,
    /// For each state, its access word. A prefix of an access word is one too.
    pub access: Vec<Place>,
    /// For each transition, its state's access word and then its letter.
    pub places: Vec<Place>,
    max_states: Option<usize>,
}

impl Hypothesis {
    /// The start state alone.
    pub fn new(max_states: Option<usize>, oracle: &mut Oracle) -> Result<Hypothesis> {
        let Machine { kind, inputs, .. } = oracle.signature();
        let (outputs, next, emitted, access, places) = Default::default();
        let machine = Machine { kind: *kind, inputs: inputs.clone(), outputs, next, emitted };
        let mut hypothesis = Hypothesis { machine, access, places, max_states };
        hypothesis.push_state(Oracle::ROOT, oracle)?;
        Ok(hypothesis)
    }

    /// Leads a transition to a new state, whose own transitions have yet to be given.
    pub fn promote(&mut self, transition: usize, oracle: &mut Oracle) -> Result<u32> {
        let state = self.state_count() as u32;
        self.machine.next[transition] = state;
        self.push_state(self.places[transition], oracle)?;
        Ok(state)
    }

    fn push_state(&mut self, access: Place, oracle: &mut Oracle) -> Result<()> {
        if let Some(most) = self.max_states.filter(|&most| self.state_count() >= most) {
            return Err(Diagnostic::limit(format!("the target has more than {most} states"))
                .note("it may have no finite automaton at all, or answer unreliably")
                .hint("`--max-states` sets the limit"));
        }
        self.access.push(access);
        for letter in 0..self.width() as u32 {
            self.places.push(oracle.place(access, &[letter])?);
        }
        self.machine.next.resize(self.places.len(), 0);
        if self.is_mealy() {
            self.machine.emitted.resize(self.places.len(), 0);
        } else {
            self.machine.emitted.push(oracle.output(access, &[])?);
        }
        Ok(())
    }

    /// Gives a transition its target, and in a Mealy machine its output.
    pub fn connect(&mut self, transition: usize, target: u32, oracle: &mut Oracle) -> Result<()> {
        self.machine.next[transition] = target;
        if self.is_mealy() {
            self.machine.emitted[transition] = oracle.output(self.places[transition], &[])?;
        }
        Ok(())
    }

    /// Whether a transition's word is its target's access word.
    pub fn is_access(&self, transition: usize) -> bool {
        self.places[transition] == self.access[self.machine.next[transition] as usize]
    }

    pub fn is_right_on(&self, word: &[u32], oracle: &mut Oracle) -> Result<bool> {
        Ok(self.machine.output(word) == oracle.output(Oracle::ROOT, word)?)
    }

    pub fn transitions(&self, state: u32) -> Range<usize> {
        self.machine.transition(state, 0)..self.machine.transition(state + 1, 0)
    }

    pub fn state_count(&self) -> usize {
        self.access.len()
    }

    pub fn width(&self) -> usize {
        self.machine.inputs.len()
    }

    pub fn is_mealy(&self) -> bool {
        self.machine.kind == MachineKind::Mealy
    }
}
