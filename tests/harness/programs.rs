//! A program as a test. It is run as it is written, and again after being printed and parsed anew.
//!
//! - If it starts `// error at line N:`, it must be refused at that line.
//! - If `NAME.jsonl` lies beside it, it must print an object for each line there, with those fields.
//! - Otherwise it must run without an error, and under `tests/` all its checks must hold.

use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use foal::base::{Diagnostic, FileId, Limits, Severity};
use foal::driver::{Disk, Files, Options, Outcome, Purpose, Session, with_large_stack};
use foal::{cli, syntax};
use libtest_mimic::Failed;
use serde_json::Value;

pub fn test(path: &Path) -> Result<(), Failed> {
    with_large_stack(|| {
        let (written, printed) = (run(path, Disk), run(path, Reprinted));
        let text = fs::read_to_string(path)?;
        if let Some((line, _)) = text.strip_prefix("// error at line ").and_then(|rest| rest.split_once(':'))
        {
            let (refusal, again) = (
                written.err().ok_or("it was not refused")?,
                printed.err().ok_or("once printed, it was not refused")?,
            );
            expect(refusal.error.severity() == Severity::Error && refusal.line == line.parse().ok(), || {
                refusal.text
            })?;
            return expect(refusal.error.message() == again.error.message(), || again.text);
        }
        let (written, printed) =
            (written.map_err(|refusal| refusal.text)?, printed.map_err(|refusal| refusal.text)?);
        let records = |results: &[(usize, Outcome)]| {
            results.iter().map(|(_, outcome)| cli::record(outcome)).collect::<Vec<_>>()
        };
        expect(records(&written) == records(&printed), || "once printed, it gives other results".to_owned())?;
        match fs::read_to_string(path.with_extension("jsonl")) {
            Ok(expected) => agrees(&written, &expected),
            Err(_) if path.starts_with("tests") => written.iter().try_for_each(|(line, outcome)| {
                expect(!outcome.is_failure(), || format!("line {line}: {}", cli::record(outcome)))
            }),
            Err(_) => Ok(()),
        }
    })
}

fn agrees(results: &[(usize, Outcome)], expected: &str) -> Result<(), Failed> {
    let expected: Vec<serde_json::Map<String, Value>> =
        expected.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    expect(results.len() == expected.len(), || {
        format!("{} results, expected {}", results.len(), expected.len())
    })?;
    for ((line, outcome), fields) in results.iter().zip(&expected) {
        let record = cli::record(outcome);
        for (field, value) in fields {
            expect(record.get(field) == Some(value), || {
                format!("line {line}: expected {field} = {value} in {record}")
            })?;
        }
    }
    Ok(())
}

fn expect(holds: bool, otherwise: impl FnOnce() -> String) -> Result<(), Failed> {
    if holds { Ok(()) } else { Err(otherwise().into()) }
}

struct Refusal {
    error: Diagnostic,
    line: Option<usize>,
    text: String,
}

/// The outcome of each statement with its line, or the first error.
fn run(path: &Path, files: impl Files + 'static) -> Result<Vec<(usize, Outcome)>, Refusal> {
    // The limits only keep a fault from stalling the whole suite.
    let limits = Limits { timeout: Some(Duration::from_secs(300)), memory: Some(4 << 30), threads: 1 };
    let mut session = Session::new(Options { limits, ..Options::default() }, files);
    let mut execute = || -> Result<_, Diagnostic> {
        let source = session.sources.open(path)?;
        let program = session.load(&source, Purpose::Run).map_err(|mut errors| errors.remove(0))?;
        program
            .statements
            .iter()
            .map(|statement| Ok((session.sources.line(statement.span), session.execute(statement)?)))
            .collect()
    };
    execute().map_err(|error| Refusal {
        line: error.span().map(|span| session.sources.line(span)),
        text: cli::render(&error, &session.sources, false),
        error,
    })
}

/// The disk, on which each source file that parses reads as the printer writes it.
struct Reprinted;

impl Files for Reprinted {
    fn read(&self, path: &Path) -> io::Result<String> {
        let text = Disk.read(path)?;
        if path.extension().is_none_or(|extension| extension != "foal") {
            return Ok(text);
        }
        let (items, errors) = syntax::parse_file(&text, FileId::default());
        Ok(if errors.is_empty() {
            items.iter().map(|item| syntax::print_item(item) + "\n").collect()
        } else {
            text
        })
    }
}
