//! The proof that a learner is total: every effect that is done is defined and within its type.

use super::fitting::surely_fits;
use super::formula::{difference, exists, least, subset, such_that};
use super::round::Round;
use crate::base::{Diagnostic, Result, Shape, Span, Value};
use crate::ir::{Action, Ask, Binder, Effect, Learner, Question, Record, Set, Term, TermKind};
use crate::logic::Solver;

/// Proves that for every memory within the invariant, every input and all answers, the round is defined and
/// keeps the invariant. The error shows the least memory, input and answers for which it is not.
pub fn prove(solver: &mut Solver, learner: &Learner) -> Result<()> {
    let mut proof = Proof { solver, round: Round::new(learner) };
    proof.start()?;
    learner.asks.iter().try_for_each(|ask| proof.ask(ask))?;
    for (rule, condition) in learner.rules.iter().zip(learner.conditions()) {
        let guard = rule.guard.as_ref().unwrap_or(&condition);
        rule.effects.iter().try_for_each(|effect| proof.effect(guard, &condition, effect))?;
    }
    learner.invariants.iter().try_for_each(|invariant| proof.invariant(invariant))
}

struct Proof<'a> {
    solver: &'a mut Solver,
    round: Round<'a>,
}

/// A value for each of the round's binders.
type Situation = Vec<Value>;

const UNREACHABLE_HINT: &str = "if no run reaches this memory, exclude it with an `invariant`";

impl Proof<'_> {
    /// The first memory and the first guess.
    fn start(&mut self) -> Result<()> {
        let learner = self.round.learner;
        let mut first = Vec::new();
        for field in &learner.memory {
            let what = format!("the first value of `{}`", field.binder.var.name);
            first.push(self.closed(&field.first, &field.binder.set, &what, "is outside its type")?);
        }
        if let Some(guess) = &learner.first_guess {
            self.closed(guess, &learner.hypotheses.indices, "the initial guess", &self.no_index())?;
        }
        let values: Vec<Term> = learner.memory.iter().map(|field| field.first.clone()).collect();
        for invariant in &learner.invariants {
            if !self.solver.decide(&self.holds_of(invariant, &values))? {
                let error = Diagnostic::error("the invariant fails for the first memory").at(invariant.span);
                return Err(error.note(format!("memory: {}", equations(self.round.fields(), &first))));
            }
        }
        Ok(())
    }

    fn closed(&mut self, term: &Term, set: &Set, what: &str, outside: &str) -> Result<Value> {
        let message = match self.solver.value(term)? {
            Some(value) if self.solver.decide(&term.is_in(set))? => return Ok(value),
            Some(value) => format!("{what}, {value}, {outside}"),
            None => format!("{what} is undefined"),
        };
        Err(Diagnostic::error(message).at(term.span))
    }

    fn ask(&mut self, ask: &Ask) -> Result<()> {
        let Question::Many(questions, most) = &ask.question else { return Ok(()) };
        let (learner, always) = (self.round.learner, Term::truth(true, ask.span));
        let too_many = Term::formula(TermKind::AtLeast(questions.clone(), *most as u64 + 1), ask.span);
        if let Some(situation) = self.counterexample(&always, &always, &too_many)? {
            let noun = if *most == 1 { "member" } else { "members" };
            let error =
                Diagnostic::error(format!("the set that is asked about can have more than {most} {noun}"));
            let error = self.describe(error.at(ask.span), &situation, false);
            return Err(error.hint(
                "a round asks a bounded number of questions: ask about fewer values, or raise the bound",
            ));
        }
        let recorded = match ask.record {
            Record::Seen => &learner.family.domain,
            Record::Guessed => &learner.hypotheses.indices,
            Record::Marked => learner.marks.as_ref().unwrap_or(questions),
        };
        let all_yes = such_that(questions, |question| question.is_in(recorded));
        let shape = Shape::Set(questions.element.clone().into(), *most);
        let all_yes = Term::new(TermKind::Collect(all_yes), shape, ask.span);
        let Some(situation) =
            self.counterexample(&always, &always, &all_yes.is_in(&ask.answer.set).negated())?
        else {
            return Ok(());
        };
        let error =
            Diagnostic::error(format!("the answer can be outside the type of `{}`", ask.answer.var.name));
        let error = self.describe(error.at(ask.span), &situation, false);
        Err(self
            .note_value(error, "the answer could be", &all_yes, &situation)?
            .hint("widen the type of its members"))
    }

    fn effect(&mut self, guard: &Term, condition: &Term, effect: &Effect) -> Result<()> {
        let learner = self.round.learner;
        let (value, set, what, outside) = match &effect.action {
            Action::Assign(field, value) => {
                let field = &learner.memory[*field].binder;
                (
                    value,
                    &field.set,
                    format!("the new value of `{}`", field.var.name),
                    "is outside its type".into(),
                )
            }
            Action::Guess(Some(value)) => {
                (value, &learner.hypotheses.indices, "the guess".into(), self.no_index())
            }
            Action::Guess(None) => return Ok(()),
            Action::Mark(marked) => return self.marks(guard, condition, marked, effect.span),
        };
        if surely_fits(self.solver, &self.round, guard, value, set)? {
            return Ok(());
        }
        let Some(situation) = self.counterexample(guard, condition, &value.is_in(set).negated())? else {
            return Ok(());
        };
        let (problem, remedy) = match (self.value_in(value, &situation)?, &value.kind, &value.shape) {
            (Some(found), ..) => (format!("can be {found}, which {outside}"), "guard the effect with `when`"),
            (None, TermKind::Collect(members), Shape::Set(_, most)) => {
                let too_many =
                    Term::formula(TermKind::AtLeast(members.clone(), *most as u64 + 1), effect.span);
                if self.value_in(&too_many, &situation)? == Some(Value::Bool(true)) {
                    let problem = format!("can have too many members: its type holds at most {most}");
                    (problem, "guard the effect with `when size(...) < ...`, or raise the bound")
                } else {
                    ("can have a member outside its type".into(), "guard the effect with `when`")
                }
            }
            (None, ..) => {
                ("can be undefined".into(), "guard the effect with `when`, or give a fallback with `??`")
            }
        };
        let error = Diagnostic::error(format!("{what} {problem}")).at(effect.span);
        Err(self.with_remedy(self.describe(error, &situation, true), remedy))
    }

    fn marks(&mut self, guard: &Term, condition: &Term, marked: &Set, span: Span) -> Result<()> {
        let Some(space) = &self.round.learner.marks else { return Ok(()) };
        let Some(situation) = self.counterexample(guard, condition, &subset(marked, space).negated())? else {
            return Ok(());
        };
        let error = Diagnostic::error("a mark can be outside the type that `marks` declares").at(span);
        let error = self.describe(error, &situation, true);
        let error =
            self.note_value(error, "it would mark", &least(&difference(marked, space)), &situation)?;
        Err(self.with_remedy(error, "guard the effect with `when`, or widen the type"))
    }

    fn invariant(&mut self, invariant: &Term) -> Result<()> {
        for case in self.round.cases.clone() {
            let broken = self.holds_of(invariant, &case.next).negated();
            if let Some(situation) = self.counterexample(&case.guard, &case.condition, &broken)? {
                let error = Diagnostic::error("a round can break the invariant").at(invariant.span);
                let mut error = self.describe(error, &situation, true);
                for (field, value) in self.round.learner.memory.iter().zip(&case.assigned) {
                    if let Some(value) = value.as_ref().filter(|_| invariant.free.contains(&field.binder.var))
                    {
                        let text = format!("`{}` becomes", field.binder.var.name);
                        error = self.note_value(error, &text, value, &situation)?;
                    }
                }
                return Err(error.hint("guard the effects with `when`, or strengthen the invariant"));
            }
        }
        Ok(())
    }

    /// That the invariant holds where the fields have these values.
    fn holds_of(&self, invariant: &Term, values: &[Term]) -> Term {
        let fields = self.round.fields().iter().cloned().zip(values.iter().cloned());
        let (binders, values): (Vec<_>, Vec<_>) =
            fields.filter(|(f, _)| invariant.free.contains(&f.var)).unzip();
        if binders.is_empty() {
            return invariant.clone();
        }
        Term::tuple(values, invariant.span).is_in(&Set::comprehension(
            binders,
            invariant.clone(),
            invariant.span,
        ))
    }

    fn counterexample(&mut self, guard: &Term, condition: &Term, fault: &Term) -> Result<Option<Situation>> {
        if !self.round.can_when(self.solver, guard, condition, fault)? {
            return Ok(None);
        }
        let mut facts = self.round.in_context(vec![condition.clone(), fault.clone()]);
        facts.extend(self.round.learner.invariants.iter().cloned());
        self.solver.witness(self.round.binders(), &Term::all(facts, fault.span))
    }

    fn value_in(&mut self, term: &Term, situation: &Situation) -> Result<Option<Value>> {
        let (span, binders) = (term.span, self.round.binders());
        let fixed = binders.iter().zip(situation).map(|(binder, value)| {
            binder.var.term(span).equals(&Term::value(value.clone(), binder.var.shape.clone(), span))
        });
        let values = such_that(&Set::all(term.shape.clone(), span), |value| {
            exists(binders.to_vec(), fixed.chain([value.equals(term)]).collect(), span)
        });
        self.solver.value(&least(&values))
    }

    fn note_value(
        &mut self,
        error: Diagnostic,
        text: &str,
        term: &Term,
        at: &Situation,
    ) -> Result<Diagnostic> {
        Ok(match self.value_in(term, at)? {
            Some(value) => error.note(format!("{text} {value}")),
            None => error,
        })
    }

    fn describe(&self, mut error: Diagnostic, situation: &Situation, with_answers: bool) -> Diagnostic {
        let (learner, fields) = (self.round.learner, self.round.fields());
        if !fields.is_empty() {
            error = error.note(format!("memory: {}", equations(fields, situation)));
        }
        let (name, input) = (&learner.input.var.name, &situation[fields.len()]);
        error = error.note(match learner.sees_pauses {
            true if input.parts().is_empty() => format!("input: {name} = {input}, a pause"),
            true => format!("input: {name} = {input}"),
            false => format!("datum: {name} = {input}"),
        });
        let answers = fields.len() + 1..;
        if with_answers && !learner.asks.is_empty() {
            let answers = equations(&self.round.binders()[answers.clone()], &situation[answers]);
            error = error.note(format!("answers: {answers}"));
        }
        error
    }

    fn with_remedy(&self, error: Diagnostic, remedy: &str) -> Diagnostic {
        let error = error.hint(remedy);
        if self.round.fields().is_empty() { error } else { error.hint(UNREACHABLE_HINT) }
    }

    fn no_index(&self) -> String {
        format!("is not an index of `{}`", self.round.learner.hypotheses.name)
    }
}

fn equations(binders: &[Binder], values: &[Value]) -> String {
    let equations =
        binders.iter().zip(values).map(|(binder, value)| format!("{} = {value}", binder.var.name));
    equations.collect::<Vec<_>>().join(", ")
}
