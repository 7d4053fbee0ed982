//! The integration tests, as one binary.

mod sequences;
mod syntax;
mod walnut;
