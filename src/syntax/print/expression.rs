//! Prints expressions and patterns.

use pretty::DocAllocator;

use super::{Doc, INDENT, Printer, literal};
use crate::syntax::ast::{
    Binder, Comparison, Expr, ExprKind, Operator, Pattern, PatternKind, Quantifier, Range,
};
use crate::syntax::operators::Level;

impl<'a> Printer<'a> {
    pub(super) fn expression(self, expr: &'a Expr) -> Doc<'a> {
        self.bare(expr, true)
    }

    /// An expression where a type may stand.
    pub(super) fn term(self, expr: &'a Expr) -> Doc<'a> {
        self.operand(expr, Level::Compare, false)
    }

    pub(super) fn list(self, open: &'a str, parts: &'a [Expr], close: &'a str) -> Doc<'a> {
        self.bracketed(open, parts.iter().map(|part| self.expression(part)), close)
    }

    /// An expression that must bind tighter than `around`. If it is `last`, a binder may reach rightwards.
    fn operand(self, expr: &'a Expr, around: Level, last: bool) -> Doc<'a> {
        match level(expr) {
            Level::Binder if last => self.bare(expr, true),
            level if level > around => self.bare(expr, last),
            _ => self.expression(expr).nest(1).parens(),
        }
    }

    fn bare(self, expr: &'a Expr, last: bool) -> Doc<'a> {
        let level = level(expr);
        let uniform = |symbol: &'a str, operands: &'a [Expr]| {
            self.joined(&operands[0], operands[1..].iter().map(|operand| (symbol, operand)), level, last)
        };
        match &expr.kind {
            ExprKind::Name(name) => self.text(&**name),
            ExprKind::Integer(integer) => self.text(integer.to_string()),
            ExprKind::Word(word) => self.text(literal::word(word)),
            ExprKind::Bool(truth) => self.text(truth.to_string()),
            ExprKind::Undefined => self.text("undefined"),
            ExprKind::Regex(regex) => self.text(literal::regex(regex)),
            ExprKind::Load(path) => self.text(format!("load({})", literal::text(path))),
            ExprKind::Numbers { direction, first, coefficients } => {
                let direction = self.text(direction.to_string());
                let lists = [first, coefficients].map(|list| self.list("[", list, "]"));
                self.bracketed("numbers(", [direction].into_iter().chain(lists), ")")
            }
            ExprKind::Tuple(parts) => self.list("(", parts, ")"),
            ExprKind::Set(members) => self.list("{", members, "}"),
            ExprKind::Comprehension { pattern, domain, condition } => {
                let head = self.text("{ ") + self.pattern(pattern) + ": " + self.term(domain) + " |";
                self.hanging(head, self.expression(condition)) + " }"
            }
            ExprKind::Call(callee, list) => {
                self.operand(callee, Level::Negate, false) + self.list("(", list, ")")
            }
            ExprKind::Index(base, list) => {
                self.operand(base, Level::Negate, false) + self.list("[", list, "]")
            }
            ExprKind::Not(operand) => self.text("not ") + self.operand(operand, Level::And, last),
            ExprKind::Negate(operand) => self.text("-") + self.operand(operand, Level::Product, last),
            ExprKind::And(operands) => uniform("and", operands),
            ExprKind::Or(operands) => uniform("or", operands),
            ExprKind::Implies(operands) => uniform("->", operands),
            ExprKind::Coalesce(operands) => uniform("??", operands),
            ExprKind::Chain(first, links) => self.joined(
                first,
                links.iter().map(|link| (link.operator.symbol(), &link.operand)),
                level,
                last,
            ),
            ExprKind::Compare(first, links) => self.joined(
                first,
                links.iter().map(|link| (link.operator.symbol(), &link.operand)),
                level,
                last,
            ),
            ExprKind::Quantified { quantifier, binders, body } => {
                let keyword = if *quantifier == Quantifier::Forall { "forall " } else { "exists " };
                let head = self.bracketed(keyword, binders.iter().map(|binder| self.binder(binder)), ".");
                self.hanging(head, self.expression(body))
            }
            ExprKind::If { .. } => self.conditional(expr),
            ExprKind::Let { pattern, value, body } => {
                let head = self.hanging(self.text("let ") + self.pattern(pattern) + " =", self.term(value));
                (head + " in" + self.0.line() + self.expression(body)).group()
            }
            ExprKind::Match { subject, arms } => {
                let arms = arms
                    .iter()
                    .map(|arm| self.hanging(self.pattern(&arm.pattern) + " =>", self.expression(&arm.body)));
                let arms = self.0.intersperse(arms, self.text(",") + self.0.line());
                self.text("match ") + self.expression(subject) + self.braced(arms)
            }
        }
    }

    /// A run of `else if` breaks all its lines or none. An `if` after `then` is clearer in parentheses.
    fn conditional(self, mut expr: &'a Expr) -> Doc<'a> {
        let mut branches = self.0.nil();
        while let ExprKind::If { condition, then, otherwise } = &expr.kind {
            let head = self.text("if ") + self.expression(condition).nest(INDENT) + " then";
            branches +=
                self.hanging(head, self.operand(then, Level::Binder, false)) + self.0.line() + "else ";
            expr = otherwise;
        }
        (branches + self.expression(expr)).group()
    }

    /// Connectives break all their lines or none; tighter operators fill each line.
    fn joined(
        self,
        first: &'a Expr,
        links: impl ExactSizeIterator<Item = (&'a str, &'a Expr)>,
        level: Level,
        last: bool,
    ) -> Doc<'a> {
        let count = links.len();
        let links = links.enumerate().map(|(position, (symbol, operand))| {
            let operand = self.operand(operand, level, last && position + 1 == count);
            let link = self.0.line() + symbol + " ";
            if level <= Level::And {
                link + operand.nest(INDENT)
            } else {
                (link + operand).nest(INDENT).group()
            }
        });
        (self.operand(first, level, false) + self.0.concat(links)).group()
    }

    fn binder(self, binder: &'a Binder) -> Doc<'a> {
        let (symbol, range) = match &binder.range {
            Range::In(domain) => (": ", domain),
            Range::Below(bound) => (" < ", bound),
            Range::AtMost(bound) => (" <= ", bound),
        };
        self.commas(binder.patterns.iter().map(|pattern| self.pattern(pattern))) + symbol + self.term(range)
    }

    pub(super) fn pattern(self, pattern: &'a Pattern) -> Doc<'a> {
        let tuple =
            |parts: &'a [Pattern]| self.bracketed("(", parts.iter().map(|part| self.pattern(part)), ")");
        match &pattern.kind {
            PatternKind::Wildcard => self.text("_"),
            PatternKind::Name(name) => self.text(&**name),
            PatternKind::Tuple(parts) => tuple(parts),
            PatternKind::Constructor(name, parts) => self.text(&*name.text) + tuple(parts),
        }
    }
}

fn level(expr: &Expr) -> Level {
    match &expr.kind {
        ExprKind::Quantified { .. } | ExprKind::If { .. } | ExprKind::Let { .. } => Level::Binder,
        ExprKind::Implies(_) => Level::Implies,
        ExprKind::Or(_) => Level::Or,
        ExprKind::And(_) => Level::And,
        ExprKind::Not(_) => Level::Not,
        ExprKind::Compare(..) => Level::Compare,
        ExprKind::Coalesce(_) => Level::Coalesce,
        ExprKind::Chain(_, links) => links[0].operator.level(),
        ExprKind::Negate(_) => Level::Negate,
        _ => Level::Postfix,
    }
}

impl Operator {
    /// As it is written.
    pub fn symbol(self) -> &'static str {
        match self {
            Operator::Iff => "<->",
            Operator::Xor => "xor",
            Operator::Union => "union",
            Operator::Minus => "minus",
            Operator::Inter => "inter",
            Operator::Add => "+",
            Operator::Subtract => "-",
            Operator::Concatenate => "++",
            Operator::Multiply => "*",
            Operator::Divide => "/",
            Operator::Remainder => "%",
        }
    }
}

impl Comparison {
    /// As it is written.
    pub fn symbol(self) -> &'static str {
        match self {
            Comparison::Equal => "=",
            Comparison::NotEqual => "!=",
            Comparison::Less => "<",
            Comparison::LessOrEqual => "<=",
            Comparison::Greater => ">",
            Comparison::GreaterOrEqual => ">=",
            Comparison::In => "in",
            Comparison::NotIn => "not in",
            Comparison::Subset => "subset",
        }
    }
}
