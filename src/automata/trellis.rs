//! An automaton unrolled to a fixed number of columns, from which members can be read off in any order.

use super::Result;
use super::dfa::{Cursor, Dfa};
use super::level::{Level, REJECT};
use super::wire::Wire;
use crate::base::{Direction, Meter};

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub from: u32,
    pub to: u32,
    pub value: u32,
}

/// The edges that read one wire at one position. Nodes are numbered anew between every two slices.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slice {
    pub position: usize,
    pub wire: Wire,
    /// Where its edges end.
    end: usize,
    /// The nodes that its edges lead to are below this.
    targets: u32,
}

/// A layered graph whose paths are members, from the highest position down. Every edge is on a path.
#[derive(Clone, Debug, Default)]
pub(super) struct Trellis {
    pub slices: Vec<Slice>,
    edges: Vec<Edge>,
}

/// The automaton unrolled from its start, a column at a time.
#[derive(Debug)]
pub(super) struct Unrolling {
    dfa: Dfa,
    direction: Direction,
    /// In the order of reading, and not trimmed.
    forward: Trellis,
    frontier: Vec<Cursor>,
    /// For each node of the automaton's largest level, one more than its place in the next frontier, or 0.
    places: Vec<u32>,
}

impl Unrolling {
    /// `dfa` must have a wire.
    pub fn new(dfa: Dfa, direction: Direction) -> Unrolling {
        let frontier = if dfa.body.start == REJECT { Vec::new() } else { vec![Cursor::at(dfa.body.start)] };
        let places = vec![0; dfa.body.levels.iter().map(Level::len).max().unwrap_or(0)];
        Unrolling { dfa, direction, forward: Trellis::default(), frontier, places }
    }

    pub fn columns(&self) -> usize {
        self.forward.slices.len() / self.dfa.wires.len()
    }

    pub fn extend(&mut self, meter: &Meter) -> Result<()> {
        let position = self.columns();
        for (index, &wire) in self.dfa.wires.iter().enumerate() {
            // Inside a dense automaton's column, no two ways lead to one cursor.
            let can_meet = self.dfa.body.classes.is_none() || index + 1 == self.dfa.wires.len();
            let mut next = Vec::new();
            for (&cursor, from) in self.frontier.iter().zip(0..) {
                meter.tick(10 * usize::from(wire.arity))?;
                for value in 0..u32::from(wire.arity) {
                    let Some(cursor) = self.dfa.descend(index, cursor, value as usize) else { continue };
                    let mut own = 0;
                    let place = if can_meet { &mut self.places[cursor.node as usize] } else { &mut own };
                    if *place == 0 {
                        next.push(cursor);
                        *place = next.len() as u32;
                    }
                    self.forward.edges.push(Edge { from, to: *place - 1, value });
                }
            }
            next.iter().for_each(|cursor| self.places[cursor.node as usize] = 0);
            self.frontier = next;
            self.forward.close(position, wire, self.frontier.len());
        }
        Ok(())
    }

    /// The members that fit the columns unrolled so far; none if surely no member needs them all.
    pub fn trellis(&self, meter: &Meter) -> Result<Option<Trellis>> {
        let accepts = |cursor: &Cursor| self.dfa.body.accepting[cursor.node as usize];
        let finals: Vec<bool> = self.frontier.iter().map(accepts).collect();
        let (columns, width) = (self.columns(), self.dfa.wires.len());
        let last_is_used = || {
            let last = self.forward.backwards(finals.clone(), width);
            last.edges.iter().any(|edge| edge.value != 0)
        };
        if !finals.contains(&true) || self.direction == Direction::Lsd && columns > 1 && !last_is_used() {
            return Ok(None);
        }
        meter.tick(self.forward.cost())?;
        let mut trellis = self.forward.backwards(finals, usize::MAX);
        if self.direction == Direction::Msd {
            trellis = trellis.flipped();
            trellis.slices.iter_mut().for_each(|slice| slice.position = columns - 1 - slice.position);
        }
        Ok(Some(trellis))
    }
}

impl Trellis {
    pub fn cost(&self) -> usize {
        10 * (self.edges.len() + self.slices.len())
    }

    pub fn edges(&self, slice: usize) -> &[Edge] {
        let start = slice.checked_sub(1).map_or(0, |before| self.slices[before].end);
        &self.edges[start..self.slices[slice].end]
    }

    /// One more than the greatest node before the first slice.
    fn sources(&self) -> usize {
        self.edges(0).iter().map(|edge| edge.from as usize + 1).max().unwrap_or(0)
    }

    /// The nodes before the first slice.
    pub fn starts(&self) -> Vec<u32> {
        let mut starts: Vec<u32> = self.edges(0).iter().map(|edge| edge.from).collect();
        starts.sort_unstable();
        starts.dedup();
        starts
    }

    fn close(&mut self, position: usize, wire: Wire, targets: usize) {
        self.slices.push(Slice { position, wire, end: self.edges.len(), targets: targets as u32 });
    }

    /// The last `count` slices turned round, with only the edges that lead to a `live` node at the end.
    /// Nodes are renumbered without gaps.
    fn backwards(&self, live: Vec<bool>, count: usize) -> Trellis {
        const DEAD: u32 = u32::MAX;
        let mut result = Trellis::default();
        let mut numbers: Vec<u32> =
            live.iter().zip(0..).map(|(&live, node)| if live { node } else { DEAD }).collect();
        let mut next = Vec::new();
        for (index, slice) in self.slices.iter().enumerate().rev().take(count) {
            next.clear();
            next.resize(
                index.checked_sub(1).map_or_else(|| self.sources(), |i| self.slices[i].targets as usize),
                DEAD,
            );
            let mut targets = 0;
            for edge in self.edges(index).iter().filter(|edge| numbers[edge.to as usize] != DEAD) {
                if next[edge.from as usize] == DEAD {
                    next[edge.from as usize] = targets;
                    targets += 1;
                }
                result.edges.push(Edge {
                    from: numbers[edge.to as usize],
                    to: next[edge.from as usize],
                    ..*edge
                });
            }
            result.close(slice.position, slice.wire, targets as usize);
            std::mem::swap(&mut numbers, &mut next);
        }
        result
    }

    /// The same paths from the other end.
    pub fn flipped(&self) -> Trellis {
        self.backwards(vec![true; self.slices[self.slices.len() - 1].targets as usize], usize::MAX)
    }

    /// Sorts each slice's edges by their source.
    pub fn sorted(mut self) -> Trellis {
        let mut start = 0;
        for slice in &self.slices {
            self.edges[start..slice.end].sort_unstable_by_key(|edge| edge.from);
            start = slice.end;
        }
        self
    }

    /// The paths on which `step`, started with a flag that is false, never fails and ends on `last`.
    pub fn refined(&self, last: bool, step: impl Fn(&Slice, bool, u32) -> Option<bool>) -> Trellis {
        let mut result = Trellis::default();
        let mut reached: Vec<bool> = (0..2 * self.sources()).map(|node| node % 2 == 0).collect();
        let mut next = Vec::new();
        for (index, slice) in self.slices.iter().enumerate() {
            next.clear();
            next.resize(2 * slice.targets as usize, false);
            for edge in self.edges(index) {
                for from in (2 * edge.from..2 * edge.from + 2).filter(|&from| reached[from as usize]) {
                    if let Some(flag) = step(slice, from % 2 == 1, edge.value) {
                        let to = 2 * edge.to + u32::from(flag);
                        next[to as usize] = true;
                        result.edges.push(Edge { from, to, value: edge.value });
                    }
                }
            }
            result.close(slice.position, slice.wire, next.len());
            std::mem::swap(&mut reached, &mut next);
        }
        let live = reached.iter().enumerate().map(|(node, &reached)| reached && (node % 2 == 1) == last);
        result.backwards(live.collect(), usize::MAX).flipped()
    }

    /// The lengths, ascending, that the longest of `tracks` has on some path.
    pub fn lengths(&self, tracks: &[u32]) -> Vec<usize> {
        let mut lengths = Vec::new();
        let mut blank = vec![true; self.sources()];
        let mut next = Vec::new();
        for (index, slice) in self.slices.iter().enumerate() {
            next.clear();
            next.resize(slice.targets as usize, false);
            let counts = tracks.contains(&slice.wire.track);
            for edge in self.edges(index).iter().filter(|edge| blank[edge.from as usize]) {
                if !counts || edge.value == 0 {
                    next[edge.to as usize] = true;
                } else if lengths.last() != Some(&(slice.position + 1)) {
                    lengths.push(slice.position + 1);
                }
            }
            std::mem::swap(&mut blank, &mut next);
        }
        lengths.extend(blank.contains(&true).then_some(0));
        lengths.reverse();
        lengths
    }
}
