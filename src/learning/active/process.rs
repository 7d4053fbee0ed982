//! Child processes that are started without a shell, and never waited for beyond a deadline.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread;
use std::time::{Duration, Instant};

use crate::base::{Diagnostic, Meter, Result};

/// The longest line that a program may answer.
const MAX_LINE: u64 = 1 << 24;
/// The longest wait between two looks at the budget.
const GLANCE: Duration = Duration::from_millis(50);
/// How long a program gets to end once its input or output is closed.
const GRACE: Duration = Duration::from_millis(500);

/// Why a program gave no answer.
pub enum Failure {
    TimedOut,
    /// None if it closed its output but kept running.
    Ended(Option<ExitStatus>),
    /// What is wrong with its output.
    Garbled(&'static str),
}

/// A child that is killed, if it still runs, when this is dropped.
struct Process(Child);

impl Process {
    fn start(command: &[String], output: Stdio) -> Result<Process> {
        let (program, arguments) =
            command.split_first().ok_or_else(|| Diagnostic::error("no command was given"))?;
        let child = Command::new(program).args(arguments).stdin(Stdio::piped()).stdout(output).spawn();
        child.map(Process).map_err(|error| {
            Diagnostic::error(format!("cannot start `{program}`: {error}"))
                .hint("no shell is involved: give the program and each argument separately, after `--`")
        })
    }

    /// None if it still runs after `patience`.
    fn wait(&mut self, patience: Duration, meter: &Meter) -> Result<Option<ExitStatus>> {
        let started = Instant::now();
        loop {
            let status =
                self.0.try_wait().map_err(|error| Diagnostic::error(format!("lost the program: {error}")))?;
            if status.is_some() || started.elapsed() > patience {
                return Ok(status);
            }
            meter.budget().check(0)?;
            thread::sleep((started.elapsed() / 8).clamp(Duration::from_micros(100), GLANCE));
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Runs a command to its end, with `line` as its input.
pub fn run_once(
    command: &[String],
    line: String,
    patience: Duration,
    meter: &Meter,
) -> Result<std::result::Result<ExitStatus, Failure>> {
    let mut process = Process::start(command, Stdio::null())?;
    // A program need not read its input, so a failed write is no error, and must not block.
    let input = process.0.stdin.take();
    thread::spawn(move || input.map(|mut input| input.write_all(line.as_bytes())));
    Ok(process.wait(patience, meter)?.ok_or(Failure::TimedOut))
}

/// A long-lived program that answers each line with a line.
pub struct Conversation {
    process: Process,
    /// To the thread that owns the pipes, so that neither writing nor reading can block the caller.
    questions: Option<Sender<String>>,
    answers: Receiver<std::result::Result<String, Failure>>,
}

impl Conversation {
    pub fn start(command: &[String]) -> Result<Conversation> {
        let mut process = Process::start(command, Stdio::piped())?;
        let pipes = process.0.stdin.take().zip(process.0.stdout.take());
        let ((questions, inbox), (outbox, answers)) = (channel::<String>(), channel());
        thread::spawn(move || {
            let (mut input, output) = pipes?;
            let mut output = BufReader::new(output);
            inbox.iter().try_for_each(|line| outbox.send(exchange(&line, &mut input, &mut output)).ok())
        });
        Ok(Conversation { process, questions: Some(questions), answers })
    }

    pub fn ask(
        &mut self,
        line: String,
        patience: Duration,
        meter: &Meter,
    ) -> Result<std::result::Result<String, Failure>> {
        let started = Instant::now();
        let _ = self.questions.as_ref().map(|questions| questions.send(line));
        loop {
            meter.budget().check(0)?;
            match self.answers.recv_timeout(GLANCE.min(patience)) {
                Ok(Err(Failure::Ended(_))) | Err(RecvTimeoutError::Disconnected) => {
                    return Ok(Err(Failure::Ended(self.process.wait(GRACE, meter)?)));
                }
                Ok(answer) => return Ok(answer),
                Err(RecvTimeoutError::Timeout) if started.elapsed() >= patience => {
                    return Ok(Err(Failure::TimedOut));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }
}

/// Closes the program's input, and lets it end by itself.
impl Drop for Conversation {
    fn drop(&mut self) {
        self.questions = None;
        let _ = self.process.wait(GRACE, &Meter::default());
    }
}

fn exchange(
    line: &str,
    input: &mut impl Write,
    output: &mut BufReader<impl Read>,
) -> std::result::Result<String, Failure> {
    input.write_all(line.as_bytes()).map_err(|_| Failure::Ended(None))?;
    let mut answer = Vec::new();
    let length = output.take(MAX_LINE).read_until(b'\n', &mut answer).map_err(|_| Failure::Ended(None))?;
    match answer.last() {
        Some(b'\n') if !output.buffer().is_empty() => Err(Failure::Garbled("more than one line")),
        Some(b'\n') => String::from_utf8(answer).map_err(|_| Failure::Garbled("bytes that are not UTF-8")),
        _ if length as u64 == MAX_LINE => Err(Failure::Garbled("a line of over 16 MiB")),
        _ => Err(Failure::Ended(None)),
    }
}
