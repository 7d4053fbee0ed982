//! The queries, marks and memory that a learner uses.

use super::ambiguity;
use super::bounds::{self, Bound};
use crate::base::{Result, Shape, Value};
use crate::ir::{Learner, Question, Record, SetKind, Term, TermKind};
use crate::learning::limit::formula::{members, same_value, subset, union};
use crate::learning::limit::round::Round;
use crate::logic::Solver;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Resources {
    /// The most questions of each kind in a round.
    pub feedback_queries: usize,
    pub hypothesis_queries: usize,
    pub mark_queries: usize,
    /// 0 if it marks nothing, 1 if boundedly many values a round, else 2.
    pub mark_type: u8,
    /// Whether its memory is its last hypothesis.
    pub iterative: bool,
    /// How many examples it stores, if its memory is nothing else.
    pub example_memory: Option<usize>,
    /// Those that are proved.
    pub memory_bounds: Vec<Bound>,
}

impl Resources {
    pub(super) fn of(solver: &mut Solver, learner: &Learner) -> Result<Resources> {
        let round = Round::new(learner);
        let queries = |record: Record| {
            let asks = learner.asks.iter().filter(|ask| ask.record == record);
            asks.map(|ask| if let Question::Many(_, most) = ask.question { most } else { 1 }).sum()
        };
        Ok(Resources {
            feedback_queries: queries(Record::Seen),
            hypothesis_queries: queries(Record::Guessed),
            mark_queries: queries(Record::Marked),
            mark_type: mark_type(solver, &round)?,
            iterative: is_iterative(solver, &round)?,
            example_memory: example_memory(solver, &round)?,
            memory_bounds: bounds::proved(solver, &round)?,
        })
    }

    pub(super) fn class(&self) -> String {
        let mut means = Vec::new();
        match (self.iterative, self.example_memory, self.memory_bounds.first()) {
            (true, ..) => {}
            (_, Some(0), _) => means.push("no long-term memory".into()),
            (_, Some(examples), _) => means.push(format!("{examples}-bounded example memory")),
            (.., Some(bound)) => means.push(format!("memory bounded by {}", bound.description())),
            (.., None) => means.push("long-term memory".into()),
        }
        for (count, kind) in [(self.feedback_queries, "feedback"), (self.hypothesis_queries, "hypothesis")] {
            means.extend(
                (count > 0)
                    .then(|| format!("{count} {kind} {}", if count == 1 { "query" } else { "queries" })),
            );
        }
        means.extend(
            (self.mark_type > 0).then(|| format!("a marked memory space of type {}", self.mark_type)),
        );
        let kind = if self.iterative { "an automatic iterative learner" } else { "an automatic learner" };
        match means.split_last() {
            None => kind.into(),
            Some((only, [])) => format!("{kind} with {only}"),
            Some((last, others)) => format!("{kind} with {} and {last}", others.join(", ")),
        }
    }
}

fn mark_type(solver: &mut Solver, round: &Round) -> Result<u8> {
    let effects = round.marks();
    for (done, marked) in effects.iter().filter(|(_, set)| !matches!(set.kind, SetKind::Listed(_))) {
        let variables: Vec<_> =
            round.binders().iter().filter(|b| marked.free.contains(&b.var)).cloned().collect();
        let mentions = variables.iter().map(|binder| binder.var.term(round.span).defined());
        let is_done = round.some(&variables, mentions.chain([done.clone()]).collect());
        if ambiguity::is_unbounded(solver, variables, &is_done, marked)? {
            return Ok(2);
        }
    }
    Ok(u8::from(!effects.is_empty()))
}

fn is_iterative(solver: &mut Solver, round: &Round) -> Result<bool> {
    let (learner, span) = (round.learner, round.span);
    let memory = learner.first_memory();
    if learner.memory.is_empty() || memory.shape.join(&learner.hypotheses.indices.element).is_none() {
        return Ok(false);
    }
    if let Some(guess) = &learner.first_guess
        && !solver.decide(&same_value(guess, &memory))?
    {
        return Ok(false);
    }
    let before = Term::tuple(round.fields().iter().map(|field| field.var.term(span)).collect(), span);
    let differs = round.can_in_some_case(solver, |case| {
        Some(
            same_value(&Term::tuple(case.next.clone(), span), case.guess.as_ref().unwrap_or(&before))
                .negated(),
        )
    });
    Ok(!differs?)
}

fn example_memory(solver: &mut Solver, round: &Round) -> Result<Option<usize>> {
    let (learner, span) = (round.learner, round.span);
    let [field] = learner.memory.as_slice() else { return Ok(learner.memory.is_empty().then_some(0)) };
    let Shape::Set(member, declared) = &field.binder.var.shape else { return Ok(None) };
    let starts_empty = solver.value(&field.first)? == Some(Value::Set([].into()));
    if member.join(&learner.family.domain.element).is_none() || !starts_empty {
        return Ok(None);
    }
    let kept = field.binder.var.term(span);
    let available = union(vec![members(&kept), round.data()], member, span);
    if round.can_in_some_case(solver, |case| Some(subset(&members(&case.next[0]), &available).negated()))? {
        return Ok(None);
    }
    for most in 0..*declared {
        let exceeds = |set: &Term| Term::formula(TermKind::AtLeast(members(set), most as u64 + 1), span);
        let mut within = round.clone();
        within.assume(exceeds(&kept).negated());
        if !within.can_in_some_case(solver, |case| Some(exceeds(&case.next[0])))? {
            return Ok(Some(most));
        }
    }
    Ok(Some(*declared))
}
