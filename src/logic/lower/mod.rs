//! Typed terms to formulas over tracks.
//!
//! Lowering is compositional. A variable always has the same tracks; a formula mentions only those of its free
//! variables; a set or a term is a formula with further tracks for a member or for the value. So each node of
//! the typed program is lowered once, and used again by renaming.

mod arithmetic;
mod extreme;
mod formulas;
mod sets;
mod terms;
mod values;

use rustc_hash::FxHashMap;

use super::formula::{Formula, Var};
use super::solver::Solver;
use super::store::Store;
use crate::base::Shape;
use crate::ir::{self, Id};

/// What has been lowered.
#[derive(Default)]
pub struct Lowered {
    vars: FxHashMap<Id, Vec<Var>>,
    formulas: FxHashMap<Id, Formula>,
    /// Sets, terms and functions.
    relations: FxHashMap<Id, Template>,
    integers: FxHashMap<Id, Vec<arithmetic::Case>>,
}

/// A formula with the tracks that stand for a set's member, a term's value, or a function's arguments and result.
#[derive(Clone)]
struct Template {
    tracks: Vec<Var>,
    formula: Formula,
}

/// Tracks that hold a value of a shape.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub tracks: &'a [Var],
    pub shape: &'a Shape,
}

/// The helper tracks that hold the subterms of one atom, and the conditions under which they do.
#[derive(Default)]
struct Scope {
    helpers: Vec<Var>,
    conditions: Vec<Formula>,
    held: FxHashMap<Id, Vec<Var>>,
}

impl Solver {
    pub(super) fn store(&mut self) -> &mut Store {
        &mut self.space.store
    }

    pub(super) fn fresh(&mut self, shape: &Shape) -> Vec<Var> {
        let store = self.store();
        let sorts: Vec<_> = shape.tracks().into_iter().map(|sort| store.sort_id(sort)).collect();
        sorts.into_iter().map(|sort| store.fresh(sort)).collect()
    }

    pub(super) fn tracks(&mut self, var: &ir::Var) -> Vec<Var> {
        if let Some(tracks) = self.lowered.vars.get(&var.id) {
            return tracks.clone();
        }
        let tracks = self.fresh(&var.shape);
        self.lowered.vars.insert(var.id, tracks.clone());
        tracks
    }

    fn helper(&mut self, shape: &Shape, scope: &mut Scope) -> Vec<Var> {
        let tracks = self.fresh(shape);
        scope.helpers.extend(&tracks);
        tracks
    }

    /// The subterms of `scope` are defined, and `formula` holds of them.
    fn close(&mut self, mut scope: Scope, formula: Formula) -> Formula {
        scope.conditions.push(formula);
        let body = self.store().and(scope.conditions);
        self.store().exists(&scope.helpers, body)
    }

    /// The template for `id`, which `make` gives if it is new, on these tracks.
    fn instantiate(
        &mut self,
        id: Id,
        tracks: &[Var],
        make: impl FnOnce(&mut Solver) -> crate::base::Result<Template>,
    ) -> crate::base::Result<Formula> {
        if !self.lowered.relations.contains_key(&id) {
            self.meter.tick(1000)?;
            let template = make(self)?;
            self.lowered.relations.insert(id, template);
        }
        let template = &self.lowered.relations[&id];
        Ok(self.space.store.rename(&template.formula, &template.tracks, tracks))
    }
}
