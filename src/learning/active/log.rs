//! The query log: a program's answers, one JSON object a line, from which an interrupted run resumes.

use std::collections::VecDeque;
use std::fs::{File, OpenOptions};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{ProgramSettings, Protocol};
use crate::base::{Diagnostic, Result};

const FORMAT: &str = "foal-query-log";
const VERSION: u64 = 1;

pub struct Log {
    path: PathBuf,
    file: File,
    /// The earlier runs' answers that this one has not used. A word that was rechecked has two.
    answers: FxHashMap<Vec<String>, VecDeque<Vec<String>>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    word: Vec<String>,
    answer: Vec<String>,
}

impl Log {
    /// Creates the log, or reads it. A last line that was cut off is dropped; nothing else is ever changed.
    pub fn open(path: &Path, settings: &ProgramSettings) -> Result<Log> {
        let file = OpenOptions::new().read(true).append(true).create(true).open(path);
        let file = file.map_err(|error| failed(path, error))?;
        let mut bytes = Vec::new();
        (&file).read_to_end(&mut bytes).map_err(|error| failed(path, error))?;
        let mut log = Log { path: path.into(), file, answers: FxHashMap::default() };
        let header = header(settings);
        let mut has_header = false;
        let mut kept = 0;
        for (number, whole) in (1..).zip(bytes.split_inclusive(|&byte| byte == b'\n')) {
            let line = whole.strip_prefix("\u{feff}".as_bytes()).unwrap_or(whole).trim_ascii();
            let error = |why: &str| Diagnostic::error(format!("{}, line {number}: {why}", path.display()));
            let is_last = !whole.ends_with(b"\n");
            if line.is_empty() {
            } else if has_header {
                match serde_json::from_slice::<Entry>(line) {
                    Ok(Entry { word, answer }) => log.answers.entry(word).or_default().push_back(answer),
                    Err(_) if is_last => break,
                    Err(_) => return Err(error("expected a word and its answer")),
                }
            } else if is_last && header.to_string().as_bytes().starts_with(line) {
                break;
            } else if let Some(why) = mismatch(&serde_json::from_slice(line).unwrap_or_default(), &header) {
                return Err(error(&why).hint("give `--log` another file"));
            } else {
                has_header = true;
            }
            kept += whole.len();
        }
        if kept < bytes.len() {
            // Some systems cannot shorten a file through a handle that appends.
            let shortened =
                OpenOptions::new().write(true).open(path).and_then(|file| file.set_len(kept as u64));
            shortened.map_err(|error| failed(path, error))?;
        }
        if bytes[..kept].last().is_some_and(|&last| last != b'\n') {
            log.write_line(String::new())?;
        }
        if !has_header {
            log.write_line(header.to_string())?;
        }
        Ok(log)
    }

    pub fn take(&mut self, word: &[String]) -> Option<Vec<String>> {
        self.answers.get_mut(word)?.pop_front()
    }

    pub fn append(&mut self, word: Vec<String>, answer: Vec<String>) -> Result<()> {
        self.write_line(json!(Entry { word, answer }).to_string())
    }

    /// Unbuffered, so that an answer is kept however the run ends.
    fn write_line(&mut self, line: String) -> Result<()> {
        self.file.write_all((line + "\n").as_bytes()).map_err(|error| failed(&self.path, error))
    }
}

fn header(settings: &ProgramSettings) -> Value {
    let protocol = match settings.protocol {
        Protocol::Word => "word",
        Protocol::EveryStep => "every-step",
        Protocol::Mealy => "mealy",
        Protocol::ExitStatus(_) => "exit-status",
    };
    let ProgramSettings { separator, command, .. } = settings;
    json!({ "format": FORMAT, "version": VERSION, "protocol": protocol, "separator": separator, "command": command })
}

/// Why a log with the header `found` cannot serve a run that would write `wanted`.
fn mismatch(found: &Value, wanted: &Value) -> Option<String> {
    let (key, value) = wanted.as_object()?.iter().find(|&(key, value)| found[key] != *value)?;
    Some(match key.as_str() {
        "format" => "this is not a query log".into(),
        "version" => format!("the log has version {}, and this foal reads {VERSION}", found[key]),
        _ => format!("the log was made with the {key} {}, not {value}", found[key]),
    })
}

fn failed(path: &Path, error: std::io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot use the log {}: {error}", path.display()))
}
