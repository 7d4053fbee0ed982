//! Automata that compare and copy symbols.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::{Builder, Built, translate};
use crate::automata::Next;
use crate::base::{Direction, Sort};
use crate::logic::formula::Order;

impl Builder<'_> {
    /// Nothing but padding follows padding, or a tag's one position.
    pub(super) fn valid(&self) -> Built {
        let (is_tag, count) = (matches!(self.sorts[0], Sort::Tag(_)), self.tracks[0].symbols);
        let read = |&ended: &bool, _, symbol| {
            Next::require(symbol < if ended { 1 } else { count }, is_tag || symbol == 0)
        };
        Ok((self.engine.build(self.tracks, false, read, |_| true)?, Direction::Lsd))
    }

    pub(super) fn constant(&self, constant: &[u32]) -> Built {
        let (length, is_number) = (constant.len(), matches!(self.sorts[0], Sort::Number(_)));
        if is_number && self.direction == Direction::Msd {
            let read = |&done: &usize, _, symbol| match (done, symbol) {
                (0, 0) => Next::State(0),
                _ => Next::require(done < length && constant[length - 1 - done] == symbol, done + 1),
            };
            return Ok((self.engine.build(self.tracks, 0, read, |&done| done == length)?, Direction::Msd));
        }
        let read = |&done: &usize, _, symbol| match (constant.get(done), self.sorts[0]) {
            (expected, Sort::Tag(_)) => Next::verdict(symbol == expected.copied().unwrap_or(0)),
            (Some(&expected), _) => Next::require(symbol == expected, done + 1),
            (None, Sort::Number(_)) => Next::require(symbol == 0, done),
            (None, _) => Next::verdict(symbol == 0),
        };
        Ok((self.engine.build(self.tracks, 0, read, |&done| done == length)?, Direction::Lsd))
    }

    pub(super) fn order(&self, order: Order) -> Built {
        let is_tag = matches!(self.sorts[0], Sort::Tag(_));
        let is_word = matches!(self.sorts[0], Sort::Word(_));
        let column = |difference: Ordering, first_is_zero: bool| match difference {
            _ if order == Order::Prefix && first_is_zero => Next::Accept,
            // Two words that end together are equal, whatever garbage follows.
            Ordering::Equal if is_tag || is_word && first_is_zero => Next::verdict(order == Order::Equal),
            Ordering::Equal => Next::State(()),
            _ => Next::verdict(order == Order::Less && difference == Ordering::Less),
        };
        let direction = match (self.sorts[0], order) {
            (Sort::Number(_), Order::Less) => Direction::Msd,
            (Sort::Number(_), _) => self.direction,
            _ => Direction::Lsd,
        };
        if self.sorts[0] == self.sorts[1] {
            // Here even garbage is compared, which needs no test of whether a symbol is one.
            return Ok((
                self.engine.build_comparison(
                    [self.tracks[0], self.tracks[1]],
                    column,
                    order != Order::Less,
                )?,
                direction,
            ));
        }
        let read = |&first: &u32, track, symbol: u32| match self.sorts {
            _ if track == 0 => Next::State(symbol),
            [Sort::Word(left), Sort::Word(right)] => {
                column(left.letter(first).cmp(&right.letter(symbol)), first == 0).map(|()| 0)
            }
            _ => column(first.cmp(&symbol), first == 0).map(|()| 0),
        };
        Ok((self.engine.build(self.tracks, 0, read, |_| order != Order::Less)?, direction))
    }

    pub(super) fn at(&self) -> Built {
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        enum State {
            Start,
            /// The letter to find, as a symbol of the word.
            Seeking(u32),
            Here(u32),
            Found,
        }
        let read = |&state: &State, track, symbol| match (state, track) {
            (State::Start, _) => {
                let wanted = translate(self.sorts[0], self.sorts[2], symbol).filter(|&wanted| wanted != 0);
                wanted.map_or(Next::Reject, |wanted| Next::State(State::Seeking(wanted)))
            }
            (State::Found, _) => Next::verdict(symbol == 0),
            (State::Seeking(wanted), 1) if symbol == 0 => Next::State(State::Here(wanted)),
            (State::Seeking(_), 1) => Next::State(state),
            (State::Seeking(_), _) => Next::require((symbol == 0) == (track == 0), state),
            (State::Here(wanted), _) => Next::require(symbol == wanted, State::Found),
        };
        Ok((
            self.engine.build(self.tracks, State::Start, read, |&state| state == State::Found)?,
            Direction::Lsd,
        ))
    }

    pub(super) fn between(&self, before: &[u32], after: &[u32]) -> Built {
        // The symbols that the second track still owes; and, once the first has ended, how much of `after` it has shown.
        type State = (SmallVec<[u32; 4]>, Option<usize>);
        let read = |(owed, shown): &State, track, symbol| match (track, owed.split_first(), *shown) {
            (0, _, Some(_)) => Next::require(symbol == 0, (owed.clone(), *shown)),
            (0, _, None) if symbol == 0 => Next::State((owed.clone(), Some(0))),
            (0, _, None) => match translate(self.sorts[0], self.sorts[1], symbol) {
                Some(symbol) => Next::State((owed.iter().copied().chain([symbol]).collect(), None)),
                None => Next::Reject,
            },
            (_, Some((&next, rest)), _) => Next::require(symbol == next, (rest.into(), *shown)),
            (_, None, shown) => match shown.and_then(|shown| after.get(shown)) {
                Some(&next) => Next::require(symbol == next, (SmallVec::new(), shown.map(|shown| shown + 1))),
                None => Next::verdict(symbol == 0),
            },
        };
        let accepts = |(owed, shown): &State| owed.is_empty() && shown.unwrap_or(0) == after.len();
        Ok((self.engine.build(self.tracks, (before.into(), None), read, accepts)?, Direction::Lsd))
    }
}
