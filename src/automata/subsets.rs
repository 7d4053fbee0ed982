//! The subset construction (Rabin and Scott, 1959), level by level.
//!
//! A sparse set is expanded alone: a node's successors on all letters are kept as words of bits, so that one pass over
//! the set finds its successors on every letter. Dense sets are expanded many at a time, by [`Slicer`].

use std::ops::Range;

use super::bits::{self, width_for};
use super::dfa::Body;
use super::intern::Slices;
use super::level::{ACCEPT, Level, REJECT, SINKS, Space, after, explore};
use super::nfa::{Lists, Nfa};
use super::packed::{Batch, EVERYTHING, each_word, words_of};
use super::sliced::{self, Slicer};
use super::{Engine, Extent, Result};
use crate::base::{Direction, Meter, Stop};

/// A subset construction that can be stopped and taken up again.
pub(super) struct Subsets<'a> {
    nfa: &'a Nfa,
    space: Sets<'a>,
    levels: Vec<Level>,
    start: u32,
    finals: Vec<u64>,
    /// The direction of reading, if the search is cut short at the first tuples that are rejected.
    cut_short: Option<Direction>,
    /// The states before this are known to accept, and to have no edge to `REJECT`.
    checked: usize,
}

impl<'a> Subsets<'a> {
    pub fn new(nfa: &'a Nfa, Engine { meter, settings }: Engine<'_>) -> Result<Subsets<'a>> {
        let count = nfa.levels.len();
        let steps =
            (0..count).map(|index| Step::new(&nfa.levels[index], nfa.levels[after(index, count)].len()));
        let steps: Vec<Step> = steps.collect::<Result<_>>()?;
        let room = steps.iter().map(|step| step.lists.arity * step.width).max().unwrap_or(0);
        meter.reserve(8 * room)?;
        meter.tick(3 * nfa.weight())?;
        let mut sinks = Slices::new();
        sinks.intern(&[]);
        sinks.intern(&EVERYTHING);
        let (mut found, mut batch, mut start) = (vec![sinks; count], Batch::default(), REJECT);
        let initial = words_of(&nfa.initial);
        batch.push_words(initial.clone(), initial.count(), steps[0].own_width);
        batch.number(&mut found[0], |node| start = node);
        let always_slices = settings.always_slices;
        let space = Sets {
            steps,
            found,
            scratch: vec![0; room],
            touched: Vec::new(),
            batch,
            always_slices,
            horizon: usize::MAX,
        };
        let levels = nfa.levels.iter().map(|lists| Level::new(lists.arity)).collect();
        let finals = (0..).zip(&nfa.accepting).filter(|(_, accepts)| **accepts).map(|(state, _)| state);
        let finals = bits::of(finals, width_for(nfa.accepting.len()));
        Ok(Subsets { nfa, space, levels, start, finals, cut_short: None, checked: SINKS as usize })
    }

    /// Only a dense automaton is cut short.
    pub fn up_to(mut self, extent: Extent, direction: Direction) -> Self {
        if extent != Extent::Whole && self.nfa.classes.is_some() {
            (self.cut_short, self.space.horizon) = (Some(direction), SINKS as usize);
        }
        self
    }

    pub fn run(&mut self, meter: &Meter) -> Result<()> {
        loop {
            explore(&mut self.space, &mut self.levels, meter)?;
            let (table, next_layer) = (&self.levels[0], self.levels[0].len()..self.space.found[0].len());
            if next_layer.is_empty()
                || table.next[self.checked * table.arity..].contains(&REJECT)
                || next_layer.clone().any(|state| !self.accepts(state))
            {
                return Ok(());
            }
            (self.checked, self.space.horizon) = (next_layer.start, next_layer.end);
        }
    }

    /// The share of the states found that still wait to be expanded. While it is high, the end is far.
    pub fn backlog(&self) -> f64 {
        1.0 - self.levels[0].len() as f64 / self.space.found[0].len() as f64
    }

    /// Runs to the end as a contestant, asking for more of the race as the backlog shrinks.
    pub fn compete(&mut self, eagerness: f64, meter: &Meter) -> Result<()> {
        loop {
            meter.prefer(eagerness * (0.4 / self.backlog()).powi(2).clamp(0.5, 4.0));
            if meter.attempt(500_000, || self.run(meter))?.is_some() {
                meter.prefer(32.0);
                return Ok(());
            }
        }
    }

    /// Runs to the end. The result is not minimal.
    pub fn finish(mut self, meter: &Meter) -> Result<Body> {
        self.run(meter)?;
        let count = self.space.found[0].len();
        let verdicts = (SINKS as usize..count).map(|state| self.accepts(state));
        let accepting = [false, true].into_iter().chain(verdicts).collect();
        if let (Some(direction), Some(classes)) = (self.cut_short, &self.nfa.classes) {
            // What was not explored is accepted, unless it is only more padding. From the top, that is at the start.
            let (table, zeros) = (&mut self.levels[0], classes[0] as usize);
            let padded = match direction {
                Direction::Lsd => table.len()..count,
                Direction::Msd => table.len()..count.min(SINKS as usize + 1),
            };
            table.next.resize(count * table.arity, ACCEPT);
            padded.for_each(|state| table.next[state * table.arity + zeros] = state as u32);
        }
        Ok(Body { classes: self.nfa.classes.clone(), levels: self.levels, accepting, start: self.start })
    }

    fn accepts(&self, state: usize) -> bool {
        let mut met = 0;
        each_word(self.space.found[0].get(state), self.finals.len(), |index, bits| {
            met |= self.finals[index] & bits
        });
        met != 0
    }
}

/// One level of the automaton, ready to be followed.
struct Step<'a> {
    lists: &'a Lists,
    /// The nodes of the next level, and the words that they take.
    below: usize,
    width: usize,
    /// The words that the nodes of this level take.
    own_width: usize,
    bounds: Vec<u32>,
    /// For each node, its successors as a place in the scratch (letter by letter, word by word) and bits.
    entries: Vec<(u32, u64)>,
    /// Made once it would save work.
    slicer: Option<Slicer>,
    slicing_cost: usize,
    /// The recent work of scattering one set.
    scattering_cost: usize,
}

impl<'a> Step<'a> {
    fn new(lists: &'a Lists, below: usize) -> Result<Step<'a>> {
        let (width, mut bounds, mut entries) = (width_for(below), vec![0], Vec::new());
        u32::try_from(lists.arity * width)
            .map_err(|_| Stop::Size("an automaton is too wide to determinise"))?;
        for node in 0..lists.len() as u32 {
            for letter in 0..lists.arity {
                let first = (letter * width) as u32;
                entries.extend(words_of(lists.get(node, letter)).map(|(index, bits)| (first + index, bits)));
            }
            bounds.push(entries.len() as u32);
        }
        let (own_width, slicing_cost) = (width_for(lists.len()), Slicer::cost(lists, below));
        Ok(Step {
            lists,
            below,
            width,
            own_width,
            bounds,
            entries,
            slicer: None,
            slicing_cost,
            scattering_cost: 0,
        })
    }

    /// Calls `visit` with the entries of each member of `set`.
    #[inline]
    fn scatter(&self, set: &[u64], mut visit: impl FnMut(&[(u32, u64)])) {
        each_word(set, self.own_width, |index, mut bits| {
            while bits != 0 {
                let node = index * 64 + bits.trailing_zeros() as usize;
                visit(&self.entries[self.bounds[node] as usize..self.bounds[node + 1] as usize]);
                bits &= bits - 1;
            }
        });
    }

    /// About the work of scattering a set, which slicing would save.
    fn estimate(&self, set: &[u64]) -> usize {
        let mut members = 0;
        each_word(set, self.own_width, |_, bits| members += bits.count_ones() as usize);
        members * (3 * self.lists.len() + self.entries.len()) / self.lists.len()
    }
}

struct Sets<'a> {
    steps: Vec<Step<'a>>,
    found: Vec<Slices>,
    /// A bitset for each letter; all zero between two expansions.
    scratch: Vec<u64>,
    touched: Vec<u32>,
    batch: Batch,
    always_slices: bool,
    /// No node from this on is expanded yet.
    horizon: usize,
}

impl Space for Sets<'_> {
    #[inline]
    fn found(&self, level: usize) -> usize {
        self.found[level].len().min(self.horizon)
    }

    fn expand(
        &mut self,
        level: usize,
        nodes: Range<usize>,
        rows: &mut Vec<u32>,
        meter: &Meter,
    ) -> Result<usize> {
        let (step, below) = (&mut self.steps[level], after(level, self.found.len()));
        let (arity, stored) = (step.lists.arity, self.found[below].words());
        let many = nodes.start..nodes.end.min(nodes.start + sliced::SETS);
        step.scattering_cost = (step.scattering_cost + step.estimate(self.found[level].get(nodes.start))) / 2;
        let is_dense =
            many.len() * step.scattering_cost > step.slicing_cost + many.len() * arity * step.width;
        let work = if is_dense || self.always_slices {
            self.slice(level, many, rows, meter)?
        } else {
            let count = 32usize.div_ceil(arity);
            self.found[below].reserve(count * arity, meter)?;
            let work = nodes.take(count).map(|node| self.successors(level, node)).sum();
            self.batch.number(&mut self.found[below], |node| rows.push(node));
            work
        };
        // Fresh memory takes time, and a method that needs less should win a close race.
        Ok(work + 5 * (self.found[below].words() - stored))
    }
}

impl Sets<'_> {
    /// Appends the rows of all the nodes, a letter at a time. Returns the work that it takes.
    fn slice(
        &mut self,
        level: usize,
        nodes: Range<usize>,
        rows: &mut Vec<u32>,
        meter: &Meter,
    ) -> Result<usize> {
        let Sets { steps, found, batch, .. } = self;
        let (step, below, count) = (&mut steps[level], after(level, found.len()), nodes.len());
        let (arity, mut work) = (step.lists.arity, step.slicing_cost);
        let slicer = step.slicer.get_or_insert_with(|| {
            work += 3 * step.lists.targets.len();
            Slicer::new(step.lists, step.below)
        });
        slicer.load(nodes.map(|node| found[level].get(node)));
        let mut new_rows = vec![REJECT; count * arity];
        for letter in 0..arity {
            meter.reserve(16 * count * step.width)?;
            found[below].reserve(count, meter)?;
            let mut places = new_rows[letter..].iter_mut().step_by(arity);
            for (index, bitset) in slicer.follow(letter, count).enumerate() {
                work += 20 + 2 * step.width + 2 * batch.push_bitset(bitset);
                if index % 32 == 31 || index + 1 == count {
                    batch.number(&mut found[below], |node| {
                        places.next().into_iter().for_each(|place| *place = node)
                    });
                }
            }
        }
        rows.append(&mut new_rows);
        Ok(work)
    }

    /// Adds the node's successor on each letter to the batch. Returns the work that it takes.
    fn successors(&mut self, level: usize, node: usize) -> usize {
        let Sets { steps, found, scratch, touched, batch, .. } = self;
        let (step, members) = (&steps[level], found[level].get(node));
        let scratch = &mut scratch[..step.lists.arity * step.width];
        let mut work = 25 * step.lists.arity;
        if step.width <= 8 + 12 * members.len() {
            // Looking at every word is cheaper than sorting those that were touched.
            step.scatter(members, |entries| {
                work += 3 + entries.len();
                entries.iter().for_each(|&(place, bits)| scratch[place as usize] |= bits);
            });
            work += scratch
                .chunks_exact(step.width)
                .map(|set| 2 * step.width + 3 * batch.push_bitset(set))
                .sum::<usize>();
            scratch.fill(0);
            return work;
        }
        touched.clear();
        step.scatter(members, |entries| {
            work += 6 + 3 * entries.len();
            for &(place, bits) in entries {
                if scratch[place as usize] == 0 {
                    touched.push(place);
                }
                scratch[place as usize] |= bits;
            }
        });
        touched.sort_unstable();
        let mut rest = &touched[..];
        for first in (0..scratch.len() as u32).step_by(step.width) {
            let own;
            (own, rest) =
                rest.split_at(rest.iter().take_while(|&&place| place < first + step.width as u32).count());
            let list = own.iter().map(|&place| (place - first, std::mem::take(&mut scratch[place as usize])));
            batch.push_words(list, own.len(), step.width);
        }
        work + 20 * touched.len()
    }
}
