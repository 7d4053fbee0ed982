//! `foal import`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::{Context, Halt};
use crate::base::Diagnostic;

#[derive(Args)]
pub struct ImportArguments {
    /// The Walnut command file, or `-` for standard input
    file: PathBuf,
    /// The folder that holds Walnut's library folders [default: the file's folder, or the one above
    /// `Command Files`]
    #[arg(long, value_name = "DIR")]
    home: Option<PathBuf>,
    /// Write to this file, which is replaced only once the whole is written
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Context {
    pub(super) fn import(&mut self, arguments: &ImportArguments) -> Result<(), Halt> {
        let script = self.open(&arguments.file)?;
        self.check_destination(arguments.output.as_deref())?;
        let source = self.session.import(&script, &home(arguments)?)?;
        self.output.deliver(&source, arguments.output.as_deref())
    }
}

/// An absolute path, so that the source runs from any folder.
fn home(arguments: &ImportArguments) -> Result<PathBuf, Diagnostic> {
    let beside = Path::new(".").join(&arguments.file).with_file_name("");
    let folder = arguments.home.as_ref().unwrap_or(&beside);
    let mut home = folder.join(".").canonicalize().map_err(|error| {
        Diagnostic::error(format!("cannot open the folder `{}`: {error}", folder.display()))
            .hint("`--home` names the folder that holds `Word Automata Library` and the like")
    })?;
    if arguments.home.is_none() && home.ends_with("Command Files") {
        home.pop();
    }
    Ok(home)
}
