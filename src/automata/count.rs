//! Counting quantifiers: a subset construction that keeps, for each state, the number of paths to it.

use super::dfa::Dfa;
use super::nfa::{Lists, Nfa, Paths};
use super::unfold::Next;
use super::wire::Track;
use super::{Engine, Result};
use crate::base::Direction;

/// A test on the size of a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Counter {
    AtLeast(u64),
    /// The set is finite, and its size leaves this remainder.
    Remainder {
        modulus: u64,
        remainder: u64,
    },
}

/// A number of paths, as far as a counter tells numbers apart. Only none at all is 0.
type Weight = u128;
const INFINITE: Weight = Weight::MAX;

impl Counter {
    fn reduce(self, weight: Weight) -> Weight {
        match self {
            Counter::AtLeast(least) => weight.min(least.max(1).into()),
            Counter::Remainder { .. } if weight == 0 || weight == INFINITE => weight,
            Counter::Remainder { modulus, .. } => (weight - 1) % Weight::from(modulus) + 1,
        }
    }

    fn add(self, a: Weight, b: Weight) -> Weight {
        self.reduce(a.saturating_add(b))
    }

    pub fn holds(self, size: u128) -> bool {
        match self {
            Counter::AtLeast(least) => size >= least.into(),
            Counter::Remainder { modulus, remainder } => {
                size != INFINITE && size % Weight::from(modulus) == remainder.into()
            }
        }
    }
}

impl Engine<'_> {
    /// Accepts where the number of ways to fill in `tracks`, to any length, passes the test.
    pub fn count(self, dfa: &Dfa, tracks: &[Track], counter: Counter, direction: Direction) -> Result<Dfa> {
        if dfa.as_constant() == Some(false) {
            return Ok(Dfa::constant(counter.holds(0)));
        }
        let ids: Vec<u32> = tracks.iter().map(|track| track.id).collect();
        let nfa = Nfa::from(&self.widen(dfa, tracks)?).forget(&ids, Paths::Counted, self.meter)?;
        let states = nfa.accepting.len();
        let mut first: Vec<Weight> =
            (0..states as u32).map(|state| (state == dfa.body.start).into()).collect();
        let mut last: Vec<Weight> = nfa.accepting.iter().map(|&accepts| accepts.into()).collect();
        let zeros = nfa.zeros(Paths::Counted, self.meter)?;
        match direction {
            Direction::Msd => pad(&zeros, &mut first, counter),
            Direction::Lsd => pad(&zeros.inverse(states, |node| node, self.meter)?, &mut last, counter),
        }
        let step = |weights: &Vec<(u32, Weight)>, level: usize, letter: usize| {
            let successors =
                |&(node, weight)| nfa.levels[level].get(node, letter).iter().map(move |&n| (n, weight));
            let mut next: Vec<(u32, Weight)> = weights.iter().flat_map(successors).collect();
            self.meter.count(10 * next.len());
            next.sort_unstable();
            next.dedup_by(|later, kept| {
                let same = later.0 == kept.0;
                kept.1 = if same { counter.add(kept.1, later.1) } else { kept.1 };
                same
            });
            if next.is_empty() { Next::verdict(counter.holds(0)) } else { Next::State(next) }
        };
        let accepts = |weights: &Vec<(u32, Weight)>| {
            let paths = weights.iter().map(|&(state, weight)| weight.saturating_mul(last[state as usize]));
            counter.holds(paths.fold(0, |sum, paths| counter.add(sum, counter.reduce(paths))))
        };
        let start = Next::State((0..).zip(first).filter(|&(_, weight)| weight != 0).collect());
        let arities = nfa.levels.iter().map(|lists| lists.arity);
        let body = self.unfold(arities, nfa.classes.clone(), start, step, accepts)?;
        self.minimise(nfa.wires, body)
    }
}

/// Adds to `weights`, which are 0 or 1, the fillings that reach beyond the other tracks.
///
/// By closure under padding, one step along `edges` gives each weight back, from the column of zeros. The
/// surplus comes from columns in which a counted track begins, and is summed over paths of all lengths.
fn pad(edges: &Lists, weights: &mut [Weight], counter: Counter) {
    let states = 0..weights.len() as u32;
    let mut surplus: Vec<Weight> = vec![0; weights.len()];
    for state in states.clone().filter(|&state| weights[state as usize] != 0) {
        edges.get(state, 0).iter().for_each(|&next| surplus[next as usize] += 1);
    }
    surplus
        .iter_mut()
        .zip(&*weights)
        .for_each(|(more, own)| *more = counter.reduce(more.saturating_sub(*own)));
    let mut reached: Vec<bool> = surplus.iter().map(|&more| more != 0).collect();
    edges.close(&mut reached);
    let mut waiting_for = vec![0usize; weights.len()];
    for state in states.clone().filter(|&state| reached[state as usize]) {
        edges.get(state, 0).iter().for_each(|&next| waiting_for[next as usize] += 1);
    }
    let mut ready: Vec<u32> =
        states.filter(|&s| reached[s as usize] && waiting_for[s as usize] == 0).collect();
    while let Some(state) = ready.pop() {
        for &next in edges.get(state, 0) {
            surplus[next as usize] = counter.add(surplus[next as usize], surplus[state as usize]);
            waiting_for[next as usize] -= 1;
            if waiting_for[next as usize] == 0 {
                ready.push(next);
            }
        }
    }
    for (state, weight) in weights.iter_mut().enumerate() {
        let behind_cycle = waiting_for[state] > 0;
        *weight = counter.add(*weight, if behind_cycle { INFINITE } else { surplus[state] });
    }
}
