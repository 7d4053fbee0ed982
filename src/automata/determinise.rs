//! Projection and reversal, and the race between the ways to determinise what they leave.

use super::dfa::Dfa;
use super::nfa::{Nfa, Paths};
use super::subsets::Subsets;
use super::{Determiniser, Engine, Result};
use crate::base::{Contestant, Direction, Meter, race};

impl Engine<'_> {
    /// Accepts where `tracks` can be filled in, to any length, so that `dfa` accepts.
    pub fn project(self, dfa: &Dfa, tracks: &[u32], direction: Direction) -> Result<Dfa> {
        if !dfa.tracks().any(|track| tracks.contains(&track)) {
            return Ok(dfa.clone());
        }
        if dfa.tracks().all(|track| tracks.contains(&track)) {
            return Ok(Dfa::constant(true));
        }
        let nfa = Nfa::from(dfa).forget(tracks, Paths::Merged, self.meter)?;
        self.determinise(nfa.close_under_padding(direction, self.meter)?)
    }

    /// The same tuples, read in the other direction.
    pub fn reverse(self, dfa: &Dfa) -> Result<Dfa> {
        self.interleave(self.reverse_minimal(dfa)?)
    }

    /// The subsets of a reversed DFA are all different (Brzozowski, 1962), save that one may accept everything.
    fn reverse_minimal(self, dfa: &Dfa) -> Result<Dfa> {
        if dfa.as_constant().is_some() {
            return Ok(dfa.clone());
        }
        let nfa = Nfa::from(dfa).reversed(self.meter)?;
        let body = Subsets::new(&nfa, self.meter)?.finish(self.meter)?;
        let top = &body.levels[0];
        let is_sink = |state: usize| top.row(state as u32).iter().all(|&next| next as usize == state);
        if (2..top.len()).any(is_sink) { self.minimise(nfa.wires, body) } else { self.share(nfa.wires, body) }
    }

    pub(super) fn determinise(self, nfa: Nfa) -> Result<Dfa> {
        let nfa = &self.flatten(nfa)?;
        let mut forward = Subsets::new(nfa, self.meter)?;
        let finish = |engine: Engine<'_>, forward: Subsets<'_>| {
            engine.minimise(nfa.wires.clone(), forward.finish(engine.meter)?)
        };
        let head_start = match self.settings.determiniser {
            Determiniser::Adaptive => 1_000_000 + 200 * nfa.weight() as u64,
            Determiniser::Race => 0,
            Determiniser::Forward | Determiniser::GuessAndVerify => u64::MAX,
            Determiniser::DoubleReversal => return self.double_reversal(nfa),
        };
        if self.meter.attempt(head_start, || forward.run(self.meter))?.is_some() {
            return finish(self, forward);
        }
        let settings = self.settings;
        let contestants = vec![
            Contestant::new(1.0, |meter: &Meter| finish(Engine { meter, settings }, forward)),
            Contestant::new(1.0, |meter: &Meter| Engine { meter, settings }.double_reversal(nfa)),
        ];
        race(self.meter, contestants)
    }

    fn double_reversal(self, nfa: &Nfa) -> Result<Dfa> {
        let reversed = nfa.reversed(self.meter)?;
        let body = Subsets::new(&reversed, self.meter)?.finish(self.meter)?;
        self.reverse(&self.minimise(reversed.wires, body)?)
    }
}
