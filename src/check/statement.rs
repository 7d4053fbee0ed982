//! Statements, with their claims, targets and texts.

use num_traits::ToPrimitive;

use super::environment::Entity;
use super::meaning::Run;
use super::{Checked, Checker, track_names};
use crate::base::{Diagnostic, Shape, Span};
use crate::ir::{
    Binder, Claim, Datum, Family, Method, Pupil, Scope, Sequel, Set, Statement, StatementKind, Subject,
    Target, Term, TermKind,
};
use crate::syntax::ast::{self, ExprKind, Quantifier};

impl Checker<'_> {
    pub(super) fn statement(&mut self, statement: &ast::Statement, span: Span) -> Checked<Statement> {
        let kind = match statement {
            ast::Statement::Check { label, sentence } => StatementKind::Check {
                label: label.as_ref().map(|label| label.text.clone()),
                claim: self.claim_of(sentence)?,
            },
            ast::Statement::Show(expression) => {
                let meaning = self.expression(expression)?;
                StatementKind::Show(self.subject_of(Entity::Value(meaning), expression.span)?)
            }
            ast::Statement::Analyze(expression) => match self.entity(expression)? {
                Entity::Family(family) => StatementKind::AnalyzeFamily(family),
                Entity::Learner(learner) => StatementKind::AnalyzeLearner(learner),
                other => return Err(self.wrong_entity("a family or a learner", &other, expression.span)),
            },
            ast::Statement::Run { learner, target, text, repeat, then_rest } => {
                let learner = self.learner_of(learner)?;
                let target = self.target(target, &learner)?;
                let text = self.data(text.as_deref().unwrap_or_default(), &target.family)?;
                let sequel = match repeat {
                    Some(data) => Sequel::Repeat(self.data(data, &target.family)?),
                    None if *then_rest => Sequel::Rest,
                    None => Sequel::All,
                };
                StatementKind::Run { learner, target, text, sequel }
            }
            ast::Statement::Verify { learner, scope } => {
                let learner = self.learner_of(learner)?;
                let scope = match scope {
                    ast::Scope::On(target) => Scope::On(self.target(target, &learner)?),
                    ast::Scope::Upto(length) => {
                        Scope::UpTo(self.constant(length)?.to_usize().ok_or_else(|| {
                            Diagnostic::error("expected the greatest length of an index, such as 3")
                                .at(length.span)
                        })?)
                    }
                };
                StatementKind::Verify { learner, scope }
            }
            ast::Statement::Learn { target, method } => {
                let set = self.type_of(target)?;
                let method =
                    method.as_ref().map_or(Ok(Method::Default), |method| self.method(method, &set))?;
                StatementKind::Learn { names: track_names(&set), set, method }
            }
        };
        Ok(Statement { span, kind })
    }

    pub(super) fn claim_of(&mut self, sentence: &ast::Expr) -> Checked<Claim> {
        let meaning = self.expression(sentence)?;
        let formula = self.fit(&meaning, &Shape::Bool)?;
        self.closed(&formula.free, "a sentence", sentence.span)?;
        let runs: Vec<&Run> = std::iter::successors(meaning.run(), |run| run.inner.as_ref()?.run()).collect();
        Ok(claim_with_witness(&runs, sentence.span).unwrap_or(Claim::Plain(formula)))
    }

    pub(super) fn subject_of(&mut self, entity: Entity, span: Span) -> Checked<Subject> {
        let set = match entity {
            Entity::Family(family) => family.pairs.clone(),
            Entity::Function(function) => {
                let span = function.body.span;
                let arguments =
                    function.parameters.iter().map(|parameter| parameter.var.term(span)).collect();
                let call = Term::new(
                    TermKind::Call(function.clone(), arguments),
                    function.result.element.clone(),
                    span,
                );
                let result = function.result.binder(function.name.split('[').next().unwrap_or_default());
                let graph = call.equals(&result.var.term(span));
                Set::comprehension([function.parameters.clone(), vec![result]].concat(), graph, span)
            }
            other => match self.value_of(other, span)? {
                meaning if meaning.sketch.is_value() => return Ok(Subject::Term(self.exact_term(&meaning)?)),
                meaning => self.set(&meaning)?,
            },
        };
        let names = track_names(&set);
        Ok(Subject::Set(set, names))
    }

    fn target(&mut self, expression: &ast::Expr, learner: &Pupil) -> Checked<Target> {
        let span = expression.span;
        let hint = format!("write `{}(a)` for an index `a`", learner.family().name);
        let ExprKind::Call(family, arguments) = &expression.kind else {
            return Err(Diagnostic::error("a target is one language of a family").at(span).hint(hint).into());
        };
        let (family, values) = (self.family_of(family)?, self.expressions(arguments)?);
        self.same_domain(learner.family(), &family, span)?;
        Ok(Target { span, index: self.index_of(&family, values, span)?, family })
    }

    fn data(&mut self, data: &[ast::Datum], family: &Family) -> Checked<Vec<Datum>> {
        let datum = |datum: &ast::Datum| match datum {
            ast::Datum::Pause(span) => Ok(Datum { span: *span, term: None }),
            ast::Datum::Value(value) => Ok(Datum {
                span: value.span,
                term: Some(self.closed_value(value, &family.domain, "a datum")?),
            }),
        };
        data.iter().map(datum).collect()
    }

    fn method(&mut self, method: &ast::Method, target: &Set) -> Checked<Method> {
        let name = &method.name;
        match (&*name.text, &method.argument) {
            ("tests", Some(tests)) => {
                let tests = self.expression(tests)?;
                Ok(Method::Tests(self.fit_set(&tests, &target.element)?))
            }
            ("tests", None) => Err(Diagnostic::error("`tests` needs a set of words")
                .at(name.span)
                .hint("write `with tests {\"\", \"aa\"}`")
                .into()),
            (algorithm, None) => Ok(Method::Named(algorithm.to_owned(), name.span)),
            (_, Some(argument)) => {
                Err(Diagnostic::error(format!("`{}` takes no argument; only `tests` does", name.text))
                    .at(argument.span)
                    .into())
            }
        }
    }
}

/// The claim of a leading run of like quantifiers; none if they name no variable.
fn claim_with_witness(runs: &[&Run], span: Span) -> Option<Claim> {
    let (last, binders) = (runs.last()?, runs.iter().flat_map(|run| &run.binders));
    let (named, unnamed): (Vec<Binder>, Vec<Binder>) =
        binders.cloned().partition(|binder| binder.var.name != "_");
    let is_universal = last.quantifier == Quantifier::Forall;
    let mut conditions: Vec<Term> = runs.iter().flat_map(|run| &run.guards).cloned().collect();
    conditions.push(if is_universal { last.body.negated() } else { last.body.clone() });
    let mut formula = if conditions.len() == 1 { conditions.remove(0) } else { Term::all(conditions, span) };
    if !unnamed.is_empty() {
        formula = Term::formula(TermKind::Exists(unnamed, formula), span);
    }
    let claim = if is_universal { Claim::Counterexample } else { Claim::Example };
    (!named.is_empty()).then(|| claim(named, formula))
}
