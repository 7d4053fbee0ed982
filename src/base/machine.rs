//! Complete deterministic machines in dense tables: what query learners find and their teachers hold.

use super::Letter;

/// One input: a letter, or for a relation a letter or padding for each track.
pub type Column = Vec<Option<Letter>>;

/// Where a machine gives its outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MachineKind {
    /// In states: 0 rejects and 1 accepts.
    Dfa,
    /// In states.
    Moore,
    /// On transitions.
    Mealy,
}

/// A machine with a successor for every state and input. State 0 starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Machine {
    pub kind: MachineKind,
    /// Ascending, and all of one width.
    pub inputs: Vec<Column>,
    /// The outputs' names; `0` and `1` for a DFA.
    pub outputs: Vec<String>,
    /// A row of successors for each state.
    pub next: Vec<u32>,
    /// The number of an output for each state, or in a Mealy machine for each entry of `next`.
    pub emitted: Vec<u32>,
}

impl Machine {
    /// The outputs of a DFA.
    pub fn verdicts() -> Vec<String> {
        vec!["0".into(), "1".into()]
    }

    pub fn state_count(&self) -> usize {
        match self.kind {
            MachineKind::Mealy => (self.next.len() / self.inputs.len().max(1)).max(1),
            MachineKind::Dfa | MachineKind::Moore => self.emitted.len(),
        }
    }

    /// The place of a transition in `next`.
    #[inline]
    pub fn transition(&self, state: u32, input: u32) -> usize {
        state as usize * self.inputs.len() + input as usize
    }

    /// The state after `input`, and the output that comes with it.
    #[inline]
    pub fn step(&self, state: u32, input: u32) -> (u32, u32) {
        let transition = self.transition(state, input);
        let target = self.next[transition];
        (target, self.emitted[if self.kind == MachineKind::Mealy { transition } else { target as usize }])
    }

    /// The output before any input. A Mealy machine has none, and gives 0.
    pub fn first_output(&self) -> u32 {
        if self.kind == MachineKind::Mealy { 0 } else { self.emitted[0] }
    }

    /// The last output on a word.
    pub fn output(&self, word: &[u32]) -> u32 {
        word.iter().fold((0, self.first_output()), |(state, _), &input| self.step(state, input)).1
    }

    /// Whether a state only leads to itself.
    pub fn is_sink(&self, state: u32) -> bool {
        (0..self.inputs.len() as u32).all(|input| self.step(state, input).0 == state)
    }

    /// Whether this is a DFA's rejecting sink.
    pub fn is_dead(&self, state: u32) -> bool {
        self.kind == MachineKind::Dfa && self.emitted[state as usize] == 0 && self.is_sink(state)
    }

    /// The states, but for a DFA's dead one.
    pub fn size(&self) -> usize {
        (0..self.state_count() as u32).filter(|&state| !self.is_dead(state)).count()
    }
}
