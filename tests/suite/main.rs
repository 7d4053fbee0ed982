//! The integration tests, as one binary.

mod check;
mod cli;
mod differential;
mod formats;
mod layers;
mod learners;
mod limits;
mod lsp;
mod page;
mod queries;
mod sequences;
mod syntax;
mod terminal;
mod walnut;
