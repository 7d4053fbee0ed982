//! Shared regular expressions, which are simplified as they are built.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::base::{Sort, Symbols};
use crate::formats::machine::columns;

/// Equal expressions have equal ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(usize);

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Expression {
    /// For each track its letters, or else padding.
    Column(Vec<Symbols>),
    /// Never of one part, nor of sequences.
    Sequence(Vec<Id>),
    /// Never of one branch, nor of choices.
    Choice(Vec<Id>),
    Star(Id),
}

struct Entry {
    expression: Rc<Expression>,
    letters: usize,
    depth: usize,
    has_empty_word: bool,
}

pub struct Expressions<'a> {
    pub sorts: &'a [Sort],
    entries: Vec<Entry>,
    ids: FxHashMap<Rc<Expression>, Id>,
}

impl<'a> Expressions<'a> {
    pub const EMPTY_WORD: Id = Id(0);

    pub fn new(sorts: &'a [Sort]) -> Expressions<'a> {
        let mut expressions = Expressions { sorts, entries: Vec::new(), ids: FxHashMap::default() };
        expressions.intern(Expression::Sequence(Vec::new()));
        expressions
    }

    /// An edge's label. A class cannot hold padding, so that may take several columns.
    pub fn columns(&mut self, label: &[Symbols]) -> Id {
        let pieces = |(symbols, sort): (&'_ Symbols, &Sort)| match (&symbols[..], sort) {
            ([0, _, ..], Sort::Word(_)) => vec![(0, 1), (1, symbols.len())],
            _ => vec![(0, symbols.len())],
        };
        let pieces: Vec<Vec<(usize, usize)>> = label.iter().zip(self.sorts).map(pieces).collect();
        let mut branches = Vec::new();
        for ranges in columns(&pieces) {
            let parts = ranges.iter().zip(label).map(|(&(start, end), symbols)| symbols[start..end].into());
            branches.push(self.intern(Expression::Column(parts.collect())));
        }
        self.choice(&branches)
    }

    pub fn sequence(&mut self, parts: &[Id]) -> Id {
        let mut parts: Vec<Id> = parts.iter().flat_map(|part| self.parts(part)).copied().collect();
        (0..parts.len()).for_each(|index| self.rotate(&mut parts, index));
        parts.dedup_by(|a, b| a == b && matches!(self.get(*a), Expression::Star(_)));
        if let [only] = parts[..] { only } else { self.intern(Expression::Sequence(parts)) }
    }

    /// Turns `x(yx)*y` into `(xy)*xy`, which is written `(xy)+`, if the star is at `index`.
    fn rotate(&mut self, parts: &mut [Id], index: usize) {
        let Expression::Star(body) = self.get(parts[index]) else { return };
        let body = self.parts(body);
        let fits = |&cut: &usize| {
            parts[..index].ends_with(&body[cut..]) && parts[index + 1..].starts_with(&body[..cut])
        };
        let Some(cut) = (1..body.len()).find(fits) else { return };
        let (start, rotated) = (index + cut - body.len(), [&body[cut..], &body[..cut]].concat());
        let rotated = self.intern(Expression::Sequence(rotated));
        parts[start..=index].rotate_right(1);
        parts[start] = self.intern(Expression::Star(rotated));
    }

    pub fn choice(&mut self, choices: &[Id]) -> Id {
        let mut pending: Vec<Id> =
            choices.iter().flat_map(|choice| self.branches(choice)).rev().copied().collect();
        let mut branches: Vec<Id> = Vec::new();
        while let Some(branch) = pending.pop() {
            match (0..branches.len()).find_map(|index| Some((index, self.joined(branches[index], branch)?))) {
                Some((index, joined)) => {
                    branches.remove(index);
                    pending.extend(self.branches(&joined));
                }
                None => branches.push(branch),
            }
        }
        branches.sort_by_key(|&branch| (self.letters(branch), branch));
        if let [only] = branches[..] { only } else { self.intern(Expression::Choice(branches)) }
    }

    /// One branch that does for two, if there is a shorter one.
    fn joined(&mut self, a: Id, b: Id) -> Option<Id> {
        for (small, large) in [(a, b), (b, a)] {
            if small == large || *self.get(large) == Expression::Star(small) {
                return Some(large);
            }
            if small == Self::EMPTY_WORD {
                return if self.entries[large.0].has_empty_word {
                    Some(large)
                } else {
                    self.star_of_plus(large)
                };
            }
        }
        if let (Expression::Column(a), Expression::Column(b)) = (self.get(a), self.get(b)) {
            let mut differing = (0..a.len()).filter(|&track| a[track] != b[track]);
            let track = differing.next().filter(|_| differing.next().is_none())?;
            if matches!(self.sorts[track], Sort::Word(_)) && (a[track][0] == 0 || b[track][0] == 0) {
                return None;
            }
            let mut column = a.clone();
            column[track].extend(b[track].iter().copied());
            column[track].sort_unstable();
            column[track].dedup();
            return Some(self.intern(Expression::Column(column)));
        }
        let (left, right) = (self.parts(&a), self.parts(&b));
        let start = left.iter().zip(right).take_while(|(a, b)| a == b).count();
        let end =
            left[start..].iter().rev().zip(right[start..].iter().rev()).take_while(|(a, b)| a == b).count();
        if start + end == 0 {
            return None;
        }
        let (left, right) = (left.to_vec(), right.to_vec());
        let middles = [&left, &right].map(|parts| self.sequence(&parts[start..parts.len() - end]));
        let middle = self.choice(&middles);
        Some(self.sequence(&[&left[..start], &[middle], &left[left.len() - end..]].concat()))
    }

    /// `x*`, if this is `xx*` or `x*x`.
    fn star_of_plus(&self, id: Id) -> Option<Id> {
        let parts = self.parts(&id);
        [parts.split_last()?, parts.split_first()?].into_iter().find_map(|(&star, rest)| {
            matches!(self.get(star), Expression::Star(body) if self.parts(body) == rest).then_some(star)
        })
    }

    pub fn star(&mut self, body: Id) -> Id {
        let unstarred = |&branch: &Id| match self.get(self.star_of_plus(branch).unwrap_or(branch)) {
            Expression::Star(inner) => *inner,
            _ => branch,
        };
        let branches = self.branches(&body).iter().filter(|&&branch| branch != Self::EMPTY_WORD);
        let branches: Vec<Id> = branches.map(unstarred).collect();
        if branches.is_empty() {
            return Self::EMPTY_WORD;
        }
        let body = self.choice(&branches);
        self.intern(Expression::Star(body))
    }

    fn intern(&mut self, expression: Expression) -> Id {
        if let Some(&id) = self.ids.get(&expression) {
            return id;
        }
        let has_empty_word = |id: &Id| self.entries[id.0].has_empty_word;
        let (inner, has_empty_word) = match &expression {
            Expression::Column(_) => (&[][..], false),
            Expression::Sequence(parts) => (&parts[..], parts.iter().all(has_empty_word)),
            Expression::Choice(branches) => (&branches[..], branches.iter().any(has_empty_word)),
            Expression::Star(body) => (std::slice::from_ref(body), true),
        };
        let own = usize::from(matches!(expression, Expression::Column(_)));
        let letters = own + inner.iter().map(|&id| self.letters(id)).sum::<usize>();
        let depth = inner.iter().map(|&id| self.depth(id) + 1).max().unwrap_or(0);
        let (id, expression) = (Id(self.entries.len()), Rc::new(expression));
        self.ids.insert(expression.clone(), id);
        self.entries.push(Entry { expression, letters, depth, has_empty_word });
        id
    }

    pub fn get(&self, id: Id) -> &Expression {
        &self.entries[id.0].expression
    }

    /// A sequence's parts, or else the expression itself.
    pub fn parts<'s>(&'s self, id: &'s Id) -> &'s [Id] {
        if let Expression::Sequence(parts) = self.get(*id) { parts } else { std::slice::from_ref(id) }
    }

    /// A choice's branches, or else the expression itself.
    fn branches<'s>(&'s self, id: &'s Id) -> &'s [Id] {
        if let Expression::Choice(branches) = self.get(*id) { branches } else { std::slice::from_ref(id) }
    }

    pub fn letters(&self, id: Id) -> usize {
        self.entries[id.0].letters
    }

    pub fn depth(&self, id: Id) -> usize {
        self.entries[id.0].depth
    }
}
