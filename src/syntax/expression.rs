//! Builds the trees of operands, binders and patterns.

use std::str::FromStr;

use super::ast::{Arm, Binder, Expr, ExprKind, Pattern, PatternKind, Quantifier, Range, Text};
use super::grammar::{Node, Rule};
pub(super) use super::operators::group as expression;
use super::{regex, word};
use crate::base::{Diagnostic, Direction, Result, Span, Word};

/// The most digits that an integer literal may have: reading one takes quadratic time.
const MAX_DIGITS: usize = 1_000_000;

/// The first expression among a node's children.
pub(super) fn expression_of(node: &Node) -> Result<Expr> {
    expression(&node.child(Rule::expression))
}

/// The first term among a node's children.
pub(super) fn term_of(node: &Node) -> Result<Expr> {
    expression(&node.child(Rule::term))
}

/// All expressions among a node's children.
pub(super) fn expressions(node: &Node) -> Result<Vec<Expr>> {
    node.each(Rule::expression, expression)
}

pub(super) fn primary(node: &Node) -> Result<Expr> {
    let span = node.span();
    let kind = match node.rule() {
        Rule::name => ExprKind::Name(node.text().into()),
        Rule::integer => ExprKind::Integer(integer(node)?),
        Rule::string => ExprKind::Word(word::quoted(node.text(), span)?),
        Rule::empty_word => ExprKind::Word(Word::default()),
        Rule::truth => ExprKind::Bool(node.text() == "true"),
        Rule::undefined => ExprKind::Undefined,
        Rule::regex => {
            let inside = Span { start: span.start + 3, end: span.end - 1, ..span };
            ExprKind::Regex(regex::parse(&node.text()[3..node.text().len() - 1], inside)?)
        }
        Rule::load => ExprKind::Load(text(&node.child(Rule::string))),
        Rule::numbers => ExprKind::Numbers {
            direction: if node.has(Rule::kw_msd) { Direction::Msd } else { Direction::Lsd },
            first: expressions(&node.nth(Rule::list, 0))?,
            coefficients: expressions(&node.nth(Rule::list, 1))?,
        },
        Rule::group => {
            let mut parts = expressions(node)?;
            if parts.len() == 1 {
                return Ok(parts.remove(0));
            }
            ExprKind::Tuple(parts)
        }
        Rule::set => ExprKind::Set(expressions(node)?),
        Rule::comprehension => ExprKind::Comprehension {
            pattern: pattern(&node.child(Rule::pattern)),
            domain: Box::new(term_of(node)?),
            condition: Box::new(expression_of(node)?),
        },
        _ => ExprKind::Match { subject: Box::new(expression_of(node)?), arms: node.each(Rule::arm, arm)? },
    };
    Ok(Expr { kind, span })
}

/// Applies a prefix operator, or the head of a binder.
pub(super) fn prefixed(prefix: &Node, operand: Expr) -> Result<ExprKind> {
    let body = Box::new(operand);
    Ok(match prefix.rule() {
        Rule::not => ExprKind::Not(body),
        Rule::negate => ExprKind::Negate(body),
        Rule::if_head => ExprKind::If {
            condition: Box::new(expression_of(prefix)?),
            then: Box::new(expression(&prefix.nth(Rule::expression, 1))?),
            otherwise: body,
        },
        Rule::let_head => ExprKind::Let {
            pattern: pattern(&prefix.child(Rule::pattern)),
            value: Box::new(term_of(prefix)?),
            body,
        },
        _ => ExprKind::Quantified {
            quantifier: if prefix.has(Rule::forall) { Quantifier::Forall } else { Quantifier::Exists },
            binders: prefix.each(Rule::binder, binder)?,
            body,
        },
    })
}

fn binder(node: &Node) -> Result<Binder> {
    let range = match (node.has(Rule::below), node.has(Rule::at_most)) {
        (true, _) => Range::Below,
        (_, true) => Range::AtMost,
        _ => Range::In,
    };
    Ok(Binder {
        patterns: node.all(Rule::pattern).map(|part| pattern(&part)).collect(),
        range: range(term_of(node)?),
    })
}

fn arm(node: &Node) -> Result<Arm> {
    Ok(Arm { pattern: pattern(&node.child(Rule::arm_pattern)), body: expression_of(node)? })
}

/// Builds a `pattern` or an `arm_pattern`.
pub(super) fn pattern(node: &Node) -> Pattern {
    let mut parts: Vec<Pattern> = node.all(node.rule()).map(|part| pattern(&part)).collect();
    let kind = match (node.find(Rule::name), parts.len()) {
        (Some(name), 0) => PatternKind::Name(name.text().into()),
        (Some(name), _) => PatternKind::Constructor(name.name(), parts),
        (None, 0) => PatternKind::Wildcard,
        (None, 1) => return parts.remove(0),
        (None, _) => PatternKind::Tuple(parts),
    };
    Pattern { kind, span: node.span() }
}

pub(super) fn text(node: &Node) -> Text {
    Text { text: word::plain_text(node.text()), span: node.span() }
}

pub(super) fn integer<T: FromStr>(node: &Node) -> Result<T> {
    parse_integer(node.text(), node.span())
}

/// The unbounded integer that a token of digits spells, unless there are too many.
pub(crate) fn parse_integer<T: FromStr>(digits: &str, span: Span) -> Result<T> {
    let value = (digits.len() <= MAX_DIGITS).then(|| digits.parse().ok()).flatten();
    value
        .ok_or_else(|| Diagnostic::limit(format!("an integer may have at most {MAX_DIGITS} digits")).at(span))
}
