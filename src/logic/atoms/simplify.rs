//! The constructors of atoms, which fold constants and repeated variables and choose one form among equals.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};
use rustc_hash::FxHashSet;

use super::translate;
use crate::base::Sort;
use crate::logic::formula::{Atom, Constant, Formula, Kind, Order, Slot, SortId, Var, unpadded};
use crate::logic::store::Store;

/// The terms of a sum, a constant, and whether the sum is equal to that or else at most that.
type Constraint = (Vec<(BigInt, Slot)>, BigInt, bool);

impl Store {
    pub fn apply(&mut self, atom: Atom, vars: &[Var]) -> Formula {
        self.atom(atom, vars.iter().copied().map(Slot::Var).collect())
    }

    pub fn equal(&mut self, a: Var, b: Var) -> Formula {
        self.apply(Atom::Order(Order::Equal), &[a, b])
    }

    /// `symbols` may end in padding.
    pub fn is(&mut self, var: Var, symbols: &[u32]) -> Formula {
        self.apply(Atom::Is(unpadded(symbols)), &[var])
    }

    /// `len(left) + offset <= len(right)`. Tags have no length.
    pub fn lengths(&mut self, left: &[Var], offset: BigInt, right: &[Var]) -> Formula {
        let [left, right] = [left, right].map(|vars| self.long_tracks(vars));
        self.apply(Atom::Lengths { left: left.len(), offset }, &[left, right].concat())
    }

    pub fn long_tracks(&self, vars: &[Var]) -> Vec<Var> {
        vars.iter().copied().filter(|var| !matches!(self.sort(var.sort), Sort::Tag(_))).collect()
    }

    pub fn atom(&mut self, atom: Atom, slots: Vec<Slot>) -> Formula {
        match (&atom, &slots[..]) {
            (Atom::Is(expected), [Slot::Constant(_, found)]) => Formula::truth(expected == found),
            (Atom::Order(order), [a, b]) if a == b => Formula::truth(*order != Order::Less),
            (
                Atom::Order(Order::Equal),
                [Slot::Constant(from, constant), other] | [other, Slot::Constant(from, constant)],
            ) => match self.translated(constant, *from, other.sort()) {
                Some(constant) => self.atom(Atom::Is(constant), vec![other.clone()]),
                None => Formula::truth(false),
            },
            (Atom::Between(before, after), [Slot::Constant(from, middle), whole]) => {
                match self.translated(middle, *from, whole.sort()) {
                    Some(middle) => self
                        .atom(Atom::Is([&before[..], &middle, after].concat().into()), vec![whole.clone()]),
                    None => Formula::truth(false),
                }
            }
            (Atom::Between(before, after), [middle, Slot::Constant(from, whole)]) => {
                match whole.strip_prefix(&before[..]).and_then(|rest| rest.strip_suffix(&after[..])) {
                    Some(rest) => self.atom(
                        Atom::Order(Order::Equal),
                        vec![middle.clone(), Slot::Constant(*from, rest.into())],
                    ),
                    None => Formula::truth(false),
                }
            }
            (Atom::Order(Order::Less), [a, b]) if matches!(self.sort(a.sort()), Sort::Number(_)) => {
                self.linear(vec![(1.into(), a.clone()), ((-1).into(), b.clone())], (-1).into(), false)
            }
            (Atom::Linear { factors, constant, is_equation }, _) => {
                self.linear(factors.iter().cloned().zip(slots).collect(), constant.clone(), *is_equation)
            }
            (Atom::Lengths { left, offset }, _) => {
                self.compare_lengths(&slots[..*left], offset.clone(), &slots[*left..])
            }
            (Atom::LengthModulo { remainder, .. }, []) => Formula::truth(*remainder == 0),
            _ => self.make(Kind::Atom(atom, slots)),
        }
    }

    /// None if the other sort lacks one of its symbols.
    fn translated(&self, constant: &[u32], from: SortId, to: SortId) -> Option<Constant> {
        constant.iter().map(|&symbol| translate(self.sort(from), self.sort(to), symbol)).collect()
    }

    fn compare_lengths(&mut self, left: &[Slot], offset: BigInt, right: &[Slot]) -> Formula {
        let [(mut left, least_left), (right, least_right)] = [left, right].map(|slots| {
            let mut seen = FxHashSet::default();
            let vars: Vec<Var> = slots.iter().filter_map(Slot::var).filter(|&var| seen.insert(var)).collect();
            let lengths = slots
                .iter()
                .map(|slot| if let Slot::Constant(_, constant) = slot { constant.len() } else { 0 });
            (vars, BigInt::from(lengths.max().unwrap_or(0)))
        });
        // A constant on either side makes a comparison of its own.
        let plain = |store: &mut Store, left: &[Var], offset: BigInt, right: &[Var]| match (left, right) {
            ([], _) if !offset.is_positive() => Formula::truth(true),
            (_, []) if offset.is_positive() => Formula::truth(false),
            _ => {
                let slots = left.iter().chain(right).copied().map(Slot::Var).collect();
                store.make(Kind::Atom(Atom::Lengths { left: left.len(), offset }, slots))
            }
        };
        if !offset.is_positive() {
            left.retain(|var| !right.contains(var));
        } else if right.iter().all(|var| left.contains(var)) && least_right.is_zero() {
            return Formula::truth(false);
        }
        let mut sides = vec![(left, offset.clone())];
        sides.extend(least_left.is_positive().then(|| (Vec::new(), offset + least_left)));
        let mut conjuncts = Vec::new();
        for (left, offset) in sides {
            let below_constant =
                least_right.is_positive().then(|| plain(self, &left, &offset - &least_right, &[]));
            let below_tracks = plain(self, &left, offset, &right);
            conjuncts.push(self.or(below_constant.into_iter().chain([below_tracks])));
        }
        self.and(conjuncts)
    }

    /// The sum of the terms is equal to `constant`, or else at most that.
    pub fn linear(&mut self, terms: Vec<(BigInt, Slot)>, mut constant: BigInt, is_equation: bool) -> Formula {
        let mut sums: BTreeMap<Var, (usize, BigInt)> = BTreeMap::new();
        for (place, (factor, slot)) in terms.into_iter().enumerate() {
            match (&slot, self.sort(slot.sort())) {
                (Slot::Constant(_, digits), Sort::Number(numeration)) => {
                    constant -= factor * numeration.number(digits)
                }
                _ => slot
                    .var()
                    .into_iter()
                    .for_each(|var| sums.entry(var).or_insert((place, 0.into())).1 += &factor),
            }
        }
        let mut sums: Vec<_> = sums.into_iter().filter(|(_, (_, factor))| !factor.is_zero()).collect();
        sums.sort_by_key(|(_, (place, _))| *place);
        let (vars, mut factors): (Vec<Var>, Vec<BigInt>) =
            sums.into_iter().map(|(var, sum)| (var, sum.1)).unzip();
        let Some(first) = factors.first() else {
            return Formula::truth(if is_equation { constant.is_zero() } else { !constant.is_negative() });
        };
        let mut divisor = factors.iter().fold(BigInt::zero(), |divisor, factor| divisor.gcd(factor));
        if is_equation && first.is_negative() {
            divisor = -divisor;
        }
        if is_equation && !constant.is_multiple_of(&divisor) {
            return Formula::truth(false);
        }
        factors.iter_mut().for_each(|factor| *factor /= &divisor);
        constant = constant.div_floor(&divisor);
        if constant.is_negative() && factors.iter().all(Signed::is_positive) {
            return Formula::truth(false);
        }
        if !is_equation && !constant.is_negative() && factors.iter().all(Signed::is_negative) {
            return Formula::truth(true);
        }
        let Sort::Number(numeration) = self.sort(vars[0].sort) else { return Formula::truth(false) };
        let digits: Constant = numeration.digits(constant.magnitude()).into();
        let mut slots: Vec<Slot> = vars.iter().copied().map(Slot::Var).collect();
        let small: Vec<Option<i8>> = factors.iter().chain([&constant]).map(BigInt::to_i8).collect();
        let (atom, negated) = match (&small[..], is_equation) {
            ([_, _], true) => (Atom::Is(digits), false),
            ([Some(1), Some(-1), Some(0)], true) => (Atom::Order(Order::Equal), false),
            ([Some(a @ (1 | -1)), Some(b), Some(c @ (0 | -1))], false) if *a == -b => {
                // `x <= y` is `not y < x`.
                if (*a == 1) == (*c == 0) {
                    slots.reverse();
                }
                (Atom::Order(Order::Less), *c == 0)
            }
            _ => {
                // Reading from the top, every value below the constant would be a state; as a track it costs its digits.
                if constant.magnitude()
                    > &(factors.iter().map(BigInt::magnitude).sum::<num_bigint::BigUint>() + 16u32)
                {
                    factors.push(-constant.signum());
                    slots.push(Slot::Constant(vars[0].sort, digits));
                    constant.set_zero();
                }
                (Atom::Linear { factors, constant, is_equation }, false)
            }
        };
        self.make(Kind::Atom(atom, slots)).negated_if(negated)
    }

    /// A linear atom or an order of numbers, without its sign.
    fn constraint(&self, formula: &Formula) -> Option<Constraint> {
        let Kind::Atom(atom, slots) = &*self.node(formula.node).kind else { return None };
        let own = |slot: &Slot| {
            slot.var().map_or(slot.clone(), |var| Slot::Var(formula.arguments[var.index as usize]))
        };
        let (factors, constant, is_equation) = match (atom, self.sort(slots[0].sort())) {
            (Atom::Linear { factors, constant, is_equation }, _) => {
                (factors.clone(), constant.clone(), *is_equation)
            }
            (Atom::Order(order), Sort::Number(_)) => (
                vec![1.into(), (-1).into()],
                (-i8::from(*order == Order::Less)).into(),
                *order == Order::Equal,
            ),
            _ => return None,
        };
        Some((factors.into_iter().zip(slots.iter().map(own)).collect(), constant, is_equation))
    }

    /// The conjunction without a bound number that one equation gives and only linear constraints use.
    pub fn solve_equation(&mut self, conjuncts: &[Formula], bound: &FxHashSet<Var>) -> Option<Formula> {
        /// Beyond this, a sum of many terms would be copied into many constraints.
        const MOST_CONJUNCTS: usize = 16;
        let constraints: Vec<_> = conjuncts.iter().take(MOST_CONJUNCTS).map(|c| self.constraint(c)).collect();
        let only_linear = |var: &Var| {
            let mut users =
                conjuncts.iter().enumerate().filter(|(_, conjunct)| conjunct.arguments.contains(var));
            users.all(|(index, _)| constraints.get(index).is_some_and(Option::is_some))
        };
        let (sum, total, sign, var) =
            conjuncts.iter().zip(&constraints).find_map(|(conjunct, constraint)| {
                let (terms, constant, _) =
                    constraint.as_ref().filter(|constraint| constraint.2 && !conjunct.negated)?;
                let units = terms.iter().filter(|(factor, _)| factor.magnitude().is_one());
                let mut vars = units.filter_map(|(factor, slot)| Some((factor, slot.var()?)));
                let (sign, var) = vars.find(|(_, var)| bound.contains(var) && only_linear(var))?;
                Some((terms.clone(), constant.clone(), sign.clone(), var))
            })?;
        let eliminate = |store: &mut Store, (mut terms, constant, is_equation): Constraint| {
            let own: BigInt = terms.iter().filter(|term| term.1.var() == Some(var)).map(|term| &term.0).sum();
            let times = -own * &sign;
            terms.extend(sum.iter().map(|(factor, slot)| (factor * &times, slot.clone())));
            store.linear(terms, constant + &total * times, is_equation)
        };
        let mut solved = vec![eliminate(self, (vec![((-1).into(), Slot::Var(var))], 0.into(), false))];
        for (index, conjunct) in conjuncts.iter().enumerate() {
            solved.push(
                match constraints.get(index).cloned().flatten().filter(|_| conjunct.arguments.contains(&var))
                {
                    Some(constraint) => eliminate(self, constraint).negated_if(conjunct.negated),
                    None => conjunct.clone(),
                },
            );
        }
        Some(self.and(solved))
    }
}
