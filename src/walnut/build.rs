//! Constructors of foal trees, which keep operators of one level flat.

use num_bigint::BigInt;
use num_traits::Signed;

use super::formula::Quantifier;
use crate::base::Span;
use crate::syntax::ast::{
    self, Binder, Comparison, Declaration, DeclarationKind, Expr, ExprKind, Item, ItemKind, Link, Name,
    Operator, Parameter, Pattern, PatternKind, Range, Statement,
};
use crate::syntax::print_expression;

pub fn item(kind: ItemKind) -> Item {
    Item { kind, span: Span::default() }
}

pub fn declaration(name: &str, doc: Option<String>, kind: DeclarationKind) -> Item {
    let (name, span) = (identifier(name), Span::default());
    item(ItemKind::Declaration(Declaration { doc, name, generics: Vec::new(), kind, span }))
}

pub fn show(subject: Expr) -> Item {
    item(ItemKind::Statement(Statement::Show(subject)))
}

pub fn identifier(text: &str) -> Name {
    Name { text: text.into(), span: Span::default() }
}

pub fn parameter(name: &str, domain: Expr) -> Parameter {
    Parameter { name: identifier(name), domain }
}

pub fn expr(kind: ExprKind) -> Expr {
    Expr { kind, span: Span::default() }
}

pub fn name(text: &str) -> Expr {
    expr(ExprKind::Name(text.into()))
}

pub fn integer(value: impl Into<BigInt>) -> Expr {
    let value: BigInt = value.into();
    let magnitude = expr(ExprKind::Integer(value.magnitude().clone()));
    if value.is_negative() { negate(magnitude) } else { magnitude }
}

pub fn negate(operand: Expr) -> Expr {
    expr(ExprKind::Negate(Box::new(operand)))
}

pub fn not(operand: Expr) -> Expr {
    expr(ExprKind::Not(Box::new(operand)))
}

/// The only part, or the tuple of several.
pub fn tuple(parts: Vec<Expr>) -> Expr {
    several(parts, ExprKind::Tuple)
}

pub fn call(function: &str, arguments: Vec<Expr>) -> Expr {
    if arguments.is_empty() {
        name(function)
    } else {
        expr(ExprKind::Call(Box::new(name(function)), arguments))
    }
}

pub fn index(base: &str, indices: Vec<Expr>) -> Expr {
    expr(ExprKind::Index(Box::new(name(base)), indices))
}

pub fn compare(left: Expr, operator: Comparison, operand: Expr) -> Expr {
    expr(ExprKind::Compare(Box::new(left), vec![Link { operator, span: Span::default(), operand }]))
}

/// The value of the first case whose condition holds.
pub fn cases(cases: Vec<(Expr, Expr)>, otherwise: Expr) -> Expr {
    cases.into_iter().rfold(otherwise, |otherwise, (condition, then)| {
        expr(ExprKind::If {
            condition: Box::new(condition),
            then: Box::new(then),
            otherwise: Box::new(otherwise),
        })
    })
}

pub fn and(operands: Vec<Expr>) -> Expr {
    let parts = |operand: Expr| if let ExprKind::And(parts) = operand.kind { parts } else { vec![operand] };
    several(operands.into_iter().flat_map(parts).collect(), ExprKind::And)
}

pub fn or(operands: Vec<Expr>) -> Expr {
    let parts = |operand: Expr| if let ExprKind::Or(parts) = operand.kind { parts } else { vec![operand] };
    several(operands.into_iter().flat_map(parts).collect(), ExprKind::Or)
}

pub fn implies(mut operands: Vec<Expr>) -> Expr {
    if let Some(Expr { kind: ExprKind::Implies(parts), .. }) =
        operands.pop_if(|last| matches!(last.kind, ExprKind::Implies(_)))
    {
        operands.extend(parts);
    }
    several(operands, ExprKind::Implies)
}

/// The operator applied from the left, to two operands or more.
pub fn chain(operator: Operator, mut operands: Vec<Expr>) -> Expr {
    let first = operands.remove(0);
    let (first, mut links) = match first.kind {
        ExprKind::Chain(first, links) if links[0].operator.level() == operator.level() => (first, links),
        _ => (Box::new(first), Vec::new()),
    };
    links.extend(operands.into_iter().map(|operand| Link { operator, span: Span::default(), operand }));
    expr(ExprKind::Chain(first, links))
}

/// Quantifies names over their types.
pub fn quantified(quantifier: Quantifier, variables: Vec<(&str, Expr)>, body: Expr) -> Expr {
    if quantifier == Quantifier::InfinitelyMany {
        let (mut patterns, types): (Vec<_>, Vec<_>) =
            variables.into_iter().map(|(name, domain)| (name_pattern(name), domain)).unzip();
        let pattern = match patterns.len() {
            1 => patterns.remove(0),
            _ => Pattern { kind: PatternKind::Tuple(patterns), span: Span::default() },
        };
        let set =
            ExprKind::Comprehension { pattern, domain: Box::new(tuple(types)), condition: Box::new(body) };
        return not(call("finite", vec![expr(set)]));
    }
    let binder = |(name, domain)| Binder { patterns: vec![name_pattern(name)], range: Range::In(domain) };
    bind(quantifier, variables.into_iter().map(binder).collect(), body)
}

/// `forall name < bound. body`, or the like.
pub fn bounded(quantifier: Quantifier, name: &str, comparison: Comparison, bound: Expr, body: Expr) -> Expr {
    let range = if comparison == Comparison::Less { Range::Below(bound) } else { Range::AtMost(bound) };
    bind(quantifier, vec![Binder { patterns: vec![name_pattern(name)], range }], body)
}

/// Joins a like quantifier that follows directly, and lets neighbours of one type share it.
fn bind(quantifier: Quantifier, mut binders: Vec<Binder>, body: Expr) -> Expr {
    let quantifier =
        if quantifier == Quantifier::All { ast::Quantifier::Forall } else { ast::Quantifier::Exists };
    let body = match body.kind {
        ExprKind::Quantified { quantifier: inner, binders: more, body }
            if inner == quantifier
                && !names(&more).any(|name| names(&binders).any(|outer| outer == name)) =>
        {
            binders.extend(more);
            body
        }
        _ => Box::new(body),
    };
    binders.dedup_by(|next, earlier| match (&earlier.range, &next.range) {
        (Range::In(left), Range::In(right)) if print_expression(left) == print_expression(right) => {
            earlier.patterns.append(&mut next.patterns);
            true
        }
        _ => false,
    });
    expr(ExprKind::Quantified { quantifier, binders, body })
}

fn names(binders: &[Binder]) -> impl Iterator<Item = &str> {
    binders.iter().flat_map(|binder| &binder.patterns).filter_map(|pattern| match &pattern.kind {
        PatternKind::Name(name) => Some(&**name),
        _ => None,
    })
}

fn name_pattern(name: &str) -> Pattern {
    Pattern { kind: PatternKind::Name(name.into()), span: Span::default() }
}

fn several(mut parts: Vec<Expr>, node: fn(Vec<Expr>) -> ExprKind) -> Expr {
    if parts.len() == 1 { parts.remove(0) } else { expr(node(parts)) }
}
