//! Builds the trees of items and statements.

use super::ast::{Datum, Item, ItemKind, Method, Module, Scope, Statement};
use super::declaration::declaration;
use super::expression::{expression, expression_of, text};
use super::grammar::{Node, Rule};
use crate::base::Result;

pub(super) fn item(item: &Node) -> Result<Item> {
    let node = &item.first();
    let kind = match node.rule() {
        Rule::import => ItemKind::Use(match node.find(Rule::name) {
            Some(name) => Module::Standard(name.name()),
            None => Module::File(text(&node.child(Rule::string))),
        }),
        Rule::check | Rule::show | Rule::analyze | Rule::run | Rule::verify | Rule::learn => {
            ItemKind::Statement(statement(node)?)
        }
        _ => ItemKind::Declaration(declaration(node)?),
    };
    Ok(Item { kind, span: node.span() })
}

fn statement(node: &Node) -> Result<Statement> {
    let first = expression_of(node)?;
    let second = || expression(&node.nth(Rule::expression, 1));
    Ok(match node.rule() {
        Rule::check => {
            Statement::Check { label: node.find(Rule::string).as_ref().map(text), sentence: first }
        }
        Rule::show => Statement::Show(first),
        Rule::analyze => Statement::Analyze(first),
        Rule::run => Statement::Run {
            learner: first,
            target: second()?,
            text: node.find(Rule::text).as_ref().map(data).transpose()?,
            repeat: node.find(Rule::repeat).as_ref().map(data).transpose()?,
            then_rest: node.has(Rule::rest),
        },
        Rule::verify => {
            let scope = if node.has(Rule::kw_on) { Scope::On } else { Scope::Upto };
            Statement::Verify { learner: first, scope: scope(second()?) }
        }
        _ => Statement::Learn {
            target: first,
            method: node.find(Rule::method).as_ref().map(method).transpose()?,
        },
    })
}

fn data(node: &Node) -> Result<Vec<Datum>> {
    let datum = |child: Node| match child.rule() {
        Rule::pause => Some(Ok(Datum::Pause(child.span()))),
        Rule::expression => Some(expression(&child).map(Datum::Value)),
        _ => None,
    };
    node.children().filter_map(datum).collect()
}

fn method(node: &Node) -> Result<Method> {
    let argument = node.find(Rule::expression).as_ref().map(expression).transpose()?;
    Ok(Method { name: node.child(Rule::name).name(), argument })
}
