//! Learners: their declarations, their proof before use, and what formulas may ask of them.

use std::sync::Arc;

use super::builtin::Aspect;
use super::environment::{Body, Entity};
use super::meaning::Meaning;
use super::settle::members;
use super::types::{bounded_sets, part};
use super::{Checked, Checker, Failure, Verdict};
use crate::base::{Diagnostic, Span};
use crate::ir::{Binder, Family, Field, Function, Id, Learner, Pupil, Set, Term, TermKind};
use crate::syntax::ast::{self, DeclarationKind, ExprKind, MemberKind};

impl Checker<'_> {
    pub(super) fn learner_declaration(
        &mut self,
        name: String,
        span: Span,
        written: &ast::Learner,
    ) -> Checked<Entity> {
        let family = self.family_of(&written.family)?;
        let hypotheses = match &written.hypotheses {
            Some(expression) => {
                let hypotheses = self.family_of(expression)?;
                self.same_domain(&family, &hypotheses, expression.span)?;
                hypotheses
            }
            None => family.clone(),
        };
        let mut learner = Learner {
            name,
            span,
            input: family.domain.binder("_"),
            family,
            hypotheses,
            memory: Vec::new(),
            invariants: Vec::new(),
            marks: None,
            first_guess: None,
            sees_pauses: false,
            asks: Vec::new(),
            rules: Vec::new(),
        };
        let namespace = self.environment.new_namespace(self.place);
        for member in round_last(&written.members) {
            self.place = self.environment.advance(namespace);
            self.member(member, &mut learner)?;
        }
        Ok(Entity::Learner(Pupil::Automatic(Arc::new(learner))))
    }

    fn member(&mut self, member: &ast::Member, learner: &mut Learner) -> Checked<()> {
        match &member.kind {
            MemberKind::Require(sentence) => {
                let claim = self.claim_of(sentence)?;
                let verdict = self.oracle.decide(&claim).map_err(|error| error.at(sentence.span))?;
                let message = format!("`{}` cannot be used, because this requirement fails", learner.name);
                let error = Diagnostic::error(message).at(member.span);
                required(verdict, self.documentation(sentence).into_iter().fold(error, Diagnostic::note))?;
            }
            MemberKind::Declaration(declaration) => {
                let names = declared_names(declaration);
                let id = self.environment.declare(
                    self.place,
                    &names,
                    Body::Parsed(declaration.clone().into()),
                    0,
                )?;
                self.check_declared(id).map_err(Failure::firm)?;
            }
            MemberKind::Memory(fields) => {
                for field in fields {
                    let set = self.closed_type_of(&field.domain, "the type of a field")?;
                    let first = self.closed_value(&field.initial, &set, "the first value of a field")?;
                    learner.memory.push(Field { binder: self.bind_variable(&field.name, &set, 0)?, first });
                }
            }
            MemberKind::Invariant(formula) => {
                learner.invariants.push(Term::all(vec![self.formula(formula)?], formula.span))
            }
            MemberKind::Marks(marks) => {
                learner.marks = Some(self.closed_type_of(marks, "the type of the marks")?)
            }
            MemberKind::Initially(guess) => {
                learner.first_guess =
                    Some(self.closed_value(guess, &learner.hypotheses.indices, "the initial guess")?);
            }
            MemberKind::Round(round) => self.round(round, learner)?,
        }
        Ok(())
    }

    /// A value without free variables, where a member of a type is expected.
    pub(super) fn closed_value(
        &mut self,
        expression: &ast::Expr,
        expected: &Set,
        what: &str,
    ) -> Checked<Term> {
        let meaning = self.expression(expression)?;
        let term = self.conform(&meaning, expected)?;
        self.closed(&term.free, what, expression.span)?;
        Ok(term)
    }

    /// What the doc comment of the predicate that a sentence names says.
    fn documentation(&self, sentence: &ast::Expr) -> Option<String> {
        let name = match &sentence.kind {
            ExprKind::Index(head, _) | ExprKind::Call(head, _) => return self.documentation(head),
            ExprKind::Name(name) => name,
            _ => return None,
        };
        let symbol = self.environment.find(self.place, name)?;
        let Body::Parsed(declaration) = &self.environment.declarations[symbol.declaration.0].body else {
            return None;
        };
        Some(format!("`{name}`: {}", declaration.doc.as_ref()?))
    }

    pub(super) fn require_learnable(&mut self, family: &Arc<Family>, span: Span) -> Checked<()> {
        let claim = self.learnable(family, span)?;
        let verdict = self.oracle.decide(&claim).map_err(|error| error.at(span))?;
        let message = format!("`{}` is not learnable: one of its languages has no tell-tale", family.name);
        required(verdict, Diagnostic::error(message).at(span)).map_err(Failure::firm)
    }

    /// The languages of `other` must be comparable with those of `family`.
    pub(super) fn same_domain(&self, family: &Family, other: &Family, span: Span) -> Checked<()> {
        if family.domain.element.join(&other.domain.element).is_some() {
            return Ok(());
        }
        let [expected, found] = [family, other].map(|family| self.describe(&(&family.domain.element).into()));
        let message =
            format!("a datum of `{}` is {expected}, but a datum of `{}` is {found}", family.name, other.name);
        Err(Diagnostic::error(message).at(span).into())
    }

    /// Proves, once, that a learner is total.
    pub(super) fn prove(&mut self, learner: &Pupil) -> Checked<()> {
        let Pupil::Automatic(learner) = learner else { return Ok(()) };
        if !self.environment.proved.contains(&Arc::as_ptr(learner).addr()) {
            self.oracle.prove(learner).map_err(|error| error.at(learner.span))?;
            self.environment.proved.insert(Arc::as_ptr(learner).addr());
        }
        Ok(())
    }

    /// `Memory[M]` and its kin, each built at its first use.
    pub(super) fn aspect(&mut self, aspect: Aspect, learner: &Arc<Learner>) -> Checked<Entity> {
        let (key, span) = ((aspect, Arc::as_ptr(learner).addr()), learner.span);
        if let Some(entity) = self.environment.aspects.get(&key) {
            return Ok(entity.clone());
        }
        let indices = &learner.hypotheses.indices;
        let no_guess = Term::new(TermKind::Undefined, indices.element.clone(), span);
        let entity = match aspect {
            Aspect::Family => Entity::Family(learner.family.clone()),
            Aspect::Hypotheses => Entity::Family(learner.hypotheses.clone()),
            Aspect::Memory => {
                let memories = learner.memories();
                self.environment.type_names.insert(memories.id, format!("Memory[{}]", learner.name).into());
                Entity::Value(Meaning::set(memories, span))
            }
            Aspect::FirstMemory => {
                Entity::Value(Meaning::typed(learner.first_memory(), &self.memories(learner)?))
            }
            Aspect::FirstGuess => {
                Entity::Value(Meaning::typed(learner.first_guess.clone().unwrap_or(no_guess), indices))
            }
            Aspect::NextMemory => {
                let memories = self.memories(learner)?;
                round_function("next_memory", learner, &memories, &memories, learner.next_memory(), None)?
            }
            Aspect::NextGuess => round_function(
                "next_guess",
                learner,
                &self.memories(learner)?,
                indices,
                learner.next_guess(),
                Some(no_guess),
            )?,
        };
        self.environment.aspects.insert(key, entity.clone());
        Ok(entity)
    }

    fn memories(&mut self, learner: &Arc<Learner>) -> Checked<Set> {
        let entity = self.aspect(Aspect::Memory, learner)?;
        let meaning = self.value_of(entity, learner.span)?;
        self.set(&meaning)
    }
}

/// Fails with `error`, and the witness, if a requirement is known to be false.
fn required(verdict: Option<Verdict>, error: Diagnostic) -> Checked<()> {
    let Some(verdict @ Verdict { holds: false, .. }) = verdict else { return Ok(()) };
    let witness = verdict.witness_text().map(|witness| format!("it fails for {witness}"));
    Err(Failure::Unmet(witness.into_iter().fold(error, Diagnostic::note)))
}

/// A learner's members in the order of their checking. The round sees them all, wherever it is written.
pub(super) fn round_last(members: &[ast::Member]) -> impl Iterator<Item = &ast::Member> {
    let (rounds, others): (Vec<_>, Vec<_>) =
        members.iter().partition(|member| matches!(member.kind, MemberKind::Round(_)));
    others.into_iter().chain(rounds)
}

/// A declaration's name, and then those of its constructors.
pub(super) fn declared_names(declaration: &ast::Declaration) -> Vec<ast::Name> {
    let mut names = vec![declaration.name.clone()];
    if let DeclarationKind::Enum(constructors) = &declaration.kind {
        names.extend(constructors.iter().map(|constructor| constructor.name.clone()));
    }
    names
}

/// The function of a memory, an input and the answers that gives `outcome`. On a pause that the learner does
/// not see it gives `idle`, or else the memory.
fn round_function(
    name: &str,
    learner: &Learner,
    memories: &Set,
    result: &Set,
    outcome: Term,
    idle: Option<Term>,
) -> Checked<Entity> {
    let span = learner.span;
    let function = |parameters: Vec<Binder>, body: Term| {
        let name = format!("{name}[{}]", learner.name);
        Arc::new(Function { id: Id::fresh(), name, parameters, result: result.clone(), body })
    };
    let fields = learner.memory.iter().map(|field| &field.binder);
    let own = fields.chain([&learner.input]).chain(learner.asks.iter().map(|ask| &ask.answer));
    let round = function(own.cloned().collect(), outcome);

    let mut parameters =
        vec![memories.binder("m"), bounded_sets(&learner.family.domain, 1, span)?.binder("xs")];
    parameters.extend(learner.asks.iter().map(|ask| ask.answer.set.binder(&ask.answer.var.name)));
    let (memory, input) = (parameters[0].var.term(span), parameters[1].var.term(span));
    let datum = Term::new(TermKind::The(members(&input)), learner.family.domain.element.clone(), span);
    let mut arguments: Vec<Term> = match learner.memory.len() {
        1 => vec![memory.clone()],
        count => (0..count).map(|index| part(&memory, index)).collect(),
    };
    arguments.push(if learner.sees_pauses { input } else { datum.clone() });
    arguments.extend(parameters[2..].iter().map(|answer| answer.var.term(span)));
    let call = Term::new(TermKind::Call(round, arguments), result.element.clone(), span);
    let body = if learner.sees_pauses {
        call
    } else {
        Term::choice(&datum.defined(), &call, &idle.unwrap_or(memory))
    };
    Ok(Entity::Function(function(parameters, body)))
}
