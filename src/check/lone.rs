//! The lone expressions that commands are given.
//!
//! They are read after all that has been declared; or, given a family, after the prelude alone and with `L`
//! standing for that family.

use std::sync::Arc;

use super::environment::{Entity, Place};
use super::{Checked, Checker, Failure, Source};
use crate::base::{Diagnostic, Result, Span};
use crate::ir::{Claim, Family, Pupil, Subject};
use crate::syntax::ast::{self, ExprKind};
use crate::syntax::parse_expression;

impl Checker<'_> {
    /// A term or a set. A function stands for its graph, and a family for its pairs of index and member.
    pub fn subject(&mut self, source: &Source, family: Option<&Arc<Family>>) -> Result<Subject> {
        self.alone(source, family, |this, expression| {
            let entity = this.entity(expression)?;
            this.subject_of(entity, expression.span)
        })
    }

    pub fn claim(&mut self, source: &Source, family: Option<&Arc<Family>>) -> Result<Claim> {
        self.alone(source, family, Self::claim_of)
    }

    /// An expression's declared type, or else its shape in words.
    pub fn type_text(&mut self, source: &Source) -> Result<String> {
        self.alone(source, None, |this, expression| {
            let meaning = this.expression(expression)?;
            Ok(this.type_of_meaning(&meaning))
        })
    }

    /// A learner, which is proved total.
    pub fn learner(&mut self, source: &Source) -> Result<Pupil> {
        self.alone(source, None, Self::learner_of)
    }

    fn alone<T>(
        &mut self,
        source: &Source,
        family: Option<&Arc<Family>>,
        check: impl FnOnce(&mut Self, &ast::Expr) -> Checked<T>,
    ) -> Result<T> {
        self.read_prelude()?;
        self.environment.sources.insert(source.file, source.clone());
        let expression = parse_expression(&source.text, source.file)?;
        let place = family.map_or(Ok(Place::MAIN), |family| self.about(family)).map_err(reported)?;
        self.at_place(place, |this| check(this, &expression)).map_err(reported)
    }

    /// The place after the prelude where `L` is this family.
    fn about(&mut self, family: &Arc<Family>) -> Checked<Place> {
        let (name, entity) =
            (ast::Name { text: "L".into(), span: family.span }, Entity::Family(family.clone()));
        self.with_arguments(Place::PRELUDE, [(&name, &entity)].into_iter())
    }

    /// The prelude's `learnable[family]`.
    pub(super) fn learnable(&mut self, family: &Arc<Family>, span: Span) -> Checked<Claim> {
        let name = |text: &str| ast::Expr { kind: ExprKind::Name(text.into()), span };
        let sentence =
            ast::Expr { kind: ExprKind::Index(Box::new(name("learnable")), vec![name("L")]), span };
        let place = self.about(family)?;
        self.at_place(place, |this| this.claim_of(&sentence))
    }
}

fn reported(failure: Failure) -> Diagnostic {
    failure
        .diagnostic()
        .unwrap_or_else(|| Diagnostic::error("this depends on a declaration that has an error"))
}
