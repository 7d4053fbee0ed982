//! A shortcut for the proof of totality: that a term's value lies in a set, from the way the term is built.
//!
//! It needs automata only for the term's parts, where the exact proof needs one for their composition.

use super::formula::{exists, subset};
use super::round::Round;
use crate::base::{Result, Shape};
use crate::ir::{Function, Id, Set, Term, TermKind};
use crate::logic::Solver;

/// True only if, in every round where `guard` holds, `term` is defined and in the closed set.
pub fn surely_fits(solver: &mut Solver, round: &Round, guard: &Term, term: &Term, set: &Set) -> Result<bool> {
    let conjuncts =
        if let TermKind::And(conjuncts) = &guard.kind { conjuncts } else { std::slice::from_ref(guard) };
    let defined = conjuncts
        .iter()
        .filter_map(|c| if let TermKind::Defined(term) = &c.kind { Some(term.id) } else { None });
    Fitting { solver, round, defined: defined.collect(), steps_left: 200 }.fits(term, set, false)
}

struct Fitting<'a> {
    solver: &'a mut Solver,
    round: &'a Round<'a>,
    /// The terms that the guard says are defined.
    defined: Vec<Id>,
    /// Terms share their parts, so a walk through all of one can be exponential.
    steps_left: usize,
}

impl Fitting<'_> {
    fn fits(&mut self, term: &Term, set: &Set, may_be_undefined: bool) -> Result<bool> {
        use TermKind::*;
        if self.steps_left == 0 || term.shape.join(&set.element).is_none() {
            return Ok(false);
        }
        self.steps_left -= 1;
        let may_be_undefined = may_be_undefined || self.defined.contains(&term.id);
        let fault = match &term.kind {
            If(_, a, b) => {
                return Ok(self.fits(a, set, may_be_undefined)? && self.fits(b, set, may_be_undefined)?);
            }
            Otherwise(a, b) => return Ok(self.fits(a, set, true)? && self.fits(b, set, may_be_undefined)?),
            Call(function, _) if !function.result.free.is_empty() => return Ok(false),
            Call(function, arguments) if may_be_undefined || self.is_defined(function, arguments)? => {
                subset(&function.result, set).negated()
            }
            Call(..) => return Ok(false),
            Min(members) | Max(members) | The(members) if may_be_undefined => subset(members, set).negated(),
            Not(_) | And(_) | Or(_) | Defined(_) => subset(&Set::all(Shape::Bool, term.span), set).negated(),
            _ if may_be_undefined => Term::all(vec![term.defined(), term.is_in(set).negated()], term.span),
            _ => term.is_in(set).negated(),
        };
        Ok(!self.round.can(self.solver, vec![fault])?)
    }

    fn is_defined(&mut self, function: &Function, arguments: &[Term]) -> Result<bool> {
        for (argument, parameter) in arguments.iter().zip(&function.parameters) {
            if !parameter.set.free.is_empty() || !self.fits(argument, &parameter.set, false)? {
                return Ok(false);
            }
        }
        let has_gap = function.body.is_in(&function.result).negated();
        Ok(!self.solver.decide(&exists(function.parameters.clone(), vec![has_gap], function.body.span))?)
    }
}
