//! A linear constraint as one automaton, whose states are carries.

use std::cell::Cell;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::numeration::{Places, TOO_LARGE, Terms, checked, negated};
use super::{Builder, Built};
use crate::automata::Next;
use crate::base::{Direction, Numeration, Sort};

/// `factors · x = constant`, or `<=`.
struct Constraint {
    factors: Vec<i64>,
    constant: i64,
    is_equation: bool,
}

impl Builder<'_> {
    pub(super) fn linear(&self, factors: &[BigInt], constant: &BigInt, is_equation: bool) -> Built {
        let small = |number: &BigInt| number.to_i32().map(i64::from).ok_or(TOO_LARGE);
        let factors = factors.iter().map(small).collect::<Result<_, _>>()?;
        let constraint = Constraint { factors, constant: small(constant)?, is_equation };
        let Sort::Number(numeration) = self.sorts[0] else { return Err(TOO_LARGE) };
        match (numeration.base(), self.direction) {
            (Some(base), Direction::Lsd) => self.upwards(&constraint, base),
            _ => self.downwards(&constraint, numeration),
        }
    }

    /// The state is the constant that the higher digits must meet.
    fn upwards(&self, Constraint { factors, constant, is_equation }: &Constraint, base: u32) -> Built {
        let read = |&rest: &i64, track: usize, digit: u32| {
            let rest = rest - factors[track] * i64::from(digit);
            if track + 1 < factors.len() {
                return Next::require(digit < base, rest);
            }
            Next::require(
                digit < base && (!is_equation || rest % i64::from(base) == 0),
                rest.div_euclid(base.into()),
            )
        };
        let accepts = |&rest: &i64| if *is_equation { rest == 0 } else { rest >= 0 };
        Ok((self.engine.build(self.tracks, *constant, read, accepts)?, Direction::Lsd))
    }

    /// The state is what the digits so far are worth (see [`super::numeration`]). The `m` greedy digits that
    /// follow on a track add between 0 and `U(m) - 1` times its factor.
    fn downwards(&self, constraint: &Constraint, numeration: &Numeration) -> Built {
        let Constraint { factors, constant, is_equation } = constraint;
        let places = Places::new(numeration);
        let positive: i64 = factors.iter().filter(|&&factor| factor > 0).sum();
        let negative: i64 = factors.iter().filter(|&&factor| factor < 0).sum();
        let overflowed = Cell::new(false);
        let read = |worth: &Terms, track: usize, digit: u32| {
            self.engine.meter.count(20 * worth.len() * worth.len());
            let added = factors[track] * i64::from(digit);
            let worth =
                if track == 0 { places.shifted(worth.clone(), added) } else { places.plus(worth, added) };
            let Some(worth) = worth else {
                overflowed.set(true);
                return Next::Reject;
            };
            if digit >= numeration.digit_count() || overflowed.get() {
                Next::Reject
            } else if track + 1 < factors.len() {
                Next::State(worth)
            } else if places.surely(&worth, negative, constant + 1) {
                Next::Reject
            } else if places.surely(&negated(&worth), -positive, i64::from(*is_equation) - constant) {
                Next::verdict(!is_equation)
            } else {
                Next::State(worth)
            }
        };
        let accepts =
            |worth: &Terms| if *is_equation { worth[0] == *constant } else { worth[0] <= *constant };
        let dfa = self.engine.build(self.tracks, places.first.iter().map(|_| 0).collect(), read, accepts);
        Ok((checked(dfa, &overflowed)?, Direction::Msd))
    }
}
