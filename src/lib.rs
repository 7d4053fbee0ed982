//! First-order automata and learners.

pub mod automata;
pub mod base;
pub mod check;
pub mod cli;
pub mod driver;
pub mod formats;
pub mod ir;
pub mod learning;
pub mod logic;
pub mod plain;
pub mod syntax;
pub mod walnut;
