//! A learner's round: its questions, guards and effects.

use super::types::bounded_sets;
use super::{Checked, Checker};
use crate::base::{Diagnostic, Shape, Span, did_you_mean};
use crate::ir::{Action, Ask, Effect, Learner, Question, Record, Rule, Set, Term};
use crate::syntax::ast::{self, EffectKind, LineKind, Trigger};

impl Checker<'_> {
    pub(super) fn round(&mut self, round: &ast::Round, learner: &mut Learner) -> Checked<()> {
        learner.sees_pauses = round.trigger == Trigger::Input;
        let domain = &learner.family.domain;
        let inputs =
            if learner.sees_pauses { bounded_sets(domain, 1, round.variable.span)? } else { domain.clone() };
        learner.input = self.bind_variable(&round.variable, &inputs, 0)?;
        for line in &round.lines {
            let (guard, effects) = match &line.kind {
                LineKind::Let(pattern, value) => {
                    self.bind_let(pattern, value)?;
                    continue;
                }
                LineKind::Ask(questions) => {
                    for question in questions {
                        let ask = self.ask(question, learner)?;
                        learner.asks.push(ask);
                    }
                    continue;
                }
                LineKind::Always(effects) => (None, effects),
                LineKind::When(guard, effects) => (Some(self.formula(guard)?), effects),
                LineKind::Otherwise(effects) => (Some(Term::truth(true, line.span)), effects),
            };
            let mut rule = Rule { guard, effects: Vec::new() };
            for effect in effects {
                let effect = Effect { span: effect.span, action: self.action(effect, learner)? };
                refuse_repetition(&effect, &rule, learner)?;
                rule.effects.push(effect);
            }
            learner.rules.push(rule);
        }
        Ok(())
    }

    fn ask(&mut self, written: &ast::Question, learner: &Learner) -> Checked<Ask> {
        let (record, asked) = match written.oracle {
            ast::Oracle::Seen => (Record::Seen, learner.family.domain.clone()),
            ast::Oracle::Guessed => (Record::Guessed, learner.hypotheses.indices.clone()),
            ast::Oracle::Marked => (Record::Marked, marks(learner, written.span)?),
        };
        let subject = self.expression(&written.subject)?;
        let answers = written
            .domain
            .as_ref()
            .map(|domain| self.closed_type_of(domain, "the type of an answer"))
            .transpose()?;
        let (question, answers) = match answers.as_ref().map(|answers| (answers, &answers.element)) {
            None | Some((_, Shape::Bool)) => {
                let term =
                    self.conform(&subject, &asked).map_err(|failure| match subject.sketch.member() {
                        Some(_) => failure.map(|error| {
                            error
                                .hint("to ask about the members of a set, write `ask found: Set[T, k] = ...`")
                        }),
                        None => failure,
                    })?;
                (Question::One(term), self.environment.truths.clone())
            }
            Some((answers, Shape::Set(member, most))) if member.join(&asked.element).is_some() => {
                (Question::Many(self.fit_set(&subject, &asked.element)?, *most), answers.clone())
            }
            Some(_) => {
                let message = format!(
                    "the answers to this question have the type `Set[{}, k]`",
                    self.type_name(&asked)
                );
                let span = written.domain.as_ref().map_or(written.span, |domain| domain.span);
                return Err(Diagnostic::error(message)
                    .at(span)
                    .hint("leave the type out to ask about one value")
                    .into());
            }
        };
        let free = match &question {
            Question::One(term) => &term.free,
            Question::Many(set, _) => &set.free,
        };
        if let Some(earlier) = learner.asks.iter().find(|ask| free.contains(&ask.answer.var)) {
            return Err(Diagnostic::error(format!(
                "this question depends on the answer `{}`",
                earlier.answer.var.name
            ))
            .at(written.span)
            .label(earlier.span, "that answer is given here")
            .note("all questions of a round are asked at once")
            .hint("ask about each value that it could be, or ask in the next round")
            .into());
        }
        let answer = self.bind_variable(&written.name, &answers, 0)?;
        Ok(Ask { span: written.span, record, question, answer })
    }

    fn action(&mut self, effect: &ast::Effect, learner: &Learner) -> Checked<Action> {
        Ok(match &effect.kind {
            EffectKind::Assign(name, value) => {
                let mut names = learner.memory.iter().map(|field| &*field.binder.var.name);
                let Some(field) = names.clone().position(|field| *field == *name.text) else {
                    let hint = did_you_mean(&name.text, &mut names)
                        .unwrap_or_else(|| format!("declare it with `memory {}: T = ...`", name.text));
                    return Err(Diagnostic::error(format!("`{}` is not a field of the memory", name.text))
                        .at(name.span)
                        .hint(hint)
                        .into());
                };
                let value = self.expression(value)?;
                Action::Assign(field, self.conform(&value, &learner.memory[field].binder.set)?)
            }
            EffectKind::Guess(None) => Action::Guess(None),
            EffectKind::Guess(Some(guess)) => {
                let guess = self.expression(guess)?;
                let noted = |error: Diagnostic| {
                    error.note(format!("a guess is an index of `{}`", learner.hypotheses.name))
                };
                Action::Guess(Some(
                    self.conform(&guess, &learner.hypotheses.indices)
                        .map_err(|failure| failure.map(noted))?,
                ))
            }
            EffectKind::Mark(set) => {
                let (marks, set) = (marks(learner, effect.span)?, self.expression(set)?);
                Action::Mark(self.fit_set(&set, &marks.element)?)
            }
        })
    }
}

fn marks(learner: &Learner, span: Span) -> Checked<Set> {
    let error = || {
        Diagnostic::error("this learner has no marked memory space")
            .at(span)
            .hint("declare the type of its marks: `marks T`")
    };
    Ok(learner.marks.clone().ok_or_else(error)?)
}

/// Refuses an effect of `rule` that sets a field or guesses in a round that may already have done so.
fn refuse_repetition(effect: &Effect, rule: &Rule, learner: &Learner) -> Checked<()> {
    let together = learner.rules.iter().filter(|other| other.guard.is_none() || rule.guard.is_none());
    for earlier in together.chain([rule]).flat_map(|rule| &rule.effects) {
        let what = match (&earlier.action, &effect.action) {
            (Action::Guess(_), Action::Guess(_)) => "guess".to_owned(),
            (Action::Assign(a, _), Action::Assign(b, _)) if a == b => {
                format!("set `{}`", learner.memory[*a].binder.var.name)
            }
            _ => continue,
        };
        let is_in_line = rule.effects.iter().any(|own| own.span == earlier.span);
        return Err(Diagnostic::error(format!("a round can {what} twice"))
            .at(effect.span)
            .label(earlier.span, "once here")
            .hint(if is_in_line {
                "the effects of a line are done at once, so keep one of the two"
            } else {
                "`always` is done as well as a `when`; `otherwise` is done only if no `when` is"
            })
            .into());
    }
    Ok(())
}
