//! The integration tests, as one binary.

mod sequences;
mod check;
mod cli;
mod layers;
mod syntax;
mod walnut;
