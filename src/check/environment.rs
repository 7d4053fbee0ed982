//! What has been declared, and which declaration a name means where.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::builtin::{Aspect, Builtin};
use super::instance::Key;
use super::meaning::Meaning;
use super::settle::Settled;
use super::{Index, Source};
use crate::base::{Diagnostic, EnumShape, FileId, Numeration, Result, Shape, Span};
use crate::ir::{Binder, Family, Function, Id, Pupil, Sequence, Set};
use crate::syntax::{self, ast};

/// Everything declared so far. It outlives a checker, so that a prompt can add to it line by line.
pub struct Environment {
    namespaces: Vec<Namespace>,
    pub(super) declarations: Vec<Declared>,
    pub(super) sources: FxHashMap<FileId, Source>,
    /// The namespace of each used file; none while it is being read. Only the standard library's
    /// outlast the source that used them.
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
    pub(super) named_types: Vec<Set>,
    pub(super) numeration_names: FxHashMap<Numeration, Arc<str>>,
    /// The numerations, `Len` and `Bool` as types, made once so that each is one type argument.
    pub(super) numbers: FxHashMap<Shape, Set>,
    pub(super) lengths: Set,
    pub(super) truths: Set,
    pub(super) index: Option<Index>,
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
    /// Its error has been reported, so its uses are not.
    pub is_broken: bool,
}

#[derive(Clone)]
pub(super) enum Body {
    Unparsed(syntax::Piece),
    Parsed(Arc<ast::Declaration>),
    /// A compile-time argument.
    Given(Entity),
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
            named_types: Vec::new(),
            numeration_names: FxHashMap::default(),
            lengths: Set::all(Shape::Len, Span::default()),
            truths: Set::all(Shape::Bool, Span::default()),
            index: None,
        }
    }
}

impl Environment {
    /// Makes from now on an [`Index`] of each source that is added, with or without errors.
    pub fn keep_index(&mut self) {
        self.index.get_or_insert_default();
    }

    /// The index of the source that was added last. No more are made.
    pub fn take_index(&mut self) -> Index {
        self.index.take().unwrap_or_default()
    }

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
        self.declarations.push(Declared { place, body, is_broken: false });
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
    pub(super) fn find_later(&self, place: Place, name: &str) -> Option<(Span, bool)> {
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
