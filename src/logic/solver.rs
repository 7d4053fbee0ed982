//! The logic's front door.

use std::sync::Arc;

use super::atoms::Places;
use super::formula::{Atom, Formula, Slot, Var};
use super::lower::{Lowered, Place};
use super::planner::{Observer, Planner, Workspace};
use super::relation::Relation;
use crate::automata::{Dfa, Engine, Settings};
use crate::base::{Budget, Diagnostic, Direction, Meter, Numeration, Result, Shape, Stop, Value};
use crate::ir::{Set, Term, TermKind};

/// Decides sentences and compiles sets. It keeps every automaton that it builds, so asking twice is cheap.
pub struct Solver {
    pub(super) space: Workspace,
    pub(super) lowered: Lowered,
    pub(super) meter: Meter,
    pub(super) settings: Settings,
}

impl Solver {
    pub fn new(budget: Budget) -> Solver {
        Solver::with_settings(budget, Settings::default())
    }

    pub fn with_settings(budget: Budget, settings: Settings) -> Solver {
        Solver { space: Workspace::new(), lowered: Lowered::default(), meter: Meter::new(budget), settings }
    }

    pub fn set_budget(&mut self, budget: Budget) {
        self.meter = Meter::new(budget);
    }

    pub fn meter(&self) -> &Meter {
        &self.meter
    }

    pub fn observe(&mut self, observer: Arc<dyn Observer>) {
        self.space.observer = Some(observer);
    }

    /// Runs `job`, but gives none if it needs more than `work`. What it finished is kept.
    pub fn attempt<T>(&mut self, work: u64, job: impl FnOnce(&mut Solver) -> Result<T>) -> Result<Option<T>> {
        let allowance = self.meter.allow(work);
        let result = job(self);
        let spent = self.meter.is_spent(allowance);
        if spent && result.is_err() { Ok(None) } else { result.map(Some) }
    }

    pub fn decide(&mut self, sentence: &Term) -> Result<bool> {
        match &sentence.kind {
            TermKind::Not(operand) => Ok(!self.decide(operand)?),
            TermKind::Exists(binders, body) => self.is_solvable(binders, body),
            TermKind::Forall(binders, body) => Ok(!self.is_solvable(binders, &body.negated())?),
            _ => {
                let formula = self.formula(sentence)?;
                self.holds(&formula).map_err(|error| error.at(sentence.span))
            }
        }
    }

    /// The value of a closed term; none if it is undefined.
    pub fn value(&mut self, term: &Term) -> Result<Option<Value>> {
        if let TermKind::Value(value) = &term.kind
            && !matches!(value, Value::Int(_))
        {
            return Ok(Some(value.clone()));
        }
        if term.shape == Shape::Int {
            for (guard, value) in self.integers(term)? {
                if self.holds(&guard)? {
                    return Ok(Some(Value::Int(value)));
                }
            }
            return Ok(None);
        }
        let tracks = self.fresh(&term.shape);
        let graph = self.has_value(term, Place::new(&tracks, &term.shape))?;
        self.first(&graph, Place::new(&tracks, &term.shape)).map_err(|error| error.at(term.span))
    }

    /// The automaton of a closed set.
    pub fn relation(&mut self, set: &Set) -> Result<Relation> {
        let (tracks, formula) = self.some_member(set)?;
        self.solutions(&formula, Place::new(&tracks, &set.element)).map_err(|error| error.at(set.span))
    }

    /// Fails unless the numeration's digits are proved to be all, and its addition can be built.
    pub fn check_numeration(&mut self, numeration: &Numeration) -> Result<()> {
        if numeration.base().is_some() {
            return Ok(());
        }
        let number = Shape::Number(numeration.clone());
        let terms = [1, 1, -1].map(|factor: i8| (factor.into(), Slot::Var(self.fresh(&number)[0])));
        let valid = self.store().atom(Atom::Valid, vec![terms[0].1.clone()]);
        let adder = self.store().linear(terms.into(), 0.into(), true);
        let places = Places::new(numeration);
        // A Pisot recurrence gets far more than any of practical use needs. Few others have an adder.
        let work = if places.seems_pisot() { 2_000_000_000 } else { 30_000_000 };
        let is_built = places.has_digits(numeration.digit_count())
            && self.plan(Direction::Msd, |planner| {
                match planner
                    .engine
                    .meter
                    .attempt(work, || planner.compile(&valid).and_then(|_| planner.compile(&adder)))
                {
                    Err(Stop::Size(_)) => Ok(false),
                    built => Ok(built?.is_some()),
                }
            })?;
        is_built.then_some(()).ok_or_else(|| {
            Diagnostic::error("no automaton for addition was found in this numeration")
                .hint("there is one if the recurrence's polynomial is that of a Pisot number: one root above 1, and all others inside the unit circle")
        })
    }

    pub(super) fn holds(&mut self, sentence: &Formula) -> Result<bool> {
        let direction = self.space.store.direction(sentence, &[]);
        self.plan(direction, |planner| planner.holds(sentence))
    }

    /// The values at `place`, which must have all the free tracks, that satisfy the formula.
    pub(super) fn solutions(&mut self, formula: &Formula, place: Place<'_>) -> Result<Relation> {
        let direction = self.space.store.direction(formula, place.tracks);
        let dfa = self.plan(direction, |planner| planner.finish(formula, place.tracks))?;
        Ok(Relation::new(numbered(&dfa, place.tracks), direction, place.shape, self.settings))
    }

    pub(super) fn first(&mut self, formula: &Formula, place: Place<'_>) -> Result<Option<Value>> {
        self.solutions(formula, place)?.members().next(&self.meter)
    }

    /// Runs a planner. If a limit stops it, the error names the subformula and how large it had grown.
    pub(super) fn plan<T>(
        &mut self,
        direction: Direction,
        job: impl FnOnce(&mut Planner<'_>) -> std::result::Result<T, Stop>,
    ) -> Result<T> {
        let engine = Engine { meter: &self.meter, settings: self.settings };
        self.space.blamed = None;
        job(&mut Planner { space: &mut self.space, engine, direction }).map_err(|stop| {
            match self.space.blamed {
                Some((span, states)) => Diagnostic::from(stop)
                    .at(span)
                    .note(format!("the automaton for this had grown to {states} states")),
                None => stop.into(),
            }
        })
    }
}

/// The automaton with each track named by its position in `vars`.
pub(super) fn numbered(dfa: &Dfa, vars: &[Var]) -> Dfa {
    dfa.renamed(|track| vars.iter().position(|var| var.index == track).unwrap_or(0) as u32)
}
