//! Formulas, terms and sets compiled once over their inputs, to be run on many values.

use super::atoms;
use super::codec::Codec;
use super::formula::{Atom, Formula, Var};
use super::lower::Place;
use super::relation::Relation;
use super::solver::Solver;
use crate::automata::{Acceptor, Connective, Dfa, Engine, Extent, Settings, Transducer};
use crate::base::{Direction, Meter, Result, Shape, Value};
use crate::ir::{self, Set, Term};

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

/// A set with free variables, which gives a closed one for each choice of their values.
#[derive(Clone, Debug)]
pub struct Sections {
    inputs: Inputs,
    /// Its tracks are those of a member, from 0, and then those of the inputs.
    dfa: Dfa,
    element: Shape,
    settings: Settings,
}

impl Sections {
    pub fn at(&self, arguments: &[Value], meter: &Meter) -> Result<Relation> {
        let engine = Engine { meter, settings: self.settings };
        let mut inputs = self.inputs.clone();
        let mut dfa = if inputs.load(arguments) { self.dfa.clone() } else { Dfa::constant(false) };
        let sorts = inputs.used.iter().flat_map(|(_, _, codec)| codec.shape().tracks());
        for ((sort, symbols), track) in sorts.zip(&inputs.tracks).zip(self.element.tracks().len() as u32..) {
            let [constant, valid] = [Atom::Is(symbols.as_slice().into()), Atom::Valid]
                .map(|atom| atoms::automaton(engine, &atom, &[&sort], Direction::Lsd));
            let exactly = engine.product(Connective::AND, &constant?, &valid?)?.renamed(|_| track);
            dfa = engine.project(
                &engine.product(Connective::AND, &dfa, &exactly)?,
                &[track],
                Direction::Lsd,
                Extent::Whole,
            )?;
        }
        Ok(Relation::new(dfa, Direction::Lsd, &self.element, self.settings))
    }
}

/// `arguments`, wherever they are given, are parallel to `inputs`. One outside its variable's shape makes a
/// formula false, a term undefined and a set empty.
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
        let dfa = self.upwards(&graph, &result)?;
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

    pub fn sections(&mut self, inputs: &[ir::Var], set: &Set) -> Result<Sections> {
        let (inputs, vars) = self.inputs(inputs, &set.free);
        let (member, formula) = self.some_member(set)?;
        let dfa = super::solver::numbered(&self.upwards(&formula, &member)?, &[member, vars].concat());
        Ok(Sections { inputs, dfa, element: set.element.clone(), settings: self.settings })
    }

    fn upwards(&mut self, formula: &Formula, outputs: &[Var]) -> Result<Dfa> {
        self.plan(Direction::Lsd, |planner| planner.finish(formula, outputs))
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
