//! Standard output, standard error and output files, and the styles and columns of what goes there.

use std::ffi::OsStr;
use std::fmt::Display;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};

use super::{Context, Halt, progress};
use crate::base::Diagnostic;

/// Standard output, which has colour on a terminal unless `NO_COLOR` is set.
pub struct Output {
    pub palette: Palette,
}

impl Output {
    pub fn new() -> Output {
        Output { palette: Palette::new(AutoStream::choice(&io::stdout()) != ColorChoice::Never) }
    }

    /// Writes text at once, so that a reader sees each result as it is found.
    pub fn write(&mut self, text: &str) -> io::Result<()> {
        let (_quiet, mut stream) = (progress::erase(), io::stdout().lock());
        stream.write_all(text.as_bytes())?;
        stream.flush()
    }

    pub fn line(&mut self, text: impl Display) -> io::Result<()> {
        self.write(&format!("{text}\n"))
    }

    /// Writes to a file, or to standard output if there is none or it is `-`.
    pub(super) fn deliver(&mut self, text: &str, file: Option<&Path>) -> Result<(), Halt> {
        match file.filter(|&path| path != Path::new("-")) {
            None => Ok(self.write(text)?),
            Some(path) => Ok(replace(path, text).map_err(|error| unwritable(path, error))?),
        }
    }
}

impl Context {
    /// Refuses, before any long work, an output file that cannot be written or that holds the user's source.
    pub(super) fn check_destination(&self, file: Option<&Path>) -> Result<(), Diagnostic> {
        const PICTURES: [&str; 6] = ["png", "pdf", "jpg", "jpeg", "gif", "eps"];
        let Some(path) = file else { return Ok(()) };
        let refusal = |reason: &str| unwritable(path, reason);
        let is_picture = |extension: &OsStr| PICTURES.iter().any(|kind| extension.eq_ignore_ascii_case(kind));
        if self.session.sources.is_source(path) {
            Err(refusal("it is a source of this command").hint("name another file"))
        } else if path.is_dir() {
            Err(refusal("it is a folder"))
        } else if !Path::new(".").join(path).with_file_name(".").is_dir() {
            Err(refusal("there is no such folder"))
        } else if path.extension().is_some_and(is_picture) {
            Err(refusal("foal has no such format").hint("write `.svg`, or `.dot` for Graphviz to convert"))
        } else {
            Ok(())
        }
    }
}

fn unwritable(path: &Path, reason: impl Display) -> Diagnostic {
    Diagnostic::error(format!("cannot write `{}`: {reason}", path.display()))
}

/// Gives a file new contents, so that it holds either all of them or all of the old ones.
pub fn replace(path: &Path, text: &str) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, text);
    }
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let draft = path.with_file_name(format!(".foal-{}.part", std::process::id()));
    let written = fs::write(&draft, text)
        .and_then(|()| old.map_or(Ok(()), |old| fs::set_permissions(&draft, old.permissions())))
        .and_then(|()| fs::rename(&draft, &path));
    written.inspect_err(|_| _ = fs::remove_file(&draft))
}

pub fn error_has_colour() -> bool {
    AutoStream::choice(&io::stderr()) != ColorChoice::Never
}

/// A failure to write here is ignored, since there is nowhere left to report it.
pub fn to_standard_error(text: &str) {
    let _quiet = progress::erase();
    _ = io::stderr().write_all(text.as_bytes());
}

/// The few styles of plain output. The default has no colour.
#[derive(Clone, Copy, Debug, Default)]
pub struct Palette {
    has_colour: bool,
}

impl Palette {
    pub fn new(has_colour: bool) -> Palette {
        Palette { has_colour }
    }

    pub fn keyword(self, text: impl Display) -> String {
        self.paint("35", text)
    }

    pub fn literal(self, text: impl Display) -> String {
        self.paint("36", text)
    }

    pub fn good(self, text: impl Display) -> String {
        self.paint("32", text)
    }

    pub fn bad(self, text: impl Display) -> String {
        self.paint("1;31", text)
    }

    pub fn strong(self, text: impl Display) -> String {
        self.paint("1", text)
    }

    pub fn faint(self, text: impl Display) -> String {
        self.paint("2", text)
    }

    fn paint(self, code: &str, text: impl Display) -> String {
        if self.has_colour { format!("\x1b[{code}m{text}\x1b[0m") } else { text.to_string() }
    }
}

/// Rows as lines, indented, with their columns aligned. A very wide cell pushes only its own row aside.
pub fn columns(rows: &[Vec<String>]) -> Vec<String> {
    const WIDEST: usize = 48;
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for (column, cell) in rows.iter().flat_map(|row| row.iter().enumerate()) {
        widths[column] = widths[column].max(cell.chars().count().min(WIDEST));
    }
    let line = |row: &Vec<String>| {
        let cells: String = row.iter().zip(&widths).map(|(cell, width)| format!("  {cell:width$}")).collect();
        cells.trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}
