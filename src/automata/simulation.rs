//! Forward simulation on a dense NFA, and the smaller NFA that it gives.
//!
//! A state that simulates another accepts all that it does. So a set of states is known by its greatest
//! members, and one set accepts no more than another if each member is simulated by one of the other's.

use super::Result;
use super::bits;
use super::nfa::{Lists, Nfa, Paths};
use crate::base::{Meter, Stop};

/// An NFA in which no two states simulate each other, and a state comes before those that it simulates.
/// It has no sinks of its own.
pub(super) struct Ordered {
    /// Only to the greatest successors, which keeps the language of each state.
    pub next: Lists,
    pub previous: Lists,
    pub accepting: Vec<u64>,
    pub initial: Vec<u32>,
    /// For each state, those that it simulates, itself included: the words of that bitset that are not 0.
    below: Vec<Vec<(u32, u64)>>,
}

impl Ordered {
    /// `nfa` must be dense.
    pub fn new(nfa: &Nfa, meter: &Meter) -> Result<Ordered> {
        let (next, above) = (&nfa.levels[0], simulation(nfa, meter)?);
        // Of two states in order the greater has fewer above it, and two that have as many are alike.
        let size = |state: u32| above[state as usize].len();
        let leader = |state: u32| {
            above[state as usize].iter().copied().filter(|&other| size(other) == size(state)).min()
        };
        let leaders: Vec<Option<u32>> = (0..above.len() as u32).map(leader).collect();
        let mut kept: Vec<u32> =
            (0..above.len() as u32).filter(|&state| leaders[state as usize] == Some(state)).collect();
        kept.sort_by_key(|&state| size(state));
        let mut numbers = vec![None; above.len()];
        kept.iter().zip(0..).for_each(|(&state, number)| numbers[state as usize] = Some(number));
        let mut below: Vec<Vec<(u32, u64)>> = vec![Vec::new(); kept.len()];
        for (&state, number) in kept.iter().zip(0..) {
            meter.tick(20 + 10 * size(state))?;
            for greater in above[state as usize].iter().filter_map(|&other| numbers[other as usize]) {
                match &mut below[greater as usize][..] {
                    [.., (index, word)] if *index == number / 64 => *word |= 1 << (number % 64),
                    _ => below[greater as usize].push((number / 64, 1 << (number % 64))),
                }
            }
        }
        let finals =
            kept.iter().zip(0..).filter(|(state, _)| nfa.accepting[**state as usize]).map(|pair| pair.1);
        let accepting = bits::of(finals, bits::width_for(kept.len()));
        let (lists, previous) = (Lists::new(next.arity), Lists::new(next.arity));
        let mut ordered = Ordered { accepting, initial: Vec::new(), next: lists.clone(), previous, below };
        let number = |&state: &u32| numbers[leaders[state as usize]? as usize];
        let (mut stepper, mut lists) = (Stepper::new(&ordered), lists);
        for (&state, letter) in
            kept.iter().flat_map(|state| (0..next.arity).map(move |letter| (state, letter)))
        {
            match next.get(state, letter) {
                few @ ([] | [_]) => lists.push(few.iter().filter_map(number), Paths::Distinct, meter)?,
                many => {
                    meter.tick(stepper.load(many.iter().filter_map(number)))?;
                    lists.push(stepper.greatest.iter().copied(), Paths::Distinct, meter)?;
                }
            }
        }
        stepper.load(nfa.initial.iter().filter_map(number));
        ordered.initial = stepper.greatest;
        ordered.previous = lists.inverse(kept.len(), |state| state, meter)?;
        Ok(Ordered { next: lists, ..ordered })
    }

    pub fn states(&self) -> usize {
        self.below.len()
    }

    /// Adds all that `state` simulates to `set`. Returns the work that it took.
    #[inline]
    pub fn cover(&self, state: u32, set: &mut [u64]) -> usize {
        let words = &self.below[state as usize];
        words.iter().for_each(|&(index, word)| set[index as usize] |= word);
        4 + words.len()
    }

    /// The states from which `letter` leads into `set`. Returns the work that it took.
    pub fn before(&self, set: &[u64], letter: usize, result: &mut [u64]) -> usize {
        result.fill(0);
        let mut work = 2 * set.len();
        bits::each(set, |state| {
            let sources = self.previous.get(state, letter);
            work += 5 + sources.len();
            sources.iter().for_each(|&source| bits::insert(result, source));
        });
        work
    }
}

/// Computes sets by their greatest members.
pub(super) struct Stepper<'a> {
    nfa: &'a Ordered,
    reached: Vec<u64>,
    /// The words of `reached` that are not 0.
    occupied: Vec<u64>,
    /// The greatest members of the last result, ascending.
    pub greatest: Vec<u32>,
    /// All that they simulate.
    pub covered: Vec<u64>,
}

impl<'a> Stepper<'a> {
    pub fn new(nfa: &'a Ordered) -> Stepper<'a> {
        let empty = vec![0; nfa.accepting.len()];
        let occupied = vec![0; empty.len().div_ceil(64)];
        Stepper { nfa, reached: empty.clone(), occupied, greatest: Vec::new(), covered: empty }
    }

    /// Returns the work that it took.
    pub fn step(&mut self, set: &[u32], letter: usize) -> usize {
        let next = &self.nfa.next;
        self.load(set.iter().flat_map(|&state| next.get(state, letter)).copied()) + 6 * set.len()
    }

    pub fn load(&mut self, set: impl Iterator<Item = u32>) -> usize {
        let Stepper { nfa, reached, occupied, greatest, covered } = self;
        set.for_each(|state| {
            bits::insert(reached, state);
            bits::insert(occupied, state / 64);
        });
        greatest.clear();
        covered.fill(0);
        let mut work = 30 + covered.len() / 4;
        bits::each(occupied, |index| {
            let word = std::mem::take(&mut reached[index as usize]);
            while let left @ 1.. = word & !covered[index as usize] {
                greatest.push(index * 64 + left.trailing_zeros());
                work += nfa.cover(index * 64 + left.trailing_zeros(), covered);
            }
        });
        occupied.fill(0);
        work
    }
}

/// For each state, those that simulate it: the greatest relation in which, wherever a state goes, those above
/// it can go above.
///
/// A state's list bounds those of its predecessors. The list that has shrunk by the greatest factor is passed
/// on first, and a long one to only a few states at a time, so that few long ones are ever written down.
fn simulation(nfa: &Nfa, meter: &Meter) -> Result<Vec<Vec<u32>>> {
    /// The lists may hold this many states in all.
    const MOST_PAIRS: usize = 1 << 23;
    const LONG: usize = 64;
    let (next, count) = (&nfa.levels[0], nfa.accepting.len() as u32);
    let previous = next.inverse(count as usize, |state| state, meter)?;
    let may_be_above =
        |state: u32, other: u32| nfa.accepting[other as usize] || !nfa.accepting[state as usize];
    // None stands for all that acceptance allows.
    let mut above: Vec<Option<Vec<u32>>> = vec![None; count as usize];
    // How long each list was when it was last passed on.
    let mut passed_on = vec![count as usize + 1; count as usize];
    let mut waiting =
        Queue { turns: vec![NEVER; count as usize], states: vec![Vec::new(); LAST + 1], first: LAST };
    let finals = (1..count).filter(|&state| nfa.accepting[state as usize]);
    let mut unbounded = finals.chain(1..count);
    let (mut stamps, mut stamp) = (vec![0u64; count as usize], 0);
    let (mut own, mut allowed, mut pairs, mut long_lists) = (Vec::new(), Vec::new(), 0, 4usize);
    // A relation that takes longer than this is dense, and will be slow to use as well.
    let mut patience = Some(200 * nfa.weight() as u64);
    meter.prefer(2.0);
    while pairs <= MOST_PAIRS {
        let state = match waiting.pop() {
            Some((turn, state)) => {
                long_lists = long_lists.saturating_mul(if turn == LAST { 2 } else { 1 });
                state
            }
            None => match unbounded.find(|&state| above[state as usize].is_none()) {
                Some(state) => state,
                None => return Ok(above.into_iter().map(Option::unwrap_or_default).collect()),
            },
        };
        own.clone_from(above[state as usize].get_or_insert_with(|| {
            pairs += count as usize;
            (1..count).filter(|&other| may_be_above(state, other)).collect()
        }));
        passed_on[state as usize] = own.len();
        let mut is_unfinished = false;
        for letter in (0..next.arity).filter(|&letter| !previous.get(state, letter).is_empty()) {
            stamp += 1;
            allowed.clear();
            for &source in own.iter().flat_map(|&other| previous.get(other, letter)) {
                if std::mem::replace(&mut stamps[source as usize], stamp) != stamp {
                    allowed.push(source);
                }
            }
            let mut work = 20 + 10 * own.len() + 6 * allowed.len();
            let mut quota = if allowed.len() > LONG { long_lists } else { usize::MAX };
            for &source in previous.get(state, letter) {
                let (before, now) = match &mut above[source as usize] {
                    Some(list) => (list.len(), keep(list, |other| stamps[other as usize] == stamp)),
                    None if quota == 0 => {
                        is_unfinished = true;
                        continue;
                    }
                    unwritten => {
                        (quota, work) = (quota - 1, work + 40 + 2 * allowed.len());
                        (0, keep(unwritten.insert(allowed.clone()), |other| may_be_above(source, other)))
                    }
                };
                work += 10 + 2 * before;
                if before != now {
                    pairs = pairs + now - before;
                    waiting.add(source, LAST * now / passed_on[source as usize].max(now + 1));
                    work += 25;
                }
            }
            meter.tick(work)?;
        }
        if patience.take_if(|work| meter.work() >= *work).is_some() {
            meter.prefer(0.25);
        }
        if is_unfinished {
            waiting.add(state, LAST);
        }
    }
    Err(Stop::Size("a simulation has too many pairs"))
}

/// A state waits with the share that is left of its list, out of this; or with this for its remaining predecessors.
const LAST: usize = 1000;
const NEVER: usize = usize::MAX;

/// States that wait, each for the earliest turn that it was given.
struct Queue {
    turns: Vec<usize>,
    states: Vec<Vec<u32>>,
    /// No turn before this has a state.
    first: usize,
}

impl Queue {
    fn add(&mut self, state: u32, turn: usize) {
        if turn < self.turns[state as usize] {
            (self.turns[state as usize], self.first) = (turn, self.first.min(turn));
            self.states[turn].push(state);
        }
    }

    fn pop(&mut self) -> Option<(usize, u32)> {
        loop {
            match self.states.get_mut(self.first)?.pop() {
                Some(state) if self.turns[state as usize] == self.first => {
                    self.turns[state as usize] = NEVER;
                    return Some((self.first, state));
                }
                Some(_) => {}
                None => self.first += 1,
            }
        }
    }
}

/// Filters without a branch, since each test is a toss-up. Returns the new length.
#[inline]
fn keep(list: &mut Vec<u32>, stays: impl Fn(u32) -> bool) -> usize {
    let mut kept = 0;
    for index in 0..list.len() {
        list[kept] = list[index];
        kept += usize::from(stays(list[kept]));
    }
    list.truncate(kept);
    if list.capacity() > 64 + 4 * kept {
        list.shrink_to_fit();
    }
    kept
}
