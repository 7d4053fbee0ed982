//! The checker's oracle: the solver and the files.

use super::Sources;
use super::execute::decide;
use crate::base::{Meter, Numeration, Result, Shape, Span, Table, Value};
use crate::check::{Oracle, Source, Verdict};
use crate::formats;
use crate::ir::{Claim, Learner, Set, Term};
use crate::learning::limit;
use crate::logic::Solver;
use crate::syntax::ast;

pub(super) struct Services<'a> {
    pub solver: &'a mut Solver,
    pub sources: &'a mut Sources,
}

impl Oracle for Services<'_> {
    fn module(&mut self, module: &ast::Module) -> Result<Source> {
        self.sources.module(module)
    }

    fn load(&mut self, path: &ast::Text, index: Option<&Shape>) -> Result<Option<Table>> {
        let path = self.sources.resolve(path);
        let text = self.sources.read(&path)?;
        Ok(Some(match index {
            Some(index) => formats::read_sequence(&path, &text, index, self.meter())?,
            None => formats::read(&path, &text, self.meter())?,
        }))
    }

    fn decide(&mut self, claim: &Claim) -> Result<Option<Verdict>> {
        decide(self.solver, claim).map(Some)
    }

    fn value(&mut self, term: &Term) -> Result<Option<Option<Value>>> {
        self.solver.value(term).map(Some)
    }

    fn valid_digits(&mut self, shape: &Shape) -> Result<Option<Table>> {
        let numbers = self.solver.relation(&Set::all(shape.clone(), Span::default()))?;
        numbers.table(vec![String::new(); shape.tracks().len()], self.meter()).map(Some)
    }

    fn check_numeration(&mut self, numeration: &Numeration) -> Result<()> {
        self.solver.check_numeration(numeration)
    }

    fn prove(&mut self, learner: &Learner) -> Result<()> {
        limit::prove(self.solver, learner)
    }

    fn meter(&self) -> &Meter {
        self.solver.meter()
    }
}
