//! `foal feed`.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use clap::Args;

use super::{json, run};
use crate::base::{Diagnostic, counted};
use crate::cli::{Context, Halt};
use crate::driver::unreadable;
use crate::learning::limit::language_name;

/// The most bytes of a line.
const LONGEST_LINE: u64 = 1 << 28;

#[derive(Args)]
pub struct FeedArguments {
    /// The source file that declares the learner
    file: PathBuf,
    /// The learner, such as `CommonPrefix` or `SetDriven[Closed]`
    learner: String,
    /// One datum a line, as a literal or a bare word; `#` is a pause [default: standard input]
    data: Option<PathBuf>,
}

impl Context {
    /// Prints each mind change as soon as its line has been read.
    pub(in crate::cli) fn feed(&mut self, arguments: &FeedArguments) -> Result<(), Halt> {
        let path = arguments.data.as_deref().filter(|&path| path != Path::new("-"));
        if path.is_none() && arguments.file == Path::new("-") {
            let error = Diagnostic::error("the source and the data cannot both come from standard input");
            return Err(error.hint("name a file for one of them").into());
        }
        self.declare(&arguments.file)?;
        let name = path.map_or("<stdin>".to_owned(), |path| path.display().to_string());
        let mut input: Box<dyn BufRead> = match path {
            Some(path) => {
                Box::new(BufReader::new(File::open(path).map_err(|error| unreadable(&name, &error))?))
            }
            None => Box::new(io::stdin().lock()),
        };
        let (palette, is_live) = (self.output.palette, !self.json && !self.session.options().runs.trace);
        let mut feed = self.session.feed(&arguments.learner)?;
        let mut line = String::new();
        for number in 1u64.. {
            // The data are not kept, so an error names the line instead of drawing it.
            let at_line = |error: Diagnostic| error.reworded(format!("line {number} of `{name}`: {error}"));
            if !read_line(&mut input, &name, &mut line).map_err(at_line)? {
                break;
            }
            if feed.line(&line).map_err(at_line)?
                && let Some(hypothesis) = feed.progress().hypothesis.as_ref().filter(|_| is_live)
            {
                let hypothesis = palette.strong(language_name(feed.hypotheses(), hypothesis));
                self.output.line(format!("{} {hypothesis}", palette.faint(format!("line {number}:"))))?;
            }
        }
        let run = feed.finish();
        if self.json {
            return Ok(self.output.line(json::run(&run))?);
        }
        let mut lines = run::trace(&run, palette);
        let last = run::hypothesis(&run.hypotheses, &run.progress, palette);
        lines.push(format!("{}: {last}", counted(run.progress.rounds, "round")));
        Ok(self.output.line(lines.join("\n"))?)
    }
}

/// False at the end.
fn read_line(input: &mut impl BufRead, name: &str, line: &mut String) -> Result<bool, Diagnostic> {
    line.clear();
    let length = input.take(LONGEST_LINE + 1).read_line(line).map_err(|error| unreadable(name, &error))?;
    if length as u64 > LONGEST_LINE {
        return Err(Diagnostic::limit(format!("a line may have at most {} MiB", LONGEST_LINE >> 20)));
    }
    Ok(length > 0)
}
