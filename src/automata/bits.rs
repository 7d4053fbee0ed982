//! Sets of states as rows of bits.

use super::Result;
use crate::base::Meter;

#[derive(Clone, Debug)]
pub(super) struct Matrix {
    /// The words of one row.
    pub width: usize,
    words: Vec<u64>,
}

impl Matrix {
    /// All zero.
    pub fn new(rows: usize, columns: usize, meter: &Meter) -> Result<Matrix> {
        let width = width_for(columns);
        meter.reserve(8 * rows * width)?;
        meter.tick(2 * rows * width)?;
        Ok(Matrix { width, words: vec![0; rows * width] })
    }

    #[inline]
    pub fn row(&self, row: u32) -> &[u64] {
        &self.words[row as usize * self.width..][..self.width]
    }

    #[inline]
    pub fn row_mut(&mut self, row: u32) -> &mut [u64] {
        &mut self.words[row as usize * self.width..][..self.width]
    }
}

/// The words of a set of so many states.
pub(super) fn width_for(states: usize) -> usize {
    states.div_ceil(64).max(1)
}

#[inline]
pub(super) fn contains(set: &[u64], member: u32) -> bool {
    set[member as usize / 64] >> (member % 64) & 1 != 0
}

#[inline]
pub(super) fn insert(set: &mut [u64], member: u32) {
    set[member as usize / 64] |= 1 << (member % 64);
}

#[inline]
pub(super) fn unite(set: &mut [u64], other: &[u64]) {
    set.iter_mut().zip(other).for_each(|(word, other)| *word |= other);
}

/// The least member of `set` that `other` lacks.
#[inline]
pub(super) fn first_outside(set: &[u64], other: &[u64]) -> Option<u32> {
    let mut outside = set.iter().zip(other).map(|(word, other)| word & !other).zip((0..).step_by(64));
    outside.find(|(word, _)| *word != 0).map(|(word, first)| first + word.trailing_zeros())
}

pub(super) fn count(set: &[u64]) -> u32 {
    set.iter().map(|word| word.count_ones()).sum()
}

/// Ascending.
#[inline]
pub(super) fn each(set: &[u64], mut visit: impl FnMut(u32)) {
    for (&word, first) in set.iter().zip((0..).step_by(64)) {
        let mut rest = word;
        while rest != 0 {
            visit(first + rest.trailing_zeros());
            rest &= rest - 1;
        }
    }
}

pub(super) fn of(members: impl Iterator<Item = u32>, width: usize) -> Vec<u64> {
    let mut set = vec![0; width];
    members.for_each(|member| insert(&mut set, member));
    set
}
