//! A learner's round as automata that run on values.

use std::sync::Arc;

use super::formula::{exists, tuple_of, unrestricted};
use super::program::{Node, Program};
use crate::base::{Diagnostic, Result, Shape, Value};
use crate::ir::{Action, Ask, Binder, Learner, Question, Record, Set, SetKind, Term, TermKind};
use crate::logic::Solver;

/// A learner that has been proved total, compiled. It keeps no state of a run.
pub struct Machine {
    pub learner: Arc<Learner>,
    pub first_memory: Vec<Value>,
    pub first_guess: Option<Value>,
    /// The sets that rounds mark and that are not written as lists.
    pub mark_sets: Vec<MarkSet>,
    program: Program,
    /// For each ask, its question or its `Set` of questions.
    questions: Vec<Node>,
    /// Each with its guard, unless it is an `always`.
    rules: Vec<(Option<Node>, Vec<Effect>)>,
    pause: Value,
}

enum Effect {
    Assign(usize, Node),
    Guess(Node),
    /// Marks all of these if all are defined.
    MarkListed(Vec<Node>),
    /// Marks one of the mark sets, for these arguments.
    MarkSet(usize, Node),
}

/// A set of marks, possibly infinite, that depends on some variables of the round.
pub struct MarkSet {
    pub set: Set,
    /// The variables as one tuple; `false` if there are none.
    pub arguments: Term,
    /// Binds the variables.
    pub binders: Vec<Binder>,
}

impl MarkSet {
    /// That the set holds `mark` where its variables are `arguments`.
    pub fn holds(&self, arguments: &Term, mark: &Term) -> Term {
        exists(
            self.binders.clone(),
            vec![arguments.equals(&self.arguments), mark.is_in(&self.set)],
            self.set.span,
        )
    }
}

/// What earlier rounds left behind.
pub trait Past {
    fn has(&mut self, record: Record, value: &Value) -> bool;
}

/// A question that a round asked, with its answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    pub record: Record,
    pub question: Value,
    pub yes: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Mark {
    One(Value),
    /// One of the machine's mark sets, with its arguments.
    Set(usize, Value),
}

/// What a round does.
#[derive(Default)]
pub struct Outcome {
    pub answers: Vec<Answer>,
    pub assigned: Vec<(usize, Value)>,
    pub guess: Option<Value>,
    pub marks: Vec<Mark>,
}

impl Machine {
    pub fn new(solver: &mut Solver, learner: &Arc<Learner>) -> Result<Machine> {
        let fields = learner.memory.iter().map(|field| &field.binder.var);
        let answers = learner.asks.iter().map(|ask| &ask.answer.var);
        let mut first = |term: &Term| solver.value(term)?.ok_or_else(|| undefined(learner));
        let mut machine = Machine {
            learner: learner.clone(),
            first_memory: learner.memory.iter().map(|field| first(&field.first)).collect::<Result<_>>()?,
            first_guess: learner.first_guess.as_ref().map(first).transpose()?,
            mark_sets: Vec::new(),
            program: Program::new(fields.chain([&learner.input.var]).chain(answers)),
            questions: Vec::new(),
            rules: Vec::new(),
            pause: Value::Set(Arc::default()),
        };
        for ask in &learner.asks {
            let question = machine.program.add(solver, &question(ask))?;
            machine.questions.push(question);
        }
        for rule in &learner.rules {
            let guard = rule.guard.as_ref().map(|guard| machine.program.add(solver, guard)).transpose()?;
            let mut effects = Vec::new();
            for effect in &rule.effects {
                effects.extend(machine.effect(solver, &effect.action)?);
            }
            machine.rules.push((guard, effects));
        }
        Ok(machine)
    }

    fn effect(&mut self, solver: &mut Solver, action: &Action) -> Result<Option<Effect>> {
        let is_read = self.reads(Record::Marked);
        let mut add = |term: &Term| self.program.add(solver, term);
        Ok(Some(match action {
            Action::Assign(field, value) => Effect::Assign(*field, add(value)?),
            Action::Guess(Some(guess)) => Effect::Guess(add(guess)?),
            Action::Mark(set) if is_read => match &set.kind {
                SetKind::Listed(terms) => Effect::MarkListed(terms.iter().map(add).collect::<Result<_>>()?),
                _ => {
                    let span = set.span;
                    let arguments = if set.free.is_empty() {
                        Term::truth(false, span)
                    } else {
                        tuple_of(&set.free, span)
                    };
                    let effect = Effect::MarkSet(self.mark_sets.len(), add(&arguments)?);
                    let binders = set.free.iter().map(|var| unrestricted(var, span)).collect();
                    self.mark_sets.push(MarkSet { set: set.clone(), arguments, binders });
                    effect
                }
            },
            Action::Guess(None) | Action::Mark(_) => return Ok(None),
        }))
    }

    /// Whether the learner asks about this record, which need not be kept otherwise.
    pub fn reads(&self, record: Record) -> bool {
        self.learner.asks.iter().any(|ask| ask.record == record)
    }

    /// Works out one round on a datum of the domain, or on a pause.
    pub fn round(
        &mut self,
        memory: &[Value],
        datum: Option<&Value>,
        past: &mut impl Past,
        outcome: &mut Outcome,
    ) -> Result<()> {
        outcome.answers.clear();
        outcome.assigned.clear();
        outcome.marks.clear();
        outcome.guess = None;
        let input = match (datum, self.learner.sees_pauses) {
            (None, false) => return Ok(()),
            (None, true) => self.pause.clone(),
            (Some(datum), false) => datum.clone(),
            (Some(datum), true) => Value::Set(Arc::new([datum.clone()])),
        };
        self.program.restart();
        for (field, value) in memory.iter().enumerate() {
            self.program.refresh_input(field, value);
        }
        self.program.set_input(memory.len(), input);
        self.ask(past, &mut outcome.answers);
        self.act(outcome).ok_or_else(|| undefined(&self.learner))
    }

    fn ask(&mut self, past: &mut impl Past, answers: &mut Vec<Answer>) {
        let first_input = self.first_memory.len() + 1;
        for (position, (ask, &node)) in self.learner.asks.iter().zip(&self.questions).enumerate() {
            let mut answer = |question: &Value| {
                let yes = past.has(ask.record, question);
                answers.push(Answer { record: ask.record, question: question.clone(), yes });
                yes
            };
            let value = match (&ask.question, self.program.value(node)) {
                (Question::One(_), question) => Value::Bool(question.is_some_and(answer)),
                (Question::Many(..), questions) => {
                    let questions = questions.map_or(&[][..], Value::parts);
                    Value::Set(questions.iter().filter(|question| answer(question)).cloned().collect())
                }
            };
            self.program.set_input(first_input + position, value);
        }
    }

    /// None if an effect is undefined, which the proof of totality rules out.
    fn act(&mut self, outcome: &mut Outcome) -> Option<()> {
        let (program, mut chosen) = (&mut self.program, false);
        for (guard, effects) in &self.rules {
            if let Some(guard) = guard {
                if chosen || !program.holds(*guard) {
                    continue;
                }
                chosen = true;
            }
            for effect in effects {
                match effect {
                    Effect::Assign(field, node) => {
                        outcome.assigned.push((*field, program.value(*node)?.clone()))
                    }
                    Effect::Guess(node) => outcome.guess = Some(program.value(*node)?.clone()),
                    Effect::MarkSet(set, node) => {
                        outcome.marks.push(Mark::Set(*set, program.value(*node)?.clone()))
                    }
                    Effect::MarkListed(nodes) => {
                        if nodes.iter().all(|&node| program.value(node).is_some()) {
                            outcome.marks.extend(
                                nodes.iter().filter_map(|&node| program.value(node).cloned()).map(Mark::One),
                            );
                        }
                    }
                }
            }
        }
        Some(())
    }
}

/// The question, or the questions as one `Set` value.
pub fn question(ask: &Ask) -> Term {
    match &ask.question {
        Question::One(question) => question.clone(),
        Question::Many(questions, most) => {
            let shape = Shape::Set(questions.element.clone().into(), *most);
            Term::new(TermKind::Collect(questions.clone()), shape, ask.span)
        }
    }
}

fn undefined(learner: &Learner) -> Diagnostic {
    Diagnostic::error(format!("an effect of `{}` is undefined", learner.name))
        .at(learner.span)
        .hint("a learner must be proved total before it runs, and be given only data of its domain")
}
