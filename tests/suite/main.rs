//! The integration tests, as one binary.

mod formats;
mod page;
mod queries;
mod check;
mod cli;
mod differential;
mod layers;
mod learners;
mod lsp;
mod sequences;
mod syntax;
mod terminal;
mod walnut;
