//! Source text to a tree with spans, and back.

pub mod ast;
