//! The configurations that a learner can reach on the words of a finite target, as a graph.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::{Meter, Result, Value};
use crate::ir::{Learner, Record, Var};
use crate::learning::limit::machine::{Machine, Mark, Outcome, Past};
use crate::learning::limit::text::Datum;
use crate::logic::{Solver, Test};

/// All that the future of a run depends on.
#[derive(PartialEq, Eq, Hash)]
struct Configuration {
    memory: Vec<Value>,
    hypothesis: Option<Value>,
    /// The numbers of the entries in the records that the learner asks about, ascending.
    past: Vec<u32>,
}

/// Node 0 is the start, and nodes are numbered breadth first.
pub struct Graph {
    /// The words of the target, then a pause.
    pub data: Vec<Datum>,
    /// The positions of those that every text shows infinitely often. There are at most 32.
    pub recurring: Vec<usize>,
    nodes: Vec<Rc<Configuration>>,
    numbers: FxHashMap<Rc<Configuration>, u32>,
    /// For the first nodes, a successor for each datum. The others have not been expanded.
    successors: Vec<u32>,
    entries: Entries,
    work: usize,
}

/// Numbers for the data, guesses and marks that runs record.
#[derive(Default)]
struct Entries {
    list: Vec<Mark>,
    /// In the order of [`Record`].
    numbers: [FxHashMap<Mark, u32>; 3],
}

impl Graph {
    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    pub fn is_complete(&self) -> bool {
        self.successors.len() == self.nodes.len() * self.data.len()
    }

    pub fn hypothesis(&self, node: u32) -> Option<&Value> {
        self.nodes[node as usize].hypothesis.as_ref()
    }

    /// With repetitions.
    pub fn memories(&self) -> impl Iterator<Item = &[Value]> {
        self.nodes.iter().map(|node| node.memory.as_slice())
    }

    /// Parallel to the data; empty if the node has not been expanded.
    pub fn successors(&self, node: u32) -> &[u32] {
        let start = node as usize * self.data.len();
        self.successors.get(start..start + self.data.len()).unwrap_or_default()
    }

    fn number(&mut self, configuration: Configuration) -> u32 {
        *self.numbers.entry(Rc::new(configuration)).or_insert_with_key(|new| {
            self.nodes.push(new.clone());
            self.nodes.len() as u32 - 1
        })
    }
}

pub struct Explorer {
    machine: Machine,
    /// For each of the machine's mark sets: whether, for some arguments, it holds a mark.
    mark_tests: Vec<Test>,
}

impl Explorer {
    pub fn new(solver: &mut Solver, learner: &Arc<Learner>) -> Result<Explorer> {
        let machine = Machine::new(solver, learner)?;
        let mark_tests = machine.mark_sets.iter().map(|marks| {
            let (arguments, mark) =
                (Var::new("arguments", marks.arguments.shape.clone()), marks.set.binder("mark").var);
            let is_marked = marks.holds(&arguments.term(marks.set.span), &mark.term(marks.set.span));
            solver.test(&[arguments, mark], &is_marked)
        });
        Ok(Explorer { mark_tests: mark_tests.collect::<Result<_>>()?, machine })
    }

    pub fn learner(&self) -> &Arc<Learner> {
        &self.machine.learner
    }

    /// The graph that has only the start.
    pub fn start(&self, words: &[Value]) -> Graph {
        let data = words.iter().cloned().map(Some).chain([None]).collect();
        let (nodes, numbers, successors, entries, work) = Default::default();
        let mut graph = Graph { data, recurring: Vec::new(), nodes, numbers, successors, entries, work };
        let (memory, hypothesis) = (self.machine.first_memory.clone(), self.machine.first_guess.clone());
        let mut past = Vec::new();
        self.record(
            &mut graph.entries,
            &mut past,
            Record::Guessed,
            hypothesis.iter().cloned().map(Mark::One),
        );
        graph.number(Configuration { memory, hypothesis, past });
        graph
    }

    /// Expands nodes until the graph is complete or has taken so much work.
    pub fn grow(&mut self, graph: &mut Graph, work: usize, meter: &Meter) -> Result<()> {
        let mut outcome = Outcome::default();
        while !graph.is_complete() && graph.work < work {
            let from = graph.nodes[graph.successors.len() / graph.data.len()].clone();
            let fields = self.machine.learner.memory.iter().zip(&from.memory);
            let length: usize = fields.map(|(field, value)| field.binder.var.shape.length(value)).sum();
            let cost = graph.data.len() * (1 + (length + from.past.len()) / 16);
            graph.work += cost;
            meter.tick(1000 * cost)?;
            for position in 0..graph.data.len() {
                let datum = graph.data[position].as_ref();
                let mut past =
                    Entered { entries: &graph.entries, past: &from.past, mark_tests: &mut self.mark_tests };
                self.machine.round(&from.memory, datum, &mut past, &mut outcome)?;
                let (mut memory, mut past) = (from.memory.clone(), from.past.clone());
                outcome.assigned.drain(..).for_each(|(field, value)| memory[field] = value);
                self.record(&mut graph.entries, &mut past, Record::Seen, datum.cloned().map(Mark::One));
                self.record(
                    &mut graph.entries,
                    &mut past,
                    Record::Guessed,
                    outcome.guess.clone().map(Mark::One),
                );
                self.record(&mut graph.entries, &mut past, Record::Marked, outcome.marks.drain(..));
                let hypothesis = outcome.guess.take().or_else(|| from.hypothesis.clone());
                let to = graph.number(Configuration { memory, hypothesis, past });
                graph.successors.push(to);
            }
        }
        Ok(())
    }

    fn record(
        &self,
        entries: &mut Entries,
        past: &mut Vec<u32>,
        record: Record,
        new: impl IntoIterator<Item = Mark>,
    ) {
        for entry in new.into_iter().filter(|_| self.machine.reads(record)) {
            let number = *entries.numbers[record as usize].entry(entry).or_insert_with_key(|entry| {
                entries.list.push(entry.clone());
                entries.list.len() as u32 - 1
            });
            if let Err(position) = past.binary_search(&number) {
                past.insert(position, number);
            }
        }
    }
}

/// The past of one configuration.
struct Entered<'a> {
    entries: &'a Entries,
    past: &'a [u32],
    mark_tests: &'a mut [Test],
}

impl Past for Entered<'_> {
    fn has(&mut self, record: Record, value: &Value) -> bool {
        let listed = self.entries.numbers[record as usize].get(&Mark::One(value.clone()));
        let holds_it = |&entry: &u32| match &self.entries.list[entry as usize] {
            Mark::Set(set, arguments) => self.mark_tests[*set].holds(&[arguments.clone(), value.clone()]),
            Mark::One(_) => false,
        };
        listed.is_some_and(|entry| self.past.binary_search(entry).is_ok())
            || record == Record::Marked && self.past.iter().any(holds_it)
    }
}
