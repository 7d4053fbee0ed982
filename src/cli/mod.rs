//! The command line. Nothing else prints.

mod allocator;
mod arguments;
mod compile;
mod diagnostics;
mod folders;
mod import;
mod json;
mod learners;
mod limits;
mod lsp;
mod memory;
mod output;
mod page;
mod profile;
mod progress;
mod queries;
mod repl;
mod report;
mod run;
mod watchdog;

use std::io;
use std::path::Path;
use std::process::ExitCode;

pub use allocator::Allocator;
use arguments::{Arguments, Command};
use clap::CommandFactory;
pub use diagnostics::render;
pub use json::record;
use output::Output;
use watchdog::Watchdog;

use crate::base::{Diagnostic, Severity, Stop};
use crate::driver::{Disk, Options, Purpose, Session, Source, supervised};

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    let arguments = Arguments::read();
    let watchdog = Watchdog::default();
    ExitCode::from(supervised(|| execute(&arguments, &watchdog), || watchdog.look()) as u8)
}

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success,
    /// A `check` was false, a `run` ended on a wrong hypothesis, or `verify` found a failure.
    Refuted,
    Error,
    Limit,
}

/// Why a command ended early.
enum Halt {
    Errors(Vec<Diagnostic>),
    /// Nobody reads the output any more.
    Closed,
}

impl From<Vec<Diagnostic>> for Halt {
    fn from(errors: Vec<Diagnostic>) -> Halt {
        Halt::Errors(errors)
    }
}

impl From<Diagnostic> for Halt {
    fn from(error: Diagnostic) -> Halt {
        Halt::Errors(vec![error])
    }
}

impl From<io::Error> for Halt {
    fn from(error: io::Error) -> Halt {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Halt::Closed,
            _ => Diagnostic::error(format!("cannot write the output: {error}")).into(),
        }
    }
}

/// What every command works with.
struct Context {
    session: Session,
    output: Output,
    json: bool,
    /// The worst that has happened so far.
    status: Status,
}

fn execute(arguments: &Arguments, watchdog: &Watchdog) -> Status {
    let options = Options { limits: arguments.limits.limits(), runs: arguments.runs.options() };
    let session = Session::new(options, Disk);
    let mut context =
        Context { session, output: Output::new(), json: arguments.json, status: Status::Success };
    let profile = arguments.profile.then(|| context.session.profile());
    let activity = context.session.progress();
    progress::start(activity.clone());
    // These two outlive a limit, and start the clock anew for each request.
    if !matches!(arguments.command, Command::Repl { .. } | Command::Lsp { .. }) {
        watchdog.guard(&context.session, activity);
    }
    let result = context.command(&arguments.command);
    watchdog.release();
    if let Err(Halt::Errors(mut errors)) = result {
        // Ctrl-C also reaches a program that is being learned, whose end is then no error of its own.
        let is_interrupted = context.session.budget().check_time() == Err(Stop::Interrupted);
        if is_interrupted && errors.iter().all(|error| error.severity() == Severity::Error) {
            errors = vec![Stop::Interrupted.into()];
        }
        context.complain(&errors);
    }
    drop(progress::erase());
    if let Some(profile) = profile {
        output::to_standard_error(&profile::table(&profile, &context.session.sources));
    }
    // The process is about to end, which frees the automata much sooner than dropping them would.
    std::mem::forget(context.session);
    context.status
}

impl Context {
    fn command(&mut self, command: &Command) -> Result<(), Halt> {
        match command {
            Command::Run(input) => self.run(input, Purpose::Run),
            Command::Check(input) => self.run(input, Purpose::Check),
            Command::Compile(arguments) => self.compile(arguments),
            Command::Import(arguments) => self.import(arguments),
            Command::Feed(arguments) => self.feed(arguments),
            Command::Learn(arguments) => self.learn(arguments),
            Command::Repl { file } => self.repl(file.as_deref()),
            Command::Lsp { .. } => Ok(lsp::serve(self.session.budget().limits())?),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut Arguments::command(), "foal", &mut script);
                Ok(self.output.write(&String::from_utf8_lossy(&script))?)
            }
        }
    }

    /// Prints errors, and raises the exit status for them.
    fn complain(&mut self, errors: &[Diagnostic]) {
        for error in errors {
            output::to_standard_error(&render(error, &self.session.sources, output::error_has_colour()));
            let status = if error.severity() == Severity::Limit { Status::Limit } else { Status::Error };
            self.status = self.status.max(status);
        }
    }

    /// A source file, or standard input for `-`.
    fn open(&mut self, path: &Path) -> Result<Source, Diagnostic> {
        if path == Path::new("-") {
            self.session.sources.add_stream("<stdin>", io::stdin())
        } else {
            self.session.sources.open(path)
        }
    }

    /// Loads the declarations of a source file.
    fn declare(&mut self, path: &Path) -> Result<(), Halt> {
        let source = self.open(path)?;
        self.session.load(&source, Purpose::Declare)?;
        Ok(())
    }
}
