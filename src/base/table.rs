//! Automata written out state by state: what files hold, and what the engine takes in and hands out.

use smallvec::SmallVec;

use super::{Direction, Shape};

/// Symbols of one track (see [`Sort`](super::Sort)), ascending.
pub type Symbols = SmallVec<[u32; 4]>;

/// An automaton that reads the tracks of one shape side by side. State 0 starts; without states it is empty.
///
/// A value is accepted if its tracks are, padded to any one length. From the engine a table is the minimal
/// DFA without its dead state, numbered breadth first; columns of zeros alone are there only if some track
/// holds a number. A table that goes into the engine may be nondeterministic, unless it gives a sequence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    /// The empty tuple for a sentence.
    pub shape: Shape,
    /// A name for each of `shape.tracks()`.
    pub names: Vec<String>,
    pub direction: Direction,
    pub states: Vec<State>,
}

impl Table {
    /// The table of a sentence.
    pub fn of_truth(holds: bool) -> Table {
        let states = holds.then(|| State { output: 1, edges: Vec::new() }).into_iter().collect();
        Table { shape: Shape::tuple(Vec::new()), names: Vec::new(), direction: Direction::Lsd, states }
    }

    /// Whether the start accepts, which for a sentence is its truth.
    pub fn start_accepts(&self) -> bool {
        self.states.first().is_some_and(|start| start.output != 0)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct State {
    /// A sequence's value. A set accepts where this is not 0.
    pub output: i64,
    pub edges: Vec<Edge>,
}

/// Transitions on every column that takes, on each track, one of that track's symbols.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    pub label: SmallVec<[Symbols; 1]>,
    pub target: u32,
}
