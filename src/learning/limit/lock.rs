//! The proof that a run is locked: a set of memories that holds the current one, is closed under every datum
//! of the target and all answers that can still be given, and yields only allowed guesses.
//!
//! The set is sought within a *frame*, which freezes some fields at their current values and frees the rest.
//! All are frozen at first, and a field is freed when a round can change it. Within a frame the set is the
//! greatest one: what is left once every memory that leads to a bad guess or out of the frame is removed.

use super::formula::{exists, first_members, subset, such_that, tuple_of, union};
use super::machine::{Machine, Past};
use super::records::Records;
use super::round::{Case, Round, asked};
use super::trie::Trie;
use crate::base::{Result, Value};
use crate::ir::{Binder, Record, Set, Term};
use crate::logic::Solver;

/// How many rounds ahead bad memories are traced. The set need not stop growing, so there must be an end.
const DEPTH: usize = 12;

/// Up to so many possible questions are looked up one by one.
const FEW_QUESTIONS: usize = 32;

pub struct Goal<'a> {
    pub machine: &'a Machine,
    pub memory: &'a [Value],
    pub records: &'a mut Records,
    pub target: &'a Set,
    pub allowed: &'a Set,
}

impl<'a> Goal<'a> {
    /// True only with a proof.
    pub fn prove(&mut self, solver: &mut Solver) -> Result<bool> {
        let mut frozen = vec![true; self.memory.len()];
        loop {
            let round = self.frame(solver, &frozen)?;
            let is_first = !frozen.contains(&false);
            if is_first && !round.can(solver, vec![round.learner.input.var.term(round.span).defined()])? {
                // The target is empty, and the learner does not see pauses.
                return Ok(true);
            }
            if is_first && round.can_in_some_case(solver, |case| self.guesses_badly(case))? {
                return Ok(false);
            }
            if !is_first && self.is_safe(solver, &round, &frozen)? {
                return Ok(true);
            }
            let mut thawed = false;
            for (field, is_frozen) in frozen.iter_mut().enumerate().filter(|(_, is_frozen)| **is_frozen) {
                let changes_quietly = |case: &Case| {
                    let quietly = self.guesses_badly(case).map(|bad| bad.negated());
                    Some(Term::all(
                        [changes(&round, case, field)?].into_iter().chain(quietly).collect(),
                        round.span,
                    ))
                };
                *is_frozen = !round.can_in_some_case(solver, changes_quietly)?;
                thawed |= !*is_frozen;
            }
            if !thawed {
                return Ok(is_first);
            }
        }
    }

    fn guesses_badly(&self, case: &Case) -> Option<Term> {
        case.guess.as_ref().map(|guess| guess.is_in(self.allowed).negated())
    }

    /// The rounds that can follow, as long as the frozen fields keep their values and guesses are allowed.
    fn frame(&mut self, solver: &mut Solver, frozen: &[bool]) -> Result<Round<'a>> {
        let learner = &self.machine.learner;
        let (mut round, span) = (Round::new(learner), learner.span);
        round.assume(subset(&round.data(), self.target));
        for ((field, value), _) in learner.memory.iter().zip(self.memory).zip(frozen).filter(|(_, f)| **f) {
            let var = &field.binder.var;
            round.assume(var.term(span).equals(&Term::value(value.clone(), var.shape.clone(), span)));
        }
        let with_any_answers = round.clone();
        for ask in &learner.asks {
            let (any, asked) = (&with_any_answers, asked(ask));
            let questions = such_that(&Set::all(asked.element.clone(), span), |question| {
                any.some(&[], vec![question.is_in(&asked)])
            });
            let future = match ask.record {
                Record::Seen => self.target.clone(),
                Record::Guessed => self.allowed.clone(),
                Record::Marked => such_that(&questions, |mark| {
                    let effects = any.marks().into_iter();
                    Term::any(
                        effects.map(|(done, set)| any.some(&[], vec![done, mark.is_in(set)])).collect(),
                        span,
                    )
                }),
            };
            let surely = self.recorded(solver, ask.record, &questions)?;
            let possibly = union(vec![surely.clone(), future], &surely.element, span);
            round.assume_answers(ask, &surely, &possibly);
        }
        Ok(round)
    }

    /// A part of the record that holds all it has of these questions.
    fn recorded(&mut self, solver: &mut Solver, record: Record, questions: &Set) -> Result<Set> {
        let (span, shape) = (questions.span, &questions.element);
        let first = first_members(&solver.relation(questions)?, FEW_QUESTIONS + 1, solver.meter())?;
        if first.len() <= FEW_QUESTIONS {
            let found = first.iter().filter(|question| self.records.has(record, question));
            return Ok(Trie::of(shape, found).to_set(span));
        }
        let mut parts: Vec<Set> =
            self.records.listed(record).map(|store| store.to_set(span)).into_iter().collect();
        let images = self.machine.mark_sets.iter().zip(&self.records.images);
        for (marks, image) in images.filter(|_| record == Record::Marked) {
            let mark = questions.binder("mark");
            let overlap = vec![mark.var.term(span).is_in(&marks.set)];
            if solver.decide(&exists(marks.binders.iter().cloned().chain([mark]).collect(), overlap, span))? {
                parts.push(image.to_set(marks));
            }
        }
        Ok(union(parts, shape, span))
    }

    /// Whether it can be shown that the current memory never leads to a bad guess or out of the frame.
    fn is_safe(&self, solver: &mut Solver, round: &Round, frozen: &[bool]) -> Result<bool> {
        let span = round.span;
        let free: Vec<usize> = (0..frozen.len()).filter(|&field| !frozen[field]).collect();
        let binders: Vec<Binder> = free.iter().map(|&field| round.fields()[field].clone()).collect();
        let current = Value::tuple(free.iter().map(|&field| self.memory[field].clone()).collect());
        let leads_to = |case: &Case, event: Term| round.some(&binders, vec![case.condition.clone(), event]);
        let mut at_once = Vec::new();
        for case in &round.cases {
            let leaves =
                (0..frozen.len()).filter(|&field| frozen[field]).filter_map(|f| changes(round, case, f));
            at_once.extend(leaves.chain(self.guesses_badly(case)).map(|event| leads_to(case, event)));
        }
        let mut bad = Set::comprehension(binders.clone(), Term::any(at_once, span), span);
        for _ in 0..DEPTH {
            if solver.relation(&bad)?.contains(&current) {
                return Ok(false);
            }
            let later = round.cases.iter().map(|case| {
                leads_to(
                    case,
                    Term::tuple(free.iter().map(|&field| case.next[field].clone()).collect(), span)
                        .is_in(&bad),
                )
            });
            let already = tuple_of(binders.iter().map(|binder| &binder.var), span).is_in(&bad);
            let worse =
                Set::comprehension(binders.clone(), Term::any(later.chain([already]).collect(), span), span);
            if solver.decide(&subset(&worse, &bad))? {
                return Ok(true);
            }
            bad = worse;
        }
        Ok(false)
    }
}

/// That the case gives the field another value; none if it does not assign it.
fn changes(round: &Round, case: &Case, field: usize) -> Option<Term> {
    Some(case.assigned[field].as_ref()?.equals(&round.fields()[field].var.term(round.span)).negated())
}
