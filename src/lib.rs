//! First-order automata and learners.

pub mod base;
pub mod ir;
pub mod syntax;
