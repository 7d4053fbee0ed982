//! Running automata on given tracks, in time linear in their length.

use rustc_hash::FxHashMap;

use super::dfa::{Cursor, Dfa};
use super::level::{REJECT, SINKS};
use super::wire::{Track, Wire};
use super::{Engine, Result};
use crate::base::Direction;

/// Tests tuples of tracks, each given by its symbols from position 0.
#[derive(Clone, Debug)]
pub struct Acceptor {
    dfa: Dfa,
    direction: Direction,
    /// For each wire, the position of its track in a tuple.
    owners: Vec<usize>,
}

fn owner(tracks: &[Track], wire: &Wire) -> Option<usize> {
    tracks.iter().position(|track| track.id == wire.track)
}

#[inline]
fn symbol(track: &[u32], position: usize) -> u32 {
    track.get(position).copied().unwrap_or(0)
}

impl Acceptor {
    /// `dfa` must read no track but these.
    pub fn new(dfa: &Dfa, direction: Direction, tracks: &[Track]) -> Acceptor {
        Acceptor {
            dfa: dfa.clone(),
            direction,
            owners: dfa.wires.iter().filter_map(|w| owner(tracks, w)).collect(),
        }
    }

    pub fn accepts(&self, tuple: &[Vec<u32>]) -> bool {
        let body = &*self.dfa.body;
        let columns = self.owners.iter().map(|&track| tuple[track].len()).max().unwrap_or(0);
        let state = match &body.classes {
            Some(classes) => self.run_table(classes, tuple, columns),
            None => self.run_diagram(tuple, columns),
        };
        body.accepting[state as usize]
    }

    /// The position of the step-th of so many columns, or blocks of them.
    #[inline]
    fn position(&self, step: usize, count: usize) -> usize {
        if self.direction == Direction::Lsd { step } else { count - 1 - step }
    }

    /// Numbers a block of columns a wire at a time, which leaves two look-ups for each step.
    fn run_table(&self, classes: &[u32], tuple: &[Vec<u32>], columns: usize) -> u32 {
        const BLOCK: usize = 32;
        let (table, mut state) = (&self.dfa.body.levels[0], self.dfa.body.start);
        let blocks = columns.div_ceil(BLOCK);
        for block in 0..blocks {
            let start = BLOCK * self.position(block, blocks);
            let (mut numbers, mut stride) = ([0; BLOCK], 1);
            for (wire, &track) in self.dfa.wires.iter().zip(&self.owners).rev() {
                let symbols = tuple[track].get(start..).unwrap_or_default();
                add_digits(&mut numbers, stride, symbols.iter().map(|&symbol| wire.value(symbol) as u32));
                stride *= u32::from(wire.arity);
            }
            let count = BLOCK.min(columns - start);
            for step in 0..count {
                state = table.child(state, classes[numbers[self.position(step, count)] as usize] as usize);
                if state < SINKS {
                    return state;
                }
            }
        }
        state
    }

    fn run_diagram(&self, tuple: &[Vec<u32>], columns: usize) -> u32 {
        let mut node = self.dfa.body.start;
        for step in 0..columns {
            if node < SINKS {
                break;
            }
            let position = self.position(step, columns);
            for ((wire, &track), level) in self.dfa.wires.iter().zip(&self.owners).zip(&self.dfa.body.levels)
            {
                node = level.child(node, wire.value(symbol(&tuple[track], position)));
            }
        }
        node
    }
}

#[inline]
fn add_digits(numbers: &mut [u32], stride: u32, digits: impl Iterator<Item = u32>) {
    for (number, digit) in numbers.iter_mut().zip(digits) {
        *number += stride * digit;
    }
}

/// Computes the function that an `Lsd` automaton is the graph of.
///
/// It runs the subset construction on the inputs, keeping the sets and steps that it meets, and then follows
/// pointers back from the accepting state. So a column costs one look-up each way.
#[derive(Clone, Debug)]
pub struct Transducer {
    dfa: Dfa,
    /// For each wire, the position of its track among the inputs or else among the outputs.
    owners: Vec<std::result::Result<usize, usize>>,
    inputs: usize,
    outputs: usize,
    /// Neighbouring inputs are read as one number. For each input, its group and its place value there.
    places: Vec<(usize, u32)>,
    /// For each group, its number in each column.
    numbers: Vec<Vec<u32>>,
    memo: Memo,
    path: Vec<u32>,
}

#[derive(Clone, Debug, Default)]
struct Memo {
    sets: Vec<Vec<u32>>,
    numbers: FxHashMap<Vec<u32>, u32>,
    /// A trie over a set and then a column's number in each group of inputs, whose last edge gives a step.
    trie: Vec<u32>,
    /// Each set's root in `trie`.
    roots: Vec<u32>,
    /// The set that a step leads to, and where its pointers start.
    steps: Vec<(u32, u32)>,
    /// For each member of a step's target: the index of a member that it comes from, then the output symbols.
    pointers: Vec<u32>,
    /// For each set once asked, its ending if it has one.
    endings: Vec<Option<Option<Ending>>>,
    /// How many numbers each group of inputs has.
    symbols: Vec<u32>,
}

/// A member of a set from which padded inputs lead to acceptance, and the outputs on that way.
type Ending = (u32, Vec<u32>);

const UNKNOWN: u32 = 0;
/// The most numbers of a group of several inputs.
const LARGEST_GROUP: u32 = 256;

impl Engine<'_> {
    /// `dfa` must reject garbage on the outputs, read no other tracks, and accept at most one output an input.
    pub fn transducer(self, dfa: &Dfa, inputs: &[Track], outputs: &[Track]) -> Result<Transducer> {
        let dfa = self.widen(dfa, outputs)?;
        let owners = dfa
            .wires
            .iter()
            .map(|w| owner(inputs, w).ok_or_else(|| owner(outputs, w).unwrap_or(0)))
            .collect();
        let (mut places, mut symbols) = (Vec::new(), vec![1u32]);
        for track in inputs {
            if symbols
                .last()
                .is_some_and(|&count| count > 1 && count.saturating_mul(track.symbols) > LARGEST_GROUP)
            {
                symbols.push(1);
            }
            let group = symbols.len() - 1;
            places.push((group, symbols[group]));
            symbols[group] *= track.symbols;
        }
        let (numbers, memo) = (vec![Vec::new(); symbols.len()], Memo { symbols, ..Memo::default() });
        let (inputs, outputs) = (inputs.len(), outputs.len());
        Ok(Transducer { dfa, owners, inputs, outputs, places, numbers, memo, path: Vec::new() })
    }
}

impl Transducer {
    /// What is remembered is dropped when it grows past this many entries.
    const MOST_REMEMBERED: usize = 1 << 22;

    /// Writes the output tracks, with some padding. False where the function is undefined.
    pub fn apply(&mut self, inputs: &[Vec<u32>], outputs: &mut [Vec<u32>]) -> bool {
        if self.memo.sets.is_empty()
            || self.memo.trie.len() + self.memo.pointers.len() > Self::MOST_REMEMBERED
        {
            self.memo = Memo { symbols: std::mem::take(&mut self.memo.symbols), ..Memo::default() };
            self.memo.number([self.dfa.body.start].into_iter().filter(|&start| start != REJECT).collect());
        }
        let columns = inputs.iter().map(Vec::len).max().unwrap_or(0);
        for numbers in &mut self.numbers {
            numbers.clear();
            numbers.resize(columns, 0);
        }
        for (symbols, &(group, stride)) in inputs.iter().zip(&self.places) {
            add_digits(&mut self.numbers[group], stride, symbols.iter().copied());
        }
        let mut set = 0;
        self.path.clear();
        for position in 0..columns {
            let step = self.step(set, inputs, position);
            let (next, pointers) = self.memo.steps[step];
            self.path.push(pointers);
            set = next as usize;
        }
        if self.memo.endings[set].is_none() {
            self.memo.endings[set] = Some(self.ending(set));
        }
        let Some(Some((member, tail))) = &self.memo.endings[set] else { return false };
        let (mut member, pointers) = (*member, &self.memo.pointers);
        for pointer in self.path.iter_mut().rev() {
            *pointer += member * (1 + self.outputs as u32);
            member = pointers[*pointer as usize];
        }
        for (track, symbols) in outputs.iter_mut().enumerate() {
            symbols.clear();
            symbols.extend(self.path.iter().map(|&pointer| pointers[pointer as usize + 1 + track]));
            if !tail.is_empty() {
                symbols.extend(tail.iter().skip(track).step_by(self.outputs));
            }
        }
        true
    }

    #[inline]
    fn step(&mut self, set: usize, inputs: &[Vec<u32>], position: usize) -> usize {
        let mut entry = self.memo.roots[set] as usize + self.numbers[0][position] as usize;
        for group in 1..self.numbers.len() {
            if self.memo.trie[entry] == UNKNOWN {
                self.memo.trie[entry] = self.memo.trie.len() as u32;
                self.memo.trie.resize(self.memo.trie.len() + self.memo.symbols[group] as usize, UNKNOWN);
            }
            entry = self.memo.trie[entry] as usize + self.numbers[group][position] as usize;
        }
        if self.memo.trie[entry] == UNKNOWN {
            self.add_step(set, inputs, position);
            self.memo.trie[entry] = self.memo.steps.len() as u32;
        }
        self.memo.trie[entry] as usize - 1
    }

    #[cold]
    fn add_step(&mut self, set: usize, inputs: &[Vec<u32>], position: usize) {
        let column: Vec<u32> = inputs.iter().map(|track| symbol(track, position)).collect();
        let successors = self.successors(&self.memo.sets[set], &column);
        let next = self.memo.number(successors.iter().map(|(cursor, _)| cursor.node).collect());
        self.memo.steps.push((next, self.memo.pointers.len() as u32));
        self.memo.pointers.extend(successors.into_iter().flat_map(|(_, pointer)| pointer));
    }

    /// The states after `column` on the inputs, ascending, each with a pointer.
    #[cold]
    fn successors(&self, states: &[u32], column: &[u32]) -> Vec<(Cursor, Vec<u32>)> {
        let blank = |index| std::iter::once(index).chain(std::iter::repeat_n(0, self.outputs)).collect();
        let mut cursors: Vec<(Cursor, Vec<u32>)> =
            states.iter().zip(0..).map(|(&s, i)| (Cursor::at(s), blank(i))).collect();
        for (index, (wire, owner)) in self.dfa.wires.iter().zip(&self.owners).enumerate() {
            let values = match *owner {
                Ok(input) => wire.value(column[input])..wire.value(column[input]) + 1,
                Err(_) => 0..wire.arity.into(),
            };
            let mut next = Vec::new();
            for ((cursor, pointer), value) in cursors.iter().flat_map(|c| values.clone().map(move |v| (c, v)))
            {
                if let Some(cursor) = self.dfa.descend(index, *cursor, value) {
                    let mut pointer = pointer.clone();
                    if let Err(output) = owner {
                        pointer[1 + output] |= (value as u32) << wire.shift;
                    }
                    next.push((cursor, pointer));
                }
            }
            next.sort_by_key(|(cursor, _)| *cursor);
            next.dedup_by_key(|(cursor, _)| *cursor);
            cursors = next;
        }
        cursors
    }

    /// Searches breadth first, on padded inputs, for an accepting state.
    #[cold]
    fn ending(&self, set: usize) -> Option<Ending> {
        let padding = vec![0; self.inputs];
        let mut found = self.memo.sets[set].clone();
        let mut known: rustc_hash::FxHashSet<u32> = found.iter().copied().collect();
        let members = found.len();
        let mut pointers: Vec<Vec<u32>> = Vec::new();
        let mut index = 0;
        while !self.dfa.body.accepting[*found.get(index)? as usize] {
            for (cursor, mut pointer) in self.successors(&found[index..=index], &padding) {
                if known.insert(cursor.node) {
                    pointer[0] = index as u32;
                    found.push(cursor.node);
                    pointers.push(pointer);
                }
            }
            index += 1;
        }
        let mut columns = Vec::new();
        while let Some(later) = index.checked_sub(members) {
            columns.push(&pointers[later][1..]);
            index = pointers[later][0] as usize;
        }
        Some((index as u32, columns.into_iter().rev().flatten().copied().collect()))
    }
}

impl Memo {
    fn number(&mut self, set: Vec<u32>) -> u32 {
        *self.numbers.entry(set).or_insert_with_key(|set| {
            self.sets.push(set.clone());
            self.roots.push(self.trie.len() as u32);
            self.trie
                .resize(self.trie.len() + self.symbols.first().map_or(1, |&count| count as usize), UNKNOWN);
            self.endings.push(None);
            self.sets.len() as u32 - 1
        })
    }
}
