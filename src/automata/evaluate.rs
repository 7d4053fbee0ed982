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
        let mut state = body.start;
        for step in 0..columns {
            if state < SINKS {
                break;
            }
            let position = if self.direction == Direction::Lsd { step } else { columns - 1 - step };
            let wires = self.dfa.wires.iter().zip(&self.owners);
            let values =
                wires.map(|(wire, &track)| (wire.arity, wire.value(symbol(&tuple[track], position))));
            state = match &body.classes {
                Some(classes) => {
                    let column = values.fold(0, |column, (arity, value)| column * usize::from(arity) + value);
                    body.levels[0].child(state, classes[column] as usize)
                }
                None => {
                    values.zip(&body.levels).fold(state, |node, ((_, value), level)| level.child(node, value))
                }
            };
        }
        body.accepting[state as usize]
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
    memo: Memo,
    column: Vec<u32>,
    path: Vec<u32>,
}

#[derive(Clone, Debug, Default)]
struct Memo {
    sets: Vec<Vec<u32>>,
    numbers: FxHashMap<Vec<u32>, u32>,
    /// A trie over a set and then a column's input symbols, whose last edge gives a step.
    trie: Vec<u32>,
    /// Each set's root in `trie`.
    roots: Vec<u32>,
    /// The set that a step leads to, and where its pointers start.
    steps: Vec<(u32, u32)>,
    /// For each member of a step's target: the index of a member that it comes from, then the output symbols.
    pointers: Vec<u32>,
    /// For each set once asked, a member from which padded inputs lead to acceptance, and the outputs on that way.
    endings: Vec<Option<Option<(u32, Vec<u32>)>>>,
    /// The symbols of each input track.
    symbols: Vec<u32>,
}

const UNKNOWN: u32 = 0;

impl Engine<'_> {
    /// `dfa` must reject garbage on the outputs, read no other tracks, and accept at most one output an input.
    pub fn transducer(self, dfa: &Dfa, inputs: &[Track], outputs: &[Track]) -> Result<Transducer> {
        let dfa = self.widen(dfa, outputs)?;
        let owners = dfa
            .wires
            .iter()
            .map(|w| owner(inputs, w).ok_or_else(|| owner(outputs, w).unwrap_or(0)))
            .collect();
        let memo = Memo { symbols: inputs.iter().map(|track| track.symbols).collect(), ..Memo::default() };
        let (inputs, outputs) = (inputs.len(), outputs.len());
        Ok(Transducer { dfa, owners, inputs, outputs, memo, column: vec![0; inputs], path: Vec::new() })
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
        for (track, symbols) in outputs.iter_mut().enumerate() {
            symbols.clear();
            symbols.resize(columns, 0);
            symbols.extend(tail.iter().skip(track).step_by(self.outputs));
        }
        let mut member = *member as usize;
        for (position, &pointers) in self.path.iter().enumerate().rev() {
            let pointer = &self.memo.pointers[pointers as usize + member * (1 + self.outputs)..];
            outputs.iter_mut().zip(&pointer[1..]).for_each(|(symbols, &symbol)| symbols[position] = symbol);
            member = pointer[0] as usize;
        }
        true
    }

    #[inline]
    fn step(&mut self, set: usize, inputs: &[Vec<u32>], position: usize) -> usize {
        let mut entry = self.memo.roots[set] as usize + symbol(&inputs[0], position) as usize;
        for (track, &symbols) in inputs.iter().zip(&self.memo.symbols).skip(1) {
            if self.memo.trie[entry] == UNKNOWN {
                self.memo.trie[entry] = self.memo.trie.len() as u32;
                self.memo.trie.resize(self.memo.trie.len() + symbols as usize, UNKNOWN);
            }
            entry = self.memo.trie[entry] as usize + symbol(track, position) as usize;
        }
        if self.memo.trie[entry] == UNKNOWN {
            (0..self.inputs).for_each(|track| self.column[track] = symbol(&inputs[track], position));
            let successors = self.successors(&self.memo.sets[set], &self.column);
            let next = self.memo.number(successors.iter().map(|(cursor, _)| cursor.node).collect());
            self.memo.steps.push((next, self.memo.pointers.len() as u32));
            self.memo.pointers.extend(successors.into_iter().flat_map(|(_, pointer)| pointer));
            self.memo.trie[entry] = self.memo.steps.len() as u32;
        }
        self.memo.trie[entry] as usize - 1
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
    fn ending(&self, set: usize) -> Option<(u32, Vec<u32>)> {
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
