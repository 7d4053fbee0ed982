//! The subset construction (Rabin and Scott, 1959), level by level.
//!
//! A set is the ascending list of its non-empty 32-bit chunks, each packed with its index: as compact as a
//! bitset when sets are dense, and as a list when they are sparse. A node's successors on all letters are
//! kept as chunks too, so that one pass over a set finds its successors on every letter.

use std::ops::Range;

use super::Result;
use super::dfa::Body;
use super::intern::{Slices, hash_words, pack, unpack};
use super::level::{ACCEPT, Level, REJECT, SINKS, Space, after, explore};
use super::nfa::{Lists, Nfa};
use crate::base::{Meter, Stop};

/// A subset construction that can be stopped and taken up again.
pub(super) struct Subsets<'a> {
    nfa: &'a Nfa,
    space: Sets,
    levels: Vec<Level>,
    start: u32,
}

impl<'a> Subsets<'a> {
    pub fn new(nfa: &'a Nfa, meter: &Meter) -> Result<Subsets<'a>> {
        let count = nfa.levels.len();
        let steps =
            (0..count).map(|index| Step::new(&nfa.levels[index], nfa.levels[after(index, count)].len()));
        let steps: Vec<Step> = steps.collect::<Result<_>>()?;
        let room = steps.iter().map(|step| step.arity * step.chunks).max().unwrap_or(0);
        meter.reserve(4 * room)?;
        let mut sinks = Slices::new();
        sinks.intern(&[]);
        sinks.intern(&[1 << ACCEPT]);
        let found = vec![sinks; count];
        let mut space =
            Sets { steps, found, scratch: vec![0; room], touched: Vec::new(), batch: Batch::default() };
        space.batch.chunks = chunks(&nfa.initial).map(|(index, bits)| pack(index, bits)).collect();
        space.batch.end_set(space.batch.chunks.len());
        let mut start = Vec::new();
        space.batch.number(&mut space.found[0], &mut start);
        let levels = nfa.levels.iter().map(|lists| Level::new(lists.arity)).collect();
        Ok(Subsets { nfa, space, levels, start: start[0] })
    }

    pub fn run(&mut self, meter: &Meter) -> Result<()> {
        explore(&mut self.space, &mut self.levels, meter)
    }

    /// The share of the states found that still wait to be expanded. While it is high, the end is far.
    pub fn backlog(&self) -> f64 {
        1.0 - self.levels[0].len() as f64 / self.space.found(0) as f64
    }

    /// Runs to the end as a contestant, asking for more of the work as the backlog shrinks.
    pub fn compete(&mut self, meter: &Meter) -> Result<()> {
        loop {
            meter.prefer((0.4 / self.backlog()).powi(3).clamp(0.4, 6.0));
            if meter.attempt(1_000_000, || self.run(meter))?.is_some() {
                return Ok(());
            }
        }
    }

    /// Runs to the end. The result is not minimal.
    pub fn finish(mut self, meter: &Meter) -> Result<Body> {
        self.run(meter)?;
        let mut finals = vec![0u32; self.nfa.accepting.len().div_ceil(32)];
        for (state, &accepts) in self.nfa.accepting.iter().enumerate() {
            finals[state / 32] |= u32::from(accepts) << (state % 32);
        }
        let sets = &self.space.found[0];
        let is_final = |&chunk: &u64| finals[unpack(chunk).0 as usize] & unpack(chunk).1 != 0;
        let verdicts = (SINKS as usize..sets.len()).map(|set| sets.get(set).iter().any(is_final));
        let accepting = [false, true].into_iter().chain(verdicts).collect();
        Ok(Body { classes: self.nfa.classes.clone(), levels: self.levels, accepting, start: self.start })
    }
}

/// An ascending list as its chunks.
fn chunks(nodes: &[u32]) -> impl Iterator<Item = (u32, u32)> {
    let runs = nodes.chunk_by(|a, b| a / 32 == b / 32);
    runs.map(|run| (run[0] / 32, run.iter().fold(0, |bits, node| bits | 1 << (node % 32))))
}

/// Sets that wait to be numbered together, so that their cache misses overlap.
#[derive(Default)]
struct Batch {
    /// The sets one after another, and beyond them anything.
    chunks: Vec<u64>,
    /// Where each set ends, and its hash.
    sets: Vec<(usize, u64)>,
}

impl Batch {
    fn end(&self) -> usize {
        self.sets.last().map_or(0, |set| set.0)
    }

    /// Room for the next set's chunks.
    #[inline]
    fn room(&mut self, most: usize) -> &mut [u64] {
        let start = self.end();
        if self.chunks.len() < start + most {
            self.chunks.resize(start + most, 0);
        }
        &mut self.chunks[start..start + most]
    }

    /// The next set has `count` chunks, unless it holds `ACCEPT`: then that is all.
    #[inline]
    fn end_set(&mut self, count: usize) {
        let start = self.end();
        let mut set = &mut self.chunks[start..start + count];
        if set.first().is_some_and(|&chunk| chunk >> 32 == 0 && chunk & 1 << ACCEPT != 0) {
            set = &mut set[..1];
            set[0] = 1 << ACCEPT;
        }
        self.sets.push((start + set.len(), hash_words(set)));
    }

    fn number(&mut self, found: &mut Slices, nodes: &mut Vec<u32>) {
        found.touch(self.sets.iter().map(|set| set.1));
        let mut start = 0;
        for (end, hash) in self.sets.drain(..) {
            nodes.push(if start == end {
                REJECT
            } else {
                found.intern_hashed(&self.chunks[start..end], hash)
            });
            start = end;
        }
    }
}

/// One level of the automaton, ready to be scattered.
struct Step {
    arity: usize,
    /// How many chunks a set of the next level has room for.
    chunks: usize,
    bounds: Vec<u32>,
    /// For each node, its successors as a place in the scratch (letter by letter, chunk by chunk) and bits.
    entries: Vec<(u32, u32)>,
}

impl Step {
    fn new(lists: &Lists, below: usize) -> Result<Step> {
        let mut step =
            Step { arity: lists.arity, chunks: below.div_ceil(32), bounds: vec![0], entries: Vec::new() };
        u32::try_from(step.arity * step.chunks)
            .map_err(|_| Stop::Size("an automaton is too wide to determinise"))?;
        for node in 0..lists.len() as u32 {
            for letter in 0..lists.arity {
                let first = (letter * step.chunks) as u32;
                step.entries
                    .extend(chunks(lists.get(node, letter)).map(|(index, bits)| (first + index, bits)));
            }
            step.bounds.push(step.entries.len() as u32);
        }
        Ok(step)
    }

    /// Calls `visit` with the entries of each member of `set`.
    #[inline]
    fn scatter(&self, set: &[u64], mut visit: impl FnMut(&[(u32, u32)])) {
        for &chunk in set {
            let (index, mut bits) = unpack(chunk);
            while bits != 0 {
                let node = (index * 32 + bits.trailing_zeros()) as usize;
                visit(&self.entries[self.bounds[node] as usize..self.bounds[node + 1] as usize]);
                bits &= bits - 1;
            }
        }
    }
}

struct Sets {
    steps: Vec<Step>,
    found: Vec<Slices>,
    /// A bitset for each letter; all zero between two expansions.
    scratch: Vec<u32>,
    touched: Vec<u32>,
    batch: Batch,
}

impl Space for Sets {
    #[inline]
    fn found(&self, level: usize) -> usize {
        self.found[level].len()
    }

    fn expand(
        &mut self,
        level: usize,
        nodes: Range<usize>,
        rows: &mut Vec<u32>,
        meter: &Meter,
    ) -> Result<usize> {
        let (arity, below) = (self.steps[level].arity, after(level, self.steps.len()));
        let count = 32usize.div_ceil(arity);
        self.found[below].reserve(count * arity, meter)?;
        let work: usize = nodes.take(count).map(|node| self.successors(level, node)).sum();
        let stored = self.found[below].words();
        self.batch.number(&mut self.found[below], rows);
        // Fresh memory takes time, and a method that needs less should win a close race.
        Ok(work + 10 * (self.found[below].words() - stored))
    }
}

impl Sets {
    /// Adds the node's successor on each letter to the batch. Returns the work that it takes.
    fn successors(&mut self, level: usize, node: usize) -> usize {
        let Sets { steps, found, scratch, touched, batch } = self;
        let (step, members) = (&steps[level], found[level].get(node));
        let scratch = &mut scratch[..step.arity * step.chunks];
        let mut work = 30 * step.arity;
        if step.chunks <= 16 + 24 * members.len() {
            // Looking at every chunk is cheaper than sorting those that were touched.
            step.scatter(members, |entries| {
                work += 4 + entries.len();
                entries.iter().for_each(|&(place, bits)| scratch[place as usize] |= bits);
            });
            for successors in scratch.chunks_exact_mut(step.chunks) {
                let (set, mut count) = (batch.room(step.chunks), 0);
                for (bits, index) in successors.iter_mut().zip(0..) {
                    set[count] = pack(index, *bits);
                    count += usize::from(std::mem::take(bits) != 0);
                }
                batch.end_set(count);
                work += step.chunks + 5 * count;
            }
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
        for first in (0..scratch.len() as u32).step_by(step.chunks) {
            let own;
            (own, rest) =
                rest.split_at(rest.iter().take_while(|&&place| place < first + step.chunks as u32).count());
            for (chunk, &place) in batch.room(own.len()).iter_mut().zip(own) {
                *chunk = pack(place - first, std::mem::take(&mut scratch[place as usize]));
            }
            batch.end_set(own.len());
        }
        work + 20 * touched.len()
    }
}
