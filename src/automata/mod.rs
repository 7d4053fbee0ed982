//! The engine: minimal DFAs over tracks of symbols. It knows neither the language nor files.
//!
//! An automaton reads several tracks side by side, a column at a time, and denotes a set of tuples of
//! sequences that are 0 almost everywhere. So every automaton here is *closed under padding*: columns of
//! zeros at the far end (last for `Lsd`, first for `Msd`) never change its verdict.
//!
//! Transitions are a cycle of levels. A narrow automaton has one, a dense table over classes of
//! columns. A wide one has a level for each wire, which makes a shared decision diagram. Every algorithm is
//! written once, over levels.

mod acceptor;
mod bits;
mod census;
mod count;
mod determinise;
mod dfa;
mod guess;
mod hopcroft;
mod inclusion;
mod intern;
mod layout;
mod level;
mod members;
mod minimise;
mod nfa;
mod packed;
mod pairs;
mod product;
mod ramsey;
mod simulation;
mod sliced;
mod subsets;
mod table;
#[cfg(test)]
mod tests;
mod transducer;
mod trellis;
mod unfold;
mod wire;

pub use acceptor::Acceptor;
pub use census::Census;
pub use count::Counter;
pub use determinise::Extent;
pub use dfa::Dfa;
pub use members::{Key, Members};
pub use product::Connective;
pub use transducer::Transducer;
pub use unfold::Next;
pub use wire::Track;

use crate::base::{Meter, Stop};

type Result<T> = std::result::Result<T, Stop>;

/// What an algorithm works under.
#[derive(Clone, Copy, Debug)]
pub struct Engine<'a> {
    pub meter: &'a Meter,
    pub settings: Settings,
}

/// Choices that never change a result. Tests force each of them on inputs too small to reach it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    pub representation: Representation,
    pub determiniser: Determiniser,
    /// Minimise by Hopcroft's algorithm alone.
    pub hopcroft_only: bool,
    /// Expand subsets many at a time, however few and sparse they are.
    pub always_slices: bool,
    pub strategy: Strategy,
}

/// How the logic looks for a solution of a formula. A shortcut that settles nothing leaves it to `Compile`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strategy {
    /// `Compile`, joined by the others if that takes long.
    #[default]
    Adaptive,
    /// All of them from the start.
    Race,
    /// The automaton of the whole formula, and no shortcut.
    Compile,
    OtherDirection,
    SmallValues,
    LongBounds,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Representation {
    /// Dense while the classes of columns are few.
    #[default]
    Adaptive,
    /// Dense wherever the columns can be listed.
    Dense,
    Diagram,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Determiniser {
    /// Forward subsets, joined by the others if that takes long.
    #[default]
    Adaptive,
    /// All of them from the start.
    Race,
    Forward,
    DoubleReversal,
    GuessAndVerify,
}
