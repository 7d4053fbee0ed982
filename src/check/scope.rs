//! Local names, and what to say of a name that is not in scope.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::builtin::Builtin;
use super::environment::{Place, declared_twice};
use super::meaning::Meaning;
use super::{Checked, Checker};
use crate::base::{Diagnostic, Result, Span, did_you_mean};
use crate::syntax::ast;

/// Variables and `let` names. Each hides what was bound before it.
#[derive(Default)]
pub(super) struct Locals {
    bound: FxHashMap<Arc<str>, Vec<(usize, Meaning)>>,
    /// The names in the order of their binding; the numbers in `bound` are positions in this.
    trail: Vec<Arc<str>>,
}

impl Locals {
    pub fn get(&self, name: &str) -> Option<&Meaning> {
        self.bound.get(name)?.last().map(|(_, meaning)| meaning)
    }

    /// How many names are bound.
    pub fn depth(&self) -> usize {
        self.trail.len()
    }

    /// Binds a name, which must differ from those bound since the depth was `since`.
    pub fn bind(&mut self, name: &ast::Name, meaning: &Meaning, since: usize) -> Result<()> {
        if &*name.text == "_" {
            return Ok(());
        }
        let meanings = self.bound.entry(name.text.clone()).or_default();
        if let Some((_, earlier)) = meanings.last().filter(|(depth, _)| *depth >= since) {
            return Err(declared_twice(name, earlier.span));
        }
        meanings.push((self.trail.len(), meaning.at(name.span)));
        self.trail.push(name.text.clone());
        Ok(())
    }

    fn unwind(&mut self, depth: usize) {
        for name in self.trail.drain(depth..) {
            self.bound.get_mut(&name).and_then(Vec::pop);
        }
    }
}

impl Checker<'_> {
    /// Runs `body`, and then forgets the local names that it bound.
    pub(super) fn scoped<T>(&mut self, body: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        let depth = self.locals.depth();
        let result = body(self);
        self.locals.unwind(depth);
        result
    }

    /// Binds a local name, which must differ from those bound since the depth was `since`.
    pub(super) fn bind(&mut self, name: &ast::Name, meaning: &Meaning, since: usize) -> Checked<()> {
        self.index_type(name, meaning);
        Ok(self.locals.bind(name, meaning, since)?)
    }

    pub(super) fn is_constructor(&self, name: &str) -> bool {
        self.environment.find(self.place, name).is_some_and(|symbol| symbol.constructor.is_some())
    }

    /// Runs `body` at another place, where no local name is bound.
    pub(super) fn at_place<T>(&mut self, place: Place, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (std::mem::replace(&mut self.place, place), std::mem::take(&mut self.locals));
        let result = body(self);
        (self.place, self.locals) = outer;
        result
    }

    /// The error for a name that is not in scope.
    pub(super) fn unknown_name(&mut self, name: &str, span: Span) -> Diagnostic {
        match self.environment.find_later(self.place, name) {
            Some((_, true)) => {
                return Diagnostic::error(format!("`{name}` is used before its declaration is complete"))
                    .at(span)
                    .note("nothing in foal is recursive")
                    .hint("say it with a quantifier, a remainder or a regular expression");
            }
            Some((declared, false)) => {
                return Diagnostic::error(format!("`{name}` is used before it is declared"))
                    .at(span)
                    .label(declared, "declared here")
                    .hint("move the declaration up");
            }
            None => {}
        }
        let error = Diagnostic::error(format!("unknown name `{name}`")).at(span);
        if let Some(module) = self.standard_module_with(name) {
            return error.hint(format!("it is in the standard library: add `use {module}`"));
        }
        let locals = self.locals.trail.iter().map(|name| &**name);
        let builtins = Builtin::ALL.iter().map(|(name, ..)| *name);
        let hint = did_you_mean(name, locals.chain(self.environment.visible(self.place)).chain(builtins));
        error.hint(
            hint.unwrap_or_else(|| "declare it first, or bind it with `forall`, `exists` or `let`".into()),
        )
    }
}
