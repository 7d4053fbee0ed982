//! Names, square brackets and calls.

use std::sync::Arc;

use super::builtin::Builtin;
use super::environment::{Entity, Enum};
use super::expression::tuple;
use super::meaning::Meaning;
use super::{Checked, Checker, Failure, counted};
use crate::base::{Alphabet, Diagnostic, Shape, Span};
use crate::ir::{Family, Learner, Pupil, Set, SetKind, Term, TermKind};
use crate::syntax::ast::{self, ExprKind};

impl Checker<'_> {
    /// What an expression stands for, which may be no value.
    pub(super) fn entity(&mut self, expression: &ast::Expr) -> Checked<Entity> {
        self.entity_called_on(expression, &[])
    }

    /// The same, with the values from which type arguments are taken.
    fn entity_called_on(&mut self, expression: &ast::Expr, values: &[Meaning]) -> Checked<Entity> {
        let span = expression.span;
        let (head, written) = match &expression.kind {
            ExprKind::Name(name) => (self.name(name, span)?, &[][..]),
            ExprKind::Index(head, written) => match &head.kind {
                ExprKind::Name(name) => (self.name(name, head.span)?, written.as_slice()),
                _ => (self.entity(head)?, written.as_slice()),
            },
            _ => return self.expression(expression).map(Entity::Value),
        };
        let entity = match (head, &expression.kind) {
            (Entity::Generic(id, declaration), _) => {
                self.instantiate((id, &declaration), written, values, span)?
            }
            (Entity::Builtin(builtin), _) if builtin.takes_brackets() => {
                self.builtin_instance(builtin, written, span)?
            }
            (Entity::Sequence(sequence), ExprKind::Index(..)) => {
                Entity::Value(self.sequence_value(sequence, written, span)?)
            }
            (other, ExprKind::Index(head, _)) => {
                Entity::Value(self.letter_at(other, head.span, written, span)?)
            }
            (other, _) => other,
        };
        if let Entity::Learner(learner) = &entity {
            let name = learner.name();
            self.prove(learner).map_err(|failure| {
                if name.contains('[') { self.used_here(failure, &name, span) } else { failure }
            })?;
        }
        Ok(entity)
    }

    fn name(&mut self, name: &str, span: Span) -> Checked<Entity> {
        if let Some(meaning) = self.locals.get(name) {
            return Ok(Entity::Value(meaning.at(span)));
        }
        let Some(symbol) = self.environment.find(self.place, name) else {
            return Builtin::named(name)
                .map(Entity::Builtin)
                .ok_or_else(|| self.unknown_name(name, span).into());
        };
        Ok(match (self.use_declared(symbol.declaration, span)?, symbol.constructor) {
            (Entity::Enum(declared), Some(constructor)) => Entity::Constructor(declared, constructor),
            (entity, _) => entity,
        })
    }

    /// An entity that stands where a term or a set is expected.
    pub(super) fn value_of(&mut self, entity: Entity, span: Span) -> Checked<Meaning> {
        match entity {
            Entity::Value(meaning) => Ok(meaning.at(span)),
            Entity::Predicate(_, set) => Ok(Meaning::set(set, span)),
            Entity::Enum(declared) => Ok(Meaning::set(declared.values.clone(), span)),
            Entity::Constructor(declared, index) if declared.parts[index].is_empty() => {
                self.construct(&declared, index, &[], span)
            }
            Entity::Builtin(Builtin::Len) => Ok(Meaning::set(self.environment.lengths.clone(), span)),
            Entity::Builtin(Builtin::Bool) => Ok(Meaning::set(self.environment.truths.clone(), span)),
            other => Err(self.wrong_entity("a value or a set", &other, span)),
        }
    }

    pub(super) fn family_of(&mut self, expression: &ast::Expr) -> Checked<Arc<Family>> {
        match self.entity(expression)? {
            Entity::Family(family) => Ok(family),
            other => Err(self.wrong_entity("a family", &other, expression.span)),
        }
    }

    pub(super) fn learner_of(&mut self, expression: &ast::Expr) -> Checked<Pupil> {
        match self.entity(expression)? {
            Entity::Learner(learner) => Ok(learner),
            other => Err(self.wrong_entity("a learner", &other, expression.span)),
        }
    }

    pub(super) fn automatic_learner_of(&mut self, expression: &ast::Expr) -> Checked<Arc<Learner>> {
        match self.learner_of(expression)? {
            Pupil::Automatic(learner) => Ok(learner),
            Pupil::SetDriven(_) => Err(Diagnostic::error("`SetDriven` is not an automatic learner")
                .at(expression.span)
                .note("it remembers all data, so its memory and its rounds cannot stand in formulas")
                .hint("`Marking[L]` learns the same families and is automatic")
                .into()),
        }
    }

    pub(super) fn wrong_entity(&self, expected: &str, found: &Entity, span: Span) -> Failure {
        let text = self.environment.text(span);
        let called = Some(format!("give it its arguments: `{text}(...)`"));
        let (found, hint) = match found {
            Entity::Value(meaning) => (self.describe(&meaning.sketch), None),
            Entity::Predicate(..) => ("a predicate".into(), None),
            Entity::Enum(_) | Entity::Builtin(Builtin::Len | Builtin::Bool) => ("a type".into(), None),
            Entity::Function(_) | Entity::Builtin(_) | Entity::Generic(..) => ("a function".into(), called),
            Entity::Constructor(..) => ("a constructor".into(), called),
            Entity::Family(_) => (
                "a family".into(),
                Some(format!("`{text}(a)` is one of its languages, and `Index[{text}]` its indices")),
            ),
            Entity::Learner(_) => (
                "a learner".into(),
                Some(format!("`Family[{text}]` is its family, and `analyze {text}` describes it")),
            ),
            Entity::Sequence(_) => ("a sequence".into(), Some(format!("`{text}[n]` is one of its values"))),
        };
        let error = Diagnostic::error(format!("expected {expected}, found {found}")).at(span);
        hint.into_iter().fold(error, Diagnostic::hint).into()
    }

    /// `x[n]`.
    fn letter_at(
        &mut self,
        head: Entity,
        head_span: Span,
        positions: &[ast::Expr],
        span: Span,
    ) -> Checked<Meaning> {
        let word = Shape::Word(Alphabet::default());
        let (Entity::Value(meaning), [position]) = (&head, positions) else {
            return Err(self.not_indexable(head_span));
        };
        if !meaning.sketch.is_word() {
            return Err(self.not_indexable(head_span));
        }
        let (word, position) = (self.term_as(meaning, &word)?, self.expression(position)?);
        let shape = word.shape.clone();
        Ok(Term::new(TermKind::At(word, self.fit(&position, &Shape::Len)?), shape, span).into())
    }

    fn not_indexable(&self, span: Span) -> Failure {
        Diagnostic::error(format!("`{}` cannot take these square brackets", self.environment.text(span)))
            .at(span)
            .note("they hold one position of a word, the indices of a sequence, or compile-time arguments")
            .hint("arguments go in round brackets, and `let (a, b) = t in ...` takes a tuple apart")
            .into()
    }

    pub(super) fn call(
        &mut self,
        callee: &ast::Expr,
        arguments: &[ast::Expr],
        span: Span,
    ) -> Checked<Meaning> {
        let values = self.expressions(arguments)?;
        match self.entity_called_on(callee, &values)? {
            Entity::Builtin(builtin) if !matches!(builtin, Builtin::Len | Builtin::Bool) => {
                self.builtin_call(builtin, values, span)
            }
            Entity::Predicate(parameters, set) => {
                let terms = self.arguments(callee.span, parameters.iter().map(|p| &p.set), &values, span)?;
                Ok(Term::formula(TermKind::In(Term::tuple(terms, span), set), span).into())
            }
            Entity::Function(function) => {
                let terms =
                    self.arguments(callee.span, function.parameters.iter().map(|p| &p.set), &values, span)?;
                let call =
                    Term::new(TermKind::Call(function.clone(), terms), function.result.element.clone(), span);
                let declared = function.result.free.is_empty().then(|| function.result.clone());
                Ok(Meaning::from(call).with_declared(declared))
            }
            Entity::Constructor(declared, index) if !declared.parts[index].is_empty() => {
                let terms = self.arguments(callee.span, declared.parts[index].iter(), &values, span)?;
                self.construct(&declared, index, &terms, span)
            }
            Entity::Family(family) => {
                let index = self.index_of(&family, values, span)?;
                let element = family.domain.element.clone();
                Ok(Meaning::set(Set::new(SetKind::Language(family, index), element, span), span))
            }
            other => {
                let name = self.environment.text(callee.span);
                let hint = match &other {
                    Entity::Sequence(_) => format!("a sequence takes square brackets: `{name}[n]`"),
                    Entity::Learner(_) => format!("`run {name} on L(a)` executes a learner"),
                    Entity::Value(value) if value.sketch.is_value() => "write it without brackets".to_owned(),
                    Entity::Constructor(..) => "write it without brackets".to_owned(),
                    _ => format!("`x in {name}` tests whether a value lies in a set"),
                };
                Err(Diagnostic::error(format!("`{name}` takes no arguments")).at(span).hint(hint).into())
            }
        }
    }

    /// The index in `L(a)` or `L(a, b)`.
    pub(super) fn index_of(&mut self, family: &Family, values: Vec<Meaning>, span: Span) -> Checked<Term> {
        let parts = match &family.indices.element {
            Shape::Tuple(parts) => parts.len(),
            _ => 1,
        };
        if values.len() != 1 && values.len() != parts {
            return Err(wrong_count(&family.name, parts, values.len(), span));
        }
        let index = tuple(values, span)?;
        self.conform(&index, &family.indices)
    }

    pub(super) fn arguments<'s>(
        &mut self,
        callee: Span,
        types: impl ExactSizeIterator<Item = &'s Set>,
        values: &[Meaning],
        span: Span,
    ) -> Checked<Vec<Term>> {
        if types.len() != values.len() {
            let (name, count) = (self.environment.text(callee), types.len());
            let written = types.map(|set| self.type_name(set)).collect::<Vec<_>>().join(", ");
            return Err(wrong_count(name, count, values.len(), span)
                .map(|error| error.hint(format!("it is called as `{name}({written})`"))));
        }
        let mut terms = Vec::new();
        for (expected, value) in types.zip(values) {
            terms.push(self.conform(value, expected).map_err(|failure| {
                let (name, expected) = (self.environment.text(callee), self.type_name(expected));
                failure.map(|error| error.note(format!("`{name}` takes a `{expected}` here")))
            })?);
        }
        Ok(terms)
    }

    /// A constructor's value, undefined outside the declared types of its parts.
    fn construct(&self, declared: &Enum, index: usize, parts: &[Term], span: Span) -> Checked<Meaning> {
        let shape = Shape::Enum(declared.shape.clone());
        let mut term = Term::new(TermKind::Construct(index, parts.to_vec()), shape.clone(), span);
        let is_known_in = |part: &Term, set: &Set| {
            matches!(set.kind, SetKind::All)
                || self.environment.variable_types.get(&part.id).is_some_and(|known| known.id == set.id)
        };
        let doubtful = parts.iter().zip(&declared.parts[index]).filter(|(part, set)| !is_known_in(part, set));
        let tests: Vec<Term> = doubtful.map(|(part, set)| part.is_in(set)).collect();
        if !tests.is_empty() {
            term = Term::choice(&Term::all(tests, span), &term, &Term::new(TermKind::Undefined, shape, span));
        }
        Ok(Meaning::typed(term, &declared.values))
    }
}

pub(super) fn wrong_count(name: &str, expected: usize, given: usize, span: Span) -> Failure {
    Diagnostic::error(format!("`{name}` takes {}, not {given}", counted(expected, "argument")))
        .at(span)
        .into()
}
