//! DOT's grammar: from text to nodes and edges, with the attributes that matter to automata.

use logos::{Lexer, Logos};
use rustc_hash::FxHashMap;

use super::text::Text;
use crate::base::{Diagnostic, Meter, Result};
use crate::formats::source::{Source, excerpt};

/// How deep subgraphs may nest.
const MAX_DEPTH: usize = 64;

#[derive(Default)]
pub struct Graph<'a> {
    /// In the order of their first mention.
    pub nodes: Vec<Node<'a>>,
    pub edges: Vec<Edge>,
    /// The edges' labels, each once.
    pub labels: Vec<Text<'a>>,
    /// The graph's attribute `tracks`.
    pub tracks: Option<&'a str>,
}

pub struct Node<'a> {
    pub name: &'a str,
    pub attributes: Attributes<'a>,
}

pub struct Edge {
    pub from: u32,
    pub to: u32,
    pub label: u32,
    pub offset: usize,
}

#[derive(Clone, Copy, Default)]
pub struct Attributes<'a> {
    pub label: Option<Text<'a>>,
    pub outline: Outline,
    pub has_two_peripheries: bool,
    pub is_invisible: bool,
    pub is_initial: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Outline {
    #[default]
    Single,
    Double,
    Record,
    None,
}

impl<'a> Attributes<'a> {
    fn set(&mut self, key: &str, value: Text<'a>) {
        match (key, value.raw()) {
            ("label", _) => self.label = Some(value),
            ("shape", "doublecircle" | "doubleoctagon") => self.outline = Outline::Double,
            ("shape", "record" | "Mrecord") => self.outline = Outline::Record,
            ("shape", "none" | "point" | "plaintext" | "plain") => self.outline = Outline::None,
            ("shape", _) => self.outline = Outline::Single,
            ("peripheries", count) => self.has_two_peripheries = count == "2",
            ("style", style) => self.is_invisible = style.contains("invis"),
            ("initial", truth) => self.is_initial = truth.eq_ignore_ascii_case("true"),
            _ => {}
        }
    }
}

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n\x0c\u{a0}\u{202f}\u{feff}]+")]
#[logos(skip(r"(//|#)[^\n]*", allow_greedy = true))]
#[logos(skip r"/\*[^*]*\*+([^*/][^*]*\*+)*/")]
enum Token {
    #[regex(r"-?[A-Za-z0-9_.[^\x00-\x7f\u{a0}\u{202f}\u{feff}“”‘’]]+")]
    Bare,
    #[regex(r#""([^"\\]|\\(.|\n))*""#)]
    Quoted,
    #[token("<", close_html)]
    Html,
    #[token("->")]
    Arrow,
    #[token("--")]
    Line,
    #[regex(r"[{}\[\]=;,:]", |lexer| lexer.slice().as_bytes()[0])]
    Mark(u8),
    Invalid,
    End,
}

fn close_html(lexer: &mut Lexer<Token>) -> bool {
    let mut depth = 1usize;
    let end = lexer.remainder().bytes().position(|byte| {
        depth = depth + usize::from(byte == b'<') - usize::from(byte == b'>');
        depth == 0
    });
    end.map(|end| lexer.bump(end + 1)).is_some()
}

pub fn parse<'a>(source: Source<'a>, meter: &Meter) -> Result<Graph<'a>> {
    let (graph, node_numbers, label_numbers, assignments, mentioned) = Default::default();
    let (lexer, token) = (Token::lexer(source.text), Token::End);
    let mut parser =
        Parser { source, meter, lexer, token, graph, node_numbers, label_numbers, assignments, mentioned };
    parser.advance();
    parser.take_keyword("strict");
    if !parser.take_keyword("digraph") {
        return Err(parser.expected("`digraph`"));
    }
    parser.take_text();
    parser.block(Scope::default())?;
    parser.take(Token::Mark(b';'));
    if parser.token == Token::End { Ok(parser.graph) } else { Err(parser.expected("the end of the file")) }
}

/// The defaults that `node [...]` and `edge [...]` have set.
#[derive(Clone, Copy, Default)]
struct Scope<'a> {
    node: Attributes<'a>,
    edge: Attributes<'a>,
    depth: usize,
}

struct Parser<'a, 'm> {
    source: Source<'a>,
    meter: &'m Meter,
    lexer: Lexer<'a, Token>,
    token: Token,
    graph: Graph<'a>,
    node_numbers: FxHashMap<&'a str, u32>,
    label_numbers: FxHashMap<Text<'a>, u32>,
    /// The attribute list read last.
    assignments: Vec<(&'a str, Text<'a>)>,
    /// The nodes named so far in the outermost statement; an edge's end is a range of them.
    mentioned: Vec<u32>,
}

impl<'a> Parser<'a, '_> {
    fn block(&mut self, mut scope: Scope<'a>) -> Result<()> {
        if scope.depth > MAX_DEPTH {
            let error = self.source.error(self.offset(), format!("subgraphs may nest {MAX_DEPTH} deep"));
            return Err(Diagnostic::limit(error.message()));
        }
        self.expect(b'{')?;
        while !self.take(Token::Mark(b'}')) {
            self.meter.tick(200)?;
            if scope.depth == 0 {
                self.mentioned.clear();
            }
            self.statement(&mut scope)?;
            while self.take(Token::Mark(b';')) {}
        }
        Ok(())
    }

    fn statement(&mut self, scope: &mut Scope<'a>) -> Result<()> {
        for (keyword, defaults) in [("node", &mut scope.node), ("edge", &mut scope.edge)] {
            if self.take_keyword(keyword) {
                self.attribute_lists()?;
                self.assignments.iter().for_each(|&(key, value)| defaults.set(key, value));
                return Ok(());
            }
        }
        if self.take_keyword("graph") {
            return self.attribute_lists();
        }
        let (offset, first_edge) = (self.offset(), self.graph.edges.len());
        let Some(mut from) = self.endpoint(scope)? else { return Ok(()) };
        let mut ends = smallvec::SmallVec::<[_; 2]>::new();
        while self.take(Token::Arrow) {
            let to = self.endpoint(scope)?.ok_or_else(|| self.expected("a node"))?;
            ends.push((std::mem::replace(&mut from, to.clone()), to));
        }
        self.attribute_lists()?;
        if ends.is_empty() && first_edge == self.graph.edges.len() {
            for &node in &self.mentioned[from] {
                let attributes = &mut self.graph.nodes[node as usize].attributes;
                self.assignments.iter().for_each(|&(key, value)| attributes.set(key, value));
            }
        }
        let mut attributes = scope.edge;
        self.assignments.iter().for_each(|&(key, value)| attributes.set(key, value));
        // An invisible edge only steers the layout.
        for (sources, targets) in ends.into_iter().filter(|_| !attributes.is_invisible) {
            let text = attributes.label.unwrap_or(Text::Plain(""));
            let label = *self.label_numbers.entry(text).or_insert_with(|| {
                self.graph.labels.push(text);
                self.graph.labels.len() as u32 - 1
            });
            for &from in &self.mentioned[sources] {
                self.meter.tick(10 * targets.len())?;
                let edges =
                    self.mentioned[targets.clone()].iter().map(|&to| Edge { from, to, label, offset });
                self.graph.edges.extend(edges);
            }
        }
        Ok(())
    }

    /// Nodes or a subgraph, as a range of `mentioned`; none if it turns out to be an attribute of the graph.
    fn endpoint(&mut self, scope: &Scope<'a>) -> Result<Option<std::ops::Range<usize>>> {
        let start = self.mentioned.len();
        if self.take_keyword("subgraph") || self.token == Token::Mark(b'{') {
            self.take_text();
            self.block(Scope { depth: scope.depth + 1, ..*scope })?;
            return Ok(Some(start..self.mentioned.len()));
        }
        loop {
            let name = self.text("a node, an edge or `}`")?.raw();
            if self.take(Token::Mark(b'=')) {
                let value = self.text("a value")?.raw();
                self.graph.tracks = (name == "tracks").then_some(value).or(self.graph.tracks);
                return Ok(None);
            }
            while self.take(Token::Mark(b':')) {
                self.text("a port")?;
            }
            self.mentioned.push(*self.node_numbers.entry(name).or_insert_with(|| {
                self.graph.nodes.push(Node { name, attributes: scope.node });
                self.graph.nodes.len() as u32 - 1
            }));
            if !self.take(Token::Mark(b',')) {
                return Ok(Some(start..self.mentioned.len()));
            }
        }
    }

    fn attribute_lists(&mut self) -> Result<()> {
        self.assignments.clear();
        while self.take(Token::Mark(b'[')) {
            while !self.take(Token::Mark(b']')) {
                let key = self.text("an attribute or `]`")?.raw();
                self.expect(b'=')?;
                let value = self.text("a value")?;
                self.assignments.push((key, value));
                while self.take(Token::Mark(b',')) || self.take(Token::Mark(b';')) {}
            }
        }
        Ok(())
    }

    fn advance(&mut self) {
        self.token = self.lexer.next().map_or(Token::End, |token| token.unwrap_or(Token::Invalid));
    }

    fn take(&mut self, token: Token) -> bool {
        (self.token == token).then(|| self.advance()).is_some()
    }

    fn take_keyword(&mut self, keyword: &str) -> bool {
        self.token == Token::Bare
            && self.lexer.slice().eq_ignore_ascii_case(keyword)
            && self.take(Token::Bare)
    }

    fn take_text(&mut self) -> Option<Text<'a>> {
        let slice = self.lexer.slice();
        let text = match self.token {
            Token::Bare => Text::Plain(slice),
            Token::Quoted => Text::Plain(&slice[1..slice.len() - 1]),
            Token::Html => Text::Html(&slice[1..slice.len() - 1]),
            _ => return None,
        };
        self.advance();
        Some(text)
    }

    fn text(&mut self, what: &str) -> Result<Text<'a>> {
        self.take_text().ok_or_else(|| self.expected(what))
    }

    fn expect(&mut self, mark: u8) -> Result<()> {
        if self.take(Token::Mark(mark)) { Ok(()) } else { Err(self.expected(&format!("`{}`", mark as char))) }
    }

    fn offset(&self) -> usize {
        if self.token == Token::End { self.source.end() } else { self.lexer.span().start }
    }

    #[cold]
    fn expected(&self, what: &str) -> Diagnostic {
        let rest = self.source.text.get(self.offset()..).unwrap_or_default();
        let message = match (self.token, rest.chars().next()) {
            (Token::End, _) | (_, None) => format!("expected {what}, but the file ends"),
            (Token::Line, _) => "an automaton's edges are written `->`, not `--`".into(),
            (Token::Invalid, Some('“' | '”' | '‘' | '’')) => {
                "a curly quote stands where DOT needs `\"`".into()
            }
            (Token::Invalid, Some(opener @ ('"' | '<'))) => format!("this `{opener}` is never closed"),
            (Token::Invalid, _) if rest.starts_with("/*") => "this comment is never closed".into(),
            (Token::Invalid, Some(other)) => format!("expected {what}, found `{}`", other.escape_debug()),
            _ => format!("expected {what}, found {}", excerpt(self.lexer.slice())),
        };
        self.source.error(self.offset(), message)
    }
}
