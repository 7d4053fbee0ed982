//! What the targets share. No input may make foal panic, overflow, or overrun its limits by far.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use foal::base::{Budget, Diagnostic, Limits, Meter, Table};
use foal::driver::{Options, Purpose, Session};
use foal::formats::{self, Format};

fn limits() -> Limits {
    Limits { timeout: Some(Duration::from_millis(100)), ..Limits::default() }
}

pub fn meter() -> Meter {
    Meter::new(Budget::new(limits()))
}

/// A session that sees these files and no others.
pub fn session(files: &[(&str, &str)]) -> Session {
    let files: HashMap<PathBuf, String> =
        files.iter().map(|&(path, text)| (path.into(), text.into())).collect();
    Session::new(Options { limits: limits(), ..Options::default() }, files)
}

/// Checks and executes a program, and renders all that it gives.
pub fn run(session: &mut Session, text: &str) {
    let source = session.sources.add("input.foal", text);
    match session.load(&source, Purpose::Run) {
        Err(errors) => render(&errors, session),
        Ok(program) => {
            for statement in &program.statements {
                match session.execute(statement) {
                    Ok(outcome) => _ = foal::cli::record(&outcome),
                    Err(error) => return render(&[error], session),
                }
            }
        }
    }
}

pub fn render(errors: &[Diagnostic], session: &Session) {
    assert!(!errors.is_empty(), "a refusal gives a reason");
    errors.iter().for_each(|error| _ = foal::cli::render(error, &session.sources, false));
}

/// Reads an automaton as a machine and as a set. One that is accepted is written out again, and shown.
pub fn automaton(name: &str, text: &str) -> Option<Table> {
    _ = formats::read_machine(Path::new(name), text, &meter());
    let table = formats::read(Path::new(name), text, &meter()).ok()?;
    let mut session = session(&[(name, text)]);
    run(&mut session, &format!("type Loaded = load(\"{name}\") show Loaded"));
    if let Ok(minimal) = session.compile("Loaded") {
        Format::ALL.into_iter().for_each(|format| _ = formats::write(&minimal, format, &meter()));
    }
    Some(table)
}
