//! Expressions by their kind: literals, connectives, tuples, `if`, `??` and `let`.

use super::meaning::{Form, Meaning};
use super::sketch::Sketch;
use super::types::check_width;
use super::{Checked, Checker, with_stack};
use crate::base::{Diagnostic, Shape, Span, Value, Word};
use crate::ir::{Term, TermKind};
use crate::syntax::ast::{self, ExprKind, Link, Operator};

/// The later phases recurse over a term, and their stack holds so many levels with room to spare.
const MAX_DEPTH: u32 = 250_000;

impl Checker<'_> {
    pub(super) fn expression(&mut self, expression: &ast::Expr) -> Checked<Meaning> {
        let span = expression.span;
        self.oracle.meter().tick(500).map_err(|stop| Diagnostic::from(stop).at(span))?;
        let meaning = with_stack(|| self.expression_of_kind(expression))?;
        let depth = match &meaning.form {
            Form::Term(term) | Form::Quantified(term, _) => term.depth,
            Form::Set(set) => set.depth,
            _ => 0,
        };
        if depth > MAX_DEPTH {
            let message =
                format!("with its declarations written out, this is more than {MAX_DEPTH} levels deep");
            return Err(Diagnostic::limit(message)
                .at(span)
                .hint("join the parts with one `and`, `or` or `union`")
                .into());
        }
        Ok(meaning.at(span))
    }

    pub(super) fn expressions(&mut self, expressions: &[ast::Expr]) -> Checked<Vec<Meaning>> {
        expressions.iter().map(|expression| self.expression(expression)).collect()
    }

    pub(super) fn formula(&mut self, expression: &ast::Expr) -> Checked<Term> {
        let meaning = self.expression(expression)?;
        self.fit(&meaning, &Shape::Bool)
    }

    fn formulas(&mut self, expressions: &[ast::Expr]) -> Checked<Vec<Term>> {
        expressions.iter().map(|expression| self.formula(expression)).collect()
    }

    fn expression_of_kind(&mut self, expression: &ast::Expr) -> Checked<Meaning> {
        let span = expression.span;
        Ok(match &expression.kind {
            ExprKind::Name(_) | ExprKind::Index(..) => {
                let entity = self.entity(expression)?;
                self.value_of(entity, span)?
            }
            ExprKind::Call(callee, arguments) => self.call(callee, arguments, span)?,
            ExprKind::Integer(value) => Meaning::integer(value.clone().into(), span),
            ExprKind::Word(letters) => word(letters.clone(), span).into(),
            ExprKind::Bool(truth) => Term::truth(*truth, span).into(),
            ExprKind::Undefined => Meaning::undefined(span),
            ExprKind::Regex(regex) => super::regex::meaning(regex, span)?,
            ExprKind::Load(path) => self.load(path, span)?,
            ExprKind::Numbers { direction, first, coefficients } => {
                self.numbers(*direction, first, coefficients, span)?
            }
            ExprKind::Tuple(parts) => tuple(self.expressions(parts)?, span)?,
            ExprKind::Set(members) => {
                let members = self.expressions(members)?;
                self.listed(members, span)?
            }
            ExprKind::Comprehension { pattern, domain, condition } => {
                self.comprehension(pattern, domain, condition, span)?
            }
            ExprKind::Not(operand) => Term::formula(TermKind::Not(self.formula(operand)?), span).into(),
            ExprKind::Negate(operand) => self.negation(operand, span)?,
            ExprKind::And(operands) => Term::all(self.formulas(operands)?, span).into(),
            ExprKind::Or(operands) => Term::any(self.formulas(operands)?, span).into(),
            ExprKind::Implies(operands) => {
                let mut premises = self.formulas(operands)?;
                let conclusion = premises.pop();
                Term::any(premises.iter().map(Term::negated).chain(conclusion).collect(), span).into()
            }
            ExprKind::Coalesce(operands) => {
                let operands = self.expressions(operands)?;
                self.coalesce(&operands)?
            }
            ExprKind::Chain(first, links) => self.chain(first, links, span)?,
            ExprKind::Compare(first, links) => self.comparisons(first, links, span)?.into(),
            ExprKind::Quantified { quantifier, binders, body } => {
                self.quantified(*quantifier, binders, body, span)?
            }
            ExprKind::If { condition, then, otherwise } => {
                let (condition, then, otherwise) =
                    (self.formula(condition)?, self.expression(then)?, self.expression(otherwise)?);
                self.choice(condition, then, otherwise, span)?
            }
            ExprKind::Let { pattern, value, body } => self.scoped(|this| {
                this.bind_let(pattern, value)?;
                this.expression(body)
            })?,
            ExprKind::Match { subject, arms } => self.matching(subject, arms, span)?,
        })
    }

    fn chain(&mut self, first: &ast::Expr, links: &[Link<Operator>], span: Span) -> Checked<Meaning> {
        if let Operator::Iff | Operator::Xor = links[0].operator {
            let mut operands = vec![self.formula(first)?];
            for link in links {
                let operand = self.formula(&link.operand)?;
                operands.push(if link.operator == Operator::Xor { operand.negated() } else { operand });
            }
            return Ok(equivalence(&operands, span).into());
        }
        let mut result = self.expression(first)?;
        let is_additive = |link: &Link<Operator>| matches!(link.operator, Operator::Add | Operator::Subtract);
        for run in links.chunk_by(|a, b| a.operator == b.operator || is_additive(a) && is_additive(b)) {
            let operands =
                run.iter().map(|link| self.expression(&link.operand)).collect::<Checked<Vec<_>>>()?;
            let span = first.span.to(operands[operands.len() - 1].span);
            result = match run[0].operator {
                Operator::Add | Operator::Subtract => {
                    let signs = run.iter().map(|link| link.operator == Operator::Subtract);
                    self.sum([(false, result)].into_iter().chain(signs.zip(operands)).collect(), span)?
                }
                operator @ (Operator::Union | Operator::Minus | Operator::Inter) => {
                    self.combine(operator, result, operands, span)?
                }
                Operator::Concatenate => self.concatenation(result, operands)?,
                operator => {
                    operands.iter().try_fold(result, |left, right| self.scale(operator, &left, right))?
                }
            };
        }
        Ok(result)
    }

    /// `a ?? b ?? c`, which is associative, as a shallow tree.
    fn coalesce(&mut self, operands: &[Meaning]) -> Checked<Meaning> {
        if let [only] = operands {
            return Ok(only.clone());
        }
        let (left, right) = operands.split_at(operands.len() / 2);
        let (a, b) = (self.coalesce(left)?, self.coalesce(right)?);
        let (sketch, span) = (self.either(&a, &b, "the sides of `??`")?, a.span.to(b.span));
        self.settle_early(Meaning::new(Form::Otherwise(a, b), sketch, span))
    }

    /// `if condition then a else b`.
    pub(super) fn choice(&mut self, condition: Term, a: Meaning, b: Meaning, span: Span) -> Checked<Meaning> {
        let sketch = self.either(&a, &b, "the branches")?;
        self.settle_early(Meaning::new(Form::If(condition, a, b), sketch, span))
    }

    /// The sketch of what is one or the other.
    fn either(&self, a: &Meaning, b: &Meaning, what: &str) -> Checked<Sketch> {
        match a.sketch.unify(&b.sketch) {
            Some(Sketch::Set { member, .. }) if a.sketch.most().is_none() || b.sketch.most().is_none() => {
                Ok(Sketch::set_of(*member, None))
            }
            Some(sketch) => Ok(sketch),
            None => {
                let (first, second) = (self.describe(&a.sketch), self.describe(&b.sketch));
                let message = format!("{what} differ: one is {first}, the other {second}");
                Err(self.mismatch(message, &a.sketch, &b.sketch, b.span).label(a.span, first).into())
            }
        }
    }

    /// Makes a term of what can only be read as that term.
    fn settle_early(&mut self, meaning: Meaning) -> Checked<Meaning> {
        match meaning.sketch {
            Sketch::Integer | Sketch::Known(_) => Ok(self.exact_term(&meaning)?.into()),
            _ => Ok(meaning),
        }
    }
}

pub(super) fn word(letters: Word, span: Span) -> Term {
    let shape = Shape::Word(letters.iter().copied().collect());
    Term::value(Value::Word(letters), shape, span)
}

/// The only part, or the tuple of several.
pub(super) fn tuple(mut parts: Vec<Meaning>, span: Span) -> Checked<Meaning> {
    if parts.len() == 1 {
        return Ok(parts.remove(0));
    }
    let sketch = Sketch::Tuple(parts.iter().map(|part| part.sketch.clone()).collect());
    check_width(&sketch, span)?;
    Ok(Meaning::new(Form::Tuple(parts), sketch, span))
}

/// `a <-> b <-> c`, which is associative, as a shallow tree.
fn equivalence(operands: &[Term], span: Span) -> Term {
    if let [only] = operands {
        return only.clone();
    }
    let (left, right) = operands.split_at(operands.len().div_ceil(2));
    Term::formula(TermKind::Iff(equivalence(left, span), equivalence(right, span)), span)
}
