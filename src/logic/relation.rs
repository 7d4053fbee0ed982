//! Closed sets as finished automata.

use std::cell::RefCell;
use std::sync::Arc;

use num_bigint::BigUint;

use super::codec::Codec;
use crate::automata::{self, Acceptor, Connective, Dfa, Engine, Settings, Track};
use crate::base::{Direction, Meter, Result, Shape, Sort, Table, Value};

/// A set of values as its minimal DFA. It owns its data, and is cheap to clone.
#[derive(Clone, Debug)]
pub struct Relation(Arc<Parts>);

#[derive(Debug)]
struct Parts {
    /// Over tracks that are numbered from 0; it accepts no garbage.
    dfa: Dfa,
    direction: Direction,
    codec: Codec,
    tracks: Vec<Track>,
    acceptor: Acceptor,
    settings: Settings,
}

impl Relation {
    pub(super) fn new(dfa: Dfa, direction: Direction, shape: &Shape, settings: Settings) -> Relation {
        let codec = Codec::new(shape);
        let tracks = codec.tracks();
        let acceptor = Acceptor::new(&dfa, direction, &tracks);
        Relation(Arc::new(Parts { dfa, direction, codec, tracks, acceptor, settings }))
    }

    fn engine<'a>(&self, meter: &'a Meter) -> Engine<'a> {
        Engine { meter, settings: self.0.settings }
    }

    fn facing(&self, direction: Direction, meter: &Meter) -> Result<Dfa> {
        Ok(if direction == self.0.direction {
            self.0.dfa.clone()
        } else {
            self.engine(meter).reverse(&self.0.dfa)?
        })
    }

    /// Whether columns of zeros alone are part of the automaton that users see.
    fn shows_padding(&self) -> bool {
        self.shape().tracks().iter().any(|sort| matches!(sort, Sort::Number(_) | Sort::Tag(_)))
    }

    pub fn shape(&self) -> &Shape {
        self.0.codec.shape()
    }

    pub fn is_empty(&self) -> bool {
        self.0.dfa.as_constant() == Some(false)
    }

    pub fn contains(&self, value: &Value) -> bool {
        thread_local!(static TRACKS: RefCell<Vec<Vec<u32>>> = const { RefCell::new(Vec::new()) });
        TRACKS.with_borrow_mut(|tracks| {
            tracks.resize_with(tracks.len().max(self.0.tracks.len()), Vec::new);
            self.0.codec.encode(value, tracks) && self.0.acceptor.accepts(tracks)
        })
    }

    /// None for an infinite set.
    pub fn size(&self, meter: &Meter) -> Result<Option<BigUint>> {
        if self.0.tracks.is_empty() {
            return Ok(Some(u8::from(!self.is_empty()).into()));
        }
        Ok(self
            .engine(meter)
            .census(&self.0.dfa, &self.0.tracks, self.0.direction)?
            .map(|census| census.size))
    }

    /// The number of states of [`table`](Self::table).
    pub fn states(&self, meter: &Meter) -> Result<usize> {
        let dfa = self.facing(self.shape().direction(), meter)?;
        Ok(self.engine(meter).size(&dfa, &self.0.tracks, self.shows_padding())?)
    }

    pub fn table(&self, names: Vec<String>, meter: &Meter) -> Result<Table> {
        let (shape, direction) = (self.shape().clone(), self.shape().direction());
        let states = self.engine(meter).export(
            &self.facing(direction, meter)?,
            &self.0.tracks,
            self.shows_padding(),
        )?;
        Ok(Table { shape, names, direction, states })
    }

    /// The members, ascending.
    pub fn members(&self) -> Members {
        let Parts { dfa, direction, tracks, codec, .. } = &*self.0;
        let symbols = automata::Members::new(dfa, *direction, tracks.clone(), codec.keys());
        Members { relation: self.clone(), symbols, is_over: self.is_empty() }
    }

    /// None for an empty or infinite set.
    pub fn greatest(&self, meter: &Meter) -> Result<Option<Value>> {
        if self.0.tracks.is_empty() || self.is_empty() {
            return self.members().next(meter);
        }
        Ok(self.members().symbols.last(meter)?.map(|tracks| self.0.codec.decode(&tracks)))
    }

    /// The shapes must be equal, here and for `difference`.
    pub fn union(&self, other: &Relation, meter: &Meter) -> Result<Relation> {
        self.combined(Connective::new(|a, b| a || b), other, meter)
    }

    pub fn difference(&self, other: &Relation, meter: &Meter) -> Result<Relation> {
        self.combined(Connective::new(|a, b| a && !b), other, meter)
    }

    fn combined(&self, connective: Connective, other: &Relation, meter: &Meter) -> Result<Relation> {
        let dfa =
            self.engine(meter).product(connective, &self.0.dfa, &other.facing(self.0.direction, meter)?)?;
        Ok(Relation::new(dfa, self.0.direction, self.shape(), self.0.settings))
    }
}

/// The members of a [`Relation`], one at a time.
#[derive(Debug)]
pub struct Members {
    relation: Relation,
    symbols: automata::Members,
    is_over: bool,
}

impl Members {
    pub fn next(&mut self, meter: &Meter) -> Result<Option<Value>> {
        let Parts { codec, tracks, .. } = &*self.relation.0;
        if self.is_over || tracks.is_empty() {
            return Ok((!std::mem::replace(&mut self.is_over, true)).then(|| codec.decode(&[])));
        }
        let member = self.symbols.next(meter)?.map(|tracks| codec.decode(tracks));
        self.is_over = member.is_none();
        Ok(member)
    }
}
