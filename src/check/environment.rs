//! What has been declared, and which declaration a name means where.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::builtin::{Aspect, Builtin};
use super::instance::Key;
use super::meaning::Meaning;
use super::settle::Settled;
use super::{Checked, Checker, Source};
use crate::base::{Diagnostic, EnumShape, FileId, Numeration, Result, Shape, Span};
use crate::ir::{Binder, Family, Function, Id, Pupil, Sequence, Set};
use crate::syntax::{self, ast};

/// Everything declared so far. It outlives a [`Checker`], so that a prompt can add to it line by line.
pub struct Environment {
    namespaces: Vec<Namespace>,
    pub(super) declarations: Vec<Declared>,
    pub(super) sources: FxHashMap<FileId, Source>,
    /// The namespace of each used file; none while it is being read.
    pub(super) modules: FxHashMap<FileId, Option<NamespaceId>>,
    pub(super) instances: FxHashMap<(DeclarationId, Vec<Key>), Entity>,
    pub(super) settled: Settled,
    /// The learners that are proved total. Here and below, the instances keep the addresses in use.
    pub(super) proved: FxHashSet<usize>,
    pub(super) aspects: FxHashMap<(Aspect, usize), Entity>,
    /// Each enum, by the address of its shape.
    pub(super) enums: FxHashMap<usize, Arc<Enum>>,
    /// The declared type of each variable, by the term that stands for it.
    pub(super) variable_types: FxHashMap<Id, Set>,
    /// The names that users know types by, for messages.
    pub(super) type_names: FxHashMap<Id, Arc<str>>,
    pub(super) numeration_names: FxHashMap<Numeration, Arc<str>>,
    /// The numerations, `Len` and `Bool` as types, made once so that each is one type argument.
    pub(super) numbers: FxHashMap<Shape, Set>,
    pub(super) lengths: Set,
    pub(super) truths: Set,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct NamespaceId(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct DeclarationId(pub usize);

/// The names of a file, or of one instance of a declaration.
#[derive(Default)]
struct Namespace {
    parent: Option<Place>,
    entries: FxHashMap<Arc<str>, Vec<Entry>>,
    /// The first position that nothing has taken.
    length: usize,
}

/// A point in a namespace. Only what stands before it is in scope there, so nothing can be recursive.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub namespace: NamespaceId,
    pub position: usize,
}

#[derive(Clone, Copy)]
struct Entry {
    position: usize,
    /// How many `use`s lie between the declaration and this namespace. The nearer hides the farther.
    distance: usize,
    symbol: Symbol,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Symbol {
    pub declaration: DeclarationId,
    /// Set if the name is that of an enum's constructor.
    pub constructor: Option<usize>,
    pub span: Span,
}

pub(super) struct Declared {
    pub place: Place,
    pub body: Body,
}

#[derive(Clone)]
pub(super) enum Body {
    Unparsed(syntax::Piece),
    Parsed(Arc<ast::Declaration>),
    /// A compile-time argument.
    Given(Entity),
    /// Its error has been reported.
    Broken,
}

/// What a name can stand for.
#[derive(Clone)]
pub(super) enum Entity {
    Value(Meaning),
    Predicate(Arc<[Binder]>, Set),
    Function(Arc<Function>),
    Enum(Arc<Enum>),
    Constructor(Arc<Enum>, usize),
    Family(Arc<Family>),
    Learner(Pupil),
    Sequence(Arc<Sequence>),
    /// A declaration that waits for its compile-time arguments.
    Generic(DeclarationId, Arc<ast::Declaration>),
    Builtin(Builtin),
}

pub(super) struct Enum {
    pub shape: Arc<EnumShape>,
    /// For each constructor, the declared types of its parts.
    pub parts: Vec<Vec<Set>>,
    pub values: Set,
}

impl Place {
    /// After all of the prelude.
    pub const PRELUDE: Place = Place { namespace: NamespaceId(0), position: usize::MAX };
    /// After all that the user has declared.
    pub const MAIN: Place = Place { namespace: NamespaceId(1), position: usize::MAX };
}

impl Default for Environment {
    fn default() -> Environment {
        let main = Namespace { parent: Some(Place::PRELUDE), ..Namespace::default() };
        Environment {
            namespaces: vec![Namespace::default(), main],
            declarations: Vec::new(),
            sources: FxHashMap::default(),
            modules: FxHashMap::default(),
            instances: FxHashMap::default(),
            settled: Settled::default(),
            proved: FxHashSet::default(),
            aspects: FxHashMap::default(),
            enums: FxHashMap::default(),
            numbers: FxHashMap::default(),
            variable_types: FxHashMap::default(),
            type_names: FxHashMap::default(),
            numeration_names: FxHashMap::default(),
            lengths: Set::all(Shape::Len, Span::default()),
            truths: Set::all(Shape::Bool, Span::default()),
        }
    }
}

impl Environment {
    pub(super) fn new_namespace(&mut self, parent: Place) -> NamespaceId {
        self.namespaces.push(Namespace { parent: Some(parent), ..Namespace::default() });
        NamespaceId(self.namespaces.len() - 1)
    }

    /// The place after all that a namespace holds so far.
    pub(super) fn end(&self, namespace: NamespaceId) -> Place {
        Place { namespace, position: self.namespaces[namespace.0].length }
    }

    /// Takes the next position of a namespace.
    pub(super) fn advance(&mut self, namespace: NamespaceId) -> Place {
        let place = self.end(namespace);
        self.namespaces[namespace.0].length += 1;
        place
    }

    /// Enters a declaration under its name and those of its constructors. A name that was declared at or after
    /// position `since` may not be declared again.
    pub(super) fn declare(
        &mut self,
        place: Place,
        names: &[ast::Name],
        body: Body,
        since: usize,
    ) -> Result<DeclarationId> {
        let declaration = DeclarationId(self.declarations.len());
        self.declarations.push(Declared { place, body });
        let mut outcome = Ok(declaration);
        for (index, name) in names.iter().enumerate() {
            let entries = self.namespaces[place.namespace.0].entries.entry(name.text.clone()).or_default();
            match entries.iter().find(|entry| entry.distance == 0 && entry.position >= since) {
                Some(earlier) => outcome = outcome.and(Err(declared_twice(name, earlier.symbol.span))),
                None => {
                    let symbol = Symbol { declaration, constructor: index.checked_sub(1), span: name.span };
                    entries.push(Entry { position: place.position, distance: 0, symbol });
                }
            }
        }
        outcome
    }

    /// Brings the names of `used` into scope after `place`.
    pub(super) fn import(&mut self, place: Place, used: NamespaceId) {
        let names = self.namespaces[used.0].entries.iter();
        let visible = names.filter_map(|(name, entries)| Some((name.clone(), nearest(entries, usize::MAX)?)));
        for (name, entry) in visible.collect::<Vec<_>>() {
            let entry = Entry { position: place.position, distance: entry.distance + 1, ..entry };
            self.namespaces[place.namespace.0].entries.entry(name).or_default().push(entry);
        }
    }

    /// Forgets the names at and after a place.
    pub(super) fn withdraw(&mut self, place: Place) {
        for entries in self.namespaces[place.namespace.0].entries.values_mut() {
            entries.retain(|entry| entry.position < place.position);
        }
    }

    /// The namespaces that are searched from a place, innermost first, each with the position reached in it.
    fn chain(&self, place: Place) -> impl Iterator<Item = (&Namespace, usize)> {
        std::iter::successors(Some(place), |place| self.namespaces[place.namespace.0].parent)
            .map(|place| (&self.namespaces[place.namespace.0], place.position))
    }

    pub(super) fn find(&self, place: Place, name: &str) -> Option<Symbol> {
        let mut found = self.chain(place).filter_map(|(space, end)| nearest(space.entries.get(name)?, end));
        found.next().map(|entry| entry.symbol)
    }

    /// The names in scope at a place, in no order.
    pub(super) fn visible(&self, place: Place) -> impl Iterator<Item = &str> {
        self.chain(place).flat_map(|(space, end)| {
            space.entries.iter().filter(move |(_, all)| nearest(all, end).is_some()).map(|(name, _)| &**name)
        })
    }

    /// The declaration of a name that is not yet in scope, and whether it is the one being checked.
    fn find_later(&self, place: Place, name: &str) -> Option<(Span, bool)> {
        self.chain(place).find_map(|(space, position)| {
            let entry = space.entries.get(name)?.first()?;
            Some((entry.symbol.span, entry.position == position))
        })
    }

    /// The source text of a span.
    pub(super) fn text(&self, span: Span) -> &str {
        self.sources.get(&span.file).and_then(|source| source.text.get(span.range())).unwrap_or("…")
    }

    pub(super) fn is_standard(&self, span: Span) -> bool {
        self.sources.get(&span.file).is_some_and(|source| source.is_standard)
    }
}

fn nearest(entries: &[Entry], before: usize) -> Option<Entry> {
    let earlier = entries.iter().filter(|entry| entry.position < before);
    earlier.max_by_key(|entry| (std::cmp::Reverse(entry.distance), entry.position)).copied()
}

pub(super) fn declared_twice(name: &ast::Name, earlier: Span) -> Diagnostic {
    Diagnostic::error(format!("`{}` is already declared", name.text))
        .at(name.span)
        .label(earlier, "first declared here")
        .hint("give one of the two another name")
}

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
        match closest(name, locals.chain(self.environment.visible(self.place)).chain(builtins)) {
            Some(similar) => error.hint(format!("did you mean `{similar}`?")),
            None => error.hint("declare it first, or bind it with `forall`, `exists` or `let`"),
        }
    }
}

/// The candidate that `name` is most likely a misspelling of.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let allowed = name.len().max(candidate.len()) / 3;
        let near = name.len().abs_diff(candidate.len()) <= allowed && name.len() <= 200;
        let edits = near.then(|| strsim::osa_distance(&name, &candidate)).filter(|&edits| edits <= allowed);
        let extends = |long: &str, short: &str| short.len() >= 3 && long.starts_with(short);
        edits.or((extends(&name, &candidate) || extends(&candidate, &name)).then_some(usize::MAX))
    };
    let ranked = candidates.into_iter().filter_map(|candidate| Some((distance(candidate)?, candidate)));
    ranked.min().map(|(_, candidate)| candidate)
}
