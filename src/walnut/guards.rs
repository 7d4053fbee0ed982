//! Decides which guards against negative subterms are needed, by comparing linear forms.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use super::formula::{Nature, Term, TermKind};
use super::variables::Variable;
use crate::syntax::ast::{Comparison, Expr};

/// How many of the latest facts are tried for each guard, so that long conjunctions take linear time.
const FACTS_TRIED: usize = 64;

/// A sum of multiples of atoms, and a constant. As a fact it says that this is not negative.
#[derive(Clone, Default)]
pub struct Linear {
    constant: BigInt,
    factors: BTreeMap<Atom, BigInt>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Atom {
    Variable(Variable),
    /// One occurrence of a term that is not linear.
    Other {
        address: *const Term,
        natural: bool,
    },
}

/// A formula that Walnut's meaning needs, and the fact that it states.
pub struct Guard {
    pub formula: Expr,
    pub fact: Linear,
}

impl Linear {
    pub fn of(term: &Term) -> Linear {
        let mut linear = Linear::default();
        linear.add(term, &1.into());
        linear
    }

    pub fn add(&mut self, term: &Term, factor: &BigInt) {
        let atom = match (&term.nature, &term.kind) {
            (Nature::Constant(value, _), _) => return self.constant += value * factor,
            (_, TermKind::Negate(operand)) => return self.add(operand, &-factor),
            (_, TermKind::Sum(operands)) => {
                let opposite = -factor;
                return operands
                    .iter()
                    .for_each(|(minus, each)| self.add(each, if *minus { &opposite } else { factor }));
            }
            (_, TermKind::Product(left, right)) => match (&left.nature, &right.nature) {
                (Nature::Constant(value, _), _) => return self.add(right, &(factor * value)),
                (_, Nature::Constant(value, _)) => return self.add(left, &(factor * value)),
                _ => Atom::Other { address: term, natural: term.is_natural() },
            },
            (_, TermKind::Variable(variable)) => Atom::Variable(*variable),
            _ => Atom::Other { address: term, natural: term.is_natural() },
        };
        *self.factors.entry(atom).or_default() += factor;
    }

    /// What a true comparison says.
    pub fn facts(left: &Term, comparison: Comparison, right: &Term) -> Vec<Linear> {
        let excess = |high: &Term, low: &Term, margin: i32| {
            let mut linear = Linear::of(high);
            linear.add(low, &(-1).into());
            linear.constant -= margin;
            linear
        };
        match comparison {
            Comparison::Equal => vec![excess(left, right, 0), excess(right, left, 0)],
            Comparison::Less => vec![excess(right, left, 1)],
            Comparison::LessOrEqual => vec![excess(right, left, 0)],
            Comparison::Greater => vec![excess(left, right, 1)],
            Comparison::GreaterOrEqual => vec![excess(left, right, 0)],
            _ => Vec::new(),
        }
    }

    /// Is it `fact` plus something that is never negative?
    fn follows_from(&self, fact: &Linear) -> bool {
        let zero = BigInt::zero();
        let harmless = |atom: &Atom| {
            let surplus = self.factors.get(atom).unwrap_or(&zero) - fact.factors.get(atom).unwrap_or(&zero);
            surplus.is_zero() || surplus.is_positive() && !matches!(atom, Atom::Other { natural: false, .. })
        };
        self.constant >= fact.constant && self.factors.keys().chain(fact.factors.keys()).all(harmless)
    }
}

/// The formulas of those guards that follow neither from `facts` nor from a guard that stays.
/// Their facts join `facts`.
pub fn needed(mut guards: Vec<Guard>, facts: &mut Vec<Linear>) -> Vec<Expr> {
    let nothing = Linear::default();
    let mut kept = Vec::new();
    guards.reverse();
    while let Some(guard) = guards.pop() {
        let undecided = guards.iter().rev().map(|later| &later.fact).take(FACTS_TRIED);
        let established = facts.iter().rev().take(FACTS_TRIED);
        if !established.chain(undecided).chain([&nothing]).any(|fact| guard.fact.follows_from(fact)) {
            kept.push(guard.formula);
            facts.push(guard.fact);
        }
    }
    kept
}
