//! Running automata on given tracks, in time linear in their length.

use super::dfa::Dfa;
use super::level::SINKS;
use super::wire::{Track, Wire};
use crate::base::Direction;

/// Tests tuples of tracks, each given by its symbols from position 0.
#[derive(Clone, Debug)]
pub struct Acceptor {
    dfa: Dfa,
    direction: Direction,
    /// For each wire, the position of its track in a tuple.
    owners: Vec<usize>,
}

pub(super) fn owner(tracks: &[Track], wire: &Wire) -> Option<usize> {
    tracks.iter().position(|track| track.id == wire.track)
}

#[inline]
pub(super) fn symbol(track: &[u32], position: usize) -> u32 {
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
pub(super) fn add_digits(numbers: &mut [u32], stride: u32, digits: impl Iterator<Item = u32>) {
    for (number, digit) in numbers.iter_mut().zip(digits) {
        *number += stride * digit;
    }
}
