//! An automaton together with what is known about its treatment of garbage.

use smallvec::SmallVec;

use crate::automata::{Connective, Dfa, Engine};
use crate::base::Stop;

type Ids = SmallVec<[u32; 8]>;

#[derive(Clone, Debug)]
pub struct Compiled {
    dfa: Dfa,
    /// A complement is put off, because the next product can take it for nothing.
    negated: bool,
    /// The tracks on which garbage is surely rejected, and those on which it is surely accepted.
    garbage: [Ids; 2],
}

impl Compiled {
    pub fn new(dfa: Dfa) -> Compiled {
        Compiled { dfa, negated: false, garbage: Default::default() }
    }

    /// For an automaton that rejects garbage on all of `tracks`.
    pub fn tight(dfa: Dfa, tracks: impl Iterator<Item = u32>) -> Compiled {
        Compiled { dfa, negated: false, garbage: [tracks.collect(), Ids::new()] }
    }

    pub fn into_dfa(self) -> Dfa {
        if self.negated { self.dfa.complement() } else { self.dfa }
    }

    pub fn as_constant(&self) -> Option<bool> {
        self.dfa.as_constant().map(|truth| truth ^ self.negated)
    }

    pub fn states(&self) -> usize {
        self.dfa.states()
    }

    pub fn weight(&self) -> usize {
        self.dfa.weight()
    }

    pub fn tracks(&self) -> impl Iterator<Item = u32> {
        self.dfa.tracks()
    }

    pub fn rejects_garbage(&self, track: u32) -> bool {
        self.garbage[0].contains(&track)
    }

    pub fn negated_if(mut self, condition: bool) -> Compiled {
        if condition {
            self.negated ^= true;
            self.garbage.reverse();
        }
        self
    }

    pub fn renamed(&self, name: impl Fn(u32) -> u32) -> Compiled {
        let garbage = self.garbage.each_ref().map(|tracks| tracks.iter().map(|&track| name(track)).collect());
        Compiled { dfa: self.dfa.renamed(name), negated: self.negated, garbage }
    }

    fn connective(&self, other: &Compiled, function: impl Fn(bool, bool) -> bool) -> Connective {
        Connective::new(|a, b| function(a ^ self.negated, b ^ other.negated))
    }

    pub fn and(&self, other: &Compiled, engine: Engine<'_>) -> Result<Compiled, Stop> {
        let dfa = engine.product(self.connective(other, |a, b| a && b), &self.dfa, &other.dfa)?;
        let mut garbage = self.garbage.clone();
        garbage[0].extend(other.garbage[0].iter().copied().filter(|&track| !self.rejects_garbage(track)));
        garbage[1].retain(|track| other.garbage[1].contains(track));
        Ok(Compiled { dfa, negated: false, garbage })
    }

    pub fn xor(&self, other: &Compiled, engine: Engine<'_>) -> Result<Compiled, Stop> {
        Ok(Compiled::new(engine.product(self.connective(other, |a, b| a != b), &self.dfa, &other.dfa)?))
    }

    /// Whether both accept something, which may be garbage.
    pub fn meets(&self, other: &Compiled, engine: Engine<'_>) -> Result<bool, Stop> {
        engine.is_satisfiable(self.connective(other, |a, b| a && b), &self.dfa, &other.dfa)
    }

    /// Applies an operation that removes `tracks`, and neither makes nor loses members for the others' garbage.
    pub fn without(
        mut self,
        tracks: &[u32],
        change: impl FnOnce(&Dfa) -> Result<Dfa, Stop>,
    ) -> Result<Compiled, Stop> {
        let mut rejected = std::mem::take(&mut self.garbage[0]);
        rejected.retain(|track| !tracks.contains(track));
        Ok(Compiled::tight(change(&self.into_dfa())?, rejected.into_iter()))
    }
}
