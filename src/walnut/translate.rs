//! Turns a Walnut formula into a foal one with the same meaning.
//!
//! Two things differ. Walnut's subtraction is partial, so an atom is false if a subterm is negative; and its
//! `!=` is false where a side has no value. Both become guards before the atom, unless foal's own rules or
//! the formula round the atom make them redundant.

use rustc_hash::FxHashSet;

use super::formula::{Application, Connective, Formula, Nature, Predicate, Quantifier, Term, TermKind};
use super::guards::{self, Guard, Linear};
use super::library::Library;
use super::variables::Variable;
use super::{build, declare};
use crate::base::{Numeration, Result};
use crate::syntax::ast::{Comparison, Expr, Operator, Parameter};

/// The parameters and body of a predicate, for these numerations of its parameters.
pub fn predicate(
    predicate: &Predicate,
    parameters: &[Numeration],
    library: &mut Library,
) -> Result<(Vec<Parameter>, Expr)> {
    let numerations = predicate.variables.numerations(parameters)?;
    let types = numerations.iter().map(|numeration| library.output.numeration(numeration)).collect();
    let names = variable_names(predicate, library);
    let mut translator = Translator { library, numerations, types, names, facts: Vec::new() };
    let body = translator.formula(&predicate.formula)?;
    let parameters = predicate.variables.parameters().into_iter();
    Ok((
        parameters
            .map(|each| build::parameter(&translator.names[each], translator.types[each].clone()))
            .collect(),
        body,
    ))
}

/// Walnut's names, but for those that are reserved or would hide a declaration that the formula needs.
fn variable_names(predicate: &Predicate, library: &mut Library) -> Vec<String> {
    let used: FxHashSet<&str> = predicate.uses.iter().map(|definition| definition.name.as_str()).collect();
    library.output.avoid(predicate.variables.names());
    let name = |name: &str| match used.contains(name) || library.output.is_helper(name) {
        true => library.output.variable(name),
        false => name.to_owned(),
    };
    predicate.variables.names().map(name).collect()
}

struct Translator<'a, 'h> {
    library: &'a mut Library<'h>,
    /// These three are by variable.
    numerations: Vec<Numeration>,
    types: Vec<Expr>,
    names: Vec<String>,
    /// What holds wherever the present subformula matters.
    facts: Vec<Linear>,
}

/// What the terms of an atom add to it.
#[derive(Default)]
struct Atom {
    /// foal's atom is true where a term is undefined, as `!=` is.
    lenient: bool,
    conditions: Vec<Expr>,
    guards: Vec<Guard>,
    /// What foal's atom implies by itself.
    facts: Vec<Linear>,
}

impl Translator<'_, '_> {
    /// Afterwards `facts` also holds what follows from the formula's truth.
    fn formula(&mut self, formula: &Formula) -> Result<Expr> {
        self.library.host.meter().tick(1000)?;
        let known = self.facts.len();
        let translated = match formula {
            Formula::Compare(left, comparison, right) => return self.comparison(left, *comparison, right),
            Formula::Call(application) => {
                let mut atom = Atom::default();
                let (name, arguments) = self.application(application, &mut atom)?;
                return Ok(self.guarded(atom, build::call(&name, arguments)));
            }
            Formula::Connect(Connective::And, operands) => return Ok(build::and(self.in_turn(operands)?)),
            Formula::Connect(Connective::Implies, operands) => build::implies(self.in_turn(operands)?),
            Formula::Connect(connective, operands) => {
                let operands = operands.iter().map(|operand| self.apart(operand)).collect::<Result<_>>()?;
                match connective {
                    Connective::Or => build::or(operands),
                    Connective::Xor => build::chain(Operator::Xor, operands),
                    _ => build::chain(Operator::Iff, operands),
                }
            }
            Formula::Not(operand) => build::not(self.formula(operand)?),
            Formula::Quantified(quantifier, variables, body) => {
                self.quantified(*quantifier, variables, body)?
            }
        };
        self.facts.truncate(known);
        Ok(translated)
    }

    /// Formulas of which each matters only where those before it hold.
    fn in_turn(&mut self, formulas: &[Formula]) -> Result<Vec<Expr>> {
        formulas.iter().map(|formula| self.formula(formula)).collect()
    }

    /// A formula that says nothing about its neighbours.
    fn apart(&mut self, formula: &Formula) -> Result<Expr> {
        let known = self.facts.len();
        let translated = self.formula(formula);
        self.facts.truncate(known);
        translated
    }

    fn quantified(&mut self, quantifier: Quantifier, variables: &[Variable], body: &Formula) -> Result<Expr> {
        if let [variable] = variables
            && let Some((Formula::Compare(left, comparison, bound), rest)) = bounded(quantifier, body)
            && matches!(comparison, Comparison::Less | Comparison::LessOrEqual)
            && matches!(left.kind, TermKind::Variable(own) if own == *variable)
            // foal gives `k` in `forall k < n.` the type of the bound's first variable.
            && bound.has_variable()
            && is_plain(bound, *variable)
        {
            self.facts.extend(Linear::facts(left, *comparison, bound));
            let bound = self.term(bound, &mut Atom::default())?;
            let body = build::and(self.in_turn(rest)?);
            return Ok(build::bounded(quantifier, &self.names[*variable], *comparison, bound, body));
        }
        let body = self.formula(body)?;
        let mut seen = FxHashSet::default();
        let distinct = variables.iter().rev().filter(|&&each| seen.insert(&self.names[each]));
        let mut binders: Vec<_> =
            distinct.map(|&each| (self.names[each].as_str(), self.types[each].clone())).collect();
        binders.reverse();
        Ok(build::quantified(quantifier, binders, body))
    }

    fn comparison(&mut self, left: &Term, comparison: Comparison, right: &Term) -> Result<Expr> {
        let mut atom = Atom { lenient: comparison == Comparison::NotEqual, ..Atom::default() };
        let mut side = |term: &Term, other: &Term| match &term.kind {
            TermKind::Value(application) if !other.has_variable() => self.value(application, true, &mut atom),
            _ => self.term(term, &mut atom),
        };
        let translated = build::compare(side(left, right)?, comparison, side(right, left)?);
        atom.facts.extend(Linear::facts(left, comparison, right));
        Ok(self.guarded(atom, translated))
    }

    fn guarded(&mut self, atom: Atom, translated: Expr) -> Expr {
        self.facts.extend(atom.facts);
        let guards = guards::needed(atom.guards, &mut self.facts);
        build::and(guards.into_iter().chain(atom.conditions).chain([translated]).collect())
    }

    fn term(&mut self, term: &Term, atom: &mut Atom) -> Result<Expr> {
        let (translated, may_turn_negative) = match &term.kind {
            TermKind::Variable(variable) => return Ok(build::name(&self.names[*variable])),
            TermKind::Integer(value) => return Ok(build::integer(value.clone())),
            TermKind::Value(application) => return self.value(application, false, atom),
            TermKind::Sum(operands) => return self.sum(operands, atom),
            TermKind::Negate(operand) => (build::negate(self.term(operand, atom)?), true),
            TermKind::Product(left, right) | TermKind::Quotient(left, right) => {
                let is_product = matches!(term.kind, TermKind::Product(..));
                let operator = if is_product { Operator::Multiply } else { Operator::Divide };
                let operands = vec![self.term(left, atom)?, self.term(right, atom)?];
                if atom.lenient && !is_product && matches!(right.nature, Nature::Output) {
                    let zero = build::integer(0);
                    atom.conditions.push(build::compare(operands[1].clone(), Comparison::NotEqual, zero));
                }
                (build::chain(operator, operands), !is_settled(left) || !is_settled(right))
            }
        };
        if may_turn_negative && term.has_variable() {
            atom.guards.push(not_negative(&translated, Linear::of(term)));
        }
        Ok(translated)
    }

    fn sum(&mut self, operands: &[(bool, Term)], atom: &mut Atom) -> Result<Expr> {
        let first = &operands[0].1;
        let (mut sum, mut linear) = (self.term(first, atom)?, Linear::of(first));
        let (mut has_variable, mut settled) = (first.has_variable(), is_settled(first));
        for (position, (minus, operand)) in operands.iter().enumerate().skip(1) {
            let translated = self.term(operand, atom)?;
            linear.add(operand, &if *minus { -1 } else { 1 }.into());
            has_variable |= operand.has_variable();
            settled &= !minus && is_settled(operand);
            // Where something is taken away next, that guard will do for both.
            let falls_further =
                operands.get(position + 1).is_some_and(|(minus, next)| *minus && is_settled(next));
            let needs_guard = has_variable && !settled && !falls_further;
            if needs_guard && *minus {
                self.library.host.meter().tick(1000 * position)?;
                let formula = build::compare(sum.clone(), Comparison::GreaterOrEqual, translated.clone());
                atom.guards.push(Guard { formula, fact: linear.clone() });
            }
            sum =
                build::chain(if *minus { Operator::Subtract } else { Operator::Add }, vec![sum, translated]);
            if needs_guard && !minus {
                atom.guards.push(not_negative(&sum, linear.clone()));
            }
            settled |= needs_guard;
        }
        Ok(sum)
    }

    /// A sequence's value. If it is only compared with other integers, a function's `Nat` may stand for it.
    fn value(&mut self, application: &Application, only_compared: bool, atom: &mut Atom) -> Result<Expr> {
        let (name, indices) = self.application(application, atom)?;
        let definition = &application.definition;
        let value = declare::value(definition, &name, indices, only_compared, self.library);
        if atom.lenient && definition.values.as_ref().is_some_and(|values| !values.total) {
            atom.conditions.push(build::call("defined", vec![value.clone()]));
        }
        Ok(value)
    }

    /// The foal name and the arguments.
    fn application(&mut self, application: &Application, atom: &mut Atom) -> Result<(String, Vec<Expr>)> {
        for condition in &application.conditions {
            atom.conditions.push(self.apart(condition)?);
        }
        let (mut arguments, mut numerations) = (Vec::new(), Vec::new());
        for (argument, track) in application.arguments.iter().zip(&application.definition.tracks) {
            let translated = self.term(argument, atom)?;
            if !atom.lenient {
                atom.facts.push(Linear::of(argument));
            } else if !is_settled(argument) {
                atom.guards.push(not_negative(&translated, Linear::of(argument)));
            }
            arguments.push(translated);
            numerations.push(match &argument.nature {
                Nature::Variable(variable) => self.numerations[*variable].clone(),
                Nature::Constant(_, own) | Nature::Number(own) if track.open => own.clone(),
                _ => track.numeration.clone(),
            });
        }
        let name = declare::dependency(&application.definition, &numerations, self.library);
        Ok((name.map_err(|error| error.at(application.span))?, arguments))
    }
}

/// Splits the body of `Ak bound => φ` or `Ek bound & φ`.
fn bounded(quantifier: Quantifier, body: &Formula) -> Option<(&Formula, &[Formula])> {
    match (quantifier, body) {
        (Quantifier::All, Formula::Connect(Connective::Implies, operands))
        | (Quantifier::Some, Formula::Connect(Connective::And, operands)) => operands.split_first(),
        _ => None,
    }
}

/// Is it never negative, once the guards within it hold?
fn is_settled(term: &Term) -> bool {
    term.has_variable() || term.is_natural()
}

fn not_negative(translated: &Expr, fact: Linear) -> Guard {
    Guard { formula: build::compare(translated.clone(), Comparison::GreaterOrEqual, build::integer(0)), fact }
}

/// Is it made of naturals and of variables other than `excluded`, by `+` and `*` alone?
fn is_plain(term: &Term, excluded: Variable) -> bool {
    match &term.kind {
        TermKind::Variable(variable) => *variable != excluded,
        TermKind::Integer(_) => term.is_natural(),
        TermKind::Sum(operands) => {
            operands.iter().all(|(minus, operand)| !minus && is_plain(operand, excluded))
        }
        TermKind::Product(left, right) => is_plain(left, excluded) && is_plain(right, excluded),
        _ => false,
    }
}
