//! Tables that number keys in the order of their arrival. A hash is never trusted without comparing.

use super::Result;
use crate::base::{Meter, Stop};

/// Numbers must fit 32 bits, and so must the places of a table that is half empty.
pub(super) fn check_count(count: usize) -> Result<()> {
    if count < 1 << 30 { Ok(()) } else { Err(Stop::Size("an automaton may have at most a billion states")) }
}

const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;
const SEED: u64 = 0x2545_F491_4F6C_DD1D;

/// Folds one more word into a hash.
#[inline]
pub(super) fn mix(hash: u64, word: u64) -> u64 {
    folded_product(hash ^ word ^ SEED, MULTIPLIER)
}

#[inline]
fn folded_product(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

/// Sums a product for each two words, so that no step waits for the one before.
#[inline]
pub(super) fn hash_words(words: &[u64]) -> u64 {
    let (pairs, rest) = words.as_chunks::<2>();
    let (mut sum, mut key) = (rest.first().map_or(0, |&last| mix(1, last)), MULTIPLIER);
    for &[a, b] in pairs {
        sum = sum.wrapping_add(folded_product(a ^ key, b ^ key.rotate_left(29)));
        key = key.wrapping_add(SEED);
    }
    mix(sum, 0)
}

#[inline]
pub(super) fn hash_row(row: &[u32]) -> u64 {
    let (pairs, rest) = row.as_chunks::<2>();
    let first = rest.first().map_or(1, |&last| mix(0, last.into()));
    pairs.iter().fold(first, |hash, pair| mix(hash, pack(pair[0], pair[1])))
}

#[inline]
pub(super) fn pack(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

#[inline]
pub(super) fn unpack(word: u64) -> (u32, u32) {
    ((word >> 32) as u32, word as u32)
}

/// Open addressing over keys that are kept elsewhere. A slot holds the high half of a hash and a number plus
/// one; the hash's top bits pick the slot, so growing reads no key and writes in order.
#[derive(Clone, Debug)]
pub(super) struct Slots {
    slots: Vec<u64>,
    used: usize,
    shift: u32,
}

impl Slots {
    pub fn with_capacity(keys: usize) -> Slots {
        let size = (2 * keys).next_power_of_two().max(16);
        Slots { slots: vec![0; size], used: 0, shift: 64 - size.ilog2() }
    }

    /// Makes room for `more` keys. Nothing else grows the table.
    #[inline]
    pub fn reserve(&mut self, more: usize, meter: &Meter) -> Result<()> {
        if 8 * (self.used + more) > 5 * self.slots.len() { self.grow(more, meter) } else { Ok(()) }
    }

    #[cold]
    fn grow(&mut self, more: usize, meter: &Meter) -> Result<()> {
        let wanted =
            (self.used + more).max(if self.slots.len() < 1 << 14 { 2 } else { 1 } * self.slots.len());
        check_count(wanted)?;
        meter.reserve(16 * wanted)?;
        let mut grown = Slots { used: self.used, ..Slots::with_capacity(wanted) };
        let mask = grown.slots.len() - 1;
        for &slot in self.slots.iter().filter(|&&slot| slot != 0) {
            let mut index = (slot >> grown.shift) as usize;
            while grown.slots[index] != 0 {
                index = (index + 1) & mask;
            }
            grown.slots[index] = slot;
        }
        *self = grown;
        Ok(())
    }

    /// Starts to fetch the slot for a hash, so that the cache misses of many look-ups overlap.
    /// Returns the number there, which is probably the key's if it is known.
    #[inline]
    pub fn touch(&self, hash: u64) -> u32 {
        std::hint::black_box(self.slots[(hash >> self.shift) as usize] as u32).saturating_sub(1)
    }

    /// The number of the key that `is_key` recognises, or none after giving the key the number `new`.
    #[inline]
    pub fn find_or_insert(&mut self, hash: u64, new: u32, is_key: impl Fn(u32) -> bool) -> Option<u32> {
        let mask = self.slots.len() - 1;
        let mut index = (hash >> self.shift) as usize;
        loop {
            let slot = &mut self.slots[index & mask];
            if *slot == 0 {
                *slot = pack(unpack(hash).0, new + 1);
                self.used += 1;
                return None;
            }
            if (*slot ^ hash) >> 32 == 0 && is_key(*slot as u32 - 1) {
                return Some(*slot as u32 - 1);
            }
            index += 1;
        }
    }
}

/// Numbers slices of words, which lie one after another in a flat arena.
#[derive(Clone, Debug)]
pub(super) struct Slices {
    /// Each slice follows a word that holds its number and length.
    arena: Vec<u64>,
    starts: Vec<u32>,
    /// They hold places in the arena, so that a look-up needs nothing else.
    slots: Slots,
}

impl Slices {
    pub fn new() -> Slices {
        Slices { arena: Vec::new(), starts: Vec::new(), slots: Slots::with_capacity(8) }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.starts.len()
    }

    pub fn words(&self) -> usize {
        self.arena.len()
    }

    #[inline]
    pub fn get(&self, number: usize) -> &[u64] {
        at(&self.arena, self.starts[number])
    }

    #[inline]
    pub fn reserve(&mut self, more: usize, meter: &Meter) -> Result<()> {
        if self.arena.len() >= 3 << 30 {
            return Err(Stop::Size("the subsets of an automaton may take at most 24 GB"));
        }
        self.slots.reserve(more, meter)
    }

    /// Starts to fetch what looking up these hashes will need.
    #[inline]
    pub fn touch(&self, hashes: impl Iterator<Item = u64> + Clone) {
        if self.arena.len() > 1 << 15 {
            hashes.clone().for_each(|hash| _ = self.slots.touch(hash));
            hashes.for_each(|hash| _ = std::hint::black_box(self.arena[self.slots.touch(hash) as usize]));
        }
    }

    #[inline]
    pub fn intern(&mut self, key: &[u64]) -> u32 {
        self.intern_hashed(key, hash_words(key))
    }

    #[inline]
    pub fn intern_hashed(&mut self, key: &[u64], hash: u64) -> u32 {
        let (arena, new) = (&self.arena, self.arena.len() as u32);
        let is_key = |start: u32| {
            let stored = at(arena, start);
            stored.len() == key.len() && stored.iter().zip(key).all(|(a, b)| a == b)
        };
        if let Some(start) = self.slots.find_or_insert(hash, new, is_key) {
            return unpack(self.arena[start as usize]).0;
        }
        self.arena.push(pack(self.starts.len() as u32, key.len() as u32));
        self.arena.extend_from_slice(key);
        self.starts.push(new);
        self.starts.len() as u32 - 1
    }
}

#[inline]
fn at(arena: &[u64], start: u32) -> &[u64] {
    &arena[start as usize + 1..][..unpack(arena[start as usize]).1 as usize]
}
