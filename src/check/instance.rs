//! Compile-time parameters: arguments, their inference, and one shared instance for each choice of them.

use std::sync::Arc;

use num_bigint::BigInt;

use super::environment::{Body, DeclarationId, Entity, Place};
use super::meaning::{Form, Meaning};
use super::types::{member_type, part_type};
use super::{Checked, Checker, Failure, counted, with_stack};
use crate::base::{Diagnostic, Span};
use crate::ir::{Id, Pupil, Set};
use crate::syntax::ast::{self, DeclarationKind, ExprKind, GenericKind};

/// The most instances of declarations with compile-time parameters.
const MAX_INSTANCES: usize = 200_000;

/// A compile-time argument.
#[derive(Clone)]
pub(super) struct Argument {
    pub entity: Entity,
    key: Key,
    /// As it appears in the instance's name.
    text: String,
}

/// What makes two arguments the same. Addresses stay in use, because an instance keeps its arguments.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Type(Id),
    Const(BigInt),
    Address(usize),
}

impl Checker<'_> {
    /// What a declaration stands for where it is used.
    pub(super) fn use_declared(&mut self, id: DeclarationId, span: Span) -> Checked<Entity> {
        let outcome = self.check_declared(id);
        outcome.map_err(|failure| self.used_here(failure, self.environment.text(span), span))
    }

    /// Checks a declaration as far as that can be done without compile-time arguments.
    pub(super) fn check_declared(&mut self, id: DeclarationId) -> Checked<Entity> {
        let declaration = match self.environment.declarations[id.0].body.clone() {
            _ if self.environment.declarations[id.0].is_broken => return Err(Failure::Silent),
            Body::Given(entity) => return Ok(entity),

            Body::Parsed(declaration) => declaration,
            Body::Unparsed(piece) => self.parsed(id, &piece)?,
        };
        if declaration.generics.is_empty() {
            self.instance(id, &declaration, &[])
        } else {
            Ok(Entity::Generic(id, declaration))
        }
    }

    /// `name[written](values)`. Type arguments that are left out are taken from the values.
    pub(super) fn instantiate(
        &mut self,
        (id, declaration): (DeclarationId, &ast::Declaration),
        written: &[ast::Expr],
        values: &[Meaning],
        span: Span,
    ) -> Checked<Entity> {
        let generics = &declaration.generics;
        let is_type = |generic: &ast::Generic| generic.kind == GenericKind::Type;
        let others = generics.iter().filter(|generic| !is_type(generic)).count();
        if written.len() > generics.len() || written.len() < others {
            return Err(wrong_argument_count(declaration, written.len(), span).into());
        }
        let (mut remaining, mut written_types) = (written.iter(), written.len() - others);
        let mut arguments = Vec::new();
        for generic in generics {
            let is_written = !is_type(generic) || written_types > 0;
            written_types = written_types.saturating_sub(usize::from(is_type(generic)));
            arguments.push(match is_written.then(|| remaining.next()).flatten() {
                Some(expression) => self.argument(generic.kind, expression)?,
                None => self.inferred(declaration, generic, values, span)?,
            });
        }
        let outcome = self.instance(id, declaration, &arguments);
        outcome.map_err(|failure| self.used_here(failure, &instance_name(declaration, &arguments), span))
    }

    /// Labels an error inside a declaration with the use that led to it.
    pub(super) fn used_here(&self, failure: Failure, name: &str, span: Span) -> Failure {
        const MOST_LABELS: usize = 4;
        let is_outermost = self.place.namespace == Place::MAIN.namespace;
        failure.map(|error| {
            let is_useful =
                is_outermost || !self.environment.is_standard(span) && error.labels().len() < MOST_LABELS;
            if is_useful { error.at(span).label(span, format!("`{name}` is used here")) } else { error }
        })
    }

    fn instance(
        &mut self,
        id: DeclarationId,
        declaration: &ast::Declaration,
        arguments: &[Argument],
    ) -> Checked<Entity> {
        let key = (id, arguments.iter().map(|argument| argument.key.clone()).collect());
        if let Some(entity) = self.environment.instances.get(&key) {
            return Ok(entity.clone());
        }
        if self.environment.instances.len() >= MAX_INSTANCES && !arguments.is_empty() {
            let message = format!(
                "declarations with compile-time parameters may have at most {MAX_INSTANCES} instances"
            );
            return Err(Diagnostic::limit(message).at(declaration.name.span).into());
        }
        let place = self.environment.declarations[id.0].place;
        let names = declaration.generics.iter().map(|generic| &generic.name);
        let place =
            self.with_arguments(place, names.zip(arguments.iter().map(|argument| &argument.entity)))?;
        let name = instance_name(declaration, arguments);
        let entity = with_stack(|| self.at_place(place, |this| this.declaration(declaration, name)))?;
        self.environment.instances.insert(key, entity.clone());
        Ok(entity)
    }

    /// A place like `place`, where these names are in scope too.
    pub(super) fn with_arguments<'e>(
        &mut self,
        place: Place,
        arguments: impl ExactSizeIterator<Item = (&'e ast::Name, &'e Entity)>,
    ) -> Checked<Place> {
        if arguments.len() == 0 {
            return Ok(place);
        }
        let namespace = self.environment.new_namespace(place);
        for (name, entity) in arguments {
            let place = self.environment.advance(namespace);
            self.environment.declare(place, std::slice::from_ref(name), Body::Given(entity.clone()), 0)?;
        }
        Ok(self.environment.end(namespace))
    }

    fn argument(&mut self, kind: GenericKind, expression: &ast::Expr) -> Checked<Argument> {
        let (entity, key, text) = match kind {
            GenericKind::Type => {
                let set = self.type_of(expression)?;
                return self.type_argument(set, expression.span);
            }
            GenericKind::Const => {
                let value = self.constant(expression)?;
                let entity = Entity::Value(Meaning::integer(value.clone(), expression.span));
                (entity, Key::Const(value.clone()), value.to_string())
            }
            GenericKind::Family => {
                let family = self.family_of(expression)?;
                (Entity::Family(family.clone()), address(&family), family.name.clone())
            }
            GenericKind::Learner => {
                let learner = self.automatic_learner_of(expression)?;
                (Entity::Learner(Pupil::Automatic(learner.clone())), address(&learner), learner.name.clone())
            }
            GenericKind::Sequence => match self.entity(expression)? {
                Entity::Sequence(sequence) => {
                    (Entity::Sequence(sequence.clone()), address(&sequence), sequence.name.clone())
                }
                other => return Err(self.wrong_entity("a sequence", &other, expression.span)),
            },
        };
        Ok(Argument { entity, key, text })
    }

    fn type_argument(&self, set: Set, span: Span) -> Checked<Argument> {
        self.closed(&set.free, "a type argument", span)?;
        let (key, text) = (Key::Type(set.id), self.type_name(&set));
        Ok(Argument { entity: Entity::Value(Meaning::set(set, span)), key, text })
    }

    /// The declared type of the first value whose parameter has the type `generic`.
    fn inferred(
        &self,
        declaration: &ast::Declaration,
        generic: &ast::Generic,
        values: &[Meaning],
        span: Span,
    ) -> Checked<Argument> {
        let (name, wanted) = (&declaration.name.text, &generic.name.text);
        let parameters = match &declaration.kind {
            DeclarationKind::Pred { parameters, .. }
            | DeclarationKind::Fn { parameters, .. }
            | DeclarationKind::Family { parameters, .. } => parameters.as_slice(),
            _ => &[],
        };
        let mut found =
            parameters.iter().zip(values).filter_map(|(p, value)| find_in_value(wanted, &p.domain, value));
        let hint = || {
            let example = values
                .iter()
                .find_map(|value| self.type_named_for(&value.sketch))
                .filter(|_| declaration.generics.len() == 1);
            let arguments = match values {
                [] => String::new(),
                [first, ..] => {
                    format!("({})", self.environment.text(first.span.to(values[values.len() - 1].span)))
                }
            };
            format!(
                "write the type out: `{name}[{}]{arguments}`",
                example.unwrap_or_else(|| placeholders(declaration))
            )
        };
        match found.next() {
            Some(set) => {
                self.type_argument(set, span).map_err(|failure| failure.map(|error| error.hint(hint())))
            }
            None => {
                let error =
                    Diagnostic::error(format!("cannot tell the type `{wanted}` of `{name}`")).at(span);
                let reason = "it is taken from an argument with a declared type, such as a variable or a \
                              function's result; a literal has none";
                Err(if values.is_empty() { error } else { error.note(reason) }.hint(hint()).into())
            }
        }
    }
}

/// The part of a value's declared type that stands where the type `written` has the name `wanted`.
fn find_in_value(wanted: &str, written: &ast::Expr, value: &Meaning) -> Option<Set> {
    match (&written.kind, &value.form) {
        (ExprKind::Tuple(types), Form::Tuple(parts)) => {
            types.iter().zip(parts).find_map(|(written, part)| find_in_value(wanted, written, part))
        }
        _ => find_in_type(wanted, written, value.declared.as_ref()?),
    }
}

fn find_in_type(wanted: &str, written: &ast::Expr, declared: &Set) -> Option<Set> {
    match &written.kind {
        ExprKind::Name(name) => (&**name == wanted).then(|| declared.clone()),
        ExprKind::Tuple(types) => (types.iter().enumerate())
            .find_map(|(index, written)| find_in_type(wanted, written, &part_type(declared, index)?)),
        ExprKind::Index(head, arguments) if matches!(&head.kind, ExprKind::Name(name) if &**name == "Set") => {
            find_in_type(wanted, &arguments[0], &member_type(declared)?)
        }
        _ => None,
    }
}

fn address<T>(shared: &Arc<T>) -> Key {
    Key::Address(Arc::as_ptr(shared).addr())
}

fn instance_name(declaration: &ast::Declaration, arguments: &[Argument]) -> String {
    const LONGEST: usize = 200;
    let texts =
        arguments.iter().map(|argument| if argument.text.len() > LONGEST { "…" } else { &argument.text });
    match texts.collect::<Vec<_>>() {
        texts if texts.is_empty() => declaration.name.text.to_string(),
        texts => format!("{}[{}]", declaration.name.text, texts.join(", ")),
    }
}

fn placeholders(declaration: &ast::Declaration) -> String {
    declaration.generics.iter().map(|generic| &*generic.name.text).collect::<Vec<_>>().join(", ")
}

fn wrong_argument_count(declaration: &ast::Declaration, given: usize, span: Span) -> Diagnostic {
    let (name, wanted) =
        (&declaration.name.text, counted(declaration.generics.len(), "compile-time argument"));
    Diagnostic::error(format!("`{name}` takes {wanted}, not {given}"))
        .at(span)
        .label(declaration.name.span, "declared here")
        .hint(format!("write them in square brackets: `{name}[{}]`", placeholders(declaration)))
}
