//! Verifying a learner on a large or infinite target through a finite sample of it.
//!
//! A sample is *complete* if, on the memories that it reaches, the learner asks about no other word of the
//! target, and treats each other word as it treats a pause or some word of the sample that it never asks about.
//! Every text then runs exactly like one over the sample, so the sample's graph speaks for all texts.

use std::sync::Arc;

use super::graph::{Explorer, Graph};
use crate::base::{Result, Value};
use crate::ir::{Binder, Function, Id, Learner, Record, Set, Term, TermKind};
use crate::learning::limit::formula::{
    difference, exists, first_members, members, same_value, singleton, subset, such_that, tuple_of,
    unrestricted,
};
use crate::learning::limit::machine::question;
use crate::learning::limit::round::{Round, asked};
use crate::learning::limit::target::Target;
use crate::learning::limit::trie::Trie;
use crate::logic::Solver;

const MOST_WORDS: usize = 24;
const GRAPH_WORK: usize = 300_000;

/// The graph of a complete sample, if one is found. It grows from nothing by the words that it must hold.
pub fn complete_graph(
    solver: &mut Solver,
    explorer: &mut Explorer,
    target: &Target,
) -> Result<Option<Graph>> {
    let learner = explorer.learner().clone();
    if learner.asks.iter().any(|ask| ask.record == Record::Marked) {
        return Ok(None);
    }
    let mut sample = Vec::new();
    while sample.len() <= MOST_WORDS {
        let mut graph = explorer.start(&sample);
        explorer.grow(&mut graph, GRAPH_WORK, solver.meter())?;
        if !graph.is_complete() {
            break;
        }
        let sampled = Sample::new(reached(&learner, &graph, target), target, &sample);
        let missing = sampled.missing(solver)?;
        if missing.is_empty() {
            for (position, word) in sample.iter().enumerate() {
                graph.recurring.extend(sampled.recurs(solver, word)?.then_some(position));
            }
            return Ok(Some(graph));
        }
        sample.extend(missing);
    }
    Ok(None)
}

/// The rounds on a memory of the graph and any datum of the target.
fn reached<'a>(learner: &'a Learner, graph: &Graph, target: &Target) -> Round<'a> {
    let mut round = Round::new(learner);
    round.assume(subset(&round.data(), &target.set));
    if !learner.memory.is_empty() {
        let memory = tuple_of(round.fields().iter().map(|field| &field.var), round.span);
        let memories = graph.memories().map(|fields| Value::tuple(fields.to_vec()));
        round.assume(memory.is_in(&Trie::of(&memory.shape, memories).to_set(round.span)));
    }
    round
}

/// The learner's rounds on the memories that a sample reaches.
struct Sample<'a> {
    round: Round<'a>,
    words: Set,
    /// The rest of the target.
    others: Set,
    /// The words of the target that the learner can ask about.
    questions: Set,
}

impl<'a> Sample<'a> {
    fn new(round: Round<'a>, target: &Target, words: &[Value]) -> Sample<'a> {
        let words = Trie::of(&target.set.element, words).to_set(round.span);
        let questions = such_that(&target.set, |word| {
            let asks = round.learner.asks.iter().filter(|ask| ask.record == Record::Seen);
            Term::any(asks.map(|ask| round.some(&[], vec![word.is_in(&asked(ask))])).collect(), round.span)
        });
        Sample { round, others: difference(&target.set, &words), words, questions }
    }

    /// Some words that keep it from being complete.
    fn missing(&self, solver: &mut Solver) -> Result<Vec<Value>> {
        let unsampled = solver.relation(&difference(&self.questions, &self.words))?;
        if !unsampled.is_empty() {
            return first_members(&unsampled, MOST_WORDS + 1, solver.meter());
        }
        let (round, models) = (&self.round, difference(&self.words, &self.questions));
        let is_ordinary = match round.learner.sees_pauses {
            true => {
                self.is_like(&such_that(&round.learner.input.set, |input| subset(&members(input), &models)))
            }
            false => Term::any(vec![self.does_nothing(), self.is_like(&models)], round.span),
        };
        first_members(&solver.relation(&self.exceptions(&is_ordinary))?, 1, solver.meter())
    }

    /// Whether infinitely many other words are treated like this one, so that it stands for data without end.
    fn recurs(&self, solver: &mut Solver, word: &Value) -> Result<bool> {
        let (learner, span) = (self.round.learner, self.round.span);
        if solver.relation(&self.questions)?.contains(word) {
            return Ok(false);
        }
        let input = if learner.sees_pauses { Value::Set([word.clone()].into()) } else { word.clone() };
        let is_alike = self.is_like(&singleton(&Term::value(input, learner.input.var.shape.clone(), span)));
        let alike = difference(&self.others, &self.exceptions(&is_alike));
        Ok(!solver.decide(&Term::formula(TermKind::Finite(alike), span))?)
    }

    /// The other words on which some round breaks the rule.
    fn exceptions(&self, rule: &Term) -> Set {
        such_that(&self.others, |word| {
            self.round.some(&[], vec![word.is_in(&self.round.data()), rule.negated()])
        })
    }

    /// That, whatever the answers, the round does what it would on one of these inputs.
    fn is_like(&self, inputs: &Set) -> Term {
        let (learner, span, model) = (self.round.learner, self.round.span, inputs.binder("model"));
        let next = (0..learner.memory.len()).map(|field| learner.next_value(field));
        let results = learner.asks.iter().map(question).chain(next).chain([learner.next_guess()]);
        let agreements = results.filter(|result| result.free.contains(&learner.input.var)).map(|result| {
            let other = on_input(learner, &result, &model.var.term(span));
            let neither = Term::any(vec![result.defined(), other.defined()], span).negated();
            Term::any(vec![result.equals(&other), neither], span)
        });
        exists(vec![model.clone()], vec![self.for_all_answers(agreements.collect())], span)
    }

    fn does_nothing(&self) -> Term {
        let (learner, fields) = (self.round.learner, self.round.fields().iter().enumerate());
        let kept =
            fields.map(|(at, field)| same_value(&learner.next_value(at), &field.var.term(learner.span)));
        self.for_all_answers(kept.chain([learner.next_guess().defined().negated()]).collect())
    }

    fn for_all_answers(&self, facts: Vec<Term>) -> Term {
        let (answers, span) = (self.round.learner.asks.iter().map(|ask| ask.answer.clone()), self.round.span);
        exists(answers.collect(), vec![Term::all(facts, span).negated()], span).negated()
    }
}

/// The term with another input.
fn on_input(learner: &Learner, term: &Term, input: &Term) -> Term {
    let span = term.span;
    let parameters: Vec<Binder> = term.free.iter().map(|var| unrestricted(var, span)).collect();
    let arguments =
        term.free.iter().map(|var| if *var == learner.input.var { input.clone() } else { var.term(span) });
    let result = Set::all(term.shape.clone(), span);
    let function =
        Function { id: Id::fresh(), name: learner.name.clone(), parameters, result, body: term.clone() };
    Term::new(TermKind::Call(Arc::new(function), arguments.collect()), term.shape.clone(), span)
}
