//! Listing the members of a set, by trying values in turn.

use num_traits::ToPrimitive;

use super::{Answer, Plain, Unsettled};
use crate::base::{Shape, Value};
use crate::ir::{Binder, Regex, Set, SetKind, Term, TermKind, Var};

/// The least members of a set, ascending.
#[derive(Clone, Debug)]
pub struct Listing {
    pub members: Vec<Value>,
    /// The set is known to have no others.
    pub is_whole: bool,
}

impl Listing {
    pub(super) fn whole(self) -> Answer<Vec<Value>> {
        if self.is_whole { Ok(self.members) } else { Err(Unsettled) }
    }
}

impl Plain {
    /// All members if the set is plainly finite, else those within the horizon. Every order puts shorter values
    /// first, so these are the least.
    pub fn listing(&mut self, set: &Set) -> Answer<Listing> {
        let is_written_out = matches!(set.kind, SetKind::Listed(_) | SetKind::Members(_));
        let horizon = self.horizon.or(is_written_out.then_some(0)).ok_or(Unsettled)?;
        let longest = self.longest(set);
        Ok(Listing { members: self.up_to(set, longest.unwrap_or(horizon))?, is_whole: longest.is_some() })
    }

    /// The members, or none if they are more than `most`.
    pub(super) fn at_most(&mut self, set: &Set, most: usize) -> Answer<Option<Vec<Value>>> {
        let listing = self.listing(set)?;
        if listing.members.len() > most { Ok(None) } else { listing.whole().map(Some) }
    }

    /// The members of `len` at most `length`, ascending.
    fn up_to(&mut self, set: &Set, length: usize) -> Answer<Vec<Value>> {
        let mut members = Vec::new();
        for candidate in self.candidates(set, length)? {
            if set.element.length(&candidate) <= length && self.contains(set, &candidate)? {
                members.push(candidate);
            }
        }
        members.sort_by(|a, b| set.element.compare(a, b));
        members.dedup();
        Ok(members)
    }

    /// Values among which are all the members of `len` at most `length`.
    fn candidates(&mut self, set: &Set, length: usize) -> Answer<Vec<Value>> {
        self.spend(1)?;
        Ok(match &set.kind {
            SetKind::Listed(terms) => self.values(terms)?.unwrap_or_default(),
            SetKind::Members(term) => self.value(term)?.map(|set| set.parts().to_vec()).unwrap_or_default(),
            SetKind::Comprehension(binders, _) => {
                self.assignments(binders, length)?.into_iter().map(Value::tuple).collect()
            }
            SetKind::Union(sets) => {
                sets.iter().map(|set| self.candidates(set, length)).collect::<Answer<Vec<_>>>()?.concat()
            }
            SetKind::Difference(first, _) => self.candidates(first, length)?,
            _ => self.inhabitants(&set.element, length)?,
        })
    }

    fn assignments(&mut self, binders: &[Binder], length: usize) -> Answer<Vec<Vec<Value>>> {
        let Some((first, rest)) = binders.split_first() else { return Ok(vec![Vec::new()]) };
        let (own, mut all) = (self.longest(&first.set).unwrap_or(length), Vec::new());
        for value in self.up_to(&first.set, own.min(length))? {
            for later in self.with(&first.var, &value, |plain| plain.assignments(rest, length))? {
                self.spend(binders.len())?;
                all.push([vec![value.clone()], later].concat());
            }
        }
        Ok(all)
    }

    /// Every value of the shape with `len` at most `length`.
    fn inhabitants(&mut self, shape: &Shape, length: usize) -> Answer<Vec<Value>> {
        self.spend(length)?;
        let mut all = Vec::new();
        match shape {
            Shape::Int => return Err(Unsettled),
            Shape::Bool => all.extend([false, true].map(Value::Bool)),
            Shape::Len => all.extend((0..=length).map(Value::int)),
            Shape::Number(numeration) => {
                let mut places = numeration.places().map_while(|place| place.to_usize());
                let end = places.nth(length).ok_or(Unsettled)?;
                self.spend(end)?;
                all.extend((0..end).map(Value::int));
            }
            Shape::Word(alphabet) => {
                for own in 0..=length {
                    let words = self.choices(&vec![alphabet.letters().to_vec(); own])?;
                    all.extend(words.into_iter().map(|word| Value::Word(word.into())));
                }
            }
            Shape::Tuple(parts) => {
                all.extend(self.rows(parts, length)?.into_iter().map(|row| Value::Tuple(row.into())));
            }
            Shape::Enum(own) => {
                for (tag, constructor) in own.constructors.iter().enumerate() {
                    let rows = self.rows(&constructor.parts, length)?;
                    all.extend(rows.into_iter().map(|row| Value::Enum(own.clone(), tag, row.into())));
                }
            }
            Shape::Set(member, most) => {
                let mut members = self.inhabitants(member, length)?;
                members.sort_by(|a, b| member.compare(a, b));
                all.push(Value::Set([].into()));
                for next in members {
                    self.spend(all.len())?;
                    let open = all.iter().map(Value::parts).filter(|set| set.len() < *most);
                    let grown: Vec<Value> =
                        open.map(|set| Value::Set(set.iter().chain([&next]).cloned().collect())).collect();
                    all.extend(grown);
                }
            }
        }
        Ok(all)
    }

    fn rows(&mut self, shapes: &[Shape], length: usize) -> Answer<Vec<Vec<Value>>> {
        let columns: Vec<_> =
            shapes.iter().map(|shape| self.inhabitants(shape, length)).collect::<Answer<_>>()?;
        self.choices(&columns)
    }

    /// Every way to take one item from each list.
    fn choices<T: Clone>(&mut self, lists: &[Vec<T>]) -> Answer<Vec<Vec<T>>> {
        let mut rows = vec![Vec::new()];
        for list in lists {
            self.spend(1 + rows.len().saturating_mul(list.len()).saturating_mul(1 + lists.len() / 8))?;
            let extended = |row: &Vec<T>, item: &T| row.iter().chain([item]).cloned().collect();
            rows = rows.iter().flat_map(|row| list.iter().map(move |item| extended(row, item))).collect();
        }
        Ok(rows)
    }

    /// A bound on the `len` of the members, if the set's form shows one.
    pub(super) fn longest(&mut self, set: &Set) -> Option<usize> {
        self.spend(1).ok()?;
        if has_no_length(&set.element) {
            return Some(0);
        }
        match &set.kind {
            SetKind::All | SetKind::Table(_) => None,
            SetKind::Regex(regex) => longest_match(regex),
            SetKind::Listed(terms) => {
                terms.iter().try_fold(0, |most, term| Some(most.max(self.length_of(term)?)))
            }
            SetKind::Members(term) => self.length_of(term),
            SetKind::Language(family, _) => self.longest(&family.domain),
            SetKind::Product(sets) | SetKind::Union(sets) => {
                sets.iter().try_fold(0, |most, set| Some(most.max(self.longest(set)?)))
            }
            SetKind::Intersection(sets) => sets.iter().filter_map(|set| self.longest(set)).min(),
            SetKind::Difference(first, _) => self.longest(first),
            SetKind::If(_, a, b) => Some(self.longest(a)?.max(self.longest(b)?)),
            SetKind::Concat(stems, endings) => self.longest(stems)?.checked_add(self.longest(endings)?),
            SetKind::Comprehension(binders, body) => {
                // The binders' own values, from an evaluation further out, must not be taken for bounds.
                let hidden: Vec<_> =
                    binders.iter().map(|binder| self.bindings.remove_entry(&binder.var)).collect();
                let longest = binders.iter().try_fold(0, |most, binder| {
                    let bounds = [self.longest(&binder.set), self.implied_bound(&binder.var, body)];
                    Some(most.max(bounds.into_iter().flatten().min()?))
                });
                self.bindings.extend(hidden.into_iter().flatten());
                longest
            }
        }
    }

    /// A bound on the `len` of a variable that follows from the formula.
    fn implied_bound(&mut self, var: &Var, formula: &Term) -> Option<usize> {
        self.spend(1).ok()?;
        let is_var = |term: &Term| matches!(&term.kind, TermKind::Var(own) if own == var);
        match &formula.kind {
            TermKind::And(parts) => parts.iter().filter_map(|part| self.implied_bound(var, part)).min(),
            TermKind::In(member, set) if is_var(member) => self.longest(set),
            TermKind::Compare(_, small, large) => {
                let shape = match &small.kind {
                    TermKind::Length(inner) if is_var(inner) => &Shape::Len,
                    _ if is_var(small) => &var.shape,
                    _ => return None,
                };
                Some(self.exact(large).ok()?.map_or(0, |value| shape.length(&value)).min(usize::MAX / 2))
            }
            _ => None,
        }
    }

    fn length_of(&mut self, term: &Term) -> Option<usize> {
        Some(self.value(term).ok()?.map_or(0, |value| term.shape.length(&value)))
    }
}

fn has_no_length(shape: &Shape) -> bool {
    !matches!(shape, Shape::Word(_) | Shape::Len | Shape::Number(_))
        && shape.slots().into_iter().all(has_no_length)
}

fn longest_match(regex: &Regex) -> Option<usize> {
    match regex {
        Regex::Column(_) => Some(1),
        Regex::Sequence(parts) => parts.iter().map(longest_match).sum(),
        Regex::Choice(branches) => {
            branches.iter().try_fold(0, |most, branch| Some(most.max(longest_match(branch)?)))
        }
        Regex::Repeat(inner, _, most) => longest_match(inner)?.checked_mul((*most)? as usize),
    }
}
