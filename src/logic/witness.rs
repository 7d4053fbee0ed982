//! Least witnesses.

use rustc_hash::FxHashSet;

use super::formula::{Formula, Var};
use super::lower::Place;
use super::search::Found;
use super::solver::Solver;
use crate::base::{Result, Shape, Value};
use crate::ir::{Binder, Term};

/// With more tracks than this, the automaton of all witnesses is not built.
const MOST_TRACKS: usize = 8;

impl Solver {
    /// The least values of the binders, ordered as one tuple, that lie in their sets and satisfy the formula.
    pub fn least(&mut self, binders: &[Binder], formula: &Term) -> Result<Option<Vec<Value>>> {
        let found = self.over(binders, formula, Solver::least_tuple)?;
        Ok(found.map(|tuple| tuple.parts().to_vec()))
    }

    /// Whether there are such values.
    pub(super) fn is_solvable(&mut self, binders: &[Binder], formula: &Term) -> Result<bool> {
        Ok(!matches!(self.over(binders, formula, Solver::search)?, Found::Nothing))
    }

    /// Gives `job` the condition on the binders, and their place as one tuple.
    fn over<T>(
        &mut self,
        binders: &[Binder],
        formula: &Term,
        job: fn(&mut Solver, &Formula, Place<'_>) -> Result<T>,
    ) -> Result<T> {
        let body = self.formula(formula)?;
        let (tracks, body) = self.within(binders, body)?;
        let shape = Shape::Tuple(binders.iter().map(|binder| binder.var.shape.clone()).collect());
        job(self, &body, Place::new(&tracks, &shape)).map_err(|error| error.at(formula.span))
    }

    fn least_tuple(&mut self, body: &Formula, place: Place<'_>) -> Result<Option<Value>> {
        match self.search(body, place)? {
            Found::Nothing => return Ok(None),
            Found::Least(value) => return Ok(Some(value)),
            Found::Something => {}
        }
        if place.tracks.len() <= MOST_TRACKS {
            return self.first(body, place);
        }
        // The least length, by doubling and halving; then each part in turn, with the later ones quantified.
        let (mut short, mut enough) = (-1, 0);
        let fits = |solver: &mut Solver, length| {
            let bounded = solver.no_longer(body, place.tracks, length);
            solver.is_satisfiable(&bounded, place.tracks)
        };
        while !fits(self, enough)? {
            (short, enough) = (enough, 2 * enough + 1);
        }
        while enough - short > 1 {
            let middle = short + (enough - short) / 2;
            *(if fits(self, middle)? { &mut enough } else { &mut short }) = middle;
        }
        let mut body = self.no_longer(body, place.tracks, enough);
        let (mut parts, mut own) = (Vec::new(), FxHashSet::default());
        for part in place.slots() {
            own.clear();
            own.extend(part.tracks.iter().copied());
            let later: Vec<Var> = body.arguments.iter().copied().filter(|var| !own.contains(var)).collect();
            let possible = self.store().exists(&later, body.clone());
            let Some(value) = self.first(&possible, part)? else { return Ok(None) };
            let chosen = [self.is_value(part, &value)?, body];
            let chosen = self.store().and(chosen);
            body = self.store().exists(part.tracks, chosen);
            parts.push(value);
        }
        Ok(Some(Value::Tuple(parts.into())))
    }

    fn is_satisfiable(&mut self, body: &Formula, tracks: &[Var]) -> Result<bool> {
        let sentence = self.store().exists(tracks, body.clone());
        self.holds(&sentence)
    }

    fn no_longer(&mut self, body: &Formula, tracks: &[Var], length: i64) -> Formula {
        let store = self.store();
        let each: Vec<Formula> =
            tracks.iter().map(|&track| store.lengths(&[track], (-length).into(), &[])).collect();
        store.and(each.into_iter().chain([body.clone()]))
    }
}
