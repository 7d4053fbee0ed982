//! What an editor wants to know of a file: what each name refers to, and which names are in scope where.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::builtin::Builtin;
use super::environment::{Body, Symbol};
use super::meaning::Meaning;
use super::{Checker, Source};
use crate::base::Span;
use crate::syntax::Piece;
use crate::syntax::ast::{self, DeclarationKind, ItemKind};

/// The names of the source that was added last. See [`Environment::keep_index`](super::Environment::keep_index).
#[derive(Debug, Default)]
pub struct Index {
    /// Each place where a name is declared or used.
    pub occurrences: Vec<(Span, Arc<Definition>)>,
    /// Each definition with the part of the file in which it is in scope, the outer ones first.
    scopes: Vec<(Span, Arc<Definition>)>,
    by_place: FxHashMap<Span, Arc<Definition>>,
    /// The types that checking found for variables, by where they are bound.
    types: FxHashMap<Span, String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    pub name: String,
    /// Where the name is declared; none if it is built in.
    pub span: Option<Span>,
    /// The head of its declaration, or a variable with its type.
    pub signature: String,
    pub doc: Option<String>,
}

impl Index {
    /// The name that touches a byte offset, with what it refers to.
    pub fn at(&self, offset: u32) -> Option<&(Span, Arc<Definition>)> {
        self.occurrences.iter().find(|(span, _)| (span.start..=span.end).contains(&offset))
    }

    /// The names that may be written at a byte offset, in alphabetical order.
    pub fn in_scope(&self, offset: u32) -> Vec<&Definition> {
        let open = self.scopes.iter().filter(|(scope, _)| (scope.start..=scope.end).contains(&offset));
        let innermost: std::collections::BTreeMap<_, _> =
            open.map(|(_, found)| (&found.name, &**found)).collect();
        innermost.into_values().collect()
    }
}

impl Checker<'_> {
    /// Makes the index of a source whose items have just been checked, each at its place.
    pub(super) fn index_items(&mut self, source: &Source, items: &[(Piece, super::Place)]) {
        let Some(index) = &mut self.environment.index else { return };
        let whole = Span::new(source.file, 0..source.text.len());
        *index = Index { types: std::mem::take(&mut index.types), ..Index::default() };
        index.scopes.extend(Builtin::ALL.iter().map(|entry| (whole, builtin_definition(entry))));
        let mut names: Vec<String> = self.environment.visible(self.place).map(str::to_owned).collect();
        names.sort_unstable();
        for name in names {
            let Some(symbol) = self.environment.find(self.place, &name) else { continue };
            let is_own = symbol.span.file == source.file;
            let (Some(definition), Some(index)) =
                (self.definition_of(&name, symbol), &mut self.environment.index)
            else {
                continue;
            };
            index.occurrences.extend(is_own.then(|| (symbol.span, definition.clone())));
            index
                .scopes
                .push((if is_own { Span { start: symbol.span.end, ..whole } } else { whole }, definition));
        }
        self.is_indexing = true;
        for (piece, place) in items {
            // An item's errors have been reported by its check.
            _ = self.at_place(*place, |this| match piece.parse(&source.text)?.kind {
                ItemKind::Declaration(declaration) => this.resolve_declaration(&declaration),
                ItemKind::Statement(statement) => this.resolve_statement(&statement),
                ItemKind::Use(_) => Ok(()),
            });
        }
        self.is_indexing = false;
    }

    /// Notes the type of a variable or a `let` name, as it is bound.
    pub(super) fn index_type(&mut self, name: &ast::Name, meaning: &Meaning) {
        if self.environment.index.is_some() {
            let text = self.type_of_meaning(meaning);
            self.environment.index.get_or_insert_default().types.insert(name.span, text);
        }
    }

    pub(super) fn type_of_meaning(&self, meaning: &Meaning) -> String {
        meaning.declared.as_ref().map_or_else(|| self.noun(&meaning.sketch, ""), |set| self.type_name(set))
    }

    pub(super) fn index_local(&mut self, name: &ast::Name, written_type: String, scope: Span) {
        let Some(index) = self.environment.index.as_mut().filter(|_| self.is_indexing && &*name.text != "_")
        else {
            return;
        };
        let signature =
            match Some(&written_type).filter(|text| !text.is_empty()).or(index.types.get(&name.span)) {
                Some(text) => format!("{}: {text}", name.text),
                None => name.text.to_string(),
            };
        index.add_local(
            Definition { name: name.text.to_string(), span: Some(name.span), signature, doc: None },
            name.span,
            scope,
        );
    }

    /// Notes a name that is declared inside a learner.
    pub(super) fn index_declared(&mut self, name: &ast::Name, declaration: &ast::Declaration, scope: Span) {
        if self.is_indexing {
            let definition = self.declared_definition(&name.text, name.span, declaration);
            self.environment.index.get_or_insert_default().add_local(definition, name.span, scope);
        }
    }

    pub(super) fn index_reference(&mut self, name: &str, span: Span) {
        let Some(index) = self.environment.index.as_ref().filter(|_| self.is_indexing) else { return };
        let definition = match (self.locals.get(name), self.environment.find(self.place, name)) {
            (Some(local), _) => index.by_place.get(&local.span).cloned(),
            (_, Some(symbol)) => self.definition_of(name, symbol),
            _ => Builtin::ALL.iter().find(|entry| entry.0 == name).map(builtin_definition),
        };
        self.environment
            .index
            .get_or_insert_default()
            .occurrences
            .extend(definition.map(|definition| (span, definition)));
    }

    fn definition_of(&mut self, name: &str, symbol: Symbol) -> Option<Arc<Definition>> {
        if let Some(known) = self.environment.index.as_ref()?.by_place.get(&symbol.span) {
            return Some(known.clone());
        }
        let declaration = match self.environment.declarations[symbol.declaration.0].body.clone() {
            Body::Parsed(declaration) => Some(declaration),
            Body::Unparsed(piece) => self.parsed(symbol.declaration, &piece).ok(),
            Body::Given(_) => None,
        };
        let definition = Arc::new(match declaration {
            Some(declaration) => self.declared_definition(name, symbol.span, &declaration),
            None => Definition {
                name: name.to_owned(),
                span: Some(symbol.span),
                signature: name.to_owned(),
                doc: None,
            },
        });
        self.environment.index.as_mut()?.by_place.insert(symbol.span, definition.clone());
        Some(definition)
    }

    fn declared_definition(&self, name: &str, span: Span, declaration: &ast::Declaration) -> Definition {
        let end = match &declaration.kind {
            DeclarationKind::Pred { body, .. }
            | DeclarationKind::Fn { body, .. }
            | DeclarationKind::Family { body, .. } => body.span.start,
            DeclarationKind::Learner(learner) => {
                learner.members.first().map_or(declaration.span.end, |first| first.span.start)
            }
            _ => declaration.span.end,
        };
        let head = self.environment.text(Span { end, ..declaration.span });
        let head = head.split("//").next().filter(|_| end < declaration.span.end).unwrap_or(head);
        let signature =
            head.trim_end_matches(|last: char| last.is_whitespace() || "={(".contains(last)).to_owned();
        Definition { name: name.to_owned(), span: Some(span), signature, doc: declaration.doc.clone() }
    }
}

impl Index {
    fn add_local(&mut self, definition: Definition, span: Span, scope: Span) {
        let definition = Arc::new(definition);
        self.occurrences.push((span, definition.clone()));
        self.scopes.push((Span { start: span.end, ..scope }, definition.clone()));
        self.by_place.insert(span, definition);
    }
}

fn builtin_definition((name, _, usage, doc): &(&str, Builtin, &str, &str)) -> Arc<Definition> {
    Arc::new(Definition {
        name: name.to_string(),
        span: None,
        signature: usage.to_string(),
        doc: Some(doc.to_string()),
    })
}
