//! Sets of nodes as the subset construction keeps them.
//!
//! A set is its bitset if at least half the words of that are not 0. Otherwise it is the ascending list of the
//! 32-bit chunks that are not 0, each packed with its index, which is shorter. So each set has one form, and its
//! length tells which.

use super::intern::{Slices, hash_words, pack, unpack};
use super::level::{ACCEPT, REJECT};

/// The set that stands for all that hold `ACCEPT`.
pub(super) const EVERYTHING: [u64; 1] = [1 << ACCEPT];

/// An ascending list as the words of its bitset that are not 0, with their indices.
pub(super) fn words_of(nodes: &[u32]) -> impl Iterator<Item = (u32, u64)> + Clone {
    let runs = nodes.chunk_by(|a, b| a / 64 == b / 64);
    runs.map(|run| (run[0] / 64, run.iter().fold(0, |bits, node| bits | 1 << (node % 64))))
}

/// Visits the members of a set, some of one word at a time, with the word's index.
#[inline]
pub(super) fn each_word(set: &[u64], width: usize, mut visit: impl FnMut(usize, u64)) {
    if set.len() == width {
        set.iter().enumerate().for_each(|(index, &word)| visit(index, word));
    } else {
        for (index, bits) in set.iter().map(|&chunk| unpack(chunk)) {
            visit(index as usize / 2, u64::from(bits) << (32 * (index % 2)));
        }
    }
}

/// Sets that wait to be numbered together, so that their cache misses overlap.
#[derive(Default)]
pub(super) struct Batch {
    /// The sets one after another, and beyond them anything.
    words: Vec<u64>,
    /// Where each set ends, and its hash.
    sets: Vec<(usize, u64)>,
}

impl Batch {
    /// Returns the words that the set takes.
    #[inline]
    pub fn push_bitset(&mut self, bitset: &[u64]) -> usize {
        let width = bitset.len();
        let count = bitset.iter().map(|&word| ((word | word.wrapping_neg()) >> 63) as usize).sum::<usize>();
        if bitset[0] & 1 << ACCEPT != 0 {
            self.push_everything()
        } else if 2 * count >= width {
            self.room(width).copy_from_slice(bitset);
            self.end_set(width)
        } else {
            self.push_chunks(
                (0..).zip(bitset.iter().copied()).take(if count == 0 { 0 } else { width }),
                count,
            )
        }
    }

    /// Adds a set, given as the `count` words of its bitset that are not 0, ascending, with their indices.
    #[inline]
    pub fn push_words(
        &mut self,
        words: impl Iterator<Item = (u32, u64)>,
        count: usize,
        width: usize,
    ) -> usize {
        let mut words = words.peekable();
        if words.next_if(|&(index, word)| index == 0 && word & 1 << ACCEPT != 0).is_some() {
            words.for_each(drop);
            self.push_everything()
        } else if 2 * count >= width {
            let set = self.room(width);
            set.fill(0);
            words.for_each(|(index, word)| set[index as usize] = word);
            self.end_set(width)
        } else {
            self.push_chunks(words, count)
        }
    }

    /// Gives each set its number in `found`, in order, and empties the batch.
    #[inline]
    pub fn number(&mut self, found: &mut Slices, mut take: impl FnMut(u32)) {
        found.touch(self.sets.iter().map(|set| set.1));
        let mut start = 0;
        for (end, hash) in self.sets.drain(..) {
            take(if start == end { REJECT } else { found.intern_hashed(&self.words[start..end], hash) });
            start = end;
        }
    }

    /// Only `count` of the words may be other than 0. There is no branch, since each test would be a toss-up.
    #[inline]
    fn push_chunks(&mut self, words: impl Iterator<Item = (u32, u64)>, count: usize) -> usize {
        let (set, mut written) = (self.room(2 * count + 1), 0);
        for (index, word) in words {
            for (index, bits) in [(2 * index, unpack(word).1), (2 * index + 1, unpack(word).0)] {
                set[written] = pack(index, bits);
                written += usize::from(bits != 0);
            }
        }
        self.end_set(written)
    }

    fn push_everything(&mut self) -> usize {
        self.room(1).copy_from_slice(&EVERYTHING);
        self.end_set(1)
    }

    #[inline]
    fn end(&self) -> usize {
        self.sets.last().map_or(0, |set| set.0)
    }

    /// Room for the next set.
    #[inline]
    fn room(&mut self, words: usize) -> &mut [u64] {
        let start = self.end();
        if self.words.len() < start + words {
            self.words.resize(start + words, 0);
        }
        &mut self.words[start..start + words]
    }

    #[inline]
    fn end_set(&mut self, words: usize) -> usize {
        let start = self.end();
        self.sets.push((start + words, hash_words(&self.words[start..start + words])));
        words
    }
}
