//! Groups a flat run of operands and operators by precedence, into flat nodes.

use std::sync::LazyLock;

use pest::pratt_parser::{Assoc, Op, PrattParser};

use super::ast::{Comparison, Expr, ExprKind, Link, Operator};
use super::expression;
use super::grammar::{Node, Rule};
use crate::base::{Diagnostic, Result, Span};

/// From loosest to tightest. `->` is gathered from the left like the rest: its node says how it groups.
static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    let infix = |rule| Op::infix(rule, Assoc::Left);
    PrattParser::new()
        .op(Op::prefix(Rule::quantifier_head) | Op::prefix(Rule::if_head) | Op::prefix(Rule::let_head))
        .op(infix(Rule::iff) | infix(Rule::xor))
        .op(infix(Rule::implies))
        .op(infix(Rule::or))
        .op(infix(Rule::and))
        .op(Op::prefix(Rule::not))
        .op(infix(Rule::equal)
            | infix(Rule::not_equal)
            | infix(Rule::less)
            | infix(Rule::less_or_equal)
            | infix(Rule::greater)
            | infix(Rule::greater_or_equal)
            | infix(Rule::member_of)
            | infix(Rule::not_member_of)
            | infix(Rule::subset))
        .op(infix(Rule::coalesce))
        .op(infix(Rule::union) | infix(Rule::minus))
        .op(infix(Rule::inter))
        .op(infix(Rule::add) | infix(Rule::subtract) | infix(Rule::concatenate))
        .op(infix(Rule::multiply) | infix(Rule::divide) | infix(Rule::remainder))
        .op(Op::prefix(Rule::negate))
        .op(Op::postfix(Rule::call) | Op::postfix(Rule::index))
});

/// How tightly a form binds, from loosest to tightest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    Binder,
    Iff,
    Implies,
    Or,
    And,
    Not,
    Compare,
    Coalesce,
    Union,
    Inter,
    Sum,
    Product,
    Negate,
    Postfix,
}

impl Operator {
    pub(crate) fn level(self) -> Level {
        match self {
            Operator::Iff | Operator::Xor => Level::Iff,
            Operator::Union | Operator::Minus => Level::Union,
            Operator::Inter => Level::Inter,
            Operator::Add | Operator::Subtract | Operator::Concatenate => Level::Sum,
            Operator::Multiply | Operator::Divide | Operator::Remainder => Level::Product,
        }
    }
}

/// An expression with the parentheses round it.
struct Operand {
    expr: Expr,
    outer: Span,
}

impl Operand {
    fn new(kind: ExprKind, span: Span) -> Operand {
        Operand { expr: Expr { kind, span }, outer: span }
    }
}

/// Builds the tree of an `expression` or a `term`.
pub(super) fn group(node: &Node) -> Result<Expr> {
    let node = node.deeper(1 + operator_depth(node))?;
    let whole: Result<Operand> = PRECEDENCE
        .map_primary(|pair| {
            let primary = node.wrap(pair);
            Ok(Operand { expr: expression::primary(&primary)?, outer: primary.span() })
        })
        .map_prefix(|pair, operand: Result<Operand>| {
            let (prefix, operand) = (node.wrap(pair), operand?);
            Ok(Operand::new(expression::prefixed(&prefix, operand.expr)?, prefix.span().to(operand.outer)))
        })
        .map_postfix(|operand, pair| {
            let (postfix, operand) = (node.wrap(pair), operand?);
            let applied = if postfix.rule() == Rule::call { ExprKind::Call } else { ExprKind::Index };
            let arguments = expression::expressions(&postfix)?;
            Ok(Operand::new(applied(Box::new(operand.expr), arguments), operand.outer.to(postfix.span())))
        })
        .map_infix(|left, pair, right| join(left?, &node.wrap(pair), right?))
        .parse(node.pair.clone().into_inner());
    Ok(whole?.expr)
}

/// How deep the prefix and postfix operators of a run may nest. The Pratt parser recurses on the former.
fn operator_depth(node: &Node) -> usize {
    // What stays open to the end, to the next connective, and to the next infix operator.
    let (mut binders, mut nots, mut tight, mut deepest) = (0, 0, 0, 0);
    for child in node.children() {
        match child.rule() {
            Rule::quantifier_head | Rule::if_head | Rule::let_head => {
                (binders, nots, tight) = (binders + nots + tight + 1, 0, 0);
            }
            Rule::not => (nots, tight) = (nots + tight + 1, 0),
            Rule::negate | Rule::call | Rule::index => tight += 1,
            Rule::and | Rule::or | Rule::implies | Rule::iff | Rule::xor => (nots, tight) = (0, 0),
            rule if rule == Rule::coalesce || operator(rule).is_some() || comparison(rule).is_some() => {
                tight = 0
            }
            _ => {}
        }
        deepest = deepest.max(binders + nots + tight);
    }
    deepest
}

/// Applies an infix operator, extending `left` if it is a node of the same level without parentheses.
fn join(mut left: Operand, infix: &Node, right: Operand) -> Result<Operand> {
    let (rule, span, whole) = (infix.rule(), infix.span(), left.outer.to(right.outer));
    let bare = left.outer == left.expr.span;
    let operand = right.expr;
    match (&mut left.expr.kind, operator(rule), comparison(rule)) {
        (ExprKind::Chain(_, links), Some(operator), _)
            if bare && links[0].operator.level() == operator.level() =>
        {
            links.push(Link { operator, span, operand });
        }
        (ExprKind::Compare(_, links), _, Some(operator)) if bare => {
            if !is_order(operator) || !is_order(links[0].operator) {
                return Err(Diagnostic::error("only `<`, `<=`, `>` and `>=` can be chained")
                    .at(span)
                    .hint("join the comparisons with `and`, or put one in parentheses"));
            }
            links.push(Link { operator, span, operand });
        }
        (ExprKind::And(list), ..) if bare && rule == Rule::and => list.push(operand),
        (ExprKind::Or(list), ..) if bare && rule == Rule::or => list.push(operand),
        (ExprKind::Implies(list), ..) if bare && rule == Rule::implies => list.push(operand),
        (ExprKind::Coalesce(list), ..) if bare && rule == Rule::coalesce => list.push(operand),
        (_, Some(operator), _) => {
            let links = vec![Link { operator, span, operand }];
            return Ok(Operand::new(ExprKind::Chain(Box::new(left.expr), links), whole));
        }
        (_, _, Some(operator)) => {
            let links = vec![Link { operator, span, operand }];
            return Ok(Operand::new(ExprKind::Compare(Box::new(left.expr), links), whole));
        }
        _ => {
            let node = match rule {
                Rule::and => ExprKind::And,
                Rule::or => ExprKind::Or,
                Rule::implies => ExprKind::Implies,
                _ => ExprKind::Coalesce,
            };
            return Ok(Operand::new(node(vec![left.expr, operand]), whole));
        }
    }
    Ok(Operand::new(left.expr.kind, whole))
}

fn is_order(comparison: Comparison) -> bool {
    use Comparison::{Greater, GreaterOrEqual, Less, LessOrEqual};
    matches!(comparison, Less | LessOrEqual | Greater | GreaterOrEqual)
}

fn operator(rule: Rule) -> Option<Operator> {
    Some(match rule {
        Rule::iff => Operator::Iff,
        Rule::xor => Operator::Xor,
        Rule::union => Operator::Union,
        Rule::minus => Operator::Minus,
        Rule::inter => Operator::Inter,
        Rule::add => Operator::Add,
        Rule::subtract => Operator::Subtract,
        Rule::concatenate => Operator::Concatenate,
        Rule::multiply => Operator::Multiply,
        Rule::divide => Operator::Divide,
        Rule::remainder => Operator::Remainder,
        _ => return None,
    })
}

fn comparison(rule: Rule) -> Option<Comparison> {
    Some(match rule {
        Rule::equal => Comparison::Equal,
        Rule::not_equal => Comparison::NotEqual,
        Rule::less => Comparison::Less,
        Rule::less_or_equal => Comparison::LessOrEqual,
        Rule::greater => Comparison::Greater,
        Rule::greater_or_equal => Comparison::GreaterOrEqual,
        Rule::member_of => Comparison::In,
        Rule::not_member_of => Comparison::NotIn,
        Rule::subset => Comparison::Subset,
        _ => return None,
    })
}
