//! Sequences that obey a numeration's recurrence, and the automaton of its greedy digit strings.
//!
//! Read from the top, a string of digits is worth `V(m)` if `m` more digits follow, and `V` obeys the same
//! recurrence as the place values `U`. So it is known by its first few terms, and those are the state of an
//! automaton. A state is given up only when [`Places::stays_above`] has proved that no `m` can save it. That
//! leaves finitely many for a Pisot recurrence, where the part of `V` that does not grow like `U` is bounded.

use num_traits::ToPrimitive;
use smallvec::SmallVec;

use super::{Builder, Built, Result};
use crate::automata::Next;
use crate::base::{Direction, Numeration, Stop};

/// The first terms of a sequence that obeys the recurrence, as many as it has coefficients.
pub type Terms = SmallVec<[i64; 4]>;

pub const TOO_LARGE: Stop = Stop::Size("the factors of a linear constraint are too large");

/// A numeration's recurrence, with what can be proved from the signs of its coefficients.
pub struct Places<'a> {
    coefficients: &'a [i64],
    pub first: &'a [i64],
    /// No coefficient is negative, so a sum of late terms is at least the least of them.
    keeps_signs: bool,
    /// Every initial sum of the coefficients is positive, so terms that are not negative and rise go on rising.
    keeps_rising: bool,
}

impl Places<'_> {
    /// Terms beyond this are not trusted to fit 64 bits after another step.
    const GREATEST: i64 = 1 << 44;

    pub fn new(numeration: &Numeration) -> Places<'_> {
        let coefficients = numeration.coefficients();
        let mut sums =
            coefficients.iter().scan(0i128, |sum, &c| Some(*sum + i128::from(c)).inspect(|new| *sum = *new));
        let keeps_signs = coefficients.iter().all(|&c| c >= 0);
        Places {
            coefficients,
            first: numeration.first(),
            keeps_signs,
            keeps_rising: sums.all(|sum| sum >= 1),
        }
    }

    /// Whether it is proved that no place needs a digit beyond the numeration's.
    pub fn has_digits(&self, digits: u32) -> bool {
        let Some(later) = self.shifted(self.first.into(), 0) else { return false };
        let room = self.first.iter().zip(later).map(|(&place, next)| place * i64::from(digits) - next);
        self.stays_above(room.collect(), 0, 32)
    }

    /// Whether all roots of the recurrence but the greatest seem to lie inside the unit circle. This is in floating
    /// point, so it only tells how much work is worth trying.
    pub fn seems_pisot(&self) -> bool {
        // Dividing the polynomial by `x - root` leaves these coefficients, and last the remainder.
        let divided = |root: f64| -> Vec<f64> {
            let next = |last: &mut f64, &c: &i64| Some(*last * root - c as f64).inspect(|new| *last = *new);
            self.coefficients.iter().scan(1.0, next).collect()
        };
        let (mut low, mut high) = (1.0, self.coefficients.iter().map(|c| c.abs() as f64).sum::<f64>() + 1.0);
        for _ in 0..100 {
            let middle = f64::midpoint(low, high);
            *(if divided(middle).last() < Some(&0.0) { &mut low } else { &mut high }) = middle;
        }
        // The recurrence of the other roots must die away.
        let others = &divided(high)[..self.coefficients.len() - 1];
        let mut terms = vec![0.0; others.len()];
        terms.push(1.0);
        for _ in 0..2000 {
            terms.push(-terms.iter().rev().zip(others).map(|(term, c)| term * c).sum::<f64>());
        }
        terms[terms.len() - others.len()..].iter().all(|term| term.abs() < 1e-3)
    }

    /// The sequence from its second term on, plus `digit` times the place values; none if that is too large.
    pub fn shifted(&self, mut terms: Terms, digit: i64) -> Option<Terms> {
        let products =
            terms.iter().rev().zip(self.coefficients).map(|(&t, &c)| i128::from(t) * i128::from(c));
        let next = products.sum::<i128>().to_i64()?;
        terms.remove(0);
        terms.push(next);
        self.plus(&terms, digit)
    }

    /// The sequence plus `factor` times the place values.
    pub fn plus(&self, terms: &[i64], factor: i64) -> Option<Terms> {
        let sum = |(&term, &place): (&i64, &i64)| term.checked_add(place.checked_mul(factor)?);
        terms.iter().zip(self.first).map(|pair| sum(pair).filter(|sum| sum.abs() < Self::GREATEST)).collect()
    }

    /// True only if every term is at least `least`: the first few are, and then a window of them is also not
    /// negative and of a kind that the recurrence keeps. At most `depth` windows are tried.
    pub fn stays_above(&self, mut terms: Terms, least: i64, depth: usize) -> bool {
        for _ in 0..depth {
            if terms.iter().any(|&term| term < least) {
                return false;
            }
            if terms.iter().all(|&term| term >= 0)
                && (self.keeps_signs || self.keeps_rising && terms.is_sorted())
            {
                return true;
            }
            match self.shifted(terms, 0) {
                Some(later) => terms = later,
                None => return false,
            }
        }
        false
    }

    /// Whether it is proved that `terms(m) + factor * (U(m) - 1) >= least` for all `m`.
    pub fn surely(&self, terms: &[i64], factor: i64, least: i64) -> bool {
        terms[0] >= least
            && self.plus(terms, factor).is_some_and(|sum| self.stays_above(sum, least + factor, 24))
    }
}

pub fn negated(terms: &[i64]) -> Terms {
    terms.iter().map(|term| -term).collect()
}

/// Fails if `overflowed` was set while `dfa` was built.
pub fn checked<T>(dfa: Result<T>, overflowed: &std::cell::Cell<bool>) -> Result<T> {
    if overflowed.get() { Err(TOO_LARGE) } else { dfa }
}

impl Builder<'_> {
    /// A string is greedy if each of its suffixes is worth less than the next place.
    pub(super) fn valid_digits(&self, numeration: &Numeration) -> Built {
        let digits = numeration.digit_count();
        if numeration.base().is_some() {
            let dfa = self.engine.build(
                self.tracks,
                (),
                |(), _, digit| Next::require(digit < digits, ()),
                |()| true,
            )?;
            return Ok((dfa, self.direction));
        }
        // The state holds, for each suffix begun and not yet safe, the next place less what it has shown.
        let places = Places::new(numeration);
        let overflowed = std::cell::Cell::new(false);
        let read = |rooms: &Vec<Terms>, _, digit: u32| {
            let mut next = Vec::new();
            self.engine.meter.count(600 * rooms.len());
            for room in rooms.iter().cloned().chain([places.first.into()]) {
                let Some(room) = places.shifted(room, -i64::from(digit)) else {
                    overflowed.set(true);
                    return Next::Reject;
                };
                if digit >= digits || places.surely(&negated(&room), 0, 0) {
                    return Next::Reject;
                }
                // What follows is itself greedy, so it is worth at most `U(m) - 1`.
                next.extend((!places.surely(&room, -1, 1)).then_some(room));
            }
            next.sort_unstable();
            next.dedup();
            Next::State(next)
        };
        let dfa =
            self.engine.build(self.tracks, Vec::new(), read, |rooms| rooms.iter().all(|room| room[0] >= 1));
        Ok((checked(dfa, &overflowed)?, Direction::Msd))
    }
}
