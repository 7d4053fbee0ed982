//! Builds the tree of a learner, and checks that its parts are in place.

use super::ast::{
    Effect, EffectKind, Field, Learner, Line, LineKind, Member, MemberKind, Oracle, Question, Round, Trigger,
};
use super::declaration::declaration;
use super::expression::{expression, expression_of, pattern, term_of};
use super::grammar::{Node, Rule};
use crate::base::{Diagnostic, Result};

pub(super) fn learner(node: &Node) -> Result<Learner> {
    let members: Vec<Node> = node.all(Rule::member).map(|member| member.first()).collect();
    for rule in [Rule::marks, Rule::initially, Rule::round] {
        at_most_one(&members, rule, "a learner")?;
    }
    if !members.iter().any(|member| member.rule() == Rule::round) {
        return Err(Diagnostic::error("this learner has no round")
            .at(node.child(Rule::name).span())
            .hint("add `on datum x { ... }` or `on input xs { ... }`"));
    }
    Ok(Learner {
        family: term_of(node)?,
        hypotheses: node.all(Rule::term).nth(1).as_ref().map(expression).transpose()?,
        members: members.iter().map(member).collect::<Result<_>>()?,
    })
}

fn member(node: &Node) -> Result<Member> {
    let kind = match node.rule() {
        Rule::require => MemberKind::Require(expression_of(node)?),
        Rule::memory => MemberKind::Memory(node.each(Rule::field, field)?),
        Rule::invariant => MemberKind::Invariant(expression_of(node)?),
        Rule::marks => MemberKind::Marks(term_of(node)?),
        Rule::initially => MemberKind::Initially(expression_of(node)?),
        Rule::round => MemberKind::Round(round(node)?),
        _ => MemberKind::Declaration(Box::new(declaration(node)?)),
    };
    Ok(Member { kind, span: node.span() })
}

fn field(node: &Node) -> Result<Field> {
    Ok(Field { name: node.child(Rule::name).name(), domain: term_of(node)?, initial: expression_of(node)? })
}

fn round(node: &Node) -> Result<Round> {
    let lines: Vec<Node> = node.all(Rule::line).map(|line| line.first()).collect();
    at_most_one(&lines, Rule::otherwise, "a round")?;
    check_order(&lines)?;
    Ok(Round {
        trigger: if node.has(Rule::kw_datum) { Trigger::Datum } else { Trigger::Input },
        variable: node.find(Rule::name).unwrap_or_else(|| node.child(Rule::wildcard)).name(),
        lines: lines.iter().map(line).collect::<Result<_>>()?,
    })
}

fn line(node: &Node) -> Result<Line> {
    let effects = || node.each(Rule::effect, effect);
    let kind = match node.rule() {
        Rule::naming => LineKind::Let(pattern(&node.child(Rule::pattern)), expression_of(node)?),
        Rule::ask => LineKind::Ask(node.each(Rule::question, question)?),
        Rule::always => LineKind::Always(effects()?),
        Rule::when => LineKind::When(expression_of(node)?, effects()?),
        _ => LineKind::Otherwise(effects()?),
    };
    Ok(Line { kind, span: node.span() })
}

fn question(node: &Node) -> Result<Question> {
    let oracle = match (node.has(Rule::kw_seen), node.has(Rule::kw_guessed)) {
        (true, _) => Oracle::Seen,
        (_, true) => Oracle::Guessed,
        _ => Oracle::Marked,
    };
    Ok(Question {
        name: node.child(Rule::name).name(),
        domain: node.find(Rule::term).as_ref().map(expression).transpose()?,
        oracle,
        subject: expression_of(node)?,
        span: node.span(),
    })
}

fn effect(node: &Node) -> Result<Effect> {
    let first = node.first();
    let kind = match first.rule() {
        Rule::kw_guess => {
            EffectKind::Guess(node.find(Rule::expression).as_ref().map(expression).transpose()?)
        }
        Rule::kw_mark => EffectKind::Mark(expression_of(node)?),
        _ => EffectKind::Assign(first.name(), expression_of(node)?),
    };
    Ok(Effect { kind, span: node.span() })
}

fn at_most_one(parts: &[Node], rule: Rule, owner: &str) -> Result<()> {
    let mut keywords = parts.iter().filter(|part| part.rule() == rule).map(Node::first);
    match (keywords.next(), keywords.next()) {
        (Some(first), Some(second)) => {
            Err(Diagnostic::error(format!("{owner} has only one `{}`", first.text()))
                .at(second.span())
                .label(first.span(), "the first is here")
                .hint("merge the two, or remove one"))
        }
        _ => Ok(()),
    }
}

fn check_order(lines: &[Node]) -> Result<()> {
    let rank = |line: &Node| {
        [Rule::ask, Rule::always, Rule::when, Rule::otherwise].iter().position(|&rule| rule == line.rule())
    };
    let ordered: Vec<&Node> = lines.iter().filter(|line| rank(line).is_some()).collect();
    let Some(pair) = ordered.windows(2).find(|pair| rank(pair[0]) > rank(pair[1])) else { return Ok(()) };
    let (earlier, later) = (pair[0].first(), pair[1].first());
    Err(Diagnostic::error(format!("`{}` must come before `{}`", later.text(), earlier.text()))
        .at(later.span())
        .label(earlier.span(), "move it above this")
        .hint("a round has `ask`, `always`, `when` and `otherwise` in that order; `let` may stand anywhere"))
}
