//! A growing finite set of values, as the tree of their columns. It is also an automaton, for formulas to use.

use std::borrow::Borrow;
use std::sync::Arc;

use smallvec::smallvec;

use crate::base::{Direction, Edge, Shape, Span, State, Table, Value};
use crate::ir::{Set, SetKind};
use crate::logic::Codec;

/// A value's tracks side by side, from position 0, without columns of zeros at the end.
pub struct Columns {
    codec: Codec,
    tracks: Vec<Vec<u32>>,
    /// Column after column.
    symbols: Vec<u32>,
}

impl Columns {
    pub fn new(shape: &Shape) -> Columns {
        let codec = Codec::new(shape);
        Columns { tracks: vec![Vec::new(); codec.width()], codec, symbols: Vec::new() }
    }

    /// False if the value is outside the shape.
    pub fn set(&mut self, value: &Value) -> bool {
        let fits = self.codec.encode(value, &mut self.tracks);
        if let [only] = &mut self.tracks[..] {
            std::mem::swap(only, &mut self.symbols);
            return fits;
        }
        let (width, length) = (self.width(), self.tracks.iter().map(Vec::len).max().unwrap_or(0));
        self.symbols.clear();
        self.symbols.resize(width * length, 0);
        for (number, track) in self.tracks.iter().enumerate() {
            track.iter().enumerate().for_each(|(at, &symbol)| self.symbols[at * width + number] = symbol);
        }
        fits
    }

    pub fn width(&self) -> usize {
        self.tracks.len()
    }

    pub fn len(&self) -> usize {
        self.symbols.len() / self.width()
    }

    /// None past the end.
    pub fn get(&self, position: usize) -> Option<&[u32]> {
        self.symbols.get(position * self.width()..(position + 1) * self.width())
    }
}

/// A node of a trie.
pub type Place = u32;

pub struct Trie {
    nodes: Vec<TrieNode>,
    /// For each node, the column that leads to it.
    labels: Vec<u32>,
    size: usize,
    scratch: Columns,
}

/// The root is nobody's child or sibling, so it stands for "none".
#[derive(Clone, Copy, Default)]
struct TrieNode {
    child: Place,
    sibling: Place,
    is_member: bool,
}

impl Trie {
    pub const ROOT: Place = 0;

    pub fn new(shape: &Shape) -> Trie {
        let scratch = Columns::new(shape);
        Trie { nodes: vec![TrieNode::default()], labels: vec![0; scratch.width()], size: 0, scratch }
    }

    pub fn of(shape: &Shape, values: impl IntoIterator<Item = impl Borrow<Value>>) -> Trie {
        let mut trie = Trie::new(shape);
        values.into_iter().for_each(|value| trie.insert(value.borrow()));
        trie
    }

    pub fn clear(&mut self) {
        *self = Trie::new(self.scratch.codec.shape());
    }

    /// The number of members.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Adds a value of the shape.
    pub fn insert(&mut self, value: &Value) {
        if !self.scratch.set(value) {
            return;
        }
        let (mut place, found) = self.descend();
        for column in self.scratch.symbols.chunks_exact(self.scratch.width()).skip(found) {
            let new = self.nodes.len() as Place;
            let sibling = std::mem::replace(&mut self.nodes[place as usize].child, new);
            self.nodes.push(TrieNode { sibling, ..TrieNode::default() });
            self.labels.extend_from_slice(column);
            place = new;
        }
        let is_new = !std::mem::replace(&mut self.nodes[place as usize].is_member, true);
        self.size += usize::from(is_new);
    }

    pub fn contains(&mut self, value: &Value) -> bool {
        self.scratch.set(value) && {
            let (place, found) = self.descend();
            found == self.scratch.len() && self.is_member(place)
        }
    }

    /// Follows the scratch columns as far as the tree goes, and tells how far that is.
    fn descend(&self) -> (Place, usize) {
        let mut place = Trie::ROOT;
        for (position, column) in self.scratch.symbols.chunks_exact(self.scratch.width()).enumerate() {
            match self
                .children(place)
                .find(|&child| self.label(child).iter().zip(column).all(|(a, b)| a == b))
            {
                Some(child) => place = child,
                None => return (place, position),
            }
        }
        (place, self.scratch.len())
    }

    pub fn is_member(&self, place: Place) -> bool {
        self.nodes[place as usize].is_member
    }

    /// The newest first.
    pub fn children(&self, place: Place) -> impl Iterator<Item = Place> {
        let some = |place: Place| (place != Trie::ROOT).then_some(place);
        std::iter::successors(some(self.nodes[place as usize].child), move |&at| {
            some(self.nodes[at as usize].sibling)
        })
    }

    /// The column that leads to a node.
    pub fn label(&self, place: Place) -> &[u32] {
        &self.labels[place as usize * self.scratch.width()..][..self.scratch.width()]
    }

    /// The members, for use in formulas.
    pub fn to_set(&self, span: Span) -> Set {
        let edge =
            |target| Edge { label: self.label(target).iter().map(|&s| smallvec![s]).collect(), target };
        let state = |place| State {
            output: self.is_member(place).into(),
            edges: self.children(place).map(edge).collect(),
        };
        let shape = self.scratch.codec.shape().clone();
        let table = Table {
            shape: shape.clone(),
            names: vec![String::new(); self.scratch.width()],
            direction: Direction::Lsd,
            states: (0..self.nodes.len() as Place).map(state).collect(),
        };
        Set::new(SetKind::Table(Arc::new(table)), shape, span)
    }
}
