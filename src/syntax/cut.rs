//! Cuts a file into items by its tokens alone.

use super::ast::{Item, Name};
use super::grammar::{self, Rule};
use super::nesting::Nesting;
use super::token::{DECLARATIONS, ITEMS, Lexeme, Token, lexemes};
use super::{check_size, statement};
use crate::base::{Diagnostic, FileId, Result, Span};

/// The text of one item, not yet parsed.
#[derive(Clone, Debug)]
pub struct Piece {
    pub span: Span,
    /// What it declares: its own name, then an enum's constructors.
    pub names: Vec<Name>,
    role: Role,
    fault: Option<Diagnostic>,
}

/// What a piece is, to judge by its first word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Use,
    /// Text that starts with no item's keyword counts as one too, so that its error is never skipped.
    Declaration,
    Statement,
}

/// Cuts `text` into pieces. Every token lies in one, so every error is found by [`Piece::parse`].
pub fn cut(text: &str, file: FileId) -> Vec<Piece> {
    if let Err(fault) = check_size(text.len()) {
        let span = Span::new(file, 0..0);
        return vec![Piece { span, names: Vec::new(), role: Role::Declaration, fault: Some(fault) }];
    }
    let mut pieces = Vec::new();
    let mut lexemes = lexemes(text, 0..text.len()).peekable();
    while let Some(first) = lexemes.next() {
        let mut nesting = Nesting::new(file);
        nesting.feed(first);
        let (mut last, mut names) = (first, Vec::new());
        while let Some(next) = lexemes.next_if(|&next| !starts_item(text, first, &nesting, next)) {
            let declared = last.start == first.start && DECLARATIONS.contains(&first.text);
            let constructor =
                first.text == "enum" && nesting.brackets() == 1 && matches!(last.text, "{" | ",");
            if next.token == Token::Name && (declared || constructor) {
                names.push(Name { text: next.text.into(), span: Span::new(file, next.range()) });
            }
            nesting.feed(next);
            last = next;
        }
        let role = match first.text {
            "use" => Role::Use,
            word if ITEMS.contains(&word) && !DECLARATIONS.contains(&word) => Role::Statement,
            _ => Role::Declaration,
        };
        let span = Span::new(file, first.start..last.range().end);
        pieces.push(Piece { span, names, role, fault: nesting.finish() });
    }
    pieces
}

impl Piece {
    pub fn role(&self) -> Role {
        self.role
    }

    /// Parses the item. `text` is the whole text that it was cut from.
    pub fn parse(&self, text: &str) -> Result<Item> {
        match &self.fault {
            Some(fault) => Err(fault.clone()),
            None => grammar::parse(Rule::lone_item, text, self.span, statement::item),
        }
    }
}

/// Does `next` end the item that began with `first`? Layout decides only where the text is wrong anyway.
fn starts_item(text: &str, first: Lexeme, nesting: &Nesting, next: Lexeme) -> bool {
    const CONNECTIVES: &[&str] = &["for", "guessing", "text", "repeat", "with", "upto"];
    let previous = nesting.previous().unwrap_or(first);
    let gap = &text[previous.range().end..next.start];
    let at_margin = gap.ends_with(['\n', '\r']);
    if next.token == Token::Name {
        // A misspelt keyword, which should not spoil the item before it.
        let connected = CONNECTIVES.contains(&previous.text) || CONNECTIVES.contains(&next.text);
        return at_margin
            && nesting.brackets() == 0
            && previous.ends_operand()
            && !connected
            && first.text != "learn";
    }
    if next.token != Token::Keyword || !ITEMS.contains(&next.text) {
        return false;
    }
    if nesting.brackets() == 0 {
        return previous.ends_operand() || previous.text == ";" || gap.contains(['\n', '\r']);
    }
    let local = first.text == "learner" && DECLARATIONS.contains(&next.text) && next.text != "learner";
    at_margin && !local && previous.text != ":"
}
