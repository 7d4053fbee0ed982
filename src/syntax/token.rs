//! The tokens of the lexical pass, which also serve highlighting.

use std::ops::Range;

use logos::Logos;

/// The words that start a declaration.
pub(super) const DECLARATIONS: &[&str] = RESERVED.split_at(8).0;
/// The words that start an item.
pub const ITEMS: &[&str] = RESERVED.split_at(15).0;

/// The words that cannot be names.
#[rustfmt::skip]
pub const RESERVED: &[&str] = &[
    "type", "enum", "const", "pred", "fn", "family", "sequence", "learner",
    "use", "check", "show", "analyze", "run", "verify", "learn",
    "forall", "exists", "search", "not", "and", "or", "xor", "in", "subset", "union", "inter", "minus",
    "if", "then", "else", "match", "let", "where", "true", "false", "undefined",
    "require", "memory", "invariant", "marks", "initially", "on", "ask", "when", "otherwise", "always",
    "guess", "mark",
];

/// A kind of token. Any text splits into these and white space.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[\s\u{feff}\u{200b}]+")]
pub enum Token {
    /// One of [`RESERVED`].
    Keyword,
    #[regex("[A-Za-z_][A-Za-z0-9_]*")]
    Name,
    #[regex("[0-9]+")]
    Integer,
    /// A word, a path or a label.
    #[regex(r#""([^"\\\r\n]|\\[^\r\n])*""#)]
    #[token("ε")]
    String,
    #[regex(r#"re"([^"\\\r\n]|\\[^\r\n])*""#)]
    Regex,
    /// A string or regular expression that its line ends within.
    #[regex(r#"(re)?"([^"\\\r\n]|\\[^\r\n])*\\?"#)]
    Unclosed,
    #[regex(r"//[^\r\n]*", allow_greedy = true)]
    Comment,
    #[regex(r"[(\[{]")]
    Open,
    #[regex(r"[)\]}]")]
    Close,
    /// An operator or punctuation.
    #[regex(r"<->|->|=>|:=|!=|<=|>=|\?\?|\+\+|[-+*/%=<>,:;.|#?∀∃∧∨¬→↔≤≥≠∈∉⊆∪∩]")]
    Symbol,
    /// A character that the language lacks, or an operator of another language.
    #[regex(r"==|===|&&|\|\||<=>|<>|/\*|==>|\*\*")]
    Invalid,
}

/// The tokens of `text`, comments included, with their places.
pub fn tokens(text: &str) -> impl Iterator<Item = (Token, Range<usize>)> {
    Token::lexer(text).spanned().map(|(token, range)| match token {
        Ok(Token::Name) if RESERVED.contains(&&text[range.clone()]) => (Token::Keyword, range),
        _ => (token.unwrap_or(Token::Invalid), range),
    })
}

/// A token that is no comment, with its text and its place in the file.
#[derive(Clone, Copy)]
pub(super) struct Lexeme<'a> {
    pub token: Token,
    pub text: &'a str,
    pub start: usize,
}

impl Lexeme<'_> {
    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// Can an expression end with it?
    pub fn ends_operand(self) -> bool {
        match self.token {
            Token::Name | Token::Integer | Token::String | Token::Regex | Token::Close => true,
            _ => matches!(self.text, "true" | "false" | "undefined" | "?"),
        }
    }
}

pub(super) fn lexemes(text: &str, within: Range<usize>) -> impl Iterator<Item = Lexeme<'_>> {
    let (offset, part) = (within.start, &text[within]);
    tokens(part).filter(|(token, _)| *token != Token::Comment).map(move |(token, range)| Lexeme {
        token,
        start: offset + range.start,
        text: &part[range],
    })
}

pub(super) fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}')
}
