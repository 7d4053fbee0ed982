//! A growing finite set of values that answers at once whether it holds one.

use rustc_hash::FxHashSet;

use super::formula::union;
use super::trie::Trie;
use crate::base::{Span, Value};
use crate::ir::Set;
use crate::logic::Codec;

pub struct Store {
    codec: Codec,
    /// For each track, the bits that hold a symbol or the track's end.
    bits: Vec<u32>,
    tracks: Vec<Vec<u32>>,
    /// The values that pack into one integer, which is found without following a pointer.
    short: Vec<Value>,
    keys: FxHashSet<u128>,
    /// The others. Long data tend to share their beginnings: all those of a text over one letter do.
    long: Trie,
}

impl Store {
    pub fn new(set: &Set) -> Store {
        let shape = &set.element;
        let bits: Vec<u32> =
            shape.tracks().iter().map(|sort| sort.symbol_count().max(1).ilog2() + 1).collect();
        let (tracks, short, keys) = (vec![Vec::new(); bits.len()], Vec::new(), FxHashSet::default());
        Store { codec: Codec::new(shape), bits, tracks, short, keys, long: Trie::new(shape) }
    }

    pub fn clear(&mut self) {
        self.short.clear();
        self.keys.clear();
        self.long.clear();
    }

    pub fn insert(&mut self, value: &Value) {
        match self.key(value) {
            Some(key) if self.keys.insert(key) => self.short.push(value.clone()),
            Some(_) => {}
            None => self.long.insert(value),
        }
    }

    pub fn contains(&mut self, value: &Value) -> bool {
        match self.key(value) {
            Some(key) => self.keys.contains(&key),
            None => self.long.contains(value),
        }
    }

    /// A 1, and then each track: its symbols plus one, and a 0. None if that is too long, or outside the shape.
    fn key(&mut self, value: &Value) -> Option<u128> {
        let fits = self.codec.encode(value, &mut self.tracks);
        let tracks = || self.tracks.iter().zip(&self.bits);
        let length: usize = tracks().map(|(symbols, &bits)| (symbols.len() + 1) * bits as usize).sum();
        let append = |key: u128, (symbols, &bits): (&Vec<u32>, &u32)| {
            symbols.iter().fold(key, |key, &symbol| key << bits | u128::from(symbol + 1)) << bits
        };
        (fits && length < u128::BITS as usize).then(|| tracks().fold(1, append))
    }

    /// The members, for use in formulas.
    pub fn to_set(&self, span: Span) -> Set {
        let shape = self.codec.shape();
        union(vec![Trie::of(shape, &self.short).to_set(span), self.long.to_set(span)], shape, span)
    }
}
