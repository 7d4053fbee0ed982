//! The interface through which sources and automata are read.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use crate::base::Diagnostic;

/// The most bytes that any file may have.
const MAX_SIZE: u64 = 1 << 30;

/// A place where files are kept.
///
/// ```
/// use std::collections::HashMap;
/// use foal::driver::{Options, Session};
///
/// let files = HashMap::from([("width.foal".into(), "const width = 3".to_owned())]);
/// let mut session = Session::new(Options::default(), files);
/// assert!(!session.run("use \"width.foal\" check width = 3").unwrap()[0].is_failure());
/// ```
pub trait Files: Send {
    fn read(&self, path: &Path) -> io::Result<String>;

    /// A path that is the same for all ways of naming one file.
    fn identity(&self, path: &Path) -> PathBuf {
        let mut plain = PathBuf::new();
        for component in path.components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
                other => plain.push(other),
            }
        }
        plain
    }
}

/// The machine's file system.
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<String> {
        read_text(std::fs::File::open(path)?)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| path.to_owned())
    }
}

/// Files in memory.
impl Files for HashMap<PathBuf, String> {
    fn read(&self, path: &Path) -> io::Result<String> {
        self.get(&self.identity(path)).cloned().ok_or(io::ErrorKind::NotFound.into())
    }
}

/// All of a stream, which must be UTF-8 and may not be endless.
pub(super) fn read_text(stream: impl Read) -> io::Result<String> {
    let text = io::read_to_string(stream.take(MAX_SIZE + 1))?;
    if text.len() as u64 > MAX_SIZE { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(text) }
}

/// Why a file or stream of this name could not be read.
pub fn unreadable(name: &str, error: &io::Error) -> Diagnostic {
    let because = |reason: &str| format!("cannot read `{name}`: {reason}");
    match error.kind() {
        io::ErrorKind::NotFound => Diagnostic::error(because("there is no such file")),
        io::ErrorKind::IsADirectory => Diagnostic::error(because("it is a folder")),
        io::ErrorKind::InvalidData => {
            Diagnostic::error(because("it is not UTF-8 text")).hint("save it with the encoding UTF-8")
        }
        io::ErrorKind::FileTooLarge => Diagnostic::limit(because("a file may have at most 1 GiB")),
        _ => Diagnostic::error(because(&error.to_string())),
    }
}
