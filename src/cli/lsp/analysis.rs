//! A document in a session of its own, and what is known of it without deciding anything.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::places::{Lines, path_of, uri_of};
use crate::base::{Diagnostic, FileId, Limits, Severity, Span};
use crate::check::Index;
use crate::cli::{folders, output};
use crate::driver::{Disk, Files, Options, Session, Source};
use crate::syntax::{self, Role};

/// Checking alone is quick, but compile-time parameters can multiply its work.
const TIME_LIMIT: Duration = Duration::from_secs(2);

pub struct Analysis {
    pub file: OpenFile,
    pub index: Index,
}

impl Analysis {
    /// Also gives the errors, as the protocol writes them.
    pub fn new(texts: Texts, uri: &str, text: &Arc<str>) -> (Analysis, Vec<Value>) {
        let mut file =
            OpenFile::new(texts, uri, text, Limits { timeout: Some(TIME_LIMIT), ..Limits::default() });
        let (index, errors) = file.session.inspect(&file.source);
        let errors = errors.iter().map(|error| file.error(error)).collect();
        (Analysis { file, index }, errors)
    }
}

/// The files as the editor has them, saved or not.
#[derive(Clone)]
pub struct Texts(HashMap<PathBuf, Arc<str>>);

impl Texts {
    pub fn new<'a>(documents: impl Iterator<Item = (&'a str, &'a Arc<str>)>) -> Texts {
        Texts(
            documents.filter_map(|(uri, text)| Some((Disk.identity(&path_of(uri)?), text.clone()))).collect(),
        )
    }
}

impl Files for Texts {
    fn read(&self, path: &Path) -> io::Result<String> {
        self.0.get(&self.identity(path)).map_or_else(|| Disk.read(path), |text| Ok(text.to_string()))
    }

    fn identity(&self, path: &Path) -> PathBuf {
        Disk.identity(path)
    }
}

/// The protocol's severities.
#[derive(Clone, Copy)]
pub enum Level {
    Error = 1,
    Warning = 2,
    Information = 3,
}

pub struct OpenFile {
    pub session: Session,
    pub source: Source,
    pub lines: Lines,
    uri: String,
}

impl OpenFile {
    pub fn new(texts: Texts, uri: &str, text: &Arc<str>, limits: Limits) -> OpenFile {
        let mut session = Session::new(Options { limits, ..Options::default() }, texts);
        let opened = path_of(uri).and_then(|path| session.sources.open(&path).ok());
        let source = opened.unwrap_or_else(|| session.sources.add(uri, text));
        OpenFile { session, source, lines: Lines::new(text.clone()), uri: uri.to_owned() }
    }

    /// A limit says nothing against the document, so it is only information.
    pub fn error(&self, error: &Diagnostic) -> Value {
        self.diagnostic(
            error,
            if error.severity() == Severity::Limit { Level::Information } else { Level::Error },
        )
    }

    /// A diagnostic at its first place in this document, with its other places as related information.
    pub fn diagnostic(&self, error: &Diagnostic, level: Level) -> Value {
        let labels = error.labels().iter().map(|(span, text)| (*span, text.as_str()));
        let places: Vec<_> =
            error.span().map(|span| (span, error.message())).into_iter().chain(labels).collect();
        let own = places.iter().map(|(span, _)| *span).find(|span| span.file == self.source.file);
        let shown = own.or_else(|| self.use_of(error.span()?.file)).unwrap_or_default();
        let related = places.iter().filter(|(span, _)| *span != shown).filter_map(|(span, message)| {
            Some(json!({ "location": self.location(*span)?, "message": message }))
        });
        let hints = error.hints().iter().map(|hint| format!("hint: {hint}"));
        let lines =
            [error.message().to_owned()].into_iter().chain(error.notes().iter().cloned()).chain(hints);
        json!({
            "range": self.lines.range(shown),
            "severity": level as u8,
            "source": "foal",
            "message": lines.collect::<Vec<_>>().join("\n"),
            "relatedInformation": related.collect::<Vec<_>>(),
        })
    }

    /// The `use` that names a file, or else the first, through which it may have come.
    fn use_of(&self, file: FileId) -> Option<Span> {
        let name = Path::new(self.session.sources.name(file)).file_stem()?.to_str()?;
        let pieces = syntax::cut(&self.source.text, self.source.file);
        let uses = pieces.iter().filter(|piece| piece.role() == Role::Use).map(|piece| piece.span);
        uses.min_by_key(|span| !self.source.text[span.range()].contains(name))
    }

    pub fn location(&self, span: Span) -> Option<Value> {
        if span.file == self.source.file {
            return Some(json!({ "uri": self.uri, "range": self.lines.range(span) }));
        }
        let (source, name) = (self.session.sources.source(span.file), self.session.sources.name(span.file));
        let path =
            if source.is_standard { copy_out(name, &source.text)? } else { Disk.identity(name.as_ref()) };
        Some(json!({ "uri": uri_of(&path), "range": Lines::new(source.text.clone()).range(span) }))
    }
}

/// A file that holds a module of the standard library, which an editor cannot open inside the program.
fn copy_out(name: &str, text: &str) -> Option<PathBuf> {
    let folder = folders::cache()?.join(concat!("stdlib-", env!("CARGO_PKG_VERSION")));
    let path = folder.join(Path::new(name).file_name()?);
    if Disk.read(&path).ok().as_deref() != Some(text) {
        std::fs::create_dir_all(&folder).and_then(|()| output::replace(&path, text)).ok()?;
    }
    Some(path)
}
