//! From typed terms to automata.
//!
//! `lower` turns values into tracks and terms into formulas of a small first-order core. The `store` shares
//! those formulas up to renaming, and `rewrite` simplifies them as they are made. The `planner` compiles them,
//! bottom up and on demand, from `atoms`.
//!
//! A formula speaks only of tracks that hold a value of their sort. What its automaton does on garbage, such
//! as a letter after padding, is left open, so that no automaton pays for remembering which of its words have
//! ended unless it must. Garbage is cut away from a track when it is quantified, and from a finished result.

mod atoms;
mod codec;
mod compiled;
mod confirm;
mod eliminate;
mod formula;
mod lower;
mod planner;
mod relation;
mod rewrite;
mod runtime;
mod search;
mod solver;
mod store;
mod witness;

pub use codec::Codec;
pub use planner::Observer;
pub use relation::{Members, Relation};
pub use runtime::{Evaluator, Test};
pub use solver::Solver;
