//! Levels of transitions, and the two ways to make them: top down by exploring, bottom up by sharing rows.

use std::ops::Range;

use super::Result;
use super::intern::{Slots, hash_row};
use crate::base::Meter;

/// On every level, the node that accepts nothing.
pub(super) const REJECT: u32 = 0;
/// On every level, the node that accepts everything.
pub(super) const ACCEPT: u32 = 1;
/// The number of those two. They are always there, reachable or not, so that products can stop at them.
pub(super) const SINKS: u32 = 2;

/// A row of `arity` nodes of the next level for each node of this one. The nodes of the first level are
/// the states, and the last level leads back to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Level {
    pub arity: usize,
    pub next: Vec<u32>,
}

impl Level {
    /// With the sinks alone.
    pub fn new(arity: usize) -> Level {
        let mut next = Vec::with_capacity(8 * arity);
        next.resize(arity, REJECT);
        next.resize(2 * arity, ACCEPT);
        Level { arity, next }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.next.len() / self.arity
    }

    #[inline]
    pub fn row(&self, node: u32) -> &[u32] {
        &self.next[node as usize * self.arity..][..self.arity]
    }

    #[inline]
    pub fn child(&self, node: u32, letter: usize) -> u32 {
        self.next[node as usize * self.arity + letter]
    }

    pub fn rows(&self) -> std::slice::ChunksExact<'_, u32> {
        self.next.chunks_exact(self.arity)
    }
}

/// The level after `level`, of `count` in a cycle.
#[inline]
pub(super) fn after(level: usize, count: usize) -> usize {
    if level + 1 == count { 0 } else { level + 1 }
}

/// A level under construction in which no two rows are equal.
pub(super) struct SharedRows {
    pub level: Level,
    count: u32,
    slots: Slots,
}

impl SharedRows {
    /// With room for `rows` besides the sinks.
    pub fn new(arity: usize, rows: usize) -> SharedRows {
        let level = Level { arity, next: Vec::new() };
        let mut shared = SharedRows { level, count: 0, slots: Slots::with_capacity(rows + 2) };
        Level::new(arity).rows().for_each(|sink| _ = shared.intern(sink));
        shared
    }

    #[inline]
    pub fn reserve(&mut self, more: usize, meter: &Meter) -> Result<()> {
        self.slots.reserve(more, meter)
    }

    /// Replaces each entry of `rows` by its name, and appends the node of each row that results to `nodes`.
    pub fn intern_all(
        &mut self,
        rows: &[u32],
        names: &[u32],
        nodes: &mut Vec<u32>,
        meter: &Meter,
    ) -> Result<()> {
        let (arity, mut renamed) = (self.level.arity, Vec::new());
        for batch in rows.chunks(32 * arity) {
            self.reserve(32, meter)?;
            meter.tick(400 + 4 * batch.len())?;
            renamed.clear();
            renamed.extend(batch.iter().map(|&child| names[child as usize]));
            if self.count > 1 << 13 {
                renamed.chunks_exact(arity).for_each(|row| _ = self.slots.touch(hash_row(row)));
            }
            nodes.extend(renamed.chunks_exact(arity).map(|row| self.intern(row)));
        }
        Ok(())
    }

    #[inline]
    pub fn intern(&mut self, row: &[u32]) -> u32 {
        let is_row = |node: u32| self.level.row(node).iter().zip(row).all(|(a, b)| a == b);
        self.slots.find_or_insert(hash_row(row), self.count, is_row).unwrap_or_else(|| {
            self.level.next.extend_from_slice(row);
            self.count += 1;
            self.count - 1
        })
    }
}

/// Nodes that are found while their predecessors are expanded.
pub(super) trait Space {
    /// How many nodes of this level have been found, the sinks included.
    fn found(&self, level: usize) -> usize;

    /// Appends the rows of one or more of the nodes, from the first on, and returns the work that took.
    /// If it fails, it has appended nothing.
    fn expand(
        &mut self,
        level: usize,
        nodes: Range<usize>,
        rows: &mut Vec<u32>,
        meter: &Meter,
    ) -> Result<usize>;
}

/// Expands every node, breadth first. After a failure it can be called again, and goes on where it stopped.
pub(super) fn explore(space: &mut impl Space, levels: &mut [Level], meter: &Meter) -> Result<()> {
    loop {
        for (index, level) in levels.iter_mut().enumerate() {
            while level.len() < space.found(index) {
                let work = space.expand(index, level.len()..space.found(index), &mut level.next, meter)?;
                if meter.is_due(work) {
                    meter.report_states(space.found(0));
                }
                meter.tick(work)?;
            }
        }
        if levels[0].len() == space.found(0) {
            return Ok(());
        }
    }
}
