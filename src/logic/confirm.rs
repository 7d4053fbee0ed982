//! Witnesses are checked a second time, by other means than found them, before anyone sees them.

use rustc_hash::FxHashMap;

use super::codec::Codec;
use super::formula::{Formula, Kind, Var};
use super::planner::Planner;
use super::solver::Solver;
use crate::automata::Acceptor;
use crate::base::{Diagnostic, Direction, Result, Value};
use crate::ir::{Binder, Term};
use crate::plain::Plain;

/// The symbols on each track.
type Assignment = FxHashMap<Var, Vec<u32>>;

impl Solver {
    /// As [`least`](Self::least), but the values are then run through the formula's automata, and through the plain
    /// evaluator as far as that needs no search. Either is given up once it costs about as much as finding them did.
    pub fn witness(&mut self, binders: &[Binder], formula: &Term) -> Result<Option<Vec<Value>>> {
        let before = self.meter.work();
        let Some(values) = self.least(binders, formula)? else { return Ok(None) };
        self.confirm(binders, formula, &values, 2_000_000 + self.meter.work() - before)?;
        Ok(Some(values))
    }

    fn confirm(&mut self, binders: &[Binder], formula: &Term, values: &[Value], work: u64) -> Result<()> {
        /// The work that a step of the plain evaluator is counted as.
        const STEP: u64 = 100;
        let by_values = Plain::without_search((work / STEP) as usize).satisfies(binders, values, formula);
        let by_automata = self.attempt(work, |solver| solver.accepts(binders, formula, values))?;
        if by_values != Ok(false) && by_automata != Some(false) {
            return Ok(());
        }
        let named =
            binders.iter().zip(values).map(|(binder, value)| format!("{} = {value}", binder.var.name));
        Err(Diagnostic::error("internal error: a witness failed its second check, so no verdict is given")
            .at(formula.span)
            .note(format!("the witness was {}", named.collect::<Vec<_>>().join(", ")))
            .hint("this is a fault in foal; please report it together with the program"))
    }

    fn accepts(&mut self, binders: &[Binder], formula: &Term, values: &[Value]) -> Result<bool> {
        let body = self.formula(formula)?;
        let (tracks, body) = self.within(binders, body)?;
        let mut symbols = Vec::new();
        for (binder, value) in binders.iter().zip(values) {
            let codec = Codec::new(&binder.var.shape);
            let mut own = vec![Vec::new(); codec.width()];
            if !codec.encode(value, &mut own) {
                return Ok(false);
            }
            symbols.extend(own);
        }
        self.holds_at(&body, &tracks.into_iter().zip(symbols).collect())
    }

    /// Runs the automata that have been built. A part that has none is decided with its variables fixed.
    fn holds_at(&mut self, formula: &Formula, assignment: &Assignment) -> Result<bool> {
        self.meter.tick(100 + 20 * formula.arguments.len())?;
        for direction in [Direction::Lsd, Direction::Msd] {
            let built =
                |planner: &mut Planner| planner.is_compiled(formula).then(|| planner.compile(formula));
            if let Some(compiled) = self.plan(direction, |planner| built(planner).transpose())? {
                let tracks = self.space.store.tracks(&formula.arguments);
                let tuple: Vec<Vec<u32>> =
                    formula.arguments.iter().map(|var| assignment[var].clone()).collect();
                return Ok(Acceptor::new(&compiled.into_dfa(), direction, &tracks).accepts(&tuple));
            }
        }
        let holds = match self.store().open(formula) {
            Kind::And(operands) => {
                let each = operands.iter().map(|operand| self.holds_at(operand, assignment));
                each.into_iter().find(|holds| *holds != Ok(true)).unwrap_or(Ok(true))?
            }
            Kind::Xor(a, b) => self.holds_at(&a, assignment)? != self.holds_at(&b, assignment)?,
            _ => {
                let store = self.store();
                let mut conjuncts: Vec<Formula> =
                    formula.arguments.iter().map(|var| store.is(*var, &assignment[var])).collect();
                conjuncts.push(Formula { negated: false, ..formula.clone() });
                let sentence = store.exists_here(&formula.arguments.iter().copied().collect(), conjuncts);
                self.holds(&sentence)?
            }
        };
        Ok(holds != formula.negated)
    }
}

#[cfg(test)]
mod tests {
    use crate::base::{Budget, Shape, Span, Value};
    use crate::ir::{Comparison, Set, Term, TermKind};
    use crate::logic::Solver;

    #[test]
    fn a_false_witness_is_refused_with_and_without_a_quantifier() {
        let span = Span::default();
        let [m, n] = ["m", "n"].map(|name| Set::all(Shape::Len, span).binder(name));
        let two = Term::value(Value::int(2), Shape::Len, span);
        let less = |a: &Term, b: &Term| a.compare(Comparison::Less, b);
        let (outer, inner) = (m.var.term(span), n.var.term(span));
        let between = Term::all(vec![less(&two, &inner), less(&inner, &outer)], span);
        let quantified = Term::formula(TermKind::Exists(vec![n], between), span);
        for (formula, least) in [(less(&two, &outer), 3), (quantified, 4)] {
            let (mut solver, binders) = (Solver::new(Budget::default()), [m.clone()]);
            assert_eq!(solver.witness(&binders, &formula), Ok(Some(vec![Value::int(least)])));
            let error = solver.confirm(&binders, &formula, &[Value::int(least - 1)], 1 << 24).unwrap_err();
            assert_eq!(error.notes(), [format!("the witness was m = {}", least - 1)]);
        }
    }
}
