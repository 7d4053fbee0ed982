//! An outside program as a teacher.

use std::path::PathBuf;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::log::Log;
use super::process::{Conversation, Failure, run_once};
use super::{Teacher, spell};
use crate::base::{Alphabet, Diagnostic, Letter, Machine, MachineKind, Meter, Result};

/// How a program is asked, and how it answers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// It reads a word a line, and answers a line `1` or `0`.
    Word,
    /// It answers `1` or `0` after every letter, in one line; for the empty word, once.
    EveryStep,
    /// It answers an output for every letter, in one line, separated by tabs or else by spaces.
    Mealy,
    /// It is run once a word, which is its input and replaces `{}` in its arguments. Status 0 accepts, and
    /// these reject.
    ExitStatus(Vec<i32>),
}

#[derive(Clone, Debug)]
pub struct ProgramSettings {
    /// The program, and its arguments.
    pub command: Vec<String>,
    pub letters: Vec<String>,
    pub protocol: Protocol,
    /// What stands between the letters of a word.
    pub separator: String,
    /// How long one answer may take.
    pub patience: Duration,
    /// Where answers are kept, and found again by a later run.
    pub log: Option<PathBuf>,
}

/// A teacher that asks a program. Whatever is not a clear answer is an error, and never a rejection.
pub struct Program {
    settings: ProgramSettings,
    signature: Machine,
    /// The inputs' names.
    letters: Vec<String>,
    output_numbers: FxHashMap<String, u32>,
    /// Started by the first word that the log does not hold.
    conversation: Option<Conversation>,
    log: Option<Log>,
    answers_from_log: u64,
}

impl Program {
    pub fn new(settings: ProgramSettings) -> Result<Program> {
        let ProgramSettings { letters, separator, .. } = &settings;
        let is_unclear = |letter: &&String| {
            letter.is_empty()
                || letter.contains(['\n', '\r'])
                || (!separator.is_empty() && letter.contains(separator))
        };
        if let Some(letter) = letters.iter().find(is_unclear) {
            return Err(Diagnostic::error(format!("{letter:?} cannot be a letter"))
                .hint("a letter is not empty, and holds neither a line break nor the separator"));
        }
        if separator.contains(['\n', '\r']) && !matches!(settings.protocol, Protocol::ExitStatus(_)) {
            return Err(Diagnostic::error(
                "a word is sent as one line, so the separator cannot be a line break",
            ));
        }
        let alphabet: Alphabet = letters.iter().map(|name| Letter::named(name)).collect();
        let (kind, outputs) = match settings.protocol {
            Protocol::Mealy => (MachineKind::Mealy, Vec::new()),
            _ => (MachineKind::Dfa, Machine::verdicts()),
        };
        let inputs = alphabet.letters().iter().map(|&letter| vec![Some(letter)]).collect();
        Ok(Program {
            letters: alphabet.letters().iter().map(|letter| letter.name()).collect(),
            output_numbers: outputs.iter().cloned().zip(0..).collect(),
            signature: Machine { kind, inputs, outputs, next: Vec::new(), emitted: Vec::new() },
            conversation: None,
            log: settings.log.as_ref().map(|path| Log::open(path, &settings)).transpose()?,
            answers_from_log: 0,
            settings,
        })
    }

    pub fn answers_from_log(&self) -> u64 {
        self.answers_from_log
    }

    /// The program's answer, cut into outputs, or what it did instead.
    fn ask(
        &mut self,
        word: &[String],
        meter: &Meter,
    ) -> Result<std::result::Result<Vec<String>, Diagnostic>> {
        let ProgramSettings { command, protocol, separator, patience, .. } = &self.settings;
        let text = word.join(separator);
        let answer = if let Protocol::ExitStatus(rejecting) = protocol {
            let arguments = command.iter().skip(1).map(|argument| argument.replace("{}", &text));
            let command: Vec<String> = command.iter().take(1).cloned().chain(arguments).collect();
            run_once(&command, text + "\n", *patience, meter)?.and_then(|status| match status.code() {
                Some(0) => Ok("1".into()),
                Some(code) if rejecting.contains(&code) => Ok("0".into()),
                _ => Err(Failure::Ended(Some(status))),
            })
        } else {
            let conversation = match &mut self.conversation {
                Some(conversation) => conversation,
                none => none.insert(Conversation::start(command)?),
            };
            conversation.ask(text + "\n", *patience, meter)?
        };
        Ok(answer.map(|line| self.fields(&line, word.len())).map_err(|failure| self.explained(failure)))
    }

    fn fields(&self, line: &str, letters: usize) -> Vec<String> {
        let line = line.trim_start_matches('\u{feff}');
        let fields: Vec<&str> = match self.settings.protocol {
            Protocol::Mealy if line.contains('\t') && letters > 1 => line.split('\t').collect(),
            Protocol::Mealy if letters > 1 => line.split_whitespace().collect(),
            Protocol::EveryStep => line.split_whitespace().collect(),
            _ => vec![line],
        };
        fields.into_iter().map(|field| field.trim().into()).collect()
    }

    fn explained(&self, failure: Failure) -> Diagnostic {
        let per_word = matches!(self.settings.protocol, Protocol::ExitStatus(_));
        match failure {
            Failure::TimedOut => {
                Diagnostic::error(format!("gave no answer within {:?}", self.settings.patience)).hint(
                    if per_word {
                        "`--answer-timeout` sets the wait"
                    } else {
                        "it must flush its output after each line; `--answer-timeout` sets the wait"
                    },
                )
            }
            Failure::Ended(Some(status)) => {
                Diagnostic::error(format!("ended ({status})")).hint(if per_word {
                    "status 0 accepts and 1 rejects; `--reject-status` names others that reject"
                } else {
                    "it must answer line after line; `--exit-status` runs it once for each word instead"
                })
            }
            Failure::Ended(None) => Diagnostic::error("closed its input or output"),
            Failure::Garbled(what) => Diagnostic::error(format!("answered {what}")),
        }
    }

    fn checked(&self, answer: Vec<String>, letters: usize) -> Result<Vec<String>> {
        let count = if self.answers_every_step() { letters.max(1) } else { 1 };
        let is_output =
            |field: &String| self.signature.kind == MachineKind::Mealy || field == "0" || field == "1";
        if answer.len() == count && answer.iter().all(is_output) {
            return Ok(answer);
        }
        let shown: String = answer.join(" ").chars().take(80).collect();
        Err(Diagnostic::error(format!("answered {shown:?}")).hint(match self.settings.protocol {
            Protocol::Mealy => format!("expected {count} outputs, separated by tabs or else by spaces"),
            Protocol::EveryStep => format!("expected {count} answers `1` or `0`, separated by spaces"),
            _ => "expected `1` or `0`; for other answers see `--every-step` and `--mealy`".into(),
        }))
    }
}

impl Teacher for Program {
    fn signature(&self) -> &Machine {
        &self.signature
    }

    fn answers_every_step(&self) -> bool {
        matches!(self.settings.protocol, Protocol::EveryStep | Protocol::Mealy)
    }

    fn answer(&mut self, word: &[u32], outputs: &mut Vec<u32>, meter: &Meter) -> Result<()> {
        let names: Vec<String> = word.iter().map(|&letter| self.letters[letter as usize].clone()).collect();
        let logged = self.log.as_mut().and_then(|log| log.take(&names));
        let is_logged = logged.is_some();
        let answer = match logged {
            Some(answer) => Ok(answer),
            None => self.ask(&names, meter)?,
        };
        let answer = answer.and_then(|answer| self.checked(answer, word.len())).map_err(|error| {
            let who = if is_logged { "the log" } else { "the program" };
            let which = if word.is_empty() { "the empty word" } else { "the word" };
            error.reworded(format!("on {which} {}, {who} {error}", spell(&self.signature, word)))
        })?;
        match &mut self.log {
            Some(_) if is_logged => self.answers_from_log += 1,
            Some(log) => log.append(names, answer.clone())?,
            None => {}
        }
        outputs.extend(answer.into_iter().map(|name| {
            *self.output_numbers.entry(name).or_insert_with_key(|name| {
                self.signature.outputs.push(name.clone());
                self.signature.outputs.len() as u32 - 1
            })
        }));
        Ok(())
    }
}
