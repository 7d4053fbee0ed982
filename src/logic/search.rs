//! Whether a formula has a solution: by compiling it and, if that takes long, by shortcuts that race with it.
//!
//! Each shortcut is a proof when it succeeds, and gives what compiling would have given.

use rustc_hash::FxHashSet;

use super::codec::Codec;
use super::formula::{Formula, Kind, Quantifier, Slot, Var};
use super::lower::Place;
use super::planner::Planner;
use super::solver::{Solver, numbered};
use super::store::Store;
use crate::automata::{Dfa, Engine, Members, Strategy};
use crate::base::{Contestant, Meter, Sort, Stop, Value, race};

type Result<T> = std::result::Result<T, Stop>;

pub enum Found {
    Nothing,
    Something,
    Least(Value),
}

#[derive(Clone, Copy)]
pub struct Goal<'a> {
    pub body: &'a Formula,
    /// It has all the free tracks.
    pub place: Place<'a>,
    /// Whether [`Found::Something`] is too little.
    pub wants_least: bool,
}

/// The work that compiling gets alone. Shortcuts win less often without words, so it then gets twice as much.
const HEAD_START: u64 = 10_000_000;

impl Solver {
    pub(super) fn search(&mut self, goal: Goal<'_>) -> crate::base::Result<Found> {
        let direction = self.space.store.direction(goal.body, goal.place.tracks);
        self.plan(direction, |planner| planner.search(goal))
    }
}

impl Planner<'_> {
    fn search(&mut self, goal @ Goal { body, place, .. }: Goal<'_>) -> Result<Found> {
        let store = &self.space.store;
        let (has_words, is_quantified) = (store.has_words(body), store.node(body.node).is_quantified);
        let shortcuts = [
            (Strategy::OtherDirection, 0.15, !has_words),
            (
                Strategy::SmallValues,
                if has_words { 0.5 } else { 0.07 },
                is_quantified && !place.tracks.is_empty(),
            ),
            (Strategy::LongBounds, 1.0, is_quantified),
        ];
        let shortcuts: Vec<_> = shortcuts.into_iter().filter(|shortcut| shortcut.2).collect();
        let (first, work) = match self.engine.settings.strategy {
            _ if shortcuts.is_empty() => (Strategy::Compile, u64::MAX),
            Strategy::Adaptive => (Strategy::Compile, if has_words { HEAD_START } else { 2 * HEAD_START }),
            Strategy::Race => (Strategy::Compile, 0),
            Strategy::Compile => (Strategy::Compile, u64::MAX),
            forced => (forced, HEAD_START),
        };
        if let Some(Some(found)) = self.engine.meter.attempt(work, || self.follow(first, goal))? {
            return Ok(found);
        }
        let (settings, direction) = (self.engine.settings, self.direction);
        let mut copies: Vec<_> = shortcuts.iter().map(|_| self.space.unobserved()).collect();
        let own = (&mut *self.space, &(Strategy::Compile, 1.0, true));
        let contestants = [own].into_iter().chain(copies.iter_mut().zip(&shortcuts)).map(
            |(space, &(strategy, share, _))| {
                Contestant::new(share, move |meter: &Meter| {
                    let mut planner = Planner { space, engine: Engine { meter, settings }, direction };
                    planner.follow(strategy, goal)?.ok_or(Stop::Abandoned)
                })
            },
        );
        race(self.engine.meter, contestants.collect())
    }

    /// None if the strategy settles nothing.
    fn follow(
        &mut self,
        strategy: Strategy,
        Goal { body, place, wants_least }: Goal<'_>,
    ) -> Result<Option<Found>> {
        let direction = match strategy {
            Strategy::SmallValues => return self.try_small_values(body, place),
            Strategy::LongBounds => return self.try_long_bounds(body, place.tracks),
            Strategy::OtherDirection => self.direction.opposite(),
            _ => self.direction,
        };
        let mut planner = Planner { space: self.space, engine: self.engine, direction };
        let is_plain = self.engine.settings.strategy == Strategy::Compile || place.tracks.is_empty();
        let shortest = if is_plain { None } else { planner.shortest_solutions(body, place.tracks)? };
        let has_solution = match &shortest {
            Some(solutions) => solutions.as_constant() != Some(false),
            None => {
                let sentence = planner.space.store.exists(place.tracks, body.clone());
                planner.holds(&sentence)?
            }
        };
        if !has_solution {
            return Ok(Some(Found::Nothing));
        }
        if !wants_least {
            return Ok(Some(Found::Something));
        }
        let codec = Codec::new(place.shape);
        if place.tracks.is_empty() {
            return Ok(Some(Found::Least(codec.decode(&[]))));
        }
        let dfa = shortest.map_or_else(|| planner.finish(body, place.tracks), Ok)?;
        let mut solutions = planner.members(&dfa, place.tracks, &codec);
        Ok(solutions.next(self.engine.meter)?.map(|symbols| Found::Least(codec.decode(symbols))))
    }

    /// In the order of `codec`. There must be a track.
    fn members(&self, dfa: &Dfa, vars: &[Var], codec: &Codec) -> Members {
        Members::new(&numbered(dfa, vars), self.direction, codec.tracks(), codec.keys())
    }

    /// Goes through the values that the conjuncts without quantifiers allow, ascending. With constants in the
    /// place of those tracks, every automaton inside is that much narrower.
    fn try_small_values(&mut self, body: &Formula, place: Place<'_>) -> Result<Option<Found>> {
        /// A solution that is not among so many is found sooner by compiling.
        const MOST_VALUES: usize = 2000;
        if place.tracks.is_empty() {
            return Ok(None);
        }
        let store = &mut self.space.store;
        let mut guards = store.conjuncts(body.clone(), &place.tracks.iter().copied().collect());
        guards.retain(|guard| !store.node(guard.node).is_quantified);
        let (guard, codec) = (store.and(guards), Codec::new(place.shape));
        let allowed = self.finish(&guard, place.tracks)?;
        let mut members = self.members(&allowed, place.tracks, &codec);
        for _ in 0..MOST_VALUES {
            let Some(symbols) = members.next(self.engine.meter)? else { return Ok(Some(Found::Nothing)) };
            let value = |var: Var| {
                let index = place.tracks.iter().position(|&track| track == var);
                index.map_or(Slot::Var(var), |index| Slot::constant(var.sort, &symbols[index]))
            };
            let before = self.space.store.size();
            let instance = self.space.store.substitute(body, &value);
            self.engine.meter.tick(3000 * (self.space.store.size() - before))?;
            if self.holds(&instance)? {
                return Ok(Some(Found::Least(codec.decode(symbols))));
            }
        }
        Ok(None)
    }

    /// If no length satisfies a formula, then some length beyond those of its other tracks fails it. Asking only
    /// for that takes an alternation of quantifiers away; and if even that has no solution, the formula has none.
    fn try_long_bounds(&mut self, body: &Formula, tracks: &[Var]) -> Result<Option<Found>> {
        for margin in [0, 1, 2, 4, 8] {
            let weaker = self.space.store.weakened(body, margin, &mut FxHashSet::default());
            if weaker == *body {
                break;
            }
            let sentence = self.space.store.exists(tracks, weaker);
            if !self.holds(&sentence)? {
                return Ok(Some(Found::Nothing));
            }
        }
        Ok(None)
    }
}

impl Store {
    /// A formula that this one implies. A part that is shared is weakened only where it is first met.
    fn weakened(&mut self, formula: &Formula, margin: u8, met: &mut FxHashSet<Formula>) -> Formula {
        /// No more of a formula than this is looked through.
        const MOST_PARTS: usize = 256;
        if !self.node(formula.node).is_quantified || met.len() == MOST_PARTS || !met.insert(formula.clone()) {
            return formula.clone();
        }
        match self.open(formula) {
            Kind::And(operands) => {
                let mut weaken =
                    |operand: Formula| self.weakened(&operand.negated_if(formula.negated), margin, met);
                let operands: Vec<Formula> = operands.into_iter().map(&mut weaken).collect();
                if formula.negated { self.or(operands) } else { self.and(operands) }
            }
            Kind::Bind(Quantifier::Exists, bound, body)
                if formula.negated && bound.iter().all(|var| *self.sort(var.sort) == Sort::Len) =>
            {
                let mut conditions = vec![!body];
                for (&track, &length) in
                    formula.arguments.iter().flat_map(|track| bound.iter().map(move |n| (track, n)))
                {
                    conditions.push(self.lengths(&[track], margin.into(), &[length]));
                }
                let failing = self.and(conditions);
                self.exists(&bound, failing)
            }
            _ => formula.clone(),
        }
    }
}
