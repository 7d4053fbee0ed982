//! Computing a function from the automaton of its graph, in time linear in the length of the arguments.

use rustc_hash::{FxHashMap, FxHashSet};

use super::acceptor::{add_digits, owner, symbol};
use super::dfa::{Cursor, Dfa};
use super::level::REJECT;
use super::wire::Track;
use super::{Engine, Result};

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
    /// Each set's root in `trie`. The entry before a root holds the set's number.
    roots: FxHashMap<Vec<u32>, u32>,
    /// A trie over a set and then a column's number in each group of inputs. Its last edge is a step: the root of
    /// the set that it leads to, and where its pointers start.
    trie: Vec<(u32, u32)>,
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
/// The root of the set that holds the start.
const FIRST_ROOT: u32 = 1;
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
            self.memo.root([self.dfa.body.start].into_iter().filter(|&start| start != REJECT).collect());
        }
        let columns = inputs.iter().map(Vec::len).max().unwrap_or(0);
        for numbers in &mut self.numbers {
            numbers.clear();
            numbers.resize(columns, 0);
        }
        for (symbols, &(group, stride)) in inputs.iter().zip(&self.places) {
            add_digits(&mut self.numbers[group], stride, symbols.iter().copied());
        }
        let (mut root, mut path) = (FIRST_ROOT, std::mem::take(&mut self.path));
        path.resize(columns, 0);
        for (position, pointers) in path.iter_mut().enumerate() {
            (root, *pointers) = self.step(root, inputs, position);
        }
        self.path = path;
        let set = self.memo.set(root);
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
    fn step(&mut self, root: u32, inputs: &[Vec<u32>], position: usize) -> (u32, u32) {
        let mut entry = root as usize + self.numbers[0][position] as usize;
        for group in 1..self.numbers.len() {
            if self.memo.trie[entry].0 == UNKNOWN {
                self.memo.trie[entry].0 = self.memo.add_node(group);
            }
            entry = self.memo.trie[entry].0 as usize + self.numbers[group][position] as usize;
        }
        if self.memo.trie[entry].0 == UNKNOWN {
            self.memo.trie[entry] = self.new_step(root, inputs, position);
        }
        self.memo.trie[entry]
    }

    #[cold]
    fn new_step(&mut self, root: u32, inputs: &[Vec<u32>], position: usize) -> (u32, u32) {
        let column: Vec<u32> = inputs.iter().map(|track| symbol(track, position)).collect();
        let successors = self.successors(&self.memo.sets[self.memo.set(root)], &column);
        let next = self.memo.root(successors.iter().map(|(cursor, _)| cursor.node).collect());
        let pointers = self.memo.pointers.len() as u32;
        self.memo.pointers.extend(successors.into_iter().flat_map(|(_, pointer)| pointer));
        (next, pointers)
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
        let mut known: FxHashSet<u32> = found.iter().copied().collect();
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
    fn root(&mut self, set: Vec<u32>) -> u32 {
        if let Some(&root) = self.roots.get(&set) {
            return root;
        }
        self.trie.push((self.sets.len() as u32, 0));
        let root = self.add_node(0);
        self.roots.insert(set.clone(), root);
        self.sets.push(set);
        self.endings.push(None);
        root
    }

    fn set(&self, root: u32) -> usize {
        self.trie[root as usize - 1].0 as usize
    }

    #[cold]
    fn add_node(&mut self, group: usize) -> u32 {
        let node = self.trie.len();
        self.trie.resize(node + self.symbols[group] as usize, (UNKNOWN, 0));
        node as u32
    }
}
