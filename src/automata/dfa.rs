//! Minimal DFAs.

use std::sync::Arc;

use super::level::{ACCEPT, Level, REJECT, SINKS};
use super::wire::Wire;

/// A minimal DFA, closed under padding. It ignores any track that it does not name. Clones share transitions.
#[derive(Clone, Debug)]
pub struct Dfa {
    pub(super) wires: Vec<Wire>,
    pub(super) body: Arc<Body>,
}

/// All of an automaton but the names of its wires.
#[derive(Clone, Debug)]
pub(super) struct Body {
    /// For a dense automaton, the letter of its one level for each column; the column of zeros has letter 0.
    /// Without it there is a level for each wire.
    pub classes: Option<Arc<[u32]>>,
    pub levels: Vec<Level>,
    pub accepting: Vec<bool>,
    pub start: u32,
}

/// A place inside a column: a node of a diagram, or a state of a table with the values read so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Cursor {
    pub node: u32,
    pub column: u32,
}

impl Cursor {
    pub fn at(state: u32) -> Cursor {
        Cursor { node: state, column: 0 }
    }
}

impl Dfa {
    /// Accepts everything, or nothing.
    pub fn constant(truth: bool) -> Dfa {
        let (classes, levels) = (Some([0].into()), vec![Level::new(1)]);
        let body = Body { classes, levels, accepting: vec![false, true], start: truth.into() };
        Dfa { wires: Vec::new(), body: body.into() }
    }

    /// Its verdict, if that is the same on every input.
    pub fn as_constant(&self) -> Option<bool> {
        (self.body.start < SINKS).then_some(self.body.start == ACCEPT)
    }

    /// The number of states, without the dead one.
    pub fn states(&self) -> usize {
        let body = &self.body;
        let reaches_accept = body.start == ACCEPT
            || body.levels.iter().any(|level| level.next[SINKS as usize * level.arity..].contains(&ACCEPT));
        body.accepting.len() - SINKS as usize + usize::from(reaches_accept)
    }

    /// The number of transitions held: a measure of what an operation on it costs.
    pub fn weight(&self) -> usize {
        self.body.weight()
    }

    /// The tracks that it reads.
    pub fn tracks(&self) -> impl Iterator<Item = u32> {
        self.wires.iter().filter(|wire| wire.shift == 0).map(|wire| wire.track)
    }

    /// The same automaton on other tracks. Distinct tracks must get distinct names.
    pub fn renamed(&self, name: impl Fn(u32) -> u32) -> Dfa {
        let wires = self.wires.iter().map(|&wire| Wire { track: name(wire.track), ..wire }).collect();
        Dfa { wires, body: self.body.clone() }
    }

    /// Accepts exactly the sequences of columns that this rejects, garbage included.
    pub fn complement(&self) -> Dfa {
        let mut body = Body::clone(&self.body);
        let swapped = |node: u32| node ^ u32::from(node < SINKS);
        for level in &mut body.levels {
            level.next[SINKS as usize * level.arity..].iter_mut().for_each(|node| *node = swapped(*node));
        }
        body.accepting[SINKS as usize..].iter_mut().for_each(|accepts| *accepts ^= true);
        body.start = swapped(body.start);
        Dfa { wires: self.wires.clone(), body: body.into() }
    }

    /// Reads `value` on the wire at `index`. After the last wire the cursor is at a state.
    #[inline]
    pub(super) fn descend(&self, index: usize, cursor: Cursor, value: usize) -> Option<Cursor> {
        let next = match &self.body.classes {
            None => Cursor::at(self.body.levels[index].child(cursor.node, value)),
            Some(classes) => {
                let column = cursor.column * u32::from(self.wires[index].arity) + value as u32;
                if index + 1 < self.wires.len() {
                    Cursor { column, ..cursor }
                } else {
                    Cursor::at(self.body.levels[0].child(cursor.node, classes[column as usize] as usize))
                }
            }
        };
        (next.node != REJECT).then_some(next)
    }
}

impl Body {
    pub fn weight(&self) -> usize {
        self.levels.iter().map(|level| level.next.len()).sum()
    }
}
