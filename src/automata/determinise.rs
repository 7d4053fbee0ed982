//! Projection and reversal, and the race between the ways to determinise what they leave.

use super::dfa::Dfa;
use super::nfa::{Nfa, Paths};
use super::subsets::Subsets;
use super::{Determiniser, Engine, Result};
use crate::base::{Contestant, Direction, Meter, race};

/// Guessing keeps sets of states as rows of bits, which grow too long beyond this.
const MOST_TO_GUESS: usize = 200_000;

/// How much of a result is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// It may accept too much, but not the shortest tuples that it should reject.
    ShortestRejected,
}

impl Engine<'_> {
    /// Accepts where `tracks` can be filled in, to any length, so that `dfa` accepts.
    pub fn project(self, dfa: &Dfa, tracks: &[u32], direction: Direction, extent: Extent) -> Result<Dfa> {
        if !dfa.tracks().any(|track| tracks.contains(&track)) {
            return Ok(dfa.clone());
        }
        if dfa.tracks().all(|track| tracks.contains(&track)) {
            return Ok(Dfa::constant(true));
        }
        let nfa = Nfa::from(dfa).forget(tracks, Paths::Merged, self.meter)?;
        self.determinise(nfa, direction, extent)
    }

    /// The same tuples, read in the other direction.
    pub fn reverse(self, dfa: &Dfa) -> Result<Dfa> {
        self.reverse_by(dfa, |_| Ok(()))
    }

    /// The subsets of a reversed DFA are all different (Brzozowski, 1962), save that one may accept everything.
    fn reverse_by(self, dfa: &Dfa, run: impl Fn(&mut Subsets<'_>) -> Result<()>) -> Result<Dfa> {
        if dfa.as_constant().is_some() {
            return Ok(dfa.clone());
        }
        let nfa = Nfa::from(dfa).reversed(self.meter)?;
        let mut subsets = Subsets::new(&nfa, self)?;
        run(&mut subsets)?;
        let body = subsets.finish(self.meter)?;
        let top = &body.levels[0];
        let is_sink = |state: usize| top.row(state as u32).iter().all(|&next| next as usize == state);
        let has_sink = (2..top.len()).any(is_sink);
        self.interleave(if has_sink { self.minimise(nfa.wires, body) } else { self.share(nfa.wires, body) }?)
    }

    /// The minimal DFA of `nfa` closed under padding. No one method wins, so they race; but most automata are
    /// done within the forward method's head start.
    pub(super) fn determinise(self, nfa: Nfa, direction: Direction, extent: Extent) -> Result<Dfa> {
        let nfa = &self.flatten(nfa.close_under_padding(direction, self.meter)?)?;
        let can_guess = nfa.classes.is_some() && nfa.accepting.len() <= MOST_TO_GUESS;
        let head_start = match self.settings.determiniser {
            Determiniser::Adaptive => 500_000 + if can_guess { 15 } else { 30 } * nfa.weight() as u64,
            Determiniser::Race => 0,
            Determiniser::GuessAndVerify if can_guess => return self.guess_and_verify(nfa),
            Determiniser::Forward | Determiniser::GuessAndVerify => u64::MAX,
            Determiniser::DoubleReversal => return self.double_reversal(nfa),
        };
        let mut forward = Subsets::new(nfa, self)?.up_to(extent, direction);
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
            Contestant::new(if can_guess { 2.0 } else { 1.0 }, |meter: &Meter| {
                Engine { meter, settings }.double_reversal(nfa)
            }),
        ];
        if can_guess {
            // Where double reversal wins it is mostly done by then; but its sets grow with the number of states.
            let share = (nfa.accepting.len() as f64 / 2000.0).clamp(0.75, 8.0);
            let delay = if head_start == 0 { 0 } else { (12e6 / share) as u64 + 15 * nfa.weight() as u64 };
            let guess = |meter: &Meter| Engine { meter, settings }.guess_and_verify(nfa);
            contestants.push(Contestant::new(share, guess).after(delay));
        }
        race(self.meter, contestants)
    }

    fn forward(self, nfa: &Nfa, mut subsets: Subsets<'_>) -> Result<Dfa> {
        subsets.compete(1.0, self.meter)?;
        self.minimise(nfa.wires.clone(), subsets.finish(self.meter)?)
    }

    fn double_reversal(self, nfa: &Nfa) -> Result<Dfa> {
        let reversed = nfa.reversed(self.meter)?;
        let backward = self.forward(&reversed, Subsets::new(&reversed, self)?)?;
        // What is left makes no state that the result does not need.
        self.reverse_by(&backward, |subsets| subsets.compete(3.0, self.meter))
    }
}
