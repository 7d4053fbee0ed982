//! The subset construction (Rabin and Scott, 1959), level by level.
//!
//! A set is the ascending list of its non-empty 32-bit chunks, each packed with its index: as compact as a
//! bitset when sets are dense, and as a list when they are sparse. A node's successors on all letters are
//! kept as chunks too, so that one pass over a set finds its successors on every letter.

use super::Result;
use super::dfa::Body;
use super::intern::{Slices, pack, unpack};
use super::level::{ACCEPT, Level, SINKS, Space, after, explore};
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
        let mut space = Sets { steps, found, scratch: vec![0; room], touched: Vec::new(), set: Vec::new() };
        let initial: Vec<u64> = chunks(&nfa.initial).map(|(index, bits)| pack(index, bits)).collect();
        let start = number(&mut space.found[0], &initial);
        let levels = nfa.levels.iter().map(|lists| Level::new(lists.arity)).collect();
        Ok(Subsets { nfa, space, levels, start })
    }

    pub fn run(&mut self, meter: &Meter) -> Result<()> {
        explore(&mut self.space, &mut self.levels, meter)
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

#[inline]
fn number(sets: &mut Slices, set: &[u64]) -> u32 {
    match set.first() {
        None => 0,
        Some(&chunk) if chunk >> 32 == 0 && chunk & 1 << ACCEPT != 0 => ACCEPT,
        Some(_) => sets.intern(set),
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
    set: Vec<u64>,
}

impl Space for Sets {
    #[inline]
    fn found(&self, level: usize) -> usize {
        self.found[level].len()
    }

    fn expand(&mut self, level: usize, node: usize, rows: &mut Vec<u32>, meter: &Meter) -> Result<usize> {
        let Sets { steps, found, scratch, touched, set } = self;
        let (step, below) = (&steps[level], after(level, steps.len()));
        found[below].reserve(step.arity, meter)?;
        let members = found[level].get(node);
        let scratch = &mut scratch[..step.arity * step.chunks];
        let mut work = 30 * step.arity;
        if step.chunks <= 8 + 8 * members.len() {
            // Looking at every chunk is cheaper than sorting those that were touched.
            step.scatter(members, |entries| {
                work += 2 + entries.len();
                entries.iter().for_each(|&(place, bits)| scratch[place as usize] |= bits);
            });
            set.resize(set.len().max(step.chunks), 0);
            for successors in scratch.chunks_exact_mut(step.chunks) {
                let mut count = 0;
                for (bits, index) in successors.iter_mut().zip(0..) {
                    set[count] = pack(index, *bits);
                    count += usize::from(std::mem::take(bits) != 0);
                }
                rows.push(number(&mut found[below], &set[..count]));
                work += step.chunks + 2 * count;
            }
        } else {
            touched.clear();
            step.scatter(members, |entries| {
                work += 4 + 2 * entries.len();
                for &(place, bits) in entries {
                    if scratch[place as usize] == 0 {
                        touched.push(place);
                    }
                    scratch[place as usize] |= bits;
                }
            });
            touched.sort_unstable();
            work += 10 * touched.len();
            let mut places = touched.iter().peekable();
            for letter in 0..step.arity as u32 {
                let first = letter * step.chunks as u32;
                set.clear();
                while let Some(&place) = places.next_if(|&&place| place < first + step.chunks as u32) {
                    set.push(pack(place - first, std::mem::take(&mut scratch[place as usize])));
                }
                rows.push(number(&mut found[below], set));
            }
        }
        Ok(work)
    }
}
