//! Files: their items in order, `use`, and the gathering of errors.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::environment::{Body, DeclarationId, Entity, Environment, NamespaceId, Place};
use super::{Checked, Checker, Failure, Source, with_stack};
use crate::base::{Diagnostic, Severity, Span};
use crate::ir::{Family, Statement, Subject};
use crate::syntax::{self, Role, ast};

/// What is wanted of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Its declarations alone.
    Declare,
    /// Its statements too.
    Run,
    /// Its statements, and all its declarations without compile-time parameters: learners are proved total,
    /// and the others are listed to be compiled.
    Check,
}

/// What a file leaves to be done.
#[derive(Debug, Default)]
pub struct Program {
    pub statements: Vec<Statement>,
    /// The declarations to be compiled, for [`Purpose::Check`].
    pub definitions: Vec<Subject>,
    /// The families that it declares without compile-time parameters.
    pub families: Vec<Arc<Family>>,
}

/// The errors of one run, each reported once.
#[derive(Default)]
struct Errors {
    list: Vec<Diagnostic>,
    seen: FxHashSet<(Option<Span>, String)>,
}

impl Errors {
    /// Beyond so many, further errors tell a reader nothing.
    const MOST: usize = 50;

    fn add(&mut self, failure: impl Into<Failure>) {
        let Some(error) = failure.into().diagnostic() else { return };
        if !self.is_full() && self.seen.insert((error.span(), error.message().to_owned())) {
            self.list.push(error);
        }
    }

    fn is_full(&self) -> bool {
        self.list.len() >= Self::MOST
            || self.list.last().is_some_and(|last| last.severity() == Severity::Limit)
    }
}

impl Checker<'_> {
    /// Adds a file's declarations to the environment, where they hide earlier ones of the same names.
    /// If it has errors, nothing is added.
    pub fn add(&mut self, source: &Source, purpose: Purpose) -> Result<Program, Vec<Diagnostic>> {
        let mut errors = Errors::default();
        self.read_prelude().map_err(|error| vec![error])?;
        let start = self.environment.end(Place::MAIN.namespace);
        self.environment.modules.insert(source.file, None);
        let program = self.read(source, start.namespace, purpose, &mut errors);
        // The user's files may have changed by the next call, and their errors must be reported again.
        let Environment { modules, sources, .. } = self.environment;
        modules.retain(|file, _| sources[file].is_standard);
        if errors.list.is_empty() {
            return Ok(program);
        }
        self.environment.withdraw(start);
        Err(errors.list)
    }

    pub(super) fn read_prelude(&mut self) -> Result<(), Diagnostic> {
        let namespace = Place::PRELUDE.namespace;
        if self.environment.end(namespace).position == 0 {
            let source = self.oracle.module(&standard("prelude"))?;
            self.read(&source, namespace, Purpose::Declare, &mut Errors::default());
            self.environment.modules.insert(source.file, Some(namespace));
        }
        Ok(())
    }

    fn read(
        &mut self,
        source: &Source,
        namespace: NamespaceId,
        purpose: Purpose,
        errors: &mut Errors,
    ) -> Program {
        self.environment.sources.insert(source.file, source.clone());
        let since = self.environment.end(namespace).position;
        // All names are entered first, so that one that is used too early can be told from an unknown one.
        let mut entered = Vec::new();
        for piece in syntax::cut(&source.text, source.file) {
            let place = self.environment.advance(namespace);
            let declared = (piece.role() == Role::Declaration)
                .then(|| self.environment.declare(place, &piece.names, Body::Unparsed(piece.clone()), since));
            if !source.is_standard || piece.role() == Role::Use {
                entered.push((piece, place, declared));
            }
        }
        let mut program = Program::default();
        let items: Vec<_> = entered.iter().map(|(piece, place, _)| (piece.clone(), *place)).collect();
        for (piece, place, declared) in entered {
            let outcome = self.at_place(place, |this| match declared {
                Some(declared) => this.read_declaration(declared?, purpose, &mut program),
                None => match piece.parse(&source.text)? {
                    ast::Item { kind: ast::ItemKind::Use(module), span } => {
                        this.read_use(&module, span, errors)
                    }
                    ast::Item { kind: ast::ItemKind::Statement(statement), span }
                        if purpose != Purpose::Declare =>
                    {
                        program.statements.push(this.statement(&statement, span)?);
                        Ok(())
                    }
                    _ => Ok(()),
                },
            });
            // After a `use` that failed, every name that it should have given would be reported.
            let lacks_names = outcome.is_err() && piece.role() == Role::Use;
            outcome.unwrap_or_else(|failure| errors.add(failure));
            if lacks_names || errors.is_full() {
                break;
            }
        }
        if namespace == Place::MAIN.namespace {
            self.index_items(source, &items);
        }
        program
    }

    fn read_declaration(
        &mut self,
        id: DeclarationId,
        purpose: Purpose,
        program: &mut Program,
    ) -> Checked<()> {
        let declared = self.check_declared(id);
        if let Ok(Entity::Family(family)) = &declared {
            program.families.push(family.clone());
        }
        let outcome = match declared {
            Ok(Entity::Generic(_, declaration)) => self.resolve_declaration(&declaration),
            Err(Failure::Unmet(_)) | Ok(_) if purpose != Purpose::Check => Ok(()),
            Ok(Entity::Sequence(_)) => Ok(()),
            Ok(Entity::Learner(learner)) => self.prove(&learner),
            Ok(entity) => {
                self.subject_of(entity, Span::default()).map(|subject| program.definitions.push(subject))
            }
            Err(failure) => Err(failure),
        };
        self.environment.declarations[id.0].is_broken = outcome.is_err();
        outcome
    }

    fn read_use(&mut self, module: &ast::Module, span: Span, errors: &mut Errors) -> Checked<()> {
        let source = self.oracle.module(module).map_err(|error| error.at(span))?;
        let used = match self.environment.modules.get(&source.file) {
            Some(Some(used)) => *used,
            Some(None) => {
                return Err(Diagnostic::error("files use each other in a cycle")
                    .at(span)
                    .note("this file is already being read")
                    .hint("move what the files share into one that uses none of them")
                    .into());
            }
            None => {
                let namespace = self.environment.new_namespace(Place::PRELUDE);
                self.environment.modules.insert(source.file, None);
                with_stack(|| self.read(&source, namespace, Purpose::Declare, errors));
                self.environment.modules.insert(source.file, Some(namespace));
                namespace
            }
        };
        self.environment.import(self.place, used);
        Ok(())
    }

    /// The module of the standard library that declares a name.
    pub(super) fn standard_module_with(&mut self, name: &str) -> Option<&'static str> {
        ["numbers", "sequences", "learners"].into_iter().find(|module| {
            self.oracle.module(&standard(module)).is_ok_and(|source| {
                let pieces = syntax::cut(&source.text, source.file);
                pieces.iter().flat_map(|piece| &piece.names).any(|declared| &*declared.text == name)
            })
        })
    }

    /// A declaration's tree, parsed at its first use.
    pub(super) fn parsed(
        &mut self,
        id: DeclarationId,
        piece: &syntax::Piece,
    ) -> Checked<Arc<ast::Declaration>> {
        let source = &self.environment.sources[&piece.span.file];
        let ast::ItemKind::Declaration(declaration) = piece.parse(&source.text)?.kind else {
            return Err(Diagnostic::error("expected a declaration").at(piece.span).into());
        };
        let declaration = Arc::new(declaration);
        self.environment.declarations[id.0].body = Body::Parsed(declaration.clone());
        Ok(declaration)
    }
}

fn standard(name: &str) -> ast::Module {
    ast::Module::Standard(ast::Name { text: name.into(), span: Span::default() })
}
