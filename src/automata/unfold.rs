//! Automata from a function that gives the next state: the plain way to build one.

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash};
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::dfa::{Body, Dfa};
use super::intern::{Slots, mix};
use super::level::{ACCEPT, Level, REJECT, SINKS, Space, after, explore};
use super::wire::{Track, Wire, merged, track_by_track};
use super::{Engine, Result};
use crate::base::Meter;

/// Where a step leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Next<S> {
    /// Nothing that follows is accepted.
    Reject,
    /// Everything that follows is accepted.
    Accept,
    State(S),
}

impl<S> Next<S> {
    pub fn verdict(accepts: bool) -> Next<S> {
        if accepts { Next::Accept } else { Next::Reject }
    }

    /// Goes on to `state` if `condition` holds, and else rejects.
    pub fn require(condition: bool, state: S) -> Next<S> {
        if condition { Next::State(state) } else { Next::Reject }
    }

    pub fn map<T>(self, change: impl FnOnce(S) -> T) -> Next<T> {
        match self {
            Next::Reject => Next::Reject,
            Next::Accept => Next::Accept,
            Next::State(state) => Next::State(change(state)),
        }
    }
}

impl Engine<'_> {
    /// The automaton that reads each column one track at a time. `read` gets the track's position in `tracks`
    /// and a symbol, which may be garbage; `accepts` is asked between columns. There must be a track, and
    /// the language must be closed under padding.
    pub fn build<S: Clone + Eq + Hash>(
        self,
        tracks: &[Track],
        start: S,
        read: impl Fn(&S, usize, u32) -> Next<S>,
        accepts: impl Fn(&S) -> bool,
    ) -> Result<Dfa> {
        let wires = track_by_track(tracks);
        let owners: Vec<usize> =
            tracks.iter().enumerate().flat_map(|(i, t)| t.wires().map(move |_| i)).collect();
        let step = |(state, symbol): &(S, u32), level: usize, value: usize| {
            let symbol = symbol | (value as u32) << wires[level].shift;
            match wires[level].shift {
                0 => read(state, owners[level], symbol).map(|state| (state, 0)),
                _ => Next::State((state.clone(), symbol)),
            }
        };
        let arities = wires.iter().map(|wire| wire.arity.into());
        let body = self.unfold(arities, None, Next::State((start, 0)), step, |(state, _)| accepts(state))?;
        self.interleave(self.minimise(wires, body)?)
    }

    /// The automaton that only sees how the symbols of two like tracks compare, and whether the first is 0.
    /// It reads their bits in turn, so its size does not grow with the square of their number.
    pub fn build_comparison(
        self,
        tracks: [Track; 2],
        read: impl Fn(Ordering, bool) -> Next<()>,
        accepts: bool,
    ) -> Result<Dfa> {
        let wires: Vec<Wire> = tracks[0].wires().zip(tracks[1].wires()).flat_map(|(a, b)| [a, b]).collect();
        let start = (Ordering::Equal, true, 0);
        let step = |&(order, is_zero, first): &(Ordering, bool, usize), level: usize, value: usize| {
            if level.is_multiple_of(2) {
                return Next::State((order, is_zero && value == 0, value));
            }
            let order = order.then(first.cmp(&value));
            if level + 1 < wires.len() {
                Next::State((order, is_zero, 0))
            } else {
                read(order, is_zero).map(|()| start)
            }
        };
        let body =
            self.unfold(wires.iter().map(|wire| wire.arity.into()), None, Next::State(start), step, |_| {
                accepts
            })?;
        self.minimise(wires, body)
    }

    /// Puts a diagram's high bits first.
    pub(super) fn interleave(self, dfa: Dfa) -> Result<Dfa> {
        let order: Vec<Wire> = merged(&dfa.wires, &[]);
        if dfa.body.classes.is_some() { Ok(dfa) } else { self.diagram(&dfa, &order) }
    }

    /// Explores `step`, which gets a level and a letter. The result is not minimal.
    pub(super) fn unfold<S: Eq + Hash>(
        self,
        arities: impl Iterator<Item = usize>,
        classes: Option<Arc<[u32]>>,
        start: Next<S>,
        step: impl Fn(&S, usize, usize) -> Next<S>,
        accepts: impl Fn(&S) -> bool,
    ) -> Result<Body> {
        let mut levels: Vec<Level> = arities.map(Level::new).collect();
        let found = levels.iter().map(|level| Found::new(level.arity)).collect();
        let mut space = Unfolding { found, step };
        let start = space.found[0].number(start);
        explore(&mut space, &mut levels, self.meter)?;
        let accepting = [false, true].into_iter().chain(space.found[0].states.iter().map(accepts)).collect();
        Ok(Body { classes, levels, accepting, start })
    }
}

struct Unfolding<S, F> {
    found: Vec<Found<S>>,
    step: F,
}

struct Found<S> {
    arity: usize,
    states: Vec<S>,
    slots: Slots,
}

impl<S: Eq + Hash> Found<S> {
    fn new(arity: usize) -> Found<S> {
        Found { arity, states: Vec::new(), slots: Slots::with_capacity(8) }
    }

    fn number(&mut self, next: Next<S>) -> u32 {
        let state = match next {
            Next::Reject => return REJECT,
            Next::Accept => return ACCEPT,
            Next::State(state) => state,
        };
        let (hash, new) = (mix(0, FxBuildHasher.hash_one(&state)), self.states.len() as u32);
        let known = self.slots.find_or_insert(hash, new, |number| self.states[number as usize] == state);
        if known.is_none() {
            self.states.push(state);
        }
        SINKS + known.unwrap_or(new)
    }
}

impl<S: Eq + Hash, F: Fn(&S, usize, usize) -> Next<S>> Space for Unfolding<S, F> {
    fn found(&self, level: usize) -> usize {
        SINKS as usize + self.found[level].states.len()
    }

    fn expand(
        &mut self,
        level: usize,
        nodes: Range<usize>,
        rows: &mut Vec<u32>,
        meter: &Meter,
    ) -> Result<usize> {
        let (arity, below) = (self.found[level].arity, after(level, self.found.len()));
        self.found[below].slots.reserve(arity, meter)?;
        for letter in 0..arity {
            let next = (self.step)(&self.found[level].states[nodes.start - SINKS as usize], level, letter);
            rows.push(self.found[below].number(next));
        }
        Ok(40 * arity)
    }
}
