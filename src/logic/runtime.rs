//! Formulas and terms compiled once over their inputs, to be run on many values.

use super::codec::Codec;
use super::formula::{Var, unpadded_length};
use super::lower::Place;
use super::solver::Solver;
use crate::automata::{Acceptor, Engine, Transducer};
use crate::base::{Direction, Result, Value};
use crate::ir::{self, Term};

/// Encodes the inputs that a formula mentions.
#[derive(Clone, Debug)]
struct Inputs {
    used: Vec<Input>,
    tracks: Vec<Vec<u32>>,
}

#[derive(Clone, Debug)]
struct Input {
    /// Its position among all the inputs, and its first track.
    index: usize,
    first: usize,
    codec: Codec,
    /// A value with parts that is on its tracks now. Those are mostly a memory, which seldom changes.
    loaded: Option<Value>,
}

impl Inputs {
    fn load(&mut self, arguments: &[Value]) -> bool {
        self.used.iter_mut().all(|Input { index, first, codec, loaded }| {
            let value = &arguments[*index];
            loaded.as_ref().is_some_and(|loaded| loaded.is_same(value)) || {
                let fits = codec.encode(value, &mut self.tracks[*first..]);
                *loaded = (fits && codec.width() > 1).then(|| value.clone());
                fits
            }
        })
    }
}

/// A formula, decided in time linear in the length of its arguments.
#[derive(Clone, Debug)]
pub struct Test {
    inputs: Inputs,
    acceptor: Acceptor,
}

impl Test {
    pub fn holds(&mut self, arguments: &[Value]) -> bool {
        self.inputs.load(arguments) && self.acceptor.accepts(&self.inputs.tracks)
    }
}

/// A term, evaluated in time linear in the length of its arguments.
#[derive(Clone, Debug)]
pub struct Evaluator {
    inputs: Inputs,
    transducer: Transducer,
    codec: Codec,
    outputs: Vec<Vec<u32>>,
    /// The last result and its tracks, since the next is often the same.
    last: Option<Value>,
    last_outputs: Vec<Vec<u32>>,
}

impl Evaluator {
    /// None where the term is undefined.
    pub fn apply(&mut self, arguments: &[Value]) -> Option<Value> {
        if !self.inputs.load(arguments) || !self.transducer.apply(&self.inputs.tracks, &mut self.outputs) {
            return None;
        }
        for symbols in &mut self.outputs {
            symbols.truncate(unpadded_length(symbols));
        }
        if self.last.is_none() || self.outputs != self.last_outputs {
            self.last = Some(self.codec.decode(&self.outputs));
            std::mem::swap(&mut self.outputs, &mut self.last_outputs);
        }
        self.last.clone()
    }
}

/// `arguments`, wherever they are given, are parallel to `inputs`. One outside its variable's shape makes a
/// formula false and a term undefined.
impl Solver {
    pub fn test(&mut self, inputs: &[ir::Var], formula: &Term) -> Result<Test> {
        let (inputs, vars) = self.inputs(inputs, &formula.free);
        let lowered = self.formula(formula)?;
        let direction = self.space.store.direction(&lowered, &[]);
        let dfa = self.plan(direction, |planner| planner.finish(&lowered, &[]))?;
        Ok(Test { inputs, acceptor: Acceptor::new(&dfa, direction, &self.space.store.tracks(&vars)) })
    }

    /// The term must not be of shape `Int`.
    pub fn evaluator(&mut self, inputs: &[ir::Var], term: &Term) -> Result<Evaluator> {
        let (inputs, vars) = self.inputs(inputs, &term.free);
        let result = self.fresh(&term.shape);
        let graph = self.has_value(term, Place::new(&result, &term.shape))?;
        let dfa = self.plan(Direction::Lsd, |planner| planner.finish(&graph, &result))?;
        let [from, to] = [&vars, &result].map(|vars| self.space.store.tracks(vars));
        let transducer =
            Engine { meter: &self.meter, settings: self.settings }.transducer(&dfa, &from, &to)?;
        Ok(Evaluator {
            inputs,
            transducer,
            codec: Codec::new(&term.shape),
            outputs: vec![Vec::new(); result.len()],
            last: None,
            last_outputs: vec![Vec::new(); result.len()],
        })
    }

    fn inputs(&mut self, inputs: &[ir::Var], free: &[ir::Var]) -> (Inputs, Vec<Var>) {
        let (mut used, mut vars) = (Vec::new(), Vec::new());
        for (index, input) in inputs.iter().enumerate().filter(|(_, input)| free.contains(input)) {
            used.push(Input { index, first: vars.len(), codec: Codec::new(&input.shape), loaded: None });
            vars.extend(self.tracks(input));
        }
        (Inputs { used, tracks: vec![Vec::new(); vars.len()] }, vars)
    }
}
