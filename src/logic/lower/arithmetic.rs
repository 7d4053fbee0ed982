//! Exact arithmetic. An integer term is a list of guarded sums, so that a comparison of any number of
//! operations is still one linear atom, and a sequence's value is a case for each of its outputs.

use std::collections::BTreeSet;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};
use rustc_hash::FxHashMap;

use super::{Place, Scope};
use crate::automata::Counter;
use crate::base::{Diagnostic, Result, Shape, Sort, Value};
use crate::ir::{Comparison, Sequence, Set, Term, TermKind};
use crate::logic::formula::{Atom, Formula, SharedTable, Slot, Var};
use crate::logic::solver::Solver;

/// The most values that a remainder, or arithmetic on sequences, may have.
const MOST_CASES: usize = 100_000;

/// Where the guard holds, the term is the sum. The guards of one term exclude each other.
#[derive(Clone)]
pub struct Case {
    guard: Formula,
    sum: Sum,
}

/// Numbers with factors, or else the length of the longest of some tracks; and a constant.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Sum {
    numbers: Vec<(BigInt, Var)>,
    longest: Vec<Var>,
    constant: BigInt,
}

impl Sum {
    fn constant(constant: impl Into<BigInt>) -> Sum {
        Sum { constant: constant.into(), ..Sum::default() }
    }

    fn of(place: Place<'_>) -> Sum {
        match place.shape {
            Shape::Number(_) => Sum { numbers: vec![(1.into(), place.tracks[0])], ..Sum::default() },
            _ => Sum { longest: place.tracks.to_vec(), ..Sum::default() },
        }
    }

    fn plus(mut self, factor: &BigInt, other: &Sum) -> Sum {
        for (own, var) in &other.numbers {
            match self.numbers.iter_mut().find(|term| term.1 == *var) {
                Some(term) => term.0 += own * factor,
                None => self.numbers.push((own * factor, *var)),
            }
        }
        self.longest.extend(&other.longest);
        self.constant += &other.constant * factor;
        self
    }
}

fn always(sum: Sum) -> Vec<Case> {
    vec![Case { guard: Formula::truth(true), sum }]
}

fn too_many_cases() -> Diagnostic {
    Diagnostic::limit(format!("a remainder or a sum of sequences may have at most {MOST_CASES} values"))
}

impl Solver {
    pub(super) fn compare_integers(&mut self, comparison: Comparison, a: &Term, b: &Term) -> Result<Formula> {
        let mut scope = Scope::default();
        let (left, right) = (self.cases(a, &mut scope)?, self.cases(b, &mut scope)?);
        let formula = self.compare_cases(comparison, &left, &right)?;
        Ok(self.close(scope, formula))
    }

    pub(super) fn arithmetic_graph(&mut self, term: &Term, result: Place<'_>) -> Result<Formula> {
        let mut scope = Scope::default();
        let cases = self.cases(term, &mut scope)?;
        let formula = self.compare_cases(Comparison::Equal, &cases, &always(Sum::of(result)))?;
        Ok(self.close(scope, formula))
    }

    /// Each value of a term of shape `Int`, with where it has it.
    pub(in crate::logic) fn integers(&mut self, term: &Term) -> Result<Vec<(Formula, BigInt)>> {
        let cases = self.cases(term, &mut Scope::default())?;
        Ok(cases.into_iter().map(|case| (case.guard, case.sum.constant)).collect())
    }

    fn compare_cases(&mut self, comparison: Comparison, left: &[Case], right: &[Case]) -> Result<Formula> {
        let mut alternatives = Vec::new();
        for a in left {
            self.meter.tick(200 * right.len())?;
            for b in right {
                let atom = self.compare_sums(comparison, &a.sum, &b.sum)?;
                if atom.as_truth() != Some(false) {
                    alternatives.push(self.store().and([a.guard.clone(), b.guard.clone(), atom]));
                }
            }
        }
        Ok(self.store().or(alternatives))
    }

    fn compare_sums(&mut self, comparison: Comparison, a: &Sum, b: &Sum) -> Result<Formula> {
        let is_equation = comparison == Comparison::Equal;
        let excess = &a.constant - &b.constant + u8::from(comparison == Comparison::Less);
        if a.longest.is_empty() && b.longest.is_empty() {
            let numbers = a.clone().plus(&(-1).into(), b).numbers.into_iter();
            return Ok(self.store().linear(
                numbers.map(|(factor, var)| (factor, Slot::Var(var))).collect(),
                -excess,
                is_equation,
            ));
        }
        let is_length = |var: &Var| *self.space.store.sort(var.sort) == Sort::Len;
        Ok(match (&a.longest[..], &b.longest[..]) {
            (left, right) if !is_equation => self.store().lengths(left, excess, right),
            ([x], [y]) if is_length(x) && is_length(y) && excess.is_zero() => self.store().equal(*x, *y),
            ([x], []) if is_length(x) => {
                self.is_value(Place::new(&[*x], &Shape::Len), &Value::Int(-excess))?
            }
            ([], [y]) if is_length(y) => {
                self.is_value(Place::new(&[*y], &Shape::Len), &Value::Int(excess))?
            }
            (left, right) => {
                let both =
                    [self.store().lengths(right, -&excess, left), self.store().lengths(left, excess, right)];
                self.store().and(both)
            }
        })
    }

    fn cases(&mut self, term: &Term, scope: &mut Scope) -> Result<Vec<Case>> {
        if let Some(cases) = self.lowered.integers.get(&term.id) {
            return Ok(cases.clone());
        }
        let conditions = scope.conditions.len() + scope.held.len();
        let cases = self.new_cases(term, scope).map_err(|error| error.at(term.span))?;
        let is_constant = |case: &Case| case.sum.numbers.is_empty() && case.sum.longest.is_empty();
        if term.shape == Shape::Int
            && conditions == scope.conditions.len() + scope.held.len()
            && cases.iter().all(is_constant)
        {
            self.lowered.integers.insert(term.id, cases.clone());
        }
        Ok(cases)
    }

    fn new_cases(&mut self, term: &Term, scope: &mut Scope) -> Result<Vec<Case>> {
        self.meter.tick(200)?;
        match &term.kind {
            TermKind::Value(Value::Int(constant)) => Ok(always(Sum::constant(constant.clone()))),
            TermKind::Undefined => Ok(Vec::new()),
            TermKind::Length(operand) => {
                let tracks = self.hold(operand, scope)?;
                Ok(always(Sum { longest: self.store().long_tracks(&tracks), ..Sum::default() }))
            }
            TermKind::Sum(operands) => {
                operands.iter().try_fold(always(Sum::default()), |sums, (factor, operand)| {
                    let cases = self.cases(operand, scope)?;
                    self.combine(&sums, &cases, |_, a, b| Ok(always(a.clone().plus(factor, b))))
                })
            }
            TermKind::Product(factor, operand) => {
                let (factors, cases) = (self.cases(factor, scope)?, self.cases(operand, scope)?);
                self.combine(&factors, &cases, |_, factor, sum| {
                    Ok(always(Sum::default().plus(&factor.constant, sum)))
                })
            }
            TermKind::Quotient(dividend, divisor) | TermKind::Remainder(dividend, divisor) => {
                let wants_quotient = matches!(term.kind, TermKind::Quotient(..));
                let mut own = Scope::default();
                let (dividends, divisors) = (self.cases(dividend, &mut own)?, self.cases(divisor, scope)?);
                let mut cases = self.combine(&dividends, &divisors, |solver, dividend, divisor| {
                    solver.divide(dividend, &divisor.constant, wants_quotient, &mut own)
                })?;
                if term.shape == Shape::Int {
                    // Its cases are constants, so each guard can take the dividend's helpers with it.
                    for case in &mut cases {
                        let copy = Scope {
                            helpers: own.helpers.clone(),
                            conditions: own.conditions.clone(),
                            ..Scope::default()
                        };
                        case.guard = self.close(copy, case.guard.clone());
                    }
                } else {
                    scope.helpers.extend(own.helpers);
                    scope.conditions.extend(own.conditions);
                }
                Ok(cases)
            }
            TermKind::Index(sequence, indices) => self.outputs(sequence, indices),
            TermKind::SizeModulo(set, modulus) => self.size_modulo(set, *modulus),
            TermKind::If(_, first, second) | TermKind::Otherwise(first, second)
                if term.shape == Shape::Int =>
            {
                let condition = match &term.kind {
                    TermKind::If(condition, ..) => self.formula(condition)?,
                    _ => self.is_defined(first)?,
                };
                let mut cases = Vec::new();
                for (branch, taken) in [(first, condition.clone()), (second, !condition)] {
                    for (guard, value) in self.integers(branch)? {
                        cases.push(Case {
                            guard: self.store().and([taken.clone(), guard]),
                            sum: Sum::constant(value),
                        });
                    }
                }
                self.merged(cases)
            }
            _ => Ok(always(Sum::of(Place::new(&self.hold(term, scope)?, &term.shape)))),
        }
    }

    /// The cases of an operation, from every pair of its operands' cases.
    fn combine(
        &mut self,
        left: &[Case],
        right: &[Case],
        mut operation: impl FnMut(&mut Solver, &Sum, &Sum) -> Result<Vec<Case>>,
    ) -> Result<Vec<Case>> {
        let mut cases = Vec::new();
        for (a, b) in left.iter().flat_map(|a| right.iter().map(move |b| (a, b))) {
            self.meter.tick(1000)?;
            for Case { guard, sum } in operation(self, &a.sum, &b.sum)? {
                cases.push(Case { guard: self.store().and([a.guard.clone(), b.guard.clone(), guard]), sum });
            }
        }
        self.merged(cases)
    }

    /// One case for each distinct sum.
    fn merged(&mut self, cases: Vec<Case>) -> Result<Vec<Case>> {
        let mut places = FxHashMap::default();
        let mut groups: Vec<(Sum, Vec<Formula>)> = Vec::new();
        for Case { guard, sum } in cases {
            let place = *places.entry(sum).or_insert_with_key(|sum| {
                groups.push((sum.clone(), Vec::new()));
                groups.len() - 1
            });
            groups[place].1.push(guard);
        }
        if groups.len() > MOST_CASES {
            return Err(too_many_cases());
        }
        Ok(groups.into_iter().map(|(sum, guards)| Case { guard: self.store().or(guards), sum }).collect())
    }

    /// The quotient or the remainder. What `scope` gains always has exactly one solution.
    fn divide(
        &mut self,
        dividend: &Sum,
        divisor: &BigInt,
        wants_quotient: bool,
        scope: &mut Scope,
    ) -> Result<Vec<Case>> {
        if divisor.is_zero() {
            return Ok(Vec::new());
        }
        if !dividend.longest.is_empty() {
            let modulus = divisor
                .magnitude()
                .to_u64()
                .filter(|&k| k <= MOST_CASES as u64)
                .ok_or_else(too_many_cases)?;
            let case = |remainder| Case {
                guard: self.store().apply(Atom::LengthModulo { modulus, remainder }, &dividend.longest),
                sum: Sum::constant((&dividend.constant + remainder).mod_floor(divisor)),
            };
            return Ok((0..modulus).map(case).collect());
        }
        // Whole multiples of the divisor are taken out first, so that what is left to divide is never negative.
        let (sign, positive) = (divisor.signum(), divisor.abs());
        let (whole, constant) = (&dividend.constant * &sign).div_mod_floor(&positive);
        let (mut quotient, mut rest) = (Sum::constant(whole), Sum::constant(constant));
        for (factor, var) in &dividend.numbers {
            let (whole, factor) = (factor * &sign).div_mod_floor(&positive);
            quotient.numbers.push((whole, *var));
            rest.numbers.extend((!factor.is_zero()).then_some((factor, *var)));
        }
        if let Some(&(_, like)) = rest.numbers.first() {
            let helper = self.store().fresh(like.sort);
            quotient.numbers.push((BigInt::one(), helper));
            rest.numbers.push((-&positive, helper));
            scope.helpers.push(helper);
            scope.conditions.push(self.compare_sums(Comparison::LessOrEqual, &Sum::default(), &rest)?);
            scope.conditions.push(self.compare_sums(Comparison::Less, &rest, &Sum::constant(positive))?);
        }
        Ok(always(if wants_quotient { quotient } else { Sum::default().plus(&sign, &rest) }))
    }

    fn outputs(&mut self, sequence: &Sequence, indices: &[Term]) -> Result<Vec<Case>> {
        let table = &sequence.table;
        let shapes = if indices.len() == 1 { vec![&table.shape] } else { table.shape.slots() };
        let mut cases = Vec::new();
        for output in table.states.iter().map(|state| state.output).collect::<BTreeSet<i64>>() {
            let mut scope = Scope::default();
            let tracks = self.hold_all(indices, shapes.clone(), &mut scope)?;
            let atom = self.store().apply(Atom::Table(SharedTable(table.clone()), Some(output)), &tracks);
            cases.push(Case { guard: self.close(scope, atom), sum: Sum::constant(output) });
        }
        Ok(cases)
    }

    fn size_modulo(&mut self, set: &Set, modulus: u64) -> Result<Vec<Case>> {
        if set.free.is_empty() {
            let size = self.relation(set)?.size(&self.meter)?;
            return Ok(size.map_or_else(Vec::new, |size| always(Sum::constant(size % modulus))));
        }
        if modulus > MOST_CASES as u64 {
            return Err(too_many_cases());
        }
        let case = |remainder| {
            Ok(Case {
                guard: self.count(set, Counter::Remainder { modulus, remainder })?,
                sum: Sum::constant(remainder),
            })
        };
        (0..modulus).map(case).collect()
    }
}
