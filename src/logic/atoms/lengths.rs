//! Automata on the lengths of groups of tracks.
//!
//! A group's *edge* is where its longest track ends. Reading from position 0, that is its first column of
//! zeros, provided no track is a number; reading downwards, its first column that is not all zero.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{Builder, Built};
use crate::automata::Next;
use crate::base::{Direction, Sort, Stop};

/// The greatest length that may be written down, or lie between two that are compared.
pub const LONGEST: i64 = 100_000_000;
pub const TOO_LONG: Stop = Stop::Size("a length may be at most 100,000,000");

impl Builder<'_> {
    fn direction_for_lengths(&self) -> Direction {
        if self.sorts.iter().any(|sort| matches!(sort, Sort::Number(_))) {
            Direction::Msd
        } else {
            self.direction
        }
    }

    pub(super) fn lengths(&self, left: usize, offset: &BigInt) -> Built {
        let offset = offset.to_i64().filter(|offset| offset.abs() <= LONGEST).ok_or(TOO_LONG)?;
        let direction = self.direction_for_lengths();
        let is_lsd = direction == Direction::Lsd;
        // The state is how long ago the edge of one side was, with a sign for which; and what this column has shown.
        // In the order of reading, the edge of side 1 must come at least `offset` after that of side 0.
        let read = |&(lead, mut shown): &(i64, [bool; 2]), track: usize, symbol| {
            let side = usize::from((track >= left) == is_lsd);
            shown[side] |= symbol != 0 && [lead <= 0, lead >= 0][side];
            if track + 1 < self.tracks.len() {
                return Next::State((lead, shown));
            }
            let lead = match [lead > 0 || shown[0] != is_lsd, lead < 0 || shown[1] != is_lsd] {
                [true, true] => return Next::verdict(lead >= offset),
                [true, false] if lead + 1 >= offset => return Next::Accept,
                [false, true] if lead - 1 < offset => return Next::Reject,
                [first, second] => lead + i64::from(first) - i64::from(second),
            };
            Next::State((lead, [false; 2]))
        };
        Ok((self.engine.build(self.tracks, (0, [false; 2]), read, |&(lead, _)| lead >= offset)?, direction))
    }

    pub(super) fn length_modulo(&self, modulus: u64, remainder: u64) -> Built {
        let direction = self.direction_for_lengths();
        let read =
            |&(count, shown): &(u64, bool), track: usize, symbol| match (shown || symbol != 0, direction) {
                (shown, _) if track + 1 < self.tracks.len() => Next::State((count, shown)),
                (true, _) => Next::State(((count + 1) % modulus, direction == Direction::Msd)),
                (false, Direction::Msd) => Next::State((count, false)),
                (false, Direction::Lsd) => Next::verdict(count == remainder),
            };
        Ok((self.engine.build(self.tracks, (0, false), read, |&(count, _)| count == remainder)?, direction))
    }
}
