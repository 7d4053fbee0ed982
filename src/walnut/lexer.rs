//! The tokens of a Walnut formula, with its macros expanded.

use logos::Logos;

use super::formula::{Connective, Quantifier};
use super::library::Library;
use super::script::Field;
use crate::base::{Diagnostic, Result, Span};
use crate::syntax::MAX_FILE_SIZE;
use crate::syntax::ast::Comparison;

/// How many macros may be in the course of expansion at once.
const MAX_MACRO_DEPTH: usize = 64;

#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(skip r"[\s\u{feff}]+")]
pub enum Token {
    #[token("A", |_| Quantifier::All)]
    #[token("E", |_| Quantifier::Some)]
    #[token("I", |_| Quantifier::InfinitelyMany)]
    Quantifier(Quantifier),
    #[regex(r"[a-zB-DF-HJ-Z][a-zA-Z0-9_]*|\.[a-zA-Z][a-zA-Z0-9_]*")]
    Name,
    #[regex(r"\$[a-zA-Z][a-zA-Z0-9_]*")]
    Predicate,
    #[regex(r"#[a-zA-Z][a-zA-Z0-9_]*")]
    Macro,
    #[regex(r"\?[a-zA-Z0-9_]+")]
    Numeration,
    #[regex(r"[0-9]+|@\s*[-+]?\s*[0-9]+")]
    Integer,
    #[token("&", |_| Connective::And)]
    #[token("|", |_| Connective::Or)]
    #[token("^", |_| Connective::Xor)]
    #[token("=>", |_| Connective::Implies)]
    #[token("<=>", |_| Connective::Iff)]
    Connective(Connective),
    #[token("=", |_| Comparison::Equal)]
    #[token("!=", |_| Comparison::NotEqual)]
    #[token("<", |_| Comparison::Less)]
    #[token("<=", |_| Comparison::LessOrEqual)]
    #[token(">", |_| Comparison::Greater)]
    #[token(">=", |_| Comparison::GreaterOrEqual)]
    Comparison(Comparison),
    /// Papers set in TeX give the other two tildes.
    #[regex("[~\u{2dc}\u{303}]")]
    Not,
    #[token("`")]
    Reverse,
    #[regex(r"[-+*/_()\[\],]", |lexer| lexer.slice().chars().next())]
    Symbol(char),
}

#[derive(Clone)]
pub struct Lexeme {
    pub token: Token,
    pub text: String,
    /// For a token out of a macro, the place of the outermost call.
    pub span: Span,
}

impl Lexeme {
    /// The name, without the sign before it.
    pub fn name(&self) -> Field {
        Field { text: self.text.trim_start_matches(['.', '$', '#', '?']).to_owned(), span: self.span }
    }
}

pub fn tokens(formula: &Field, library: &mut Library) -> Result<Vec<Lexeme>> {
    let mut expansion = Expansion { library, lexemes: Vec::new(), bytes: 0 };
    expansion.scan(formula, 0)?;
    Ok(expansion.lexemes)
}

struct Expansion<'a, 'h> {
    library: &'a mut Library<'h>,
    lexemes: Vec<Lexeme>,
    /// The size of all macro texts so far.
    bytes: usize,
}

impl Expansion<'_, '_> {
    /// Within a macro, `source` has the span of the call.
    fn scan(&mut self, source: &Field, depth: usize) -> Result<()> {
        let place = |range| if depth == 0 { source.place(range) } else { source.span };
        let mut lexer = Token::lexer(&source.text);
        while let Some(token) = lexer.next() {
            self.library.host.meter().tick(100)?;
            let (text, span) = (lexer.slice().to_owned(), place(lexer.span()));
            let token = token.map_err(|()| {
                Diagnostic::error(format!("unexpected `{}` in a formula", text.escape_debug())).at(span)
            })?;
            let lexeme = Lexeme { token, text, span };
            if token != Token::Macro {
                self.lexemes.push(lexeme);
                continue;
            }
            let (arguments, length) = arguments(lexer.remainder())
                .ok_or_else(|| Diagnostic::error("expected a macro's arguments in parentheses").at(span))?;
            lexer.bump(length);
            let span = place(lexer.span());
            let text = self.expand(&lexeme.name(), &arguments, depth).map_err(|error| error.at(span))?;
            self.scan(&Field { text, span }, depth + 1)?;
        }
        Ok(())
    }

    fn expand(&mut self, name: &Field, arguments: &[&str], depth: usize) -> Result<String> {
        if depth == MAX_MACRO_DEPTH {
            return Err(Diagnostic::error(format!("macros are nested more than {MAX_MACRO_DEPTH} deep"))
                .hint(format!("does `{}` call itself?", name.text)));
        }
        let template = self.library.macro_text(name)?;
        let mut text = String::new();
        for (position, part) in template.split('%').enumerate() {
            let (argument, rest) = if position == 0 { ("", part) } else { parameter(part, arguments)? };
            self.bytes += argument.len() + rest.len() + 1;
            if self.bytes > MAX_FILE_SIZE {
                return Err(Diagnostic::limit(format!(
                    "macros may expand to at most {} MiB",
                    MAX_FILE_SIZE >> 20
                )));
            }
            text.extend([argument, rest]);
        }
        Ok(text)
    }
}

/// The argument that `part` starts by naming, and the rest. `%10` is `%1` and a `0` unless there are eleven.
fn parameter<'a>(part: &'a str, arguments: &[&'a str]) -> Result<(&'a str, &'a str)> {
    let digits = part.bytes().take(9).take_while(u8::is_ascii_digit).count();
    let split =
        |length: usize| Some((*arguments.get(part[..length].parse::<usize>().ok()?)?, &part[length..]));
    (1..=digits).rev().find_map(split).ok_or_else(|| {
        Diagnostic::error(format!("the macro uses `%{}`, but that argument is missing", &part[..digits]))
    })
}

/// The arguments at the start of `text`, and how many bytes they take with their parentheses.
fn arguments(text: &str) -> Option<(Vec<&str>, usize)> {
    let inside = text.trim_start().strip_prefix('(')?;
    let (mut arguments, mut start, mut depth) = (Vec::new(), 0, 0);
    for (position, character) in inside.char_indices() {
        match character {
            ',' | ')' if depth == 0 => {
                arguments.push(inside[start..position].trim());
                start = position + 1;
                if character == ')' {
                    return Some((arguments, text.len() - inside.len() + start));
                }
            }
            '(' => depth += 1,
            ')' => depth -= 1,
            _ => {}
        }
    }
    None
}
