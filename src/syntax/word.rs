//! Reads what stands between quotes: the letters of a word, or plain text.

use crate::base::{Diagnostic, Letter, Result, Span, Word};

/// The word that `written` spells, quotes and all.
pub(super) fn quoted(written: &str, span: Span) -> Result<Word> {
    letters(&written[1..written.len() - 1], Span { start: span.start + 1, end: span.end - 1, ..span })
}

/// The word that `written` spells. It has no quotes, and lies at `span`.
pub(super) fn letters(written: &str, span: Span) -> Result<Word> {
    let place =
        |start: usize, end: usize| Span::new(span.file, span.range().start + start..span.range().start + end);
    let mut letters = Vec::with_capacity(written.len());
    let mut characters = written.char_indices();
    while let Some((start, character)) = characters.next() {
        letters.push(match character {
            '\\' => match characters.next() {
                Some((_, escaped @ ('"' | '\\' | '<' | '>'))) => escaped.into(),
                _ => {
                    return Err(Diagnostic::error("in a word, `\\` escapes only `\"`, `\\` and `<`")
                        .at(place(start, characters.offset()))
                        .hint("a backslash is written `\\\\`"));
                }
            },
            '<' => {
                let end = loop {
                    match characters.next() {
                        Some((end, '>')) => break end,
                        Some((_, '\\')) => drop(characters.next()),
                        Some(_) => {}
                        None => return Err(unclosed_name().at(place(start, start + 1))),
                    }
                };
                named(&written[start + 1..end]).map_err(|error| error.at(place(start, end + 1)))?
            }
            plain => plain.into(),
        });
    }
    Ok(letters.into())
}

/// The letter whose name stands between angle brackets.
fn named(written: &str) -> Result<Letter> {
    if written.is_empty() {
        return Err(Diagnostic::error("this letter has no name").hint("the character `<` is written `\\<`"));
    }
    if written.contains(',') {
        return Err(Diagnostic::error("a letter's name cannot hold a comma")
            .hint("columns belong in regular expressions; a pair of words is `(\"0\", \"1\")`"));
    }
    Ok(Letter::named(&unescape(written, |_| true)))
}

pub(super) fn unclosed_name() -> Diagnostic {
    Diagnostic::error("this `<` starts a letter's name that is never closed")
        .hint("end the name with `>`, or write `\\<` for the character itself")
}

/// The text of a path or label, quotes and all. Other backslashes stay, as Windows paths need.
pub(super) fn plain_text(written: &str) -> String {
    unescape(&written[1..written.len() - 1], |escaped| matches!(escaped, '"' | '\\' | '<'))
}

/// Drops each backslash that stands before an `escapable` character.
pub(super) fn unescape(written: &str, escapable: impl Fn(char) -> bool) -> String {
    let mut text = String::with_capacity(written.len());
    let mut characters = written.chars().peekable();
    while let Some(character) = characters.next() {
        let escaped = characters.next_if(|&next| character == '\\' && escapable(next));
        text.push(escaped.unwrap_or(character));
    }
    text
}
