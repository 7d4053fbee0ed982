//! Tracks, and the wires that carry their symbols.
//!
//! A track with few symbols is one wire. Any other is a wire for each bit, and diagrams read the high bits of
//! all tracks before the low ones, which keeps comparisons small. Codes beyond a track's symbols are garbage
//! that whoever builds an automaton may treat as they like.

use std::cmp::Reverse;

/// A named track whose symbols run from 0 to `symbols - 1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Track {
    pub id: u32,
    pub symbols: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Wire {
    pub track: u32,
    /// A symbol is the sum of its wires' values, each shifted left by this.
    pub shift: u8,
    pub arity: u8,
}

const MOST_ON_ONE_WIRE: u32 = 5;

impl Track {
    /// Most significant first.
    pub(super) fn wires(self) -> impl Iterator<Item = Wire> {
        let (count, arity) = match self.symbols {
            ..=MOST_ON_ONE_WIRE => (1, self.symbols as u8),
            symbols => (symbols.next_power_of_two().ilog2() as u8, 2),
        };
        (0..count).rev().map(move |shift| Wire { track: self.id, shift, arity })
    }
}

impl Wire {
    /// This wire's value in a symbol of its track.
    #[inline]
    pub fn value(self, symbol: u32) -> usize {
        (if self.arity == 2 { symbol >> self.shift & 1 } else { symbol }) as usize
    }
}

/// One track after another.
pub(super) fn track_by_track(tracks: &[Track]) -> Vec<Wire> {
    tracks.iter().flat_map(|track| track.wires()).collect()
}

/// The number of columns; `usize::MAX` if there are more.
pub(super) fn column_count(wires: &[Wire]) -> usize {
    wires.iter().fold(1, |count: usize, wire| count.saturating_mul(wire.arity.into()))
}

/// The wires of both, in the order of `kept`, with each new one beside its neighbour in `other`.
pub(super) fn merged(kept: &[Wire], other: &[Wire]) -> Vec<Wire> {
    let mut wires = kept.to_vec();
    let position = |wires: &[Wire], wire: &Wire| wires.iter().position(|w| w == wire);
    let mut place = other.iter().find_map(|wire| position(kept, wire)).unwrap_or(wires.len());
    for wire in other {
        place = 1 + position(&wires, wire).unwrap_or_else(|| {
            wires.insert(place, *wire);
            place
        });
    }
    wires.sort_by_key(|wire| Reverse(wire.shift));
    wires
}

/// For each column over `all`, the number of its restriction to `some`. The first wire is the most significant.
pub(super) fn restrictions(all: &[Wire], some: &[Wire]) -> Vec<u32> {
    let mut columns = Vec::with_capacity(column_count(all));
    columns.push(0);
    for wire in all.iter().rev() {
        let stride = some.iter().position(|w| w == wire).map_or(0, |index| column_count(&some[index + 1..]));
        let count = columns.len();
        for value in 1..usize::from(wire.arity) {
            columns.extend_from_within(..count);
            columns[value * count..].iter_mut().for_each(|column| *column += (value * stride) as u32);
        }
    }
    columns
}
