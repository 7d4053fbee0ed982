//! A growing finite set of values that answers at once whether it holds one.

use rustc_hash::FxHashSet;

use super::formula::union;
use super::trie::Trie;
use crate::base::{Shape, Span, Value};
use crate::ir::Set;

/// The most letters of a value that is hashed.
const SHORT: usize = 64;

pub struct Store {
    shape: Shape,
    /// A hash table is several times quicker than a walk down a trie.
    short: FxHashSet<Value>,
    /// But long data tend to share their beginnings: all those of a text over one letter do.
    long: Trie,
}

impl Store {
    pub fn new(shape: &Shape) -> Store {
        Store { shape: shape.clone(), short: FxHashSet::default(), long: Trie::new(shape) }
    }

    pub fn clear(&mut self) {
        self.short.clear();
        self.long.clear();
    }

    pub fn insert(&mut self, value: &Value) {
        if letters(value) > SHORT {
            self.long.insert(value);
        } else if !self.short.contains(value) {
            self.short.insert(value.clone());
        }
    }

    pub fn contains(&mut self, value: &Value) -> bool {
        if letters(value) > SHORT { self.long.contains(value) } else { self.short.contains(value) }
    }

    /// The members, for use in formulas.
    pub fn to_set(&self, span: Span) -> Set {
        union(
            vec![Trie::of(&self.shape, &self.short).to_set(span), self.long.to_set(span)],
            &self.shape,
            span,
        )
    }
}

/// The number of letters in all the words of a value.
pub fn letters(value: &Value) -> usize {
    match value {
        Value::Word(word) => word.len(),
        _ => value.parts().iter().map(letters).sum(),
    }
}
