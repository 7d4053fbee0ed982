//! Constants, and the arithmetic on lengths and numbers that is automatic.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::meaning::{Form, Meaning};
use super::sketch::Sketch;
use super::{Checked, Checker, Failure};
use crate::base::{Diagnostic, Direction, Numeration, Shape, Span, Value};
use crate::ir::{Set, Term, TermKind};
use crate::syntax::ast::{self, Operator};

/// The most bits that a product of constants may have.
const MAX_CONSTANT_BITS: u64 = 1 << 20;

const ON_LENGTHS: &str =
    "a length allows `+ k`, `- k` and `% k` for a constant `k`; the numbers of `use numbers` allow more";

impl Checker<'_> {
    /// The value of an integer expression without free variables.
    pub(super) fn constant(&mut self, expression: &ast::Expr) -> Checked<BigInt> {
        let (meaning, span) = (self.expression(expression)?, expression.span);
        if let Some(value) = meaning.constant() {
            return Ok(value.clone());
        }
        if !is_arithmetic(&meaning.sketch) {
            return Err(Diagnostic::error(format!("expected an integer constant, found {}", self.describe(&meaning.sketch)))
                .at(span)
                .hint("constants are integers; another value can be named by a function without parameters: `fn name: T = ...`")
                .into());
        }
        let term = self.exact_term(&meaning)?;
        self.closed(&term.free, "a constant", span)?;
        match self.oracle.value(&term).map_err(|error| error.at(span))? {
            Some(Some(Value::Int(value))) => Ok(value),
            Some(_) => Err(Diagnostic::error("this constant is undefined").at(span).into()),
            None => Ok(super::declaration::UNKNOWN_CONSTANT.into()),
        }
    }

    /// `numbers(direction, first, coefficients)`.
    pub(super) fn numbers(
        &mut self,
        direction: Direction,
        first: &[ast::Expr],
        coefficients: &[ast::Expr],
        span: Span,
    ) -> Checked<Meaning> {
        let (first, coefficients) = (self.small_constants(first)?, self.small_constants(coefficients)?);
        let numeration = Numeration::new(direction, first, coefficients).map_err(|error| error.at(span))?;
        self.oracle.check_numeration(&numeration).map_err(|error| error.at(span))?;
        Ok(Meaning::set(self.all_numbers(&Shape::Number(numeration), span), span))
    }

    fn small_constants(&mut self, expressions: &[ast::Expr]) -> Checked<Vec<i64>> {
        let too_large =
            |span| Diagnostic::limit("the constants of a numeration must fit in 64 bits").at(span).into();
        expressions
            .iter()
            .map(|expression| self.constant(expression)?.to_i64().ok_or_else(|| too_large(expression.span)))
            .collect()
    }

    /// All values of a shape of numbers. It is made once, so that it is one type argument.
    pub(super) fn all_numbers(&mut self, shape: &Shape, span: Span) -> Set {
        self.environment.numbers.entry(shape.clone()).or_insert_with(|| Set::all(shape.clone(), span)).clone()
    }

    pub(super) fn negation(&mut self, operand: &ast::Expr, span: Span) -> Checked<Meaning> {
        let operand = self.expression(operand)?;
        self.sum(vec![(true, operand)], span)
    }

    /// A sum of operands, each of which is subtracted if its flag is set.
    pub(super) fn sum(&mut self, operands: Vec<(bool, Meaning)>, span: Span) -> Checked<Meaning> {
        let (mut constant, mut terms, mut shape) = (BigInt::zero(), Vec::new(), Shape::Int);
        for (is_subtracted, operand) in &operands {
            let sign = BigInt::from(if *is_subtracted { -1 } else { 1 });
            if let Some(value) = operand.constant() {
                constant += sign * value;
                continue;
            }
            let term = self.operand(operand)?;
            match (&shape, &term.shape) {
                (Shape::Len, Shape::Len) if *is_subtracted => {
                    let hint = "move it to the other side: `len(x) - len(y) = 2` is `len(x) = len(y) + 2`";
                    return Err(not_automatic("subtracting one length from another", span, hint));
                }
                (Shape::Len, Shape::Len) => {
                    return Err(not_automatic("adding two lengths", span, ON_LENGTHS));
                }
                (Shape::Int, Shape::Len) if *is_subtracted => {
                    return Err(not_automatic("subtracting a length", span, ON_LENGTHS));
                }
                (Shape::Int, other) => shape = other.clone(),
                (known, other) if *other == Shape::Int || known == other => {}
                (known, other) => {
                    let (a, b) = (known.into(), other.into());
                    let message =
                        format!("cannot add or subtract {} and {}", self.describe(&a), self.describe(&b));
                    return Err(self.mismatch(message, &a, &b, span).into());
                }
            }
            terms.push((sign, term));
        }
        if terms.is_empty() {
            return Ok(Meaning::integer(constant, span));
        }
        if !constant.is_zero() {
            terms.push((BigInt::one(), Term::value(Value::Int(constant), Shape::Int, span)));
        }
        Ok(Term::new(TermKind::Sum(terms), shape, span).into())
    }

    /// `a * b`, `a / b` or `a % b`.
    pub(super) fn scale(&mut self, operator: Operator, a: &Meaning, b: &Meaning) -> Checked<Meaning> {
        let span = a.span.to(b.span);
        match b.constant() {
            Some(divisor) if operator != Operator::Multiply && divisor.is_zero() => {
                return Err(Diagnostic::error("division by zero").at(span).label(b.span, "this is 0").into());
            }
            Some(modulus) if operator == Operator::Remainder && modulus.is_negative() => {
                let message = format!("the constant after `%` must be positive, but it is {modulus}");
                return Err(Diagnostic::error(message)
                    .at(b.span)
                    .note("a remainder is never negative")
                    .into());
            }
            _ => {}
        }
        match (operator, &a.form, a.constant(), b.constant()) {
            (Operator::Multiply, _, Some(a), Some(b)) if a.bits() + b.bits() > MAX_CONSTANT_BITS => {
                Err(Diagnostic::limit(format!(
                    "a product of constants may have at most {MAX_CONSTANT_BITS} bits"
                ))
                .at(span)
                .into())
            }
            (Operator::Multiply, _, Some(a), Some(b)) => Ok(Meaning::integer(a * b, span)),
            (Operator::Divide, _, Some(a), Some(b)) => Ok(Meaning::integer(a.div_floor(b), span)),
            (_, _, Some(a), Some(b)) => Ok(Meaning::integer(a.mod_floor(b), span)),
            (Operator::Remainder, Form::Size(set, _), _, Some(modulus)) => {
                let modulus = modulus.to_u64().ok_or_else(|| {
                    Diagnostic::limit("the modulus of a size must be below 2^64").at(b.span)
                })?;
                Ok(Term::new(TermKind::SizeModulo(set.clone(), modulus), Shape::Int, span).into())
            }
            (Operator::Multiply, ..) if matches!(a.sketch, Sketch::Integer) && b.constant().is_none() => {
                self.product(a, b, span)
            }
            (Operator::Multiply, ..) => self.product(b, a, span),
            _ => self.division(operator, a, b, span),
        }
    }

    /// A product, of which `factor` is the operand that may be a plain integer.
    fn product(&mut self, factor: &Meaning, other: &Meaning, span: Span) -> Checked<Meaning> {
        let (left, right) = (self.operand(factor)?, self.operand(other)?);
        let shape = right.shape.clone();
        let kind = match factor.constant() {
            _ if left.shape != Shape::Int => {
                return Err(not_automatic(
                    "multiplying two variables",
                    span,
                    if shape == Shape::Len { ON_LENGTHS } else { "one factor must be a constant" },
                ));
            }
            Some(constant) if shape != Shape::Len || constant.is_one() => {
                TermKind::Sum(vec![(constant.clone(), right)])
            }
            _ if shape == Shape::Len => return Err(not_automatic("multiplying a length", span, ON_LENGTHS)),
            _ => TermKind::Product(left, right),
        };
        Ok(Term::new(kind, shape, span).into())
    }

    fn division(&mut self, operator: Operator, a: &Meaning, b: &Meaning, span: Span) -> Checked<Meaning> {
        let (dividend, divisor) = (self.operand(a)?, self.operand(b)?);
        let shape = dividend.shape.clone();
        let kind = match operator {
            _ if divisor.shape != Shape::Int => {
                return Err(not_automatic("dividing by a variable", span, "the divisor must be a constant"));
            }
            Operator::Remainder => TermKind::Remainder(dividend, divisor),
            _ if shape == Shape::Len => return Err(not_automatic("dividing a length", span, ON_LENGTHS)),
            _ => TermKind::Quotient(dividend, divisor),
        };
        Ok(Term::new(kind, shape, span).into())
    }

    /// An operand of arithmetic: a length, a number or a plain integer.
    fn operand(&mut self, meaning: &Meaning) -> Checked<Term> {
        let hint = match &meaning.sketch {
            Sketch::Any => return self.term_as(meaning, &Shape::Int),
            sketch if is_arithmetic(sketch) => return self.exact_term(meaning),
            Sketch::Known(Shape::Word(_)) => "`++` joins words, and `len(x)` is a word's length",
            Sketch::Set { .. } => "sets have `union`, `inter` and `minus`",
            _ => "`if p then 1 else 0` and `match` turn other values into integers",
        };
        let message =
            format!("arithmetic needs a length or a number, but this is {}", self.describe(&meaning.sketch));
        Err(Diagnostic::error(message).at(meaning.span).hint(hint).into())
    }
}

fn is_arithmetic(sketch: &Sketch) -> bool {
    matches!(sketch, Sketch::Integer | Sketch::Known(Shape::Len | Shape::Number(_)))
}

pub(super) fn not_automatic(what: &str, span: Span, hint: &str) -> Failure {
    Diagnostic::error(format!("{what} is not automatic"))
        .at(span)
        .note("no finite automaton can check it")
        .hint(hint)
        .into()
}
