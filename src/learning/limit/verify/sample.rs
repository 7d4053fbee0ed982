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
    difference, exists, first_members, members, same_value, subset, such_that, tuple_of, unrestricted,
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
        let missing = missing(solver, &reached(&learner, &graph, target), target, &sample)?;
        if missing.is_empty() {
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

/// Some words that keep the sample from being complete.
fn missing(solver: &mut Solver, round: &Round, target: &Target, sample: &[Value]) -> Result<Vec<Value>> {
    let (learner, span) = (round.learner, round.span);
    let sample = Trie::of(&target.set.element, sample).to_set(span);
    let questions = such_that(&target.set, |word| {
        let asks = learner.asks.iter().filter(|ask| ask.record == Record::Seen);
        Term::any(asks.map(|ask| round.some(&[], vec![word.is_in(&asked(ask))])).collect(), span)
    });
    let unsampled =
        first_members(&solver.relation(&difference(&questions, &sample))?, MOST_WORDS + 1, solver.meter())?;
    if !unsampled.is_empty() {
        return Ok(unsampled);
    }
    let is_special = is_like_one_of(round, &difference(&sample, &questions)).negated();
    let special = such_that(&difference(&target.set, &sample), |word| {
        round.some(&[], vec![word.is_in(&round.data()), is_special])
    });
    first_members(&solver.relation(&special)?, 1, solver.meter())
}

/// That, whatever the answers, the round does what it would on a pause or on one of the `models`.
fn is_like_one_of(round: &Round, models: &Set) -> Term {
    let (learner, span) = (round.learner, round.span);
    let always = |facts: Vec<Term>| {
        let answers = learner.asks.iter().map(|ask| ask.answer.clone()).collect();
        exists(answers, vec![Term::all(facts, span).negated()], span).negated()
    };
    let inputs = match learner.sees_pauses {
        true => such_that(&learner.input.set, |input| subset(&members(input), models)),
        false => models.clone(),
    };
    let model = inputs.binder("model");
    let next: Vec<Term> = (0..learner.memory.len()).map(|field| learner.next_value(field)).collect();
    let results = learner.asks.iter().map(question).chain(next.iter().cloned()).chain([learner.next_guess()]);
    let agreements = results.filter(|result| result.free.contains(&learner.input.var)).map(|result| {
        let other = on_input(learner, &result, &model.var.term(span));
        let neither = Term::any(vec![result.defined(), other.defined()], span).negated();
        Term::any(vec![result.equals(&other), neither], span)
    });
    let is_like_a_model = exists(vec![model.clone()], vec![always(agreements.collect())], span);
    if learner.sees_pauses {
        return is_like_a_model;
    }
    let kept = next.iter().zip(round.fields()).map(|(next, field)| same_value(next, &field.var.term(span)));
    let does_nothing = always(kept.chain([learner.next_guess().defined().negated()]).collect());
    Term::any(vec![does_nothing, is_like_a_model], span)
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
