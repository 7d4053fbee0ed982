//! What `analyze` reports of a family. The properties themselves are written in the prelude.

use num_bigint::BigUint;

use crate::base::{Result, Value};
use crate::ir::{Family, Set, Term, TermKind};
use crate::learning::limit::formula::{exists, first_members, such_that};
use crate::learning::limit::student::PROOF_WORK;
use crate::learning::limit::target::language_name;
use crate::logic::Solver;

/// The result of `analyze` for a family.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FamilyAnalysis {
    pub family: String,
    /// `learnable` comes first.
    pub properties: Vec<Property>,
    /// None if the family is not learnable.
    pub telltale_constant: Option<Constant>,
    pub index_constant: Constant,
    /// The least bound on mind changes, up to [`FamilyAnalysis::MOST_MIND_CHANGES`], that some learner keeps.
    pub mind_changes: Option<usize>,
    /// Those of the first few languages.
    pub telltales: Vec<Telltale>,
}

impl FamilyAnalysis {
    pub const MOST_MIND_CHANGES: usize = 3;
}

/// A predicate of the prelude, decided.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Property {
    pub name: &'static str,
    pub holds: bool,
    /// Named values that show why.
    pub witness: Vec<(String, Value)>,
    /// The start of an infinite sequence that shows why.
    pub sequence: Vec<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constant {
    Exactly(usize),
    Above(usize),
}

/// The least word that each smaller language of the family lacks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Telltale {
    /// The language, as source text.
    pub language: String,
    pub index: Value,
    /// The least few words.
    pub words: Vec<Value>,
    /// How many there are; none if infinitely many, and then the language has no tell-tale.
    pub size: Option<BigUint>,
}

impl Telltale {
    const LANGUAGES: usize = 5;
    const WORDS: usize = 8;

    /// For the least of `indices`. `pairs` holds each index with each word of its tell-tale.
    pub fn first_few(
        solver: &mut Solver,
        family: &Family,
        indices: &Set,
        pairs: &Set,
    ) -> Result<Vec<Telltale>> {
        let indices = first_members(&solver.relation(indices)?, Telltale::LANGUAGES, solver.meter())?;
        let telltale = |index: Value| {
            let term = Term::value(index.clone(), family.indices.element.clone(), family.span);
            let is_paired = |word: &Term| Term::tuple(vec![term, word.clone()], family.span).is_in(pairs);
            let words = solver.relation(&such_that(&family.domain, is_paired))?;
            let (size, words) =
                (words.size(solver.meter())?, first_members(&words, Telltale::WORDS, solver.meter())?);
            Ok(Telltale { language: language_name(&family.name, &index), index, words, size })
        };
        indices.into_iter().map(telltale).collect()
    }
}

/// The first values, at most `count`, of an infinite sequence that has each (earlier, later) pair in `pairs`.
/// Each is the least that such a sequence can go on with. Fewer are given if the search takes too long.
pub fn clique_start(solver: &mut Solver, pairs: &Set, count: usize) -> Result<Vec<Value>> {
    const CANDIDATES: usize = 200;
    let (span, shape) = (pairs.span, pairs.element.slots()[0].clone());
    let follows = |earlier: &Term, later: &Term| {
        let is_pair = Term::tuple(vec![earlier.clone(), later.clone()], span).is_in(pairs);
        Term::all(vec![is_pair, earlier.equals(later).negated()], span)
    };
    let mut start = Vec::new();
    let mut open = Set::all(shape.clone(), span);
    solver.attempt(PROOF_WORK, |solver| {
        'sequence: while start.len() < count {
            let later = open.binder("later");
            let has_next =
                |value: &Term| exists(vec![later.clone()], vec![follows(value, &later.var.term(span))], span);
            let candidates = solver.relation(&such_that(&open, has_next))?;
            for candidate in first_members(&candidates, CANDIDATES, solver.meter())? {
                let term = Term::value(candidate.clone(), shape.clone(), span);
                let rest = such_that(&open, |value| follows(&term, value));
                let binders = vec![rest.binder("earlier"), rest.binder("later")];
                let is_pair = follows(&binders[0].var.term(span), &binders[1].var.term(span));
                if solver.decide(&Term::formula(
                    TermKind::Clique(Set::comprehension(binders, is_pair, span)),
                    span,
                ))? {
                    start.push(candidate);
                    open = rest;
                    continue 'sequence;
                }
            }
            break;
        }
        Ok(())
    })?;
    Ok(start)
}
