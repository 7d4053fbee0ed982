//! Walnut's regular expressions, respelt as foal's.

use logos::Logos;

use super::definition::Track;
use super::script::Field;
use crate::base::{Diagnostic, FileId, Letter, Result, Severity};
use crate::syntax::ast::{ExprKind, Regex};
use crate::syntax::parse_expression;

#[derive(Logos, Clone, Copy)]
#[logos(skip r"\s+")]
enum Token {
    #[regex(r"[0-9]|\[[\s0-9+,]*\]")]
    Column,
    #[token(".")]
    Any,
    /// What both languages write alike.
    #[regex(r"[()|*+?]|\{[\s0-9,]*\}")]
    Shared,
}

pub fn parse(field: &Field, tracks: &[Track]) -> Result<Regex> {
    let mut respelt = String::new();
    for (token, range) in Token::lexer(&field.text).spanned() {
        let written: String = field.text[range.clone()].split_whitespace().collect();
        respelt += &match token {
            Ok(Token::Shared) => written,
            Ok(Token::Any) => column(vec![".".to_owned(); tracks.len()]),
            Ok(Token::Column) => {
                column(digits(&written, tracks).map_err(|error| error.at(field.place(range)))?)
            }
            Err(()) => {
                return Err(Diagnostic::error("this part of the regular expression has no foal form")
                    .at(field.place(range))
                    .hint("use digits, columns such as `[0,1]`, and `. | * + ? {n,m} ( )`; write a range as `(4|5|6)`"));
            }
        };
    }
    // The respelt text lies in no file, so its errors point at the whole of the original.
    let parsed = parse_expression(&format!("re\"{respelt}\""), FileId::default());
    let moved = |error: Diagnostic| match error.severity() {
        Severity::Error => Diagnostic::error(error.message()).at(field.span),
        Severity::Limit => Diagnostic::limit(error.message()).at(field.span),
    };
    match parsed.map_err(moved)?.kind {
        ExprKind::Regex(regex) => Ok(regex),
        _ => unreachable!("the text holds no quote"),
    }
}

fn column(mut parts: Vec<String>) -> String {
    if parts.len() == 1 { parts.remove(0) } else { format!("<{}>", parts.join(",")) }
}

fn digits(written: &str, tracks: &[Track]) -> Result<Vec<String>> {
    let parts: Vec<&str> = written.trim_matches(['[', ']']).split(',').collect();
    if parts.len() != tracks.len() {
        return Err(Diagnostic::error(format!("expected a digit for each track, {} in all", tracks.len()))
            .hint("in Walnut `[0,1]` is a column of two tracks, not a choice"));
    }
    let digit = |(part, track): (&&str, &Track)| match part.parse() {
        Ok(digit) if digit < track.numeration.digit_count() => Ok(Letter::digit(digit).to_string()),
        _ => Err(Diagnostic::error(format!("`{part}` is not a digit of its track"))
            .note(format!("the digits run from 0 to {}", track.numeration.digit_count() - 1))),
    };
    parts.iter().zip(tracks).map(digit).collect()
}
