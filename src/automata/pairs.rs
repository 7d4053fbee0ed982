//! The table that numbers pairs of nodes in a product.

use std::hint::black_box;

use super::Result;
use super::intern::{check_count, pack};
use super::level::SINKS;
use crate::base::Meter;

/// Pairs are hashed until a table of all possible pairs would be hardly larger. Node 0 marks an empty place.
pub(super) struct Pairs {
    /// In the order of their nodes, which start after the sinks.
    pub found: Vec<[u32; 2]>,
    /// How many nodes each operand has.
    sizes: [usize; 2],
    /// Open addressing, each pair beside its node so that a look-up misses the cache once. Empty if `direct` is not.
    hashed: Vec<([u32; 2], u32)>,
    direct: Vec<u32>,
}

impl Pairs {
    pub fn new(sizes: [usize; 2]) -> Pairs {
        Pairs { found: Vec::new(), sizes, hashed: Vec::new(), direct: Vec::new() }
    }

    /// Whether look-ups are likely to miss the cache.
    pub fn is_large(&self) -> bool {
        3 * self.hashed.len() + self.direct.len() > 1 << 17
    }

    /// Makes room for `more` pairs. Nothing else grows the table.
    #[inline]
    pub fn reserve(&mut self, more: usize, meter: &Meter) -> Result<()> {
        let is_full = self.direct.is_empty() && 8 * (self.found.len() + more) > 5 * self.hashed.len();
        if is_full { self.grow(more, meter) } else { Ok(()) }
    }

    #[cold]
    fn grow(&mut self, more: usize, meter: &Meter) -> Result<()> {
        let wanted = (self.found.len() + more).max(self.sizes[0].max(self.sizes[1]).min(1 << 16));
        check_count(wanted)?;
        let (places, possible) = ((2 * wanted).next_power_of_two(), self.sizes[0] * self.sizes[1]);
        let is_direct = possible <= (1024 + 6 * places).min(1 << 30);
        meter.reserve(if is_direct { 4 * possible } else { 12 * places })?;
        self.hashed = Vec::new();
        if is_direct {
            self.direct = vec![0; possible];
        } else {
            self.hashed = vec![([0; 2], 0); places];
        }
        let found = std::mem::take(&mut self.found);
        self.found.reserve(wanted);
        for pairs in found.chunks(32) {
            pairs.iter().for_each(|&pair| self.touch(pair));
            pairs.iter().for_each(|&pair| _ = self.number(pair));
        }
        Ok(())
    }

    #[inline]
    fn home(&self, [p, q]: [u32; 2]) -> usize {
        if self.hashed.is_empty() {
            return p as usize * self.sizes[1] + q as usize;
        }
        let hash = pack(p, q).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        ((hash ^ hash >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93) >> (64 - self.hashed.len().trailing_zeros()))
            as usize
    }

    /// Starts to fetch the pair's place, so that the cache misses of many look-ups overlap.
    #[inline]
    pub fn touch(&self, pair: [u32; 2]) {
        let home = self.home(pair);
        black_box(if self.hashed.is_empty() { self.direct[home] } else { self.hashed[home].1 });
    }

    /// The pair's place, and its node or else 0.
    #[inline]
    pub fn find(&self, pair: [u32; 2]) -> (usize, u32) {
        let mut place = self.home(pair);
        if self.hashed.is_empty() {
            return (place, self.direct[place]);
        }
        while self.hashed[place].0 != pair && self.hashed[place].1 != 0 {
            place = (place + 1) & (self.hashed.len() - 1);
        }
        (place, self.hashed[place].1)
    }

    #[inline]
    pub fn number(&mut self, pair: [u32; 2]) -> u32 {
        let (place, mut node) = self.find(pair);
        if node == 0 {
            node = SINKS + self.found.len() as u32;
            self.found.push(pair);
            if self.hashed.is_empty() { self.direct[place] = node } else { self.hashed[place] = (pair, node) }
        }
        node
    }
}
