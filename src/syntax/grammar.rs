//! Runs the pest grammar, and wraps its output for the builders of the tree.

use pest::Parser;
use pest::iterators::Pair;

use super::ast::Name;
use super::token::is_blank;
use super::{MAX_DEPTH, expected, nesting};
use crate::base::{Result, Span};

#[derive(pest_derive::Parser)]
#[grammar = "grammar/foal.pest"]
struct Grammar;

/// Parses the `span` of `text` by `rule`, and builds the tree of its one node.
pub(super) fn parse<T>(rule: Rule, text: &str, span: Span, build: fn(&Node) -> Result<T>) -> Result<T> {
    let mut pairs =
        Grammar::parse(rule, &text[span.range()]).map_err(|error| expected::explain(&error, text, span))?;
    let pair = pairs.next().expect("a start rule holds one node");
    build(&Node { pair, source: text, origin: span, depth: 0 })
}

/// A node of the parse, which knows its place in the file.
#[derive(Clone)]
pub(super) struct Node<'a> {
    pub pair: Pair<'a, Rule>,
    source: &'a str,
    /// The part of `source` that was parsed.
    origin: Span,
    /// How many levels of expression lie round it.
    depth: usize,
}

impl<'a> Node<'a> {
    pub fn rule(&self) -> Rule {
        self.pair.as_rule()
    }

    /// The text of a token.
    pub fn text(&self) -> &'a str {
        self.pair.as_str()
    }

    /// From the first token to the last. pest's own span may take in the white space that follows.
    pub fn span(&self) -> Span {
        let mut last = self.pair.clone();
        while let Some(inner) = last.clone().into_inner().next_back() {
            last = inner;
        }
        let offset = self.origin.range().start;
        Span::new(self.origin.file, offset + self.pair.as_span().start()..offset + last.as_span().end())
    }

    pub fn name(&self) -> Name {
        Name { text: self.text().into(), span: self.span() }
    }

    /// The node of a pair that lies within this one.
    pub fn wrap(&self, pair: Pair<'a, Rule>) -> Node<'a> {
        Node { pair, source: self.source, origin: self.origin, depth: self.depth }
    }

    /// This node, with its children so many levels further down.
    pub fn deeper(&self, levels: usize) -> Result<Node<'a>> {
        if self.depth + levels > MAX_DEPTH {
            let span = self.span();
            return Err(nesting::too_deep().at(Span { end: span.start, ..span }));
        }
        Ok(Node { depth: self.depth + levels, ..self.clone() })
    }

    pub fn children(&self) -> impl Iterator<Item = Node<'a>> {
        self.pair.clone().into_inner().map(|pair| self.wrap(pair))
    }

    /// The children of one rule.
    pub fn all(&self, rule: Rule) -> impl Iterator<Item = Node<'a>> {
        self.children().filter(move |child| child.rule() == rule)
    }

    pub fn find(&self, rule: Rule) -> Option<Node<'a>> {
        self.all(rule).next()
    }

    pub fn has(&self, rule: Rule) -> bool {
        self.find(rule).is_some()
    }

    /// A child that the grammar always gives.
    pub fn child(&self, rule: Rule) -> Node<'a> {
        self.nth(rule, 0)
    }

    pub fn nth(&self, rule: Rule, position: usize) -> Node<'a> {
        self.all(rule).nth(position).expect("the grammar requires this child")
    }

    pub fn first(&self) -> Node<'a> {
        self.children().next().expect("the grammar requires a child")
    }

    /// Builds each child of one rule.
    pub fn each<T>(&self, rule: Rule, build: impl Fn(&Node<'a>) -> Result<T>) -> Result<Vec<T>> {
        self.all(rule).map(|child| build(&child)).collect()
    }

    /// The `///` lines between the code before this node and the node.
    pub fn doc(&self) -> Option<String> {
        let mut before = &self.source[..self.span().range().start];
        let mut lines = Vec::new();
        loop {
            let trimmed = before.trim_end_matches(is_blank);
            if !before[trimmed.len()..].contains(['\n', '\r']) {
                break;
            }
            let line_start = trimmed.rfind(['\n', '\r']).map_or(0, |end| end + 1);
            let Some(comment) = trimmed[line_start..].trim_start_matches(is_blank).strip_prefix("//") else {
                break;
            };
            if let Some(line) = comment.strip_prefix('/').filter(|line| !line.starts_with('/')) {
                lines.push(line.strip_prefix(' ').unwrap_or(line));
            }
            before = &trimmed[..line_start];
        }
        lines.reverse();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }
}
