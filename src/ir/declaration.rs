//! Functions, families and sequences, with their compile-time arguments filled in.

use std::sync::Arc;

use super::{Binder, Id, Set, SetKind, Term};
use crate::base::{Span, Table};

/// Undefined outside its parameters' sets and its result's set.
#[derive(Debug)]
pub struct Function {
    pub id: Id,
    pub name: String,
    pub parameters: Vec<Binder>,
    /// It and the body mention only the parameters.
    pub result: Set,
    pub body: Term,
}

#[derive(Debug)]
pub struct Family {
    /// As written, with its arguments: `Exactly[2]`.
    pub name: String,
    pub span: Span,
    /// `Index[L]`, already cut down by `where`. It has no free variables.
    pub indices: Set,
    /// `Domain[L]`. It has no free variables.
    pub domain: Set,
    /// The pairs of an index and a member of its language, inside `indices` times `domain`.
    pub pairs: Set,
}

impl Family {
    /// `L(index)`.
    pub fn language(self: &Arc<Family>, index: &Term) -> Set {
        Set::new(SetKind::Language(self.clone(), index.clone()), self.domain.element.clone(), index.span)
    }
}

/// A deterministic table over numbers whose outputs do not depend on leading zeros.
#[derive(Debug)]
pub struct Sequence {
    pub name: String,
    pub table: Arc<Table>,
}
