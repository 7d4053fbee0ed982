//! The tree of a Walnut formula, with its names resolved.

use std::rc::Rc;

use num_bigint::BigInt;
use num_traits::Signed;

use super::definition::{Definition, Track};
use super::variables::{Variable, Variables};
use crate::base::{Numeration, Result, Span};
use crate::syntax::ast::Comparison;

/// The formula of an `eval` or `def`.
pub struct Predicate {
    pub formula: Formula,
    pub variables: Variables,
    /// Every call and every index in the formula has one of these.
    pub uses: Vec<Rc<Definition>>,
}

pub enum Formula {
    Compare(Term, Comparison, Term),
    Call(Application),
    Not(Box<Formula>),
    /// Applied from the left. `Implies` has just two operands.
    Connect(Connective, Vec<Formula>),
    Quantified(Quantifier, Vec<Variable>, Box<Formula>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Connective {
    And,
    Or,
    Xor,
    Implies,
    Iff,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Quantifier {
    All,
    Some,
    InfinitelyMany,
}

/// A predicate with its arguments, or a sequence with its indices.
pub struct Application {
    pub definition: Rc<Definition>,
    pub arguments: Vec<Term>,
    /// The arguments that were written as formulas. Each left its one variable among the `arguments`.
    pub conditions: Vec<Formula>,
    pub span: Span,
}

pub struct Term {
    pub kind: TermKind,
    pub nature: Nature,
    pub span: Span,
}

pub enum TermKind {
    Variable(Variable),
    Integer(BigInt),
    Value(Application),
    Negate(Box<Term>),
    /// Each operand, and whether it is subtracted. The first is not.
    Sum(Vec<(bool, Term)>),
    Product(Box<Term>, Box<Term>),
    Quotient(Box<Term>, Box<Term>),
}

/// What a term is made of, which decides its numeration and whether it may be negative.
#[derive(Clone)]
pub enum Nature {
    /// Constants alone: the value, and the numeration in which Walnut would pass it.
    Constant(BigInt, Numeration),
    /// Constants and sequences' values: any integer.
    Output,
    Variable(Variable),
    /// Arithmetic with a variable, which has no value below 0.
    Number(Numeration),
}

impl Predicate {
    /// Of its parameters.
    pub fn tracks(&self) -> Result<Vec<Track>> {
        let numerations = self.variables.numerations(&[])?;
        let track = |variable: Variable| Track {
            numeration: numerations[variable].clone(),
            open: self.variables.is_open(variable),
        };
        Ok(self.variables.parameters().into_iter().map(track).collect())
    }
}

impl Term {
    pub fn has_variable(&self) -> bool {
        matches!(self.nature, Nature::Variable(_) | Nature::Number(_))
    }

    /// Can one see that it is never negative, even in exact arithmetic?
    pub fn is_natural(&self) -> bool {
        if let Nature::Constant(value, _) = &self.nature {
            return !value.is_negative();
        }
        match &self.kind {
            TermKind::Variable(_) => true,
            TermKind::Integer(_) | TermKind::Negate(_) => false,
            TermKind::Value(application) => application.definition.shift() == 0,
            TermKind::Sum(operands) => operands.iter().all(|(minus, operand)| !minus && operand.is_natural()),
            TermKind::Product(left, right) | TermKind::Quotient(left, right) => {
                left.is_natural() && right.is_natural()
            }
        }
    }
}
