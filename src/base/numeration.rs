//! Greedy numerations whose place values follow a linear recurrence.

use std::fmt;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use super::{Diagnostic, Result};

/// The order in which an automaton reads positions. Words and lengths count as `Lsd`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Position 0 first, and padding last.
    Lsd,
    /// Padding first, and position 0 last.
    Msd,
}

impl Direction {
    pub fn opposite(self) -> Direction {
        match self {
            Direction::Lsd => Direction::Msd,
            Direction::Msd => Direction::Lsd,
        }
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Direction::Lsd { "lsd" } else { "msd" })
    }
}

/// A way to write the natural numbers. Equal arguments give equal numerations.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Numeration(Arc<Recurrence>);

#[derive(Debug, PartialEq, Eq, Hash)]
struct Recurrence {
    direction: Direction,
    first: Vec<i64>,
    coefficients: Vec<i64>,
    digits: u32,
}

impl Numeration {
    /// The most digits that a numeration may have.
    pub const MAX_DIGITS: u32 = 1024;
    /// The most terms that a recurrence may have.
    pub const MAX_ORDER: usize = 16;
    /// How many place values are looked at to find the digits. The engine proves that no later one needs more.
    const SAMPLE: usize = 64;

    /// Place values start with `first`; the latest term's coefficient comes first.
    pub fn new(direction: Direction, first: Vec<i64>, coefficients: Vec<i64>) -> Result<Numeration> {
        if first.is_empty() || first.len() != coefficients.len() {
            return Err(Diagnostic::error("a recurrence needs as many first place values as coefficients")
                .hint("the Fibonacci numeration is `numbers(msd, [1, 2], [1, 1])`"));
        }
        if first.len() > Self::MAX_ORDER {
            return Err(Diagnostic::limit(format!(
                "a recurrence may have at most {} terms",
                Self::MAX_ORDER
            )));
        }
        let mut recurrence = Recurrence { direction, first, coefficients, digits: 0 };
        let places: Vec<BigInt> = recurrence.places().take(Self::SAMPLE).collect();
        if recurrence.first[0] != 1 || !places.is_sorted_by(|a, b| a < b) {
            return Err(Diagnostic::error("place values must start at 1 and grow strictly"));
        }
        let digits = places.windows(2).map(|pair| pair[1].div_ceil(&pair[0])).max();
        recurrence.digits = digits
            .and_then(|digits| digits.to_u32())
            .filter(|&digits| digits <= Self::MAX_DIGITS)
            .ok_or_else(|| {
                Diagnostic::limit(format!("a numeration may have at most {} digits", Self::MAX_DIGITS))
            })?;
        Ok(Numeration(Arc::new(recurrence)))
    }

    /// The numeration whose place values are the powers of `base`.
    pub fn of_base(direction: Direction, base: i64) -> Result<Numeration> {
        Numeration::new(direction, vec![1], vec![base])
    }

    pub fn direction(&self) -> Direction {
        self.0.direction
    }

    pub fn first(&self) -> &[i64] {
        &self.0.first
    }

    pub fn coefficients(&self) -> &[i64] {
        &self.0.coefficients
    }

    /// Digits run from 0 to one less than this.
    pub fn digit_count(&self) -> u32 {
        self.0.digits
    }

    /// The base, if the place values are its powers.
    pub fn base(&self) -> Option<u32> {
        (self.0.first.len() == 1).then_some(self.0.digits)
    }

    /// All place values, from 1 upwards.
    pub fn places(&self) -> impl Iterator<Item = BigInt> {
        self.0.places()
    }

    /// The greedy digits of `number`, least significant first and without leading zeros.
    pub fn digits(&self, number: &BigUint) -> Vec<u32> {
        if number.is_zero() {
            return Vec::new();
        }
        if let Some(base @ ..=256) = self.base() {
            return number.to_radix_le(base).into_iter().map(u32::from).collect();
        }
        let mut rest = BigInt::from(number.clone());
        let places: Vec<BigInt> = self.places().take_while(|place| *place <= rest).collect();
        let mut digits = vec![0; places.len()];
        for (digit, place) in digits.iter_mut().zip(&places).rev() {
            let (quotient, remainder) = rest.div_rem(place);
            (*digit, rest) = (quotient.to_u32().unwrap_or(u32::MAX), remainder);
        }
        digits
    }

    /// The number that digits stand for, least significant first.
    pub fn number(&self, digits: &[u32]) -> BigInt {
        if let Some(base @ ..=256) = self.base() {
            let bytes: Vec<u8> = digits.iter().map(|&digit| digit as u8).collect();
            if let Some(number) = BigUint::from_radix_le(&bytes, base) {
                return number.into();
            }
        }
        digits.iter().zip(self.places()).map(|(&digit, place)| place * digit).sum()
    }
}

impl Recurrence {
    fn places(&self) -> impl Iterator<Item = BigInt> {
        let mut window: Vec<BigInt> = self.first.iter().map(|&place| place.into()).collect();
        std::iter::from_fn(move || {
            let next = window.iter().rev().zip(&self.coefficients).map(|(place, &c)| place * c).sum();
            window.push(next);
            Some(window.remove(0))
        })
    }
}

/// As a type is written.
impl fmt::Display for Numeration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.base(), self.direction()) {
            (Some(base), Direction::Msd) => write!(f, "Msd[{base}]"),
            (Some(base), Direction::Lsd) => write!(f, "Lsd[{base}]"),
            (None, direction) => {
                write!(f, "numbers({direction}, {:?}, {:?})", self.first(), self.coefficients())
            }
        }
    }
}
