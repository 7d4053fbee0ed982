//! First-order automata and learners.

pub mod base;
pub mod check;
pub mod formats;
pub mod ir;
pub mod learning;
pub mod syntax;
