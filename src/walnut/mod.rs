//! Walnut's command files, translated to foal source.
//!
//! `script` cuts the text into commands and `command` carries them out. A formula goes through `lexer`,
//! `parser` and `translate`. Names lead to `definition`s, which `declare` writes out as foal items.

mod build;
mod command;
mod custom_base;
mod declare;
mod definition;
mod formula;
mod guards;
mod lexer;
mod library;
mod morphism;
mod output;
mod parser;
mod regex;
mod script;
mod translate;
mod variables;

use std::path::Path;
use std::sync::Arc;

use crate::base::{Diagnostic, FileId, Meter, Result, Table};
use library::Library;

/// What the importer needs from outside: files, and two facts about automata.
pub trait Host {
    /// The text of a file with the number that its spans carry, or none if there is no such file.
    fn read(&mut self, path: &Path) -> Result<Option<(FileId, Arc<str>)>>;
    /// Does the table accept every value of its shape?
    fn accepts_all(&mut self, table: &Table) -> Result<bool>;
    /// Does the table accept exactly the triples with `x + y = z`?
    fn is_addition(&mut self, table: &Table) -> Result<bool>;
    fn meter(&self) -> &Meter;
}

/// The foal source for the commands in `text`, or an error for each command that has no foal form.
///
/// Walnut's library folders are looked for under `home`. The source may load files from there, so it runs
/// from any folder if `home` is absolute.
pub fn import(
    text: &str,
    file: FileId,
    home: &Path,
    host: &mut dyn Host,
) -> std::result::Result<String, Vec<Diagnostic>> {
    let mut library = Library::new(home, host);
    let entries = script::read(text, file, &mut library).map_err(|error| vec![error])?;
    let errors = command::execute_all(&entries, &mut library);
    if errors.is_empty() { Ok(library.output.finish()) } else { Err(errors) }
}
