//! A file being read, and errors that name a line of it.

use std::fmt::Display;
use std::path::Path;

use crate::base::{Diagnostic, line_of};

#[derive(Clone, Copy)]
pub struct Source<'a> {
    path: &'a Path,
    /// Without a byte-order mark.
    pub text: &'a str,
}

impl<'a> Source<'a> {
    pub fn new(path: &'a Path, text: &'a str) -> Source<'a> {
        Source { path, text: text.trim_start_matches('\u{feff}') }
    }

    /// The offset of `part`, which is a slice of the text.
    pub fn offset(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.text.as_ptr().addr()
    }

    /// The line of an offset, from 1.
    pub fn line(&self, offset: usize) -> usize {
        line_of(self.text, offset)
    }

    /// The offset of the last thing in the file.
    pub fn end(&self) -> usize {
        self.text.trim_end().len()
    }

    pub fn error(&self, offset: usize, message: impl Display) -> Diagnostic {
        self.error_in_line(self.line(offset), message)
    }

    pub fn error_in_line(&self, line: usize, message: impl Display) -> Diagnostic {
        Diagnostic::error(format!("{}, line {line}: {message}", self.path.display()))
    }
}

/// The start of a user's text, short enough for a message.
pub fn excerpt(text: &str) -> String {
    let line = text.lines().next().unwrap_or_default();
    let start: String = line.chars().take(60).collect();
    if start.len() < text.len() { format!("`{start}...`") } else { format!("`{start}`") }
}
