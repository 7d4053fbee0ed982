//! Atoms: how they are simplified when they are made, and their automata.

mod lengths;
mod linear;
mod numeration;
mod regex;
mod simplify;
mod words;

pub use lengths::{LONGEST, TOO_LONG};
pub use numeration::Places;
pub use regex::matches_everything;

use super::formula::Atom;
use crate::automata::{Dfa, Engine, Track};
use crate::base::{Direction, Sort, Stop};

type Result<T> = std::result::Result<T, Stop>;

/// The automaton of an atom on distinct tracks, which are numbered from 0.
pub fn automaton(engine: Engine<'_>, atom: &Atom, sorts: &[&Sort], direction: Direction) -> Result<Dfa> {
    let tracks: Vec<Track> =
        sorts.iter().zip(0..).map(|(sort, id)| Track { id, symbols: sort.symbol_count() }).collect();
    let builder = Builder { engine, sorts, tracks: &tracks, direction };
    let (dfa, built) = match (atom, sorts[0]) {
        (Atom::Valid, Sort::Number(numeration)) => builder.valid_digits(numeration)?,
        (Atom::Valid, _) => builder.valid()?,
        (Atom::Is(constant), _) => builder.constant(constant)?,
        (Atom::Order(order), _) => builder.order(*order)?,
        (Atom::Lengths { left, offset }, _) => builder.lengths(*left, offset)?,
        (Atom::LengthModulo { modulus, remainder }, _) => builder.length_modulo(*modulus, *remainder)?,
        (Atom::Linear { factors, constant, is_equation }, _) => {
            builder.linear(factors, constant, *is_equation)?
        }
        (Atom::At, _) => builder.at()?,
        (Atom::Between(before, after), _) => builder.between(before, after)?,
        (Atom::Regex(regex), _) => builder.regex(regex)?,
        (Atom::Table(table, output), _) => {
            let (states, direction) = (&table.0.states, table.0.direction);
            let accepts =
                |state: &crate::base::State| output.map_or(state.output != 0, |value| state.output == value);
            (engine.import(states, accepts, &tracks, direction)?, direction)
        }
    };
    if built == direction { Ok(dfa) } else { engine.reverse(&dfa) }
}

/// Each method gives an automaton with the direction that it was natural to build it in.
struct Builder<'a> {
    engine: Engine<'a>,
    sorts: &'a [&'a Sort],
    tracks: &'a [Track],
    /// The direction wanted, for atoms that are as easily built in either.
    direction: Direction,
}

type Built = Result<(Dfa, Direction)>;

/// The symbol on track `to` for one on track `from`; none for a letter that it lacks.
fn translate(from: &Sort, to: &Sort, symbol: u32) -> Option<u32> {
    match (from, to) {
        (Sort::Word(from), Sort::Word(to)) if symbol != 0 => to.symbol(from.letter(symbol)?),
        _ => (symbol < to.symbol_count()).then_some(symbol),
    }
}
