//! A learner's round as formulas: the cases that it falls into, and what may be assumed in each.

use super::formula::{exists, members, singleton, subset, such_that};
use crate::base::{Result, Span, Value};
use crate::ir::{Action, Ask, Binder, Learner, Question, Rule, Set, Term, TermKind, Var};
use crate::logic::Solver;

/// The variables of a round, and the facts known about them. Formulas built from it mention only the
/// variables and facts that they need, which keeps their automata narrow.
#[derive(Clone)]
pub struct Round<'a> {
    pub learner: &'a Learner,
    pub span: Span,
    pub cases: Vec<Case>,
    /// The fields, the input, the answers, and then any that a proof adds.
    binders: Vec<Binder>,
    /// Together they can be satisfied, so leaving out those about other variables loses nothing.
    facts: Vec<Term>,
    /// What is known of an answer. Some answer always satisfies it.
    answers: Vec<(Var, Term)>,
}

/// One guarded rule together with the `always` rules, or those alone where no guard holds.
/// A pause that the learner does not see is no case.
#[derive(Clone)]
pub struct Case {
    /// The rule's own guard.
    pub guard: Term,
    /// That the guard holds and no earlier one does.
    pub condition: Term,
    /// For each field, the term assigned to it.
    pub assigned: Vec<Option<Term>>,
    /// For each field, its value after the round.
    pub next: Vec<Term>,
    pub guess: Option<Term>,
}

impl<'a> Round<'a> {
    /// Any memory within the invariant, any input, and any answers to the questions that are asked.
    pub fn new(learner: &'a Learner) -> Round<'a> {
        let fields = learner.memory.iter().map(|field| &field.binder);
        let answers = learner.asks.iter().map(|ask| &ask.answer);
        let binders = fields.chain([&learner.input]).chain(answers).cloned().collect();
        let only_if_asked = |ask: &Ask| match &ask.question {
            Question::One(question) => ask.answer.var.term(ask.span).implies(&question.defined()),
            Question::Many(questions, _) => subset(&confirmed(ask), questions),
        };
        let answers = learner.asks.iter().map(|ask| (ask.answer.var.clone(), only_if_asked(ask))).collect();
        let facts = learner.invariants.clone();
        Round { learner, span: learner.span, cases: cases(learner), binders, facts, answers }
    }

    pub fn binders(&self) -> &[Binder] {
        &self.binders
    }

    pub fn fields(&self) -> &[Binder] {
        &self.binders[..self.learner.memory.len()]
    }

    /// The datum, as a set that is empty on a pause.
    pub fn data(&self) -> Set {
        let input = self.learner.input.var.term(self.span);
        if self.learner.sees_pauses { members(&input) } else { singleton(&input) }
    }

    /// Adds a variable that the learner does not have, and gives it as a term.
    pub fn add_variable(&mut self, set: &Set, name: &str) -> Term {
        let binder = set.binder(name);
        let term = binder.var.term(self.span);
        self.binders.push(binder);
        term
    }

    pub fn assume(&mut self, fact: Term) {
        self.facts.push(fact);
    }

    /// Assumes that the answers to `ask` are yes within `surely`, and no outside `possibly`.
    pub fn assume_answers(&mut self, ask: &Ask, surely: &Set, possibly: &Set) {
        let fact = match &ask.question {
            Question::One(question) => {
                let yes = ask.answer.var.term(ask.span);
                Term::all(
                    vec![question.is_in(surely).implies(&yes), yes.implies(&question.is_in(possibly))],
                    ask.span,
                )
            }
            Question::Many(questions, _) => {
                let known = such_that(questions, |question| question.is_in(surely));
                Term::all(vec![subset(&known, &confirmed(ask)), subset(&confirmed(ask), possibly)], ask.span)
            }
        };
        self.answers.push((ask.answer.var.clone(), fact));
    }

    /// The formulas, followed by every fact that bears on their variables.
    pub fn in_context(&self, mut formulas: Vec<Term>) -> Vec<Term> {
        let mut mentioned = Term::all(formulas.clone(), self.span).free.clone();
        let answers = self.answers.iter().filter(|(answer, _)| mentioned.contains(answer));
        let mut found: Vec<&Term> = answers.map(|(_, fact)| fact).collect();
        let mut others: Vec<&Term> = self.facts.iter().collect();
        loop {
            mentioned.extend(found.iter().flat_map(|fact| fact.free.iter().cloned()));
            formulas.extend(found.into_iter().cloned());
            (found, others) = others.iter().partition(|fact| fact.free.iter().any(|v| mentioned.contains(v)));
            if found.is_empty() {
                return formulas;
            }
        }
    }

    /// That the formulas hold in some round. The variables in `free` stay free.
    pub fn some(&self, free: &[Binder], formulas: Vec<Term>) -> Term {
        let facts = self.in_context(formulas);
        let mentioned = Term::all(facts.clone(), self.span);
        let is_bound = |binder: &&Binder| {
            mentioned.free.contains(&binder.var) && free.iter().all(|other| other.var != binder.var)
        };
        exists(self.binders.iter().filter(is_bound).cloned().collect(), facts, self.span)
    }

    pub fn can(&self, solver: &mut Solver, formulas: Vec<Term>) -> Result<bool> {
        solver.decide(&self.some(&[], formulas))
    }

    /// Whether `event` can happen in a round where `condition` holds, which implies `guard`.
    /// Most events that cannot are ruled out with few tracks, so the conditions come in one by one.
    pub fn can_when(
        &self,
        solver: &mut Solver,
        guard: &Term,
        condition: &Term,
        event: &Term,
    ) -> Result<bool> {
        for premise in [None, Some(guard), Some(condition)] {
            if !self.can(solver, premise.into_iter().chain([event]).cloned().collect())? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether in some case the event that `event` gives for it can happen.
    pub fn can_in_some_case(
        &self,
        solver: &mut Solver,
        event: impl Fn(&Case) -> Option<Term>,
    ) -> Result<bool> {
        for case in &self.cases {
            if let Some(event) = event(case)
                && self.can_when(solver, &case.guard, &case.condition, &event)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Each `mark` effect's set, with the formula that says when it is marked.
    pub fn marks(&self) -> Vec<(Term, &'a Set)> {
        let of_rule = |(rule, condition): (&'a Rule, Term)| {
            rule.effects.iter().filter_map(move |effect| match &effect.action {
                Action::Mark(set) => Some((condition.clone(), set)),
                _ => None,
            })
        };
        self.learner.rules.iter().zip(self.learner.conditions()).flat_map(of_rule).collect()
    }
}

/// The values that `ask` asks about.
pub fn asked(ask: &Ask) -> Set {
    match &ask.question {
        Question::One(question) => singleton(question),
        Question::Many(questions, _) => questions.clone(),
    }
}

/// The values that `ask` asks about and that are answered yes.
pub fn confirmed(ask: &Ask) -> Set {
    let answer = ask.answer.var.term(ask.span);
    match &ask.question {
        Question::One(question) => such_that(&singleton(question), |_| answer),
        Question::Many(..) => members(&answer),
    }
}

fn cases(learner: &Learner) -> Vec<Case> {
    let span = learner.span;
    let always: Vec<&Rule> = learner.rules.iter().filter(|rule| rule.guard.is_none()).collect();
    let case = |guard: &Term, condition: Term, rule: Option<&Rule>| {
        let (mut assigned, mut guess) = (vec![None; learner.memory.len()], None);
        for effect in always.iter().copied().chain(rule).flat_map(|rule| &rule.effects) {
            match &effect.action {
                Action::Assign(field, value) => assigned[*field] = Some(value.clone()),
                Action::Guess(value) => guess.clone_from(value),
                Action::Mark(_) => {}
            }
        }
        let values = assigned.iter().zip(&learner.memory);
        let next = values.map(|(value, field)| value.clone().unwrap_or_else(|| field.binder.var.term(span)));
        Case { guard: guard.clone(), condition, next: next.collect(), assigned, guess }
    };
    let mut cases = Vec::new();
    for (rule, condition) in learner.rules.iter().zip(learner.conditions()) {
        let Some(guard) = &rule.guard else { continue };
        cases.push(case(guard, condition, Some(rule)));
        if matches!(guard.kind, TermKind::Value(Value::Bool(true))) {
            return cases;
        }
    }
    let none_holds = Term::all(cases.iter().map(|case| case.guard.negated()).collect(), span);
    cases.push(case(&Term::truth(true, span), none_holds, None));
    cases
}
