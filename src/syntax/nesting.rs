//! The lexical checks: characters, strings, the balance of brackets and the depth of nesting.

use super::MAX_DEPTH;
use super::token::{Lexeme, Token, lexemes};
use crate::base::{Diagnostic, FileId, Result, Span};

/// Follows the tokens of one item, and keeps its first fault.
pub(super) struct Nesting<'a> {
    file: FileId,
    /// The brackets that are open, and the heads of binders that are not complete. The grammar recurses
    /// for no other reason, so this bounds its stack.
    open: Vec<Lexeme<'a>>,
    brackets: usize,
    previous: Option<Lexeme<'a>>,
    fault: Option<Diagnostic>,
}

/// Checks a text that is not cut into items.
pub(super) fn check(text: &str, span: Span) -> Result<()> {
    let mut nesting = Nesting::new(span.file);
    lexemes(text, span.range()).for_each(|lexeme| nesting.feed(lexeme));
    nesting.finish().map_or(Ok(()), Err)
}

/// Should a prompt wait for another line? It should if a bracket is open or the last token needs a sequel.
pub fn is_incomplete(text: &str) -> bool {
    let mut nesting = Nesting::new(FileId::default());
    lexemes(text, 0..text.len()).for_each(|lexeme| nesting.feed(lexeme));
    let dangling = nesting.previous.is_some_and(|last| !last.ends_operand() && last.text != ";");
    let in_if = nesting.open.iter().any(|open| open.text == "if");
    nesting.fault.is_none() && (nesting.brackets > 0 || in_if || dangling)
}

impl<'a> Nesting<'a> {
    pub fn new(file: FileId) -> Nesting<'a> {
        Nesting { file, open: Vec::new(), brackets: 0, previous: None, fault: None }
    }

    /// How many brackets are open.
    pub fn brackets(&self) -> usize {
        self.brackets
    }

    pub fn previous(&self) -> Option<Lexeme<'a>> {
        self.previous
    }

    pub fn feed(&mut self, lexeme: Lexeme<'a>) {
        let after_operand = self.previous.is_some_and(Lexeme::ends_operand);
        let innermost = self.open.last().map_or("", |open| open.text);
        let completes = match (innermost, lexeme.text) {
            ("if", "else") | ("let", "in") | ("forall" | "exists" | "∀" | "∃", ".") => true,
            // The `let` of a round has no `in`: it ends where the next one starts.
            ("match", "{") | ("let", "let") => after_operand,
            _ => false,
        };
        self.open.pop_if(|_| completes);
        match (lexeme.token, lexeme.text) {
            (Token::Open, _) | (_, "if" | "let" | "match" | "forall" | "exists" | "∀" | "∃") => {
                self.enter(lexeme)
            }
            (Token::Close, _) => self.close(lexeme),
            (Token::Invalid, _) => self.report(lexeme, || invalid(lexeme.text)),
            (Token::Unclosed, _) => self.report(lexeme, || unclosed_string(lexeme.text)),
            _ => {}
        }
        self.previous = Some(lexeme);
    }

    pub fn finish(mut self) -> Option<Diagnostic> {
        if let Some(&open) = self.open.iter().rfind(|open| open.token == Token::Open) {
            self.report(open, || unclosed_bracket(open.text));
        }
        self.fault
    }

    fn enter(&mut self, lexeme: Lexeme<'a>) {
        if self.open.len() >= MAX_DEPTH {
            return self.report(lexeme, too_deep);
        }
        self.brackets += usize::from(lexeme.token == Token::Open);
        self.open.push(lexeme);
    }

    fn close(&mut self, close: Lexeme<'a>) {
        while let Some(open) = self.open.pop() {
            if open.token != Token::Open {
                continue;
            }
            self.brackets -= 1;
            if closer(open.text) == close.text {
                return;
            }
            let found = Span::new(self.file, close.range());
            self.report(open, || {
                unclosed_bracket(open.text).label(found, format!("`{}` comes first", close.text))
            });
        }
        self.report(close, || {
            Diagnostic::error(format!("this `{}` closes nothing", close.text))
                .hint("remove it, or open it earlier")
        });
    }

    fn report(&mut self, place: Lexeme, fault: impl FnOnce() -> Diagnostic) {
        self.fault.get_or_insert_with(|| fault().at(Span::new(self.file, place.range())));
    }
}

pub(super) fn too_deep() -> Diagnostic {
    Diagnostic::limit(format!("this is nested more than {MAX_DEPTH} levels deep"))
        .hint("give the inner parts names of their own, with `pred`, `fn` or `type`")
}

fn closer(open: &str) -> &'static str {
    match open {
        "(" => ")",
        "[" => "]",
        _ => "}",
    }
}

fn unclosed_bracket(open: &str) -> Diagnostic {
    Diagnostic::error(format!("this `{open}` is never closed"))
        .hint(format!("add the missing `{}`", closer(open)))
}

fn unclosed_string(text: &str) -> Diagnostic {
    let what = if text.starts_with("re") { "regular expression" } else { "string" };
    Diagnostic::error(format!("this {what} is never closed")).hint(if text.contains(['“', '”']) {
        "end it with a straight quote, `\"`, not a curly one"
    } else {
        "end it with `\"` on the same line; a backslash is written `\\\\`"
    })
}

fn invalid(text: &str) -> Diagnostic {
    let hint = match text {
        "“" | "”" | "„" | "«" | "»" | "‘" | "’" => "use straight double quotes: `\"01\"`",
        "'" | "`" => "words take double quotes, as in `\"01\"`, and names hold only letters, digits and `_`",
        "==" | "===" => "equality is `=`",
        "<>" => "inequality is `!=`",
        "&" | "&&" => "write `and`, or `inter` for sets",
        "||" => "write `or`",
        "!" | "~" => "write `not`",
        "^" | "**" | "⊕" => "exclusive or is `xor`; there are no powers",
        "==>" | "⇒" | "⟹" | "⟶" => "implication is `->`",
        "<=>" | "⇔" | "⟺" | "⟷" => "equivalence is `<->`",
        "/*" => "a comment starts with `//` and ends with its line",
        "\\" | "∖" => "the difference of sets is `minus`",
        "−" | "–" | "—" => "write a plain `-`",
        "×" | "·" | "⋅" => "multiply with `*`; a product of sets is `(S, T)`",
        "∅" => "the empty set is `{}`",
        "ϵ" => "the empty word is `\"\"` or `ε`",
        "⊂" | "⊊" => "write `S subset T and S != T`",
        "$" | "@" => "this looks like Walnut: `foal import` translates its command files",
        _ if text.chars().all(char::is_alphanumeric) => "names hold only ASCII letters, digits and `_`",
        _ => "remove it, or put it within a string or a comment",
    };
    let message = match text.parse::<char>() {
        Ok('`') => "unexpected backquote".to_owned(),
        Ok(character) if character.is_ascii_graphic() => format!("unexpected character `{character}`"),
        Ok(character) => {
            format!("unexpected character `{}` (U+{:04X})", text.escape_debug(), u32::from(character))
        }
        Err(_) => format!("`{text}` is not an operator"),
    };
    Diagnostic::error(message).hint(hint)
}
