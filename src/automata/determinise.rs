//! Projection and reversal, and the race between the ways to determinise what they leave.

use super::dfa::Dfa;
use super::nfa::{Nfa, Paths};
use super::subsets::Subsets;
use super::{Determiniser, Engine, Result};
use crate::base::{Contestant, Direction, Meter, race};

/// Guessing keeps sets of states as rows of bits, which grow too long beyond this.
const MOST_TO_GUESS: usize = 200_000;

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

    /// No one method wins, so they race; but most automata are done within the forward method's head start.
    pub(super) fn determinise(self, nfa: Nfa) -> Result<Dfa> {
        let nfa = &self.flatten(nfa)?;
        let can_guess = nfa.classes.is_some() && nfa.accepting.len() <= MOST_TO_GUESS;
        let head_start = match self.settings.determiniser {
            // Guessing pays for each letter as subsets do, so it joins later where there are many.
            Determiniser::Adaptive if can_guess => {
                600_000 * nfa.levels[0].arity.clamp(4, 64) as u64 + 10 * nfa.weight() as u64
            }
            Determiniser::Adaptive => 5_000_000 + 200 * nfa.weight() as u64,
            Determiniser::Race => 0,
            Determiniser::GuessAndVerify if can_guess => return self.guess_and_verify(nfa),
            Determiniser::Forward | Determiniser::GuessAndVerify => u64::MAX,
            Determiniser::DoubleReversal => return self.double_reversal(nfa),
        };
        let mut forward = Subsets::new(nfa, self.meter)?;
        for _ in 0..8 {
            if self.meter.attempt(head_start, || forward.run(self.meter))?.is_some() {
                return self.minimise(nfa.wires.clone(), forward.finish(self.meter)?);
            }
            if forward.backlog() > 0.3 {
                break;
            }
        }
        let settings = self.settings;
        let mut contestants = vec![
            Contestant::new(1.0, |meter: &Meter| Engine { meter, settings }.forward(nfa, forward)),
            Contestant::new(if can_guess { 1.0 } else { 0.3 }, |meter: &Meter| {
                Engine { meter, settings }.double_reversal(nfa)
            }),
        ];
        if can_guess {
            contestants
                .push(Contestant::new(1.0, |meter: &Meter| Engine { meter, settings }.guess_and_verify(nfa)));
        }
        race(self.meter, contestants)
    }

    fn forward(self, nfa: &Nfa, mut subsets: Subsets<'_>) -> Result<Dfa> {
        subsets.compete(self.meter)?;
        self.meter.prefer(32.0);
        self.minimise(nfa.wires.clone(), subsets.finish(self.meter)?)
    }

    fn double_reversal(self, nfa: &Nfa) -> Result<Dfa> {
        let reversed = nfa.reversed(self.meter)?;
        let backward = self.forward(&reversed, Subsets::new(&reversed, self.meter)?)?;
        // What is left makes no state that the result does not need.
        self.meter.prefer(8.0);
        self.reverse(&backward)
    }
}
