//! Equality, order and well-formedness of values of any shape, track by track.

use super::{Place, Scope};
use crate::base::{Result, Shape, Sort, Value};
use crate::logic::atoms::{LONGEST, TOO_LONG};
use crate::logic::codec::Codec;
use crate::logic::formula::{Atom, Formula, Order, Var};
use crate::logic::solver::Solver;

impl<'a> Place<'a> {
    pub fn new(tracks: &'a [Var], shape: &'a Shape) -> Place<'a> {
        Place { tracks, shape }
    }

    /// The places of the slots.
    pub fn slots(self) -> Vec<Place<'a>> {
        let mut rest = &self.tracks[usize::from(self.shape.own_track().is_some())..];
        let take = |shape: &'a Shape| {
            let tracks;
            (tracks, rest) = rest.split_at(shape.tracks().len());
            Place { tracks, shape }
        };
        self.shape.slots().into_iter().map(take).collect()
    }
}

impl Solver {
    pub(in crate::logic) fn is_value(&mut self, place: Place<'_>, value: &Value) -> Result<Formula> {
        if let (Shape::Len, Value::Int(length)) = (place.shape, value)
            && *length > LONGEST.into()
        {
            return Err(TOO_LONG.into());
        }
        let mut symbols = vec![Vec::new(); place.tracks.len()];
        if !Codec::new(place.shape).encode(value, &mut symbols) {
            return Ok(Formula::truth(false));
        }
        let each: Vec<Formula> =
            place.tracks.iter().zip(symbols).map(|(&var, s)| self.store().is(var, &s)).collect();
        Ok(self.store().and(each))
    }

    pub(super) fn has_tag(&mut self, place: Place<'_>, tag: usize) -> Formula {
        self.store().is(place.tracks[0], &[tag as u32])
    }

    pub(super) fn is_blank(&mut self, place: Place<'_>) -> Formula {
        let each: Vec<Formula> = place.tracks.iter().map(|&var| self.store().is(var, &[])).collect();
        self.store().and(each)
    }

    /// The shapes may differ in alphabets and in the bounds of sets.
    pub(super) fn equal(&mut self, a: Place<'_>, b: Place<'_>) -> Formula {
        let mut each = Vec::new();
        if a.shape.own_track().is_some() {
            each.push(self.store().equal(a.tracks[0], b.tracks[0]));
        }
        let (left, right) = (a.slots(), b.slots());
        for index in 0..left.len().max(right.len()) {
            each.push(match (left.get(index), right.get(index)) {
                (Some(&a), Some(&b)) => self.equal(a, b),
                (a, b) => a.or(b).map_or(Formula::truth(true), |&spare| self.is_blank(spare)),
            });
        }
        self.store().and(each)
    }

    /// Tracks of another shape that hold the same value, if it fits.
    pub(super) fn fit(&mut self, place: Place<'_>, shape: &Shape, scope: &mut Scope) -> Vec<Var> {
        if place.shape == shape {
            return place.tracks.to_vec();
        }
        let tracks = self.helper(shape, scope);
        scope.conditions.push(self.equal(Place::new(&tracks, shape), place));
        tracks
    }

    /// The language's order. The shapes may differ as for [`equal`](Self::equal).
    pub(super) fn less(&mut self, a: Place<'_>, b: Place<'_>) -> Formula {
        match a.shape {
            Shape::Len => return self.store().lengths(a.tracks, 1.into(), b.tracks),
            Shape::Number(_) | Shape::Bool => {
                return self.store().apply(Atom::Order(Order::Less), &[a.tracks[0], b.tracks[0]]);
            }
            _ => {}
        }
        // Slots beyond the smaller bound are blank in both wherever the sizes are equal.
        let mut rest = Formula::truth(false);
        for (a, b) in a.slots().into_iter().zip(b.slots()).rev() {
            let (less, equal) = (self.less(a, b), self.equal(a, b));
            let later = self.store().and([equal, rest]);
            rest = self.store().or([less, later]);
        }
        let store = self.store();
        if a.shape.own_track().is_some() {
            let own = [a.tracks[0], b.tracks[0]];
            let (less, equal) = (store.apply(Atom::Order(Order::Less), &own), store.equal(own[0], own[1]));
            let later = store.and([equal, rest]);
            rest = store.or([less, later]);
        }
        let (no_longer, shorter) =
            (store.lengths(a.tracks, 0.into(), b.tracks), store.lengths(a.tracks, 1.into(), b.tracks));
        let decided = store.or([shorter, rest]);
        store.and([no_longer, decided])
    }

    /// The tracks hold a value: unused slots are blank, and a set's members ascend.
    pub(in crate::logic) fn is_well_formed(&mut self, place: Place<'_>) -> Formula {
        let slots = place.slots();
        if slots.is_empty() {
            return Formula::truth(true);
        }
        let inner: Vec<Formula> = slots.iter().map(|&slot| self.is_well_formed(slot)).collect();
        let Some(Sort::Tag(tags)) = place.shape.own_track() else { return self.store().and(inner) };
        let codec = Codec::new(place.shape);
        let mut cases = Vec::new();
        for tag in 0..tags as usize {
            let used = codec.used(tag);
            let mut conditions = vec![self.has_tag(place, tag)];
            for (index, &slot) in slots.iter().enumerate() {
                conditions.push(if used.contains(&index) {
                    inner[index].clone()
                } else {
                    self.is_blank(slot)
                });
            }
            if matches!(place.shape, Shape::Set(..)) {
                conditions.extend(slots[used].windows(2).map(|pair| self.less(pair[0], pair[1])));
            }
            cases.push(self.store().and(conditions));
        }
        self.store().or(cases)
    }

    /// `member` is in the set value at `set`.
    pub(super) fn holds_member(&mut self, set: Place<'_>, member: Place<'_>) -> Formula {
        let mut cases = Vec::new();
        for (index, slot) in set.slots().into_iter().enumerate() {
            let conditions = [self.has_at_least(set, index + 1), self.equal(member, slot)];
            cases.push(self.store().and(conditions));
        }
        self.store().or(cases)
    }

    pub(super) fn has_at_least(&mut self, set: Place<'_>, count: usize) -> Formula {
        let sizes = 0..count.min(set.shape.slots().len() + 1);
        let fewer: Vec<Formula> = sizes.map(|size| self.has_tag(set, size)).collect();
        !self.store().or(fewer)
    }
}
