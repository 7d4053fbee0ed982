//! Sets as formulas about a member.

use smallvec::smallvec;

use super::{Place, Scope, Template};
use crate::base::{Alphabet, Direction, Edge, Result, Shape, State, Symbols, Table};
use crate::ir::{Set, SetKind};
use crate::logic::atoms::matches_everything;
use crate::logic::formula::{Atom, Formula, SharedTable, Var};
use crate::logic::solver::Solver;

impl Solver {
    /// The well-formed value at `place` is in the set.
    pub(in crate::logic) fn member(&mut self, set: &Set, place: Place<'_>) -> Result<Formula> {
        let mut scope = Scope::default();
        let tracks = self.fit(place, &set.element, &mut scope);
        let formula = self.instantiate(set.id, &tracks, |solver| {
            let tracks = solver.fresh(&set.element);
            let formula =
                solver.membership(set, Place::new(&tracks, &set.element)).map_err(|e| e.at(set.span))?;
            solver.store().label(&formula, Some(set.span));
            Ok(Template { tracks, formula })
        })?;
        Ok(self.close(scope, formula))
    }

    /// Fresh tracks, and that they hold a member.
    pub(in crate::logic) fn some_member(&mut self, set: &Set) -> Result<(Vec<Var>, Formula)> {
        let tracks = self.fresh(&set.element);
        let place = Place::new(&tracks, &set.element);
        let conditions = [self.is_well_formed(place), self.member(set, place)?];
        let formula = self.store().and(conditions);
        Ok((tracks, formula))
    }

    fn members_of(&mut self, sets: &[Set], place: Place<'_>) -> Result<Vec<Formula>> {
        sets.iter().map(|set| self.member(set, place)).collect()
    }

    fn membership(&mut self, set: &Set, place: Place<'_>) -> Result<Formula> {
        let mut scope = Scope::default();
        let formula = match (&set.kind, place.shape) {
            (SetKind::All, _) => Formula::truth(true),
            (SetKind::Regex(regex), Shape::Word(alphabet)) if matches_everything(regex, alphabet) => {
                Formula::truth(true)
            }
            (SetKind::Regex(regex), _) => self.store().apply(Atom::Regex(regex.clone()), place.tracks),
            (SetKind::Table(table), _) if place.tracks.is_empty() => Formula::truth(table.start_accepts()),
            (SetKind::Table(table), _) => {
                self.store().apply(Atom::Table(SharedTable(table.clone()), None), place.tracks)
            }
            (SetKind::Comprehension(binders, body), _) => {
                let (mut own, mut conditions) = (Vec::new(), Vec::new());
                for binder in binders {
                    let tracks = self.tracks(&binder.var);
                    conditions.push(self.member(&binder.set, Place::new(&tracks, &binder.var.shape))?);
                    own.extend(tracks);
                }
                conditions.push(self.formula(body)?);
                let shape = Shape::tuple(binders.iter().map(|binder| binder.var.shape.clone()).collect());
                let (tracks, formula) = (self.fit(place, &shape, &mut scope), self.store().and(conditions));
                self.store().rename(&formula, &own, &tracks)
            }
            (SetKind::Listed(terms), _) => {
                let cases: Vec<Formula> =
                    terms.iter().map(|term| self.has_value(term, place)).collect::<Result<_>>()?;
                if terms.len() > 1 {
                    scope.conditions =
                        terms.iter().map(|term| self.is_defined(term)).collect::<Result<_>>()?;
                }
                self.store().or(cases)
            }
            (SetKind::Members(value), _) => {
                self.of_values([value], |solver, [value]| solver.holds_member(value, place))?
            }
            (SetKind::Language(family, index), _) => {
                let parts = family.pairs.element.slots();
                let mut tracks = self.hold_as(index, parts[0], &mut scope)?;
                tracks.extend(self.fit(place, parts[1], &mut scope));
                self.member(&family.pairs, Place::new(&tracks, &family.pairs.element))?
            }
            (SetKind::Product(sets), _) => {
                let parts = sets.iter().zip(place.slots()).map(|(set, slot)| self.member(set, slot));
                scope.conditions = parts.collect::<Result<_>>()?;
                Formula::truth(true)
            }
            (SetKind::Union(sets), _) => {
                let cases = self.members_of(sets, place)?;
                self.store().or(cases)
            }
            (SetKind::Intersection(sets), _) => {
                scope.conditions = self.members_of(sets, place)?;
                Formula::truth(true)
            }
            (SetKind::Difference(a, b), _) => {
                scope.conditions.push(self.member(a, place)?);
                !self.member(b, place)?
            }
            (SetKind::If(condition, then, otherwise), _) => {
                let condition = self.formula(condition)?;
                let (then, otherwise) = (self.member(then, place)?, self.member(otherwise, place)?);
                self.store().choose(condition, then, otherwise)
            }
            (SetKind::Concat(stems, suffixes), _) => {
                let (stem, is_stem) = self.some_member(stems)?;
                let suffixes = self.relation(suffixes)?.table(Vec::new(), &self.meter)?;
                let table = SharedTable(appending(&stems.element, &suffixes, place.shape).into());
                scope = Scope { helpers: stem.clone(), conditions: vec![is_stem], ..scope };
                self.store().apply(Atom::Table(table, None), &[stem[0], place.tracks[0]])
            }
        };
        Ok(self.close(scope, formula))
    }
}

/// The pairs of a word and the same word with one of `suffixes` after it.
fn appending(stem: &Shape, suffixes: &Table, whole: &Shape) -> Table {
    let alphabet = |shape: &Shape| {
        if let Shape::Word(alphabet) = shape { alphabet.clone() } else { Alphabet::default() }
    };
    let [own, tails, joined] = [stem, &suffixes.shape, whole].map(alphabet);
    let copy = own.letters().iter().zip(1..).filter_map(|(&letter, symbol)| {
        Some(Edge { label: smallvec![smallvec![symbol], smallvec![joined.symbol(letter)?]], target: 0 })
    });
    let tail = |edge: &Edge| {
        let symbols: Symbols =
            edge.label[0].iter().filter_map(|&symbol| joined.symbol(tails.letter(symbol)?)).collect();
        Edge { label: smallvec![smallvec![0], symbols], target: edge.target + 1 }
    };
    let shifted =
        |state: &State| State { output: state.output, edges: state.edges.iter().map(tail).collect() };
    let mut states: Vec<State> =
        suffixes.states.iter().take(1).chain(&suffixes.states).map(shifted).collect();
    if let Some(start) = states.first_mut() {
        start.edges.extend(copy);
    }
    Table {
        shape: Shape::Tuple([stem.clone(), whole.clone()].into()),
        names: Vec::new(),
        direction: Direction::Lsd,
        states,
    }
}
