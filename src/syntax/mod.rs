//! Source text to a tree with spans, and back.
//!
//! A lexical pass cuts a file into [`Piece`]s, one for each item. Each is parsed alone, so that one run
//! reports several errors and a library's items cost nothing until they are used.

pub mod ast;
mod cut;
mod declaration;
mod expected;
mod expression;
mod grammar;
mod learner;
mod nesting;
mod operators;
mod print;
mod regex;
mod statement;
mod token;
mod word;

pub use cut::{Piece, Role, cut};
pub(crate) use expression::parse_integer;
pub use nesting::is_incomplete;
pub use print::{print_expression, print_item};
pub use token::{ITEMS, RESERVED, Token, tokens};

use crate::base::{Diagnostic, FileId, Result, Span, Word};
use ast::{Expr, ExprKind, Item};
use grammar::Rule;

/// How deep brackets, binders and prefix operators may nest.
pub const MAX_DEPTH: usize = 500;
/// The most bytes that a source file may have.
pub const MAX_FILE_SIZE: usize = 16 << 20;

/// The items that parse, and one error for each that does not.
///
/// ```
/// use foal::{base::FileId, syntax::parse_file};
///
/// let (items, errors) = parse_file("const a = 1\nconst b = \nshow a", FileId(0));
/// assert_eq!((items.len(), errors.len()), (2, 1));
/// ```
pub fn parse_file(text: &str, file: FileId) -> (Vec<Item>, Vec<Diagnostic>) {
    let (mut items, mut errors) = (Vec::new(), Vec::new());
    for piece in cut(text, file) {
        match piece.parse(text) {
            Ok(item) => items.push(item),
            Err(error) => errors.push(error),
        }
    }
    (items, errors)
}

/// Parses a text that is one expression.
pub fn parse_expression(text: &str, file: FileId) -> Result<Expr> {
    check_size(text.len())?;
    let span = Span::new(file, 0..text.len());
    nesting::check(text, span)?;
    grammar::parse(Rule::lone_expression, text, span, expression::expression)
}

/// Parses a line of data that holds a literal. Its spans lie in no file.
pub fn parse_literal(line: &str) -> Result<Expr> {
    let literal = parse_expression(line, FileId::default())?;
    check_literal(&literal)?;
    Ok(literal)
}

/// Parses a line of data that holds a word, with or without quotes: `"01"`, `01<SYN>` or `ε`. The spans of its
/// errors lie in no file.
pub fn parse_bare_word(line: &str) -> Result<Word> {
    let written = line.trim_matches(token::is_blank);
    let span = Span::new(FileId::default(), 0..written.len());
    if !written.starts_with(['"', '“']) && written != "ε" {
        return word::letters(written, span);
    }
    if written.starts_with('"') && tokens(written).eq([(Token::String, 0..written.len())]) {
        return word::quoted(written, span);
    }
    match parse_expression(written, span.file)?.kind {
        ExprKind::Word(word) => Ok(word),
        _ => Err(Diagnostic::error("expected one word on this line").at(span)),
    }
}

fn check_size(bytes: usize) -> Result<()> {
    if bytes > MAX_FILE_SIZE {
        return Err(Diagnostic::limit(format!("a source text may have at most {} MiB", MAX_FILE_SIZE >> 20))
            .hint("keep large automata in files of their own, and `load` them"));
    }
    Ok(())
}

fn check_literal(expr: &Expr) -> Result<()> {
    match &expr.kind {
        ExprKind::Word(_) | ExprKind::Integer(_) | ExprKind::Bool(_) | ExprKind::Name(_) => Ok(()),
        ExprKind::Negate(number) if matches!(number.kind, ExprKind::Integer(_)) => Ok(()),
        ExprKind::Tuple(parts) | ExprKind::Set(parts) => parts.iter().try_for_each(check_literal),
        ExprKind::Call(constructor, parts) if matches!(constructor.kind, ExprKind::Name(_)) => {
            parts.iter().try_for_each(check_literal)
        }
        _ => Err(Diagnostic::error("expected a literal")
            .at(expr.span)
            .hint("write a datum as `\"01\"`, `7`, `true`, `(\"0\", 1)`, `Pair(\"0\", \"1\")` or `{\"0\"}`")),
    }
}
