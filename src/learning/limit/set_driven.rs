//! The learner of Angluin's condition, which remembers all data and so is not automatic.
//!
//! It guesses the least index whose language holds all data and whose tell-tale is among them. The tell-tale
//! of an index is its language up to its own length plus the family's constant.

use std::sync::Arc;

use super::formula::{at_most, difference, exists, least, subset, such_that, union};
use super::machine::Answer;
use super::student::Mind;
use super::trie::Trie;
use crate::base::{Diagnostic, Result, Value};
use crate::ir::{Comparison, Family, Set, SetKind, Term, TermKind};
use crate::logic::{Relation, Solver};

pub struct SetDriven {
    family: Arc<Family>,
    constant: usize,
    /// The data up to the last time that the guess was worked out.
    data: Set,
    /// The indices whose languages hold `data`.
    possible: Set,
    /// The data since then. None of them could change the guess.
    recent: Trie,
    guess: Option<Value>,
    /// The words that can: those outside the guess, and a missing word of each smaller possible index's tell-tale.
    decisive: Option<Relation>,
}

impl SetDriven {
    pub fn new(solver: &mut Solver, family: &Arc<Family>) -> Result<SetDriven> {
        let mut learner = SetDriven {
            family: family.clone(),
            constant: 0,
            data: union(Vec::new(), &family.domain.element, family.span),
            possible: family.indices.clone(),
            recent: Trie::new(&family.domain.element),
            guess: None,
            decisive: None,
        };
        while solver.decide(&learner.lacks_a_telltale())? {
            learner.constant += 1;
            if learner.constant > 64 {
                let message = format!("the tell-tale constant of `{}` is above 64", family.name);
                return Err(Diagnostic::limit(message).at(family.span));
            }
        }
        Ok(learner)
    }

    fn telltale(&self, index: &Term) -> Set {
        such_that(&self.family.language(index), |word| {
            at_most(&word.length(), &index.length(), self.constant)
        })
    }

    fn lacks_a_telltale(&self) -> Term {
        let (family, span) = (&self.family, self.family.span);
        let binders = vec![family.indices.binder("a"), family.indices.binder("b")];
        let (a, b) = (binders[0].var.term(span), binders[1].var.term(span));
        let (large, small) = (family.language(&a), family.language(&b));
        let between = vec![
            subset(&self.telltale(&a), &small),
            subset(&small, &large),
            subset(&large, &small).negated(),
        ];
        exists(binders, between, span)
    }

    /// Takes in the recent data, and works out the guess.
    fn think(&mut self, solver: &mut Solver) -> Result<()> {
        let (family, span) = (self.family.clone(), self.family.span);
        let recent = self.recent.to_set(span);
        self.recent.clear();
        self.possible =
            settled(solver, &such_that(&self.possible, |index| subset(&recent, &family.language(index))))?;
        self.data = settled(solver, &union(vec![self.data.clone(), recent], &family.domain.element, span))?;
        let best = least(&such_that(&self.possible, |index| subset(&self.telltale(index), &self.data)));
        self.guess = solver.value(&best)?;
        let guess = self.guess_term();
        let rivals =
            such_that(&self.possible, |index| guess.compare(Comparison::LessOrEqual, index).negated());
        let decisive = such_that(&family.domain, |word| {
            let rival = rivals.binder("rival");
            let missing = difference(&self.telltale(&rival.var.term(span)), &self.data);
            let last_missing = Term::new(TermKind::Max(missing), word.shape.clone(), span);
            let refutes =
                Term::all(vec![guess.defined(), word.is_in(&family.language(&guess)).negated()], span);
            Term::any(vec![refutes, exists(vec![rival], vec![word.equals(&last_missing)], span)], span)
        });
        self.decisive = Some(solver.relation(&decisive)?);
        Ok(())
    }

    fn guess_term(&self) -> Term {
        let kind = self.guess.clone().map_or(TermKind::Undefined, TermKind::Value);
        Term::new(kind, self.family.indices.element.clone(), self.family.span)
    }
}

/// The set as its automaton, which no longer refers to the formulas that made it.
fn settled(solver: &mut Solver, set: &Set) -> Result<Set> {
    let names = vec![String::new(); set.element.tracks().len()];
    let table = solver.relation(set)?.table(names, solver.meter())?;
    Ok(Set::new(SetKind::Table(Arc::new(table)), set.element.clone(), set.span))
}

impl Mind for SetDriven {
    fn restart(&mut self, _: &mut Solver) -> Result<Option<Value>> {
        self.data = union(Vec::new(), &self.family.domain.element, self.family.span);
        self.possible = self.family.indices.clone();
        self.recent.clear();
        (self.guess, self.decisive) = (None, None);
        Ok(None)
    }

    fn step(&mut self, solver: &mut Solver, datum: Option<&Value>) -> Result<Option<Value>> {
        if let Some(datum) = datum {
            self.recent.insert(datum);
        }
        if self.decisive.as_ref().is_none_or(|decisive| datum.is_some_and(|datum| decisive.contains(datum))) {
            self.think(solver)?;
        }
        Ok(self.guess.clone())
    }

    fn peek(&mut self, _: Option<&Value>) -> Result<Option<Value>> {
        Ok(None)
    }

    fn memory(&self) -> &[Value] {
        &[]
    }

    fn answers(&self) -> &[Answer] {
        &[]
    }

    /// A later guess holds the data so far and has its tell-tale among them and the target. If the current guess holds
    /// the whole target, it stays eligible, and no later guess is greater.
    fn stays_within(&mut self, solver: &mut Solver, target: &Set, allowed: &Set) -> Result<bool> {
        let (family, span, guess) = (&self.family, self.family.span, self.guess_term());
        let (recent, stays_eligible) = (self.recent.to_set(span), subset(target, &family.language(&guess)));
        let all_data = union(vec![target.clone(), self.data.clone(), recent.clone()], &target.element, span);
        let later = such_that(&self.possible, |index| {
            let is_beaten = Term::all(vec![stays_eligible, guess.compare(Comparison::Less, index)], span);
            let holds_data = subset(&recent, &family.language(index));
            Term::all(vec![holds_data, subset(&self.telltale(index), &all_data), is_beaten.negated()], span)
        });
        solver.decide(&subset(&later, allowed))
    }
}
