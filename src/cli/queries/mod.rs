//! `foal learn`.

pub mod report;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum};

use super::limits::seconds;
use super::{Context, Halt, output};
use crate::base::{Diagnostic, Machine, MachineKind, Meter};
use crate::driver::Strategy;
use crate::formats::{self, Format};
use crate::learning::active::{ProgramSettings, Protocol, Testing};

/// How many words a hypothesis must pass by default, if the program stays running and if it does not.
const TEST_WORDS: [usize; 2] = [20_000, 1_000];
/// The regular expression of a result is shown if it has at most so many states, and so many characters.
const SHOWN_EXPRESSION: (usize, usize) = (40, 100);

#[derive(Args)]
pub struct LearnArguments {
    /// A DFA, Moore machine or Mealy machine in DOT, or any automaton that `load` reads
    #[arg(required_unless_present_any = ["command", "alphabet"], conflicts_with = "ProgramArguments")]
    model: Option<PathBuf>,
    /// The learner [default: tree, or tests if any is given]
    #[arg(long, value_enum)]
    algorithm: Option<AlgorithmName>,
    /// A word of the distinguishing set, its letters separated by spaces; may be repeated
    #[arg(long = "test", value_name = "WORD", allow_hyphen_values = true)]
    tests: Vec<String>,
    /// A query is answered after each of its letters
    #[arg(long)]
    every_step: bool,
    /// Save the machine, as .dot, .svg or .json
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    program: ProgramArguments,
}

#[derive(Clone, Copy, ValueEnum)]
enum AlgorithmName {
    /// A discrimination tree: the fewest membership queries
    Tree,
    /// Angluin's table: the fewest equivalence queries
    Lstar,
    /// Membership queries alone, with a distinguishing set that is computed from the model
    Tests,
}

#[derive(Args)]
#[command(next_help_heading = "Outside programs")]
struct ProgramArguments {
    /// The letters, separated by commas; may be repeated. `ACK(1,0)` is one letter, and so is a comma alone
    #[arg(long, value_name = "A,B", requires = "command", allow_hyphen_values = true)]
    alphabet: Vec<String>,
    /// It answers an output for each letter, separated by tabs or else by spaces
    #[arg(long, conflicts_with = "exit_status")]
    mealy: bool,
    /// Run it once a word, which is its input and replaces {} in its arguments; status 0 accepts
    #[arg(long, conflicts_with = "every_step")]
    exit_status: bool,
    /// The statuses that reject; any other is an error
    #[arg(long, value_name = "N,M", value_delimiter = ',', default_value = "1", requires = "exit_status")]
    reject_status: Vec<i32>,
    /// What stands between the letters of a word [default: a space]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    separator: Option<String>,
    /// How long one answer may take
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "10")]
    answer_timeout: Duration,
    /// Keep every answer in this file, and resume from those that it holds
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Ask each counterexample a second time even with --log, to catch unreliable answers
    #[arg(long, requires = "log")]
    recheck: bool,
    /// About how many words a hypothesis must pass [default: 20000, or 1000 with --exit-status]
    #[arg(long, value_name = "N")]
    test_words: Option<usize>,
    /// Test until a wrong hypothesis would need more than so many further states
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(..=64))]
    extra_states: u8,
    /// Give up on a target with more states
    #[arg(long, value_name = "N", default_value_t = 1000)]
    max_states: usize,
    /// The program and its arguments; no shell is involved
    #[arg(last = true, requires = "alphabet")]
    command: Vec<String>,
}

impl Context {
    pub(super) fn learn(&mut self, arguments: &LearnArguments) -> Result<(), Halt> {
        let LearnArguments { model, program, every_step, output: file, .. } = arguments;
        let strategy = arguments.strategy()?;
        self.check_destination(file.as_deref())?;
        let (title, learning) = match model {
            Some(path) => {
                (path.display().to_string(), self.session.learn_model(path, &strategy, *every_step)?)
            }
            None => {
                let (settings, testing) =
                    (program.settings(*every_step), program.testing(self.session.options().runs.seed));
                (
                    program.command.join(" "),
                    self.session.learn_program(settings, &strategy, testing, program.max_states)?,
                )
            }
        };
        let (machine, meter) = (&learning.learnt.machine, Meter::new(self.session.budget().clone()));
        let summary = match self.json {
            true => report::record(&learning).to_string(),
            false => report::plain(&learning, &title, self.output.palette) + &expression(machine, &meter),
        };
        // The machine may have taken hours, so it is saved even if nobody reads the summary, and printed if
        // it cannot be saved.
        let printed = match file.as_deref() == Some(Path::new("-")) {
            true => {
                output::to_standard_error(&(summary + "\n"));
                Ok(())
            }
            false => self.output.line(summary),
        };
        if let Some(file) = file {
            let text = formats::write_machine(machine, Format::of_path(file).unwrap_or_default(), &meter);
            if let Err(halt) =
                text.map_err(Halt::from).and_then(|text| self.output.deliver(&text, Some(file)))
            {
                output::to_standard_error(&formats::write_machine(machine, Format::Dot, &meter)?);
                return Err(halt);
            }
        }
        Ok(printed?)
    }
}

/// A further line with a DFA's regular expression, if that is short.
fn expression(machine: &Machine, meter: &Meter) -> String {
    let is_small = machine.kind == MachineKind::Dfa && machine.size() <= SHOWN_EXPRESSION.0;
    let text = is_small.then(|| formats::write_machine(machine, Format::Regex, meter).ok()).flatten();
    let short = text.filter(|text| text.len() <= SHOWN_EXPRESSION.1);
    short.map(|text| format!("\n  {}", text.trim_end())).unwrap_or_default()
}

impl LearnArguments {
    fn strategy(&self) -> Result<Strategy, Diagnostic> {
        let tests = self.tests.iter().map(|test| test.split_whitespace().map(String::from).collect());
        match (self.algorithm, self.tests.is_empty()) {
            (Some(AlgorithmName::Lstar), true) => Ok(Strategy::LStar),
            (Some(AlgorithmName::Tree) | None, true) => Ok(Strategy::Tree),
            (Some(AlgorithmName::Tests) | None, _) => Ok(Strategy::Tests(tests.collect())),
            _ => Err(Diagnostic::error("only `--algorithm tests` takes `--test`")),
        }
    }
}

impl ProgramArguments {
    fn settings(&self, every_step: bool) -> ProgramSettings {
        let protocol = match (self.exit_status, self.mealy, every_step) {
            (true, ..) => Protocol::ExitStatus(self.reject_status.clone()),
            (_, true, _) => Protocol::Mealy,
            (.., true) => Protocol::EveryStep,
            _ => Protocol::Word,
        };
        ProgramSettings {
            command: self.command.clone(),
            letters: self.alphabet.iter().flat_map(|list| letters(list)).collect(),
            protocol,
            separator: self.separator.clone().unwrap_or(" ".into()),
            patience: self.answer_timeout,
            log: self.log.clone(),
        }
    }

    fn testing(&self, seed: u64) -> Testing {
        let words = self.test_words.unwrap_or(TEST_WORDS[usize::from(self.exit_status)]);
        Testing {
            words,
            extra_states: self.extra_states.into(),
            seed,
            recheck: self.recheck || self.log.is_none(),
        }
    }
}

/// Splits a list at the commas outside a name's own brackets. `a, b` has two plain letters, but a space
/// alone is a letter too.
fn letters(list: &str) -> Vec<String> {
    if list == "," {
        return vec![list.into()];
    }
    let is_open = |name: &str| name.trim().len() > 1 && name.matches('(').count() > name.matches(')').count();
    let mut names: Vec<String> = Vec::new();
    for piece in list.split(',') {
        match names.last_mut().filter(|name| is_open(name)) {
            Some(name) => name.extend([",", piece]),
            None => names.push(piece.into()),
        }
    }
    names.into_iter().map(|name| if name.trim().is_empty() { name } else { name.trim().into() }).collect()
}

#[cfg(test)]
mod tests {
    use super::letters;

    #[test]
    fn a_name_keeps_the_commas_in_its_brackets() {
        assert_eq!(letters("a, ACK(1,f(2,3)),(,), ,b"), ["a", "ACK(1,f(2,3))", "(", ")", " ", "b"]);
        assert_eq!(letters(","), [","]);
    }
}
