//! Formulas and terms compiled once over their inputs, to be run on many values.

use super::codec::Codec;
use super::formula::Var;
use super::lower::Place;
use super::solver::Solver;
use crate::automata::{Acceptor, Engine, Transducer};
use crate::base::{Direction, Result, Value};
use crate::ir::{self, Term};

/// Encodes the inputs that a formula mentions.
#[derive(Clone, Debug)]
struct Inputs {
    /// The position of each among all the inputs, its first track and its codec.
    used: Vec<(usize, usize, Codec)>,
    tracks: Vec<Vec<u32>>,
}

impl Inputs {
    fn load(&mut self, arguments: &[Value]) -> bool {
        self.used
            .iter()
            .all(|(index, first, codec)| codec.encode(&arguments[*index], &mut self.tracks[*first..]))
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
}

impl Evaluator {
    /// None where the term is undefined.
    pub fn apply(&mut self, arguments: &[Value]) -> Option<Value> {
        let is_defined =
            self.inputs.load(arguments) && self.transducer.apply(&self.inputs.tracks, &mut self.outputs);
        is_defined.then(|| self.codec.decode(&self.outputs))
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
        })
    }

    fn inputs(&mut self, inputs: &[ir::Var], free: &[ir::Var]) -> (Inputs, Vec<Var>) {
        let (mut used, mut vars) = (Vec::new(), Vec::new());
        for (index, input) in inputs.iter().enumerate().filter(|(_, input)| free.contains(input)) {
            used.push((index, vars.len(), Codec::new(&input.shape)));
            vars.extend(self.tracks(input));
        }
        (Inputs { used, tracks: vec![Vec::new(); vars.len()] }, vars)
    }
}
