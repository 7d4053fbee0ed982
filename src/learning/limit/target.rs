//! The language that a learner is to learn, and how hypotheses compare with it.

use std::sync::Arc;

use super::formula::{at_most, difference, exists, least, same_members, subset, such_that, union};
use super::run::Mistake;
use super::text::Datum;
use super::trie::Trie;
use crate::base::{Diagnostic, Result, Shape, Span, Value};
use crate::ir::{self, Family, Pupil, Set, Term};
use crate::logic::{Relation, Solver};

pub struct Target {
    /// As a `run` names it: `Closed("0", "1")`.
    pub name: String,
    pub index: Value,
    pub set: Set,
    pub words: Relation,
    hypotheses: Arc<Family>,
    /// The hypotheses that denote it.
    correct: Set,
    is_correct: Relation,
}

impl Target {
    /// The language that a statement names. It is an error if there is none.
    pub fn named(solver: &mut Solver, pupil: &Pupil, target: &ir::Target) -> Result<Target> {
        let (family, span) = (&target.family, target.span);
        let Some(index) = solver.value(&target.index)? else {
            return Err(Diagnostic::error("the target's index is undefined").at(span));
        };
        if !solver.decide(&target.index.is_in(&family.indices))? {
            let error = Diagnostic::error(format!("{index} is not an index of `{}`", family.name)).at(span);
            return Err(error.hint(format!("`show Index[{}]` lists the first indices", family.name)));
        }
        let target = Target::new(solver, pupil, family, index, span)?;
        match solver.value(&least(&difference(&target.set, &pupil.family().domain)))? {
            None => Ok(target),
            Some(word) => Err(Diagnostic::error(format!(
                "the target holds {word}, which `{}` cannot read",
                pupil.name()
            ))
            .at(span)
            .hint(format!("a target must lie within `Domain[{}]`", pupil.family().name))),
        }
    }

    pub fn new(
        solver: &mut Solver,
        pupil: &Pupil,
        family: &Arc<Family>,
        index: Value,
        span: Span,
    ) -> Result<Target> {
        let set = family.language(&Term::value(index.clone(), family.indices.element.clone(), span));
        let hypotheses = pupil.hypotheses().clone();
        let correct = such_that(&hypotheses.indices, |index| same_members(&hypotheses.language(index), &set));
        let (words, is_correct) = (solver.relation(&set)?, solver.relation(&correct)?);
        Ok(Target {
            name: language_name(&family.name, &index),
            index,
            set,
            words,
            hypotheses,
            correct,
            is_correct,
        })
    }

    pub fn is_denoted_by(&self, hypothesis: Option<&Value>) -> bool {
        hypothesis.is_some_and(|hypothesis| self.is_correct.contains(hypothesis))
    }

    /// Whether some hypothesis denotes it.
    pub fn can_be_denoted(&self) -> bool {
        !self.is_correct.is_empty()
    }

    /// The words that are not among these data.
    pub fn without(&self, data: &[Datum]) -> Set {
        difference(&self.set, &Trie::of(&self.set.element, data.iter().flatten()).to_set(self.set.span))
    }

    pub fn wrong_hypotheses(&self) -> Set {
        difference(&self.hypotheses.indices, &self.correct)
    }

    /// The hypotheses that hold no word outside it.
    pub fn hypotheses_within(&self) -> Set {
        such_that(&self.hypotheses.indices, |index| subset(&self.hypotheses.language(index), &self.set))
    }

    /// That it has finitely many words which, of the hypotheses within it, only right ones hold.
    pub fn has_telltale(&self) -> Term {
        let span = self.set.span;
        let bound = Set::all(Shape::Len, span).binder("bound");
        let short = such_that(&self.set, |word| at_most(&word.length(), &bound.var.term(span), 0));
        let holding =
            such_that(&self.hypotheses_within(), |index| subset(&short, &self.hypotheses.language(index)));
        exists(vec![bound], vec![subset(&holding, &self.correct)], span)
    }

    /// The set that holds this hypothesis alone, if there is one.
    pub fn only(&self, hypothesis: Option<&Value>) -> Set {
        let terms = hypothesis.map(|hypothesis| self.term(hypothesis)).into_iter().collect();
        Set::new(ir::SetKind::Listed(terms), self.hypotheses.indices.element.clone(), self.set.span)
    }

    fn term(&self, hypothesis: &Value) -> Term {
        Term::value(hypothesis.clone(), self.hypotheses.indices.element.clone(), self.set.span)
    }

    /// The least word on which the hypothesis differs from the target.
    pub fn mistake(&self, solver: &mut Solver, hypothesis: Option<&Value>) -> Result<Option<Mistake>> {
        let Some(hypothesis) = hypothesis.filter(|_| !self.is_denoted_by(hypothesis)) else {
            return Ok(None);
        };
        let language = self.hypotheses.language(&self.term(hypothesis));
        let sides = vec![difference(&language, &self.set), difference(&self.set, &language)];
        let word = solver.value(&least(&union(sides, &self.set.element, self.set.span)))?;
        Ok(word.map(|word| Mistake { in_target: self.words.contains(&word), word }))
    }
}

/// A family applied to an index, as source text.
pub fn language_name(family: &str, index: &Value) -> String {
    match index {
        Value::Tuple(_) => format!("{family}{index}"),
        _ => format!("{family}({index})"),
    }
}
