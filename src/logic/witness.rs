//! Least witnesses.

use super::formula::{Formula, Var};
use super::lower::Place;
use super::search::{Found, Goal};
use super::solver::Solver;
use crate::base::{Result, Shape, Value};
use crate::ir::{Binder, Term};

/// With more tracks than this, the automaton of all witnesses is not built.
const MOST_TRACKS: usize = 8;
/// Up to so many parts of a witness are chosen one by one.
const MOST_IN_TURN: usize = 64;

impl Solver {
    /// The least values of the binders, ordered as one tuple, that lie in their sets and satisfy the formula.
    pub fn least(&mut self, binders: &[Binder], formula: &Term) -> Result<Option<Vec<Value>>> {
        let found = self.over(binders, formula, Solver::least_tuple)?;
        Ok(found.map(|tuple| tuple.parts().to_vec()))
    }

    /// Whether there are such values.
    pub(super) fn is_solvable(&mut self, binders: &[Binder], formula: &Term) -> Result<bool> {
        let found = self.over(binders, formula, |solver, body, place| {
            solver.search(Goal { body, place, wants_least: false })
        })?;
        Ok(!matches!(found, Found::Nothing))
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
        match self.search(Goal { body, place, wants_least: place.tracks.len() <= MOST_TRACKS })? {
            Found::Nothing => return Ok(None),
            Found::Least(value) => return Ok(Some(value)),
            Found::Something => {}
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
        let (body, mut parts) = (self.no_longer(body, place.tracks, enough), Vec::new());
        Ok(self.choose(body, &place.slots(), &mut parts)?.then(|| Value::Tuple(parts.into())))
    }

    /// Appends the least value for each place in turn; false if there is none. Many places are halved first,
    /// so that each conjunct of a long chain is looked at only logarithmically often.
    fn choose(
        &mut self,
        mut body: Formula,
        mut places: &[Place<'_>],
        values: &mut Vec<Value>,
    ) -> Result<bool> {
        while !places.is_empty() {
            self.meter.tick(200 * body.arguments.len())?;
            let early;
            (early, places) = places.split_at(if places.len() > MOST_IN_TURN { places.len() / 2 } else { 1 });
            let own: Vec<Var> = early.iter().flat_map(|place| place.tracks).copied().collect();
            let later: Vec<Var> = places.iter().flat_map(|place| place.tracks).copied().collect();
            let (possible, start) = (self.store().exists(&later, body.clone()), values.len());
            match early {
                [only] => values.extend(self.first(&possible, *only)?),
                _ => _ = self.choose(possible, early, values)?,
            }
            if values.len() < start + early.len() {
                return Ok(false);
            }
            let chosen =
                early.iter().zip(&values[start..]).map(|(&place, value)| self.is_value(place, value));
            let chosen: Vec<Formula> = chosen.chain([Ok(body)]).collect::<Result<_>>()?;
            let store = self.store();
            let chosen = store.and(chosen);
            let rest = store.exists(&own, chosen);
            // What mentions no later track is known to hold.
            let open = store.conjuncts(rest, &later.into_iter().collect());
            body = store.and(open.into_iter().filter(|conjunct| !conjunct.arguments.is_empty()));
        }
        Ok(true)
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
