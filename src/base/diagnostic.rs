//! Places in source text, and errors as plain data.

use std::fmt;
use std::ops::Range;

/// The result of anything that a user's input can make fail.
pub type Result<T> = std::result::Result<T, Diagnostic>;

/// A source file, numbered by the driver in the order of loading.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub u32);

/// A range of bytes in a source file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// Offsets fit in 32 bits because larger files are refused when they are read.
    pub fn new(file: FileId, range: Range<usize>) -> Span {
        Span { file, start: range.start as u32, end: range.end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The least span that covers both, which lie in one file.
    pub fn to(self, other: Span) -> Span {
        Span { file: self.file, start: self.start.min(other.start), end: self.end.max(other.end) }
    }
}

/// Why the work stopped. It decides the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The input is wrong.
    Error,
    /// The input may be right, but a limit of memory, time or size was reached, or the user interrupted.
    Limit,
}

/// An error with its place, cause and remedy. Boxed, so that a `Result` stays small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    severity: Severity,
    message: String,
    span: Option<Span>,
    labels: Vec<(Span, String)>,
    notes: Vec<String>,
    hints: Vec<String>,
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Error, message.into())
    }

    pub fn limit(message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Limit, message.into())
    }

    fn new(severity: Severity, message: String) -> Diagnostic {
        let (labels, notes, hints) = Default::default();
        Diagnostic(Box::new(Details { severity, message, span: None, labels, notes, hints }))
    }

    /// Points at `span`, unless a more exact place was already given.
    pub fn at(mut self, span: Span) -> Diagnostic {
        self.0.span.get_or_insert(span);
        self
    }

    /// Adds a second place, such as an earlier declaration or the call that led here.
    pub fn label(mut self, span: Span, text: impl Into<String>) -> Diagnostic {
        self.0.labels.push((span, text.into()));
        self
    }

    /// Adds a fact, such as a counterexample.
    pub fn note(mut self, text: impl Into<String>) -> Diagnostic {
        self.0.notes.push(text.into());
        self
    }

    /// Adds a remedy.
    pub fn hint(mut self, text: impl Into<String>) -> Diagnostic {
        self.0.hints.push(text.into());
        self
    }

    /// The same fault in other words and without its places, for text that lies in no source file.
    pub fn reworded(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic(Box::new(Details {
            message: message.into(),
            span: None,
            labels: Vec::new(),
            ..(*self.0).clone()
        }))
    }

    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn span(&self) -> Option<Span> {
        self.0.span
    }

    pub fn labels(&self) -> &[(Span, String)] {
        &self.0.labels
    }

    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    pub fn hints(&self) -> &[String] {
        &self.0.hints
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())
    }
}

impl std::error::Error for Diagnostic {}
