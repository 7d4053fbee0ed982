//! The texts that spans point into, the standard library among them.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::files::{Files, read_text, unreadable};
use crate::base::{Diagnostic, FileId, Result, Span, did_you_mean, line_of};
use crate::check::Source;
use crate::syntax::{self, Token, ast};

const STANDARD_LIBRARY: &[(&str, &str)] = &[
    ("prelude", include_str!("../../stdlib/prelude.foal")),
    ("learners", include_str!("../../stdlib/learners.foal")),
    ("numbers", include_str!("../../stdlib/numbers.foal")),
    ("sequences", include_str!("../../stdlib/sequences.foal")),
];

/// Every source text of a session, by its number.
pub struct Sources {
    files: Box<dyn Files>,
    entries: Vec<Entry>,
    /// The latest reading of each file, by its identity.
    opened: FxHashMap<PathBuf, FileId>,
    standard: FxHashMap<&'static str, FileId>,
    shelf: Shelf,
}

struct Entry {
    name: String,
    /// What the paths in it are relative to.
    folder: PathBuf,
    source: Source,
}

impl Sources {
    pub fn new(files: impl Files + 'static) -> Sources {
        Sources {
            files: Box::new(files),
            entries: Vec::new(),
            opened: FxHashMap::default(),
            standard: FxHashMap::default(),
            shelf: Shelf::default(),
        }
    }

    /// Adds a text that is no file. Paths in it are relative to the current folder.
    pub fn add(&mut self, name: &str, text: &str) -> Source {
        self.push(name.to_owned(), PathBuf::new(), text, false)
    }

    /// The same for all of a stream, such as standard input.
    pub fn add_stream(&mut self, name: &str, stream: impl Read) -> Result<Source> {
        Ok(self.add(name, &read_text(stream).map_err(|error| unreadable(name, &error))?))
    }

    /// Reads a source file. It keeps its number for as long as its text stays the same.
    pub fn open(&mut self, path: &Path) -> Result<Source> {
        let (text, identity) = (self.read(path)?, self.files.identity(path));
        if let Some(known) =
            self.opened.get(&identity).map(|&file| self.source(file)).filter(|known| *known.text == text)
        {
            return Ok(known.clone());
        }
        let folder = path.parent().map(Path::to_owned).unwrap_or_default();
        let source = self.push(path.display().to_string(), folder, &text, false);
        self.opened.insert(identity, source.file);
        Ok(source)
    }

    /// Whether this file has been read as a source, under any name.
    pub fn is_source(&self, path: &Path) -> bool {
        self.opened.contains_key(&self.files.identity(path))
    }

    /// The text of any file.
    pub fn read(&self, path: &Path) -> Result<String> {
        self.files.read(path).map_err(|error| unreadable(&path.display().to_string(), &error))
    }

    /// Is there something at `path`, whether or not it can be read?
    pub fn exists(&self, path: &Path) -> bool {
        !self.files.read(path).is_err_and(|error| error.kind() == std::io::ErrorKind::NotFound)
    }

    /// The file that a path names where it is written.
    pub fn resolve(&self, path: &ast::Text) -> PathBuf {
        self.entry(path.span.file).folder.join(&path.text)
    }

    /// The file that a `use` names.
    pub fn module(&mut self, module: &ast::Module) -> Result<Source> {
        let name = match module {
            ast::Module::Standard(name) => name,
            ast::Module::File(path) => {
                return self.open(&self.resolve(path)).map_err(|error| error.at(path.span));
            }
        };
        let names = standard_modules();
        let Some(&(name, text)) = STANDARD_LIBRARY.iter().find(|(known, _)| **known == *name.text) else {
            let hint = did_you_mean(&name.text, names.clone()).unwrap_or_else(|| {
                format!("a file of your own is named in quotes: `use \"{}.foal\"`", name.text)
            });
            return Err(Diagnostic::error(format!("the standard library has no module `{}`", name.text))
                .at(name.span)
                .note(format!("its modules are {}", names.collect::<Vec<_>>().join(", ")))
                .hint(hint));
        };
        if !self.standard.contains_key(name) {
            let source = self.push(format!("<stdlib>/{name}.foal"), PathBuf::new(), text, true);
            self.standard.insert(name, source.file);
        }
        Ok(self.source(self.standard[name]).clone())
    }

    fn push(&mut self, name: String, folder: PathBuf, text: &str, is_standard: bool) -> Source {
        let source = Source { file: FileId(self.entries.len() as u32), text: text.into(), is_standard };
        self.shelf.0.lock().unwrap_or_else(PoisonError::into_inner).push((name.clone(), source.clone()));
        self.entries.push(Entry { name, folder, source: source.clone() });
        source
    }

    fn entry(&self, file: FileId) -> &Entry {
        &self.entries[file.0 as usize]
    }

    pub fn source(&self, file: FileId) -> &Source {
        &self.entry(file).source
    }

    /// A file's path as it was given, or a description in angle brackets.
    pub fn name(&self, file: FileId) -> &str {
        &self.entry(file).name
    }

    /// The line, from 1, on which a span starts.
    pub fn line(&self, span: Span) -> usize {
        line_of(&self.source(span.file).text, span.range().start)
    }

    /// The text of a span on one line, without comments, and cut short after `width` characters.
    pub fn excerpt(&self, span: Span, width: usize) -> String {
        excerpt(&self.source(span.file).text, span, width)
    }

    pub(super) fn shelf(&self) -> Shelf {
        self.shelf.clone()
    }
}

/// The name and the text of each source, which another thread can read while more are added.
#[derive(Clone, Default)]
pub(super) struct Shelf(Arc<Mutex<Vec<(String, Source)>>>);

impl Shelf {
    pub fn get(&self, file: FileId) -> Option<(String, Source)> {
        self.0.lock().ok()?.get(file.0 as usize).cloned()
    }
}

pub(super) fn standard_modules() -> impl Iterator<Item = &'static str> + Clone {
    STANDARD_LIBRARY.iter().map(|(name, _)| *name)
}

pub(super) fn excerpt(text: &str, span: Span, width: usize) -> String {
    let text = text.get(span.range()).unwrap_or_default();
    let (mut line, mut end) = (String::new(), 0);
    for (_, range) in syntax::tokens(text).filter(|(token, _)| *token != Token::Comment).take(width + 1) {
        line.push_str(if range.start > end && end > 0 { " " } else { "" });
        line.push_str(&text[range.clone()]);
        end = range.end;
    }
    if line.chars().nth(width).is_some() {
        line.chars().take(width - 1).chain(['…']).collect()
    } else {
        line
    }
}
