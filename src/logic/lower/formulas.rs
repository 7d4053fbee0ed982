//! Terms as formulas: connectives, quantifiers and atoms.

use super::{Place, Scope};
use crate::automata::Counter;
use crate::base::{Result, Shape, Value};
use crate::ir::{Binder, Comparison, Set, SetKind, Term, TermKind};
use crate::logic::formula::{Atom, Formula, Order, Quantifier, Var};
use crate::logic::solver::Solver;

impl Solver {
    /// The term is defined and true.
    pub(in crate::logic) fn formula(&mut self, term: &Term) -> Result<Formula> {
        if let Some(formula) = self.lowered.formulas.get(&term.id) {
            return Ok(formula.clone());
        }
        self.meter.tick(1000)?;
        let formula = match self.proper_formula(term).map_err(|error| error.at(term.span))? {
            Some(formula) => formula,
            None => self.of_values([term], |solver, [truth]| solver.has_tag(truth, 1))?,
        };
        self.store().label(&formula, Some(term.span));
        self.lowered.formulas.insert(term.id, formula.clone());
        Ok(formula)
    }

    /// None for a term that is no formula by its form, and so may be undefined.
    pub(super) fn proper_formula(&mut self, term: &Term) -> Result<Option<Formula>> {
        Ok(Some(match &term.kind {
            TermKind::Value(Value::Bool(truth)) => Formula::truth(*truth),
            TermKind::Not(operand) => !self.formula(operand)?,
            TermKind::And(operands) | TermKind::Or(operands) => {
                let operands: Vec<Formula> =
                    operands.iter().map(|t| self.formula(t)).collect::<Result<_>>()?;
                if matches!(term.kind, TermKind::And(_)) {
                    self.store().and(operands)
                } else {
                    self.store().or(operands)
                }
            }
            TermKind::Iff(a, b) => {
                let (a, b) = (self.formula(a)?, self.formula(b)?);
                !self.store().xor(a, b)
            }
            TermKind::Exists(binders, body) | TermKind::Forall(binders, body) => {
                let is_universal = matches!(term.kind, TermKind::Forall(..));
                let body = self.formula(body)?.negated_if(is_universal);
                let (tracks, body) = self.within(binders, body)?;
                self.store().exists(&tracks, body).negated_if(is_universal)
            }
            TermKind::Compare(comparison, a, b) => self.compare(*comparison, a, b)?,
            TermKind::In(member, set) => {
                let mut scope = Scope::default();
                let tracks = self.hold_as(member, &set.element, &mut scope)?;
                let formula = self.member(set, Place::new(&tracks, &set.element))?;
                self.close(scope, formula)
            }
            TermKind::Subset(a, b) => {
                let (tracks, in_a) = self.some_member(a)?;
                let in_b = self.member(b, Place::new(&tracks, &a.element))?;
                let outside = self.store().and([in_a, !in_b]);
                !self.store().exists(&tracks, outside)
            }
            TermKind::Defined(operand) => self.is_defined(operand)?,
            TermKind::Prefix(a, b) => {
                self.of_values([a, b], |solver, [a, b]| solver.order(Order::Prefix, a, b))?
            }
            TermKind::Lexicographic(comparison, a, b) => {
                self.of_values([a, b], |solver, [a, b]| match comparison {
                    Comparison::Equal => solver.order(Order::Equal, a, b),
                    Comparison::Less => solver.order(Order::Less, a, b),
                    Comparison::LessOrEqual => !solver.order(Order::Less, b, a),
                })?
            }
            TermKind::Is(operand, tag) => {
                self.of_values([operand], |solver, [value]| solver.has_tag(value, *tag))?
            }
            TermKind::Finite(set) => {
                let ((tracks, member), bound) = (self.some_member(set)?, self.fresh(&Shape::Len));
                let store = self.store();
                let longer = !store.lengths(&tracks, 0.into(), &bound);
                let body = store.and([member, longer]);
                let exceeded = store.exists(&tracks, body);
                store.exists(&bound, !exceeded)
            }
            TermKind::AtLeast(set, count) => self.count(set, Counter::AtLeast(*count))?,
            TermKind::Clique(set) => self.clique(set)?,
            _ => return Ok(None),
        }))
    }

    pub(super) fn is_defined(&mut self, term: &Term) -> Result<Formula> {
        if term.shape != Shape::Int {
            return self.of_values([term], |_, _| Formula::truth(true));
        }
        let guards: Vec<Formula> = self.integers(term)?.into_iter().map(|(guard, _)| guard).collect();
        Ok(self.store().or(guards))
    }

    /// The terms are defined, and `make` holds of their values.
    pub(super) fn of_values<const N: usize>(
        &mut self,
        terms: [&Term; N],
        make: impl FnOnce(&mut Solver, [Place<'_>; N]) -> Formula,
    ) -> Result<Formula> {
        let mut scope = Scope::default();
        let tracks: Vec<Vec<Var>> =
            terms.iter().map(|term| self.hold(term, &mut scope)).collect::<Result<_>>()?;
        let formula =
            make(self, std::array::from_fn(|index| Place::new(&tracks[index], &terms[index].shape)));
        Ok(self.close(scope, formula))
    }

    /// The binders' tracks; and that they hold members of their sets, of which `body` holds.
    pub(in crate::logic) fn within(
        &mut self,
        binders: &[Binder],
        body: Formula,
    ) -> Result<(Vec<Var>, Formula)> {
        let (mut all, mut conditions) = (Vec::new(), Vec::new());
        for Binder { var, set } in binders {
            let tracks = self.tracks(var);
            let place = Place::new(&tracks, &var.shape);
            conditions.extend([self.is_well_formed(place), self.member(set, place)?]);
            all.extend(tracks);
        }
        conditions.push(body);
        Ok((all, self.store().and(conditions)))
    }

    pub(super) fn order(&mut self, order: Order, a: Place<'_>, b: Place<'_>) -> Formula {
        self.store().apply(Atom::Order(order), &[a.tracks[0], b.tracks[0]])
    }

    fn compare(&mut self, comparison: Comparison, a: &Term, b: &Term) -> Result<Formula> {
        if matches!(a.shape, Shape::Int | Shape::Len | Shape::Number(_)) {
            return self.compare_integers(comparison, a, b);
        }
        self.of_values([a, b], |solver, [a, b]| match comparison {
            Comparison::Equal => solver.equal(a, b),
            Comparison::Less => solver.less(a, b),
            Comparison::LessOrEqual => !solver.less(b, a),
        })
    }

    pub(super) fn count(&mut self, set: &Set, counter: Counter) -> Result<Formula> {
        match (counter, &set.kind) {
            (Counter::AtLeast(0), _) => Ok(Formula::truth(true)),
            (Counter::AtLeast(count), SetKind::Members(value)) => {
                self.of_values([value], |solver, [value]| solver.has_at_least(value, count as usize))
            }
            _ => {
                let (tracks, member) = self.some_member(set)?;
                let quantifier = if counter == Counter::AtLeast(1) {
                    Quantifier::Exists
                } else {
                    Quantifier::Count(counter)
                };
                Ok(self.store().bind(quantifier, tracks, member))
            }
        }
    }

    fn clique(&mut self, pairs: &Set) -> Result<Formula> {
        let joined = pairs.element.slots().into_iter().cloned().reduce(|a, b| a.join(&b).unwrap_or(a));
        let shape = Shape::Tuple(joined.into_iter().flat_map(|shape| [shape.clone(), shape]).collect());
        let tracks = self.fresh(&shape);
        let pair = Place::new(&tracks, &shape);
        let differ = !self.equal(pair.slots()[0], pair.slots()[1]);
        let conditions = [self.is_well_formed(pair), self.member(pairs, pair)?, differ];
        let body = self.store().and(conditions);
        Ok(self.store().bind(Quantifier::Clique, tracks, body))
    }
}
