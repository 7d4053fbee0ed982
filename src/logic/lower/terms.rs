//! Terms as their graphs: formulas that say which value they have.

use super::extreme::End;
use super::{Place, Scope, Template};
use crate::base::{Result, Shape, Value, Word};
use crate::ir::{Function, Set, Term, TermKind};
use crate::logic::codec::Codec;
use crate::logic::formula::{Atom, Constant, Formula, Order, Var};
use crate::logic::solver::Solver;

impl Solver {
    /// Tracks that hold the term's value. `scope` gains the condition that it is defined.
    pub(super) fn hold(&mut self, term: &Term, scope: &mut Scope) -> Result<Vec<Var>> {
        if let Some(tracks) = scope.held.get(&term.id) {
            return Ok(tracks.clone());
        }
        let tracks = match &term.kind {
            TermKind::Var(var) => self.tracks(var),
            TermKind::Tuple(parts) => self.hold_all(parts, term.shape.slots(), scope)?,
            TermKind::Part(whole, index) | TermKind::Field(whole, _, index) => {
                let tracks = self.hold(whole, scope)?;
                let (place, mut slot) = (Place::new(&tracks, &whole.shape), *index);
                if let TermKind::Field(_, tag, _) = term.kind {
                    scope.conditions.push(self.has_tag(place, tag));
                    slot += Codec::new(&whole.shape).used(tag).start;
                }
                self.fit(place.slots()[slot], &term.shape, scope)
            }
            _ => {
                let tracks = self.helper(&term.shape, scope);
                let graph = self.instantiate(term.id, &tracks, |solver| {
                    let tracks = solver.fresh(&term.shape);
                    let formula =
                        solver.graph(term, Place::new(&tracks, &term.shape)).map_err(|e| e.at(term.span))?;
                    solver.store().label(&formula, Some(term.span));
                    Ok(Template { tracks, formula })
                })?;
                scope.conditions.push(graph);
                tracks
            }
        };
        scope.held.insert(term.id, tracks.clone());
        Ok(tracks)
    }

    /// The same on tracks of `shape`, with the condition that the value fits it.
    pub(super) fn hold_as(&mut self, term: &Term, shape: &Shape, scope: &mut Scope) -> Result<Vec<Var>> {
        match &term.kind {
            TermKind::Tuple(parts) => self.hold_all(parts, shape.slots(), scope),
            _ if term.shape == Shape::Int => {
                let tracks = self.helper(shape, scope);
                scope.conditions.push(self.arithmetic_graph(term, Place::new(&tracks, shape))?);
                Ok(tracks)
            }
            _ => {
                let tracks = self.hold(term, scope)?;
                Ok(self.fit(Place::new(&tracks, &term.shape), shape, scope))
            }
        }
    }

    pub(super) fn hold_all(
        &mut self,
        terms: &[Term],
        shapes: Vec<&Shape>,
        scope: &mut Scope,
    ) -> Result<Vec<Var>> {
        let parts: Result<Vec<_>> =
            terms.iter().zip(shapes).map(|(term, shape)| self.hold_as(term, shape, scope)).collect();
        Ok(parts?.concat())
    }

    /// The term is defined, and its value is at `place`.
    pub(in crate::logic) fn has_value(&mut self, term: &Term, place: Place<'_>) -> Result<Formula> {
        if term.shape == Shape::Int {
            return self.arithmetic_graph(term, place);
        }
        self.of_values([term], |solver, [value]| solver.equal(place, value))
    }

    fn graph(&mut self, term: &Term, result: Place<'_>) -> Result<Formula> {
        let mut scope = Scope::default();
        let formula = match &term.kind {
            TermKind::Value(value) => self.is_value(result, value)?,
            TermKind::Undefined => Formula::truth(false),
            TermKind::If(condition, then, otherwise) => {
                let condition = self.formula(condition)?;
                let (then, otherwise) = (self.has_value(then, result)?, self.has_value(otherwise, result)?);
                self.store().choose(condition, then, otherwise)
            }
            TermKind::Otherwise(first, second) => {
                let conditions = [!self.is_defined(first)?, self.has_value(second, result)?];
                let cases = [self.has_value(first, result)?, self.store().and(conditions)];
                self.store().or(cases)
            }
            TermKind::Call(function, arguments) => {
                let shapes = function.parameters.iter().map(|parameter| &parameter.var.shape).collect();
                let mut tracks = self.hold_all(arguments, shapes, &mut scope)?;
                tracks.extend(self.fit(result, &function.result.element, &mut scope));
                self.instantiate(function.id, &tracks, |solver| solver.function(function))?
            }
            TermKind::Min(set) | TermKind::Max(set) | TermKind::The(set) => {
                self.selection(term, set, result)?
            }
            TermKind::Construct(tag, parts) => {
                let used = Codec::new(result.shape).used(*tag);
                scope.conditions.push(self.has_tag(result, *tag));
                for (index, slot) in result.slots().into_iter().enumerate() {
                    let part = used.contains(&index).then(|| &parts[index - used.start]);
                    scope.conditions.push(match part {
                        Some(part) => self.has_value(part, slot)?,
                        None => self.is_blank(slot),
                    });
                }
                Formula::truth(true)
            }
            TermKind::Collect(set) => self.collection(set, result)?,
            TermKind::Concat(before, word, after) => {
                let (word, [before, after]) =
                    (self.hold(word, &mut scope)?, [before, after].map(|w| spelled(w, result.shape)));
                match before.zip(after) {
                    Some((before, after)) => {
                        self.store().apply(Atom::Between(before, after), &[word[0], result.tracks[0]])
                    }
                    None => Formula::truth(false),
                }
            }
            TermKind::At(word, position) => {
                let (word, position) =
                    (self.hold(word, &mut scope)?, self.hold_as(position, &Shape::Len, &mut scope)?);
                self.store().apply(Atom::At, &[result.tracks[0], position[0], word[0]])
            }
            TermKind::Take(word, count) => {
                let (word, count) =
                    (self.hold(word, &mut scope)?, self.hold_as(count, &Shape::Len, &mut scope)?);
                let store = self.store();
                let full = [&count, &word].map(|limit| store.lengths(limit, 0.into(), result.tracks));
                let prefix = store.apply(Atom::Order(Order::Prefix), &[result.tracks[0], word[0]]);
                let conditions = [prefix, store.lengths(result.tracks, 0.into(), &count), store.or(full)];
                store.and(conditions)
            }
            _ if term.shape == Shape::Bool => {
                let (condition, [no, yes]) =
                    (self.formula(term)?, [0, 1].map(|tag| self.has_tag(result, tag)));
                self.store().choose(condition, yes, no)
            }
            _ => self.arithmetic_graph(term, result)?,
        };
        Ok(self.close(scope, formula))
    }

    fn function(&mut self, function: &Function) -> Result<Template> {
        let result = self.fresh(&function.result.element);
        let place = Place::new(&result, &function.result.element);
        let mut conditions =
            vec![self.has_value(&function.body, place)?, self.member(&function.result, place)?];
        let mut tracks = Vec::new();
        for parameter in &function.parameters {
            let own = self.tracks(&parameter.var);
            conditions.push(self.member(&parameter.set, Place::new(&own, &parameter.var.shape))?);
            tracks.extend(own);
        }
        tracks.extend(result);
        Ok(Template { tracks, formula: self.store().and(conditions) })
    }

    /// `min`, `max` or `the`: a member that no other member beats.
    fn selection(&mut self, term: &Term, set: &Set, result: Place<'_>) -> Result<Formula> {
        if set.free.is_empty() {
            let value = self.select(term, set)?;
            return value.map_or(Ok(Formula::truth(false)), |value| self.is_value(result, &value));
        }
        let conditions = [self.is_well_formed(result), self.member(set, result)?];
        let candidates = self.store().and(conditions);
        Ok(match term.kind {
            TermKind::Min(_) => self.best(End::Least, candidates, result.tracks, result),
            TermKind::Max(_) => self.best(End::Greatest, candidates, result.tracks, result),
            _ => {
                let (tracks, is_member) = self.some_member(set)?;
                let conditions = [is_member, !self.equal(Place::new(&tracks, &set.element), result)];
                let rival = self.store().and(conditions);
                let has_rival = self.store().exists(&tracks, rival);
                self.store().and([candidates, !has_rival])
            }
        })
    }

    /// The same for a closed set, read off its automaton.
    fn select(&mut self, term: &Term, set: &Set) -> Result<Option<Value>> {
        let relation = self.relation(set)?;
        if matches!(term.kind, TermKind::Max(_)) {
            return relation.greatest(&self.meter);
        }
        let mut members = relation.members();
        let least = members.next(&self.meter)?;
        let has_rival = matches!(term.kind, TermKind::The(_)) && members.next(&self.meter)?.is_some();
        Ok(least.filter(|_| !has_rival))
    }

    /// The set value at `result` has just the members of `set`.
    fn collection(&mut self, set: &Set, result: Place<'_>) -> Result<Formula> {
        let (tracks, is_member) = self.some_member(set)?;
        let is_held = self.holds_member(result, Place::new(&tracks, &set.element));
        let left_out = self.store().and([is_member, !is_held]);
        let mut conditions = vec![self.is_well_formed(result), !self.store().exists(&tracks, left_out)];
        for (index, slot) in result.slots().into_iter().enumerate() {
            let cases = [!self.has_at_least(result, index + 1), self.member(set, slot)?];
            conditions.push(self.store().or(cases));
        }
        Ok(self.store().and(conditions))
    }
}

/// A constant word's symbols on a track of this shape.
fn spelled(word: &Word, shape: &Shape) -> Option<Constant> {
    let mut tracks = [Vec::new()];
    Codec::new(shape).encode(&Value::Word(word.clone()), &mut tracks).then(|| tracks[0].as_slice().into())
}
