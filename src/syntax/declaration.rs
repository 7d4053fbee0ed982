//! Builds the trees of declarations.

use super::ast::{
    Constructor, Declaration, DeclarationKind, Generic, GenericKind, Parameter, SequenceBody, SequenceState,
};
use super::expression::{expression, expression_of, expressions, integer, term_of, text};
use super::grammar::{Node, Rule};
use super::learner::learner;
use crate::base::Result;

pub(super) fn declaration(node: &Node) -> Result<Declaration> {
    let kind = match node.rule() {
        Rule::type_alias => DeclarationKind::Type(expression_of(node)?),
        Rule::enumeration => DeclarationKind::Enum(node.each(Rule::constructor, constructor)?),
        Rule::constant => match node.find(Rule::search) {
            Some(search) => DeclarationKind::Search {
                variable: search.child(Rule::name).name(),
                sentence: expression_of(&search)?,
            },
            None => DeclarationKind::Const(expression_of(node)?),
        },
        Rule::predicate => {
            DeclarationKind::Pred { parameters: parameters(node)?, body: expression_of(node)? }
        }
        Rule::function => DeclarationKind::Fn {
            parameters: parameters(node)?,
            result: term_of(node)?,
            body: expression_of(node)?,
        },
        Rule::family => DeclarationKind::Family {
            parameters: parameters(node)?,
            body: expression_of(node)?,
            condition: node.all(Rule::expression).nth(1).as_ref().map(expression).transpose()?,
        },
        Rule::sequence => DeclarationKind::Sequence { index: term_of(node)?, body: sequence_body(node)? },
        _ => DeclarationKind::Learner(Box::new(learner(node)?)),
    };
    let name = node.child(Rule::name).name();
    Ok(Declaration { doc: node.doc(), name, generics: generics(node), kind, span: node.span() })
}

fn generics(node: &Node) -> Vec<Generic> {
    let mut generics = Vec::new();
    for group in node.all(Rule::generic_group) {
        let kind = match group.children().last().map(|keyword| keyword.rule()) {
            Some(Rule::kw_type) => GenericKind::Type,
            Some(Rule::kw_const) => GenericKind::Const,
            Some(Rule::kw_family) => GenericKind::Family,
            Some(Rule::kw_learner) => GenericKind::Learner,
            _ => GenericKind::Sequence,
        };
        generics.extend(group.all(Rule::name).map(|name| Generic { name: name.name(), kind }));
    }
    generics
}

fn parameters(node: &Node) -> Result<Vec<Parameter>> {
    let mut parameters = Vec::new();
    for group in node.all(Rule::name_group) {
        let domain = term_of(&group)?;
        parameters.extend(
            group.all(Rule::name).map(|name| Parameter { name: name.name(), domain: domain.clone() }),
        );
    }
    Ok(parameters)
}

fn constructor(node: &Node) -> Result<Constructor> {
    Ok(Constructor { name: node.child(Rule::name).name(), parts: expressions(node)? })
}

fn sequence_body(node: &Node) -> Result<SequenceBody> {
    Ok(match node.find(Rule::load) {
        Some(load) => SequenceBody::Load(text(&load.child(Rule::string))),
        None => SequenceBody::Table(node.each(Rule::state, state)?),
    })
}

fn state(node: &Node) -> Result<SequenceState> {
    Ok(SequenceState {
        name: node.child(Rule::state_name).name(),
        successors: node.all(Rule::successor).map(|next| (next.text() != "_").then(|| next.name())).collect(),
        output: node.find(Rule::output).as_ref().map(integer).transpose()?,
        span: node.span(),
    })
}
