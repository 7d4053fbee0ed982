//! The commands and their options, with the text of `--help`.

use std::path::PathBuf;

use clap::error::{ContextKind, ContextValue};
use clap::{Args, Parser, Subcommand};

use super::compile::CompileArguments;
use super::import::ImportArguments;
use super::learners::{FeedArguments, RunArguments};
use super::limits::LimitArguments;
use super::queries::LearnArguments;

/// First-order automata and learners: decide formulas, compile them to minimal DFAs, run and verify learners.
#[derive(Parser)]
#[command(
    name = "foal",
    version,
    after_help = "\
Example:
  foal run -e 'check forall x: re\"[01]*\". \"0\" ++ x = x ++ \"0\"'

Exit status:
  0  all is well
  1  a check was false, a run ended on a wrong hypothesis, or verify found a failure
  2  an error in the source, a file or the command line
  3  a limit of memory, time or size was reached"
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Print one JSON object a line for each statement
    #[arg(long, global = true, help_heading = "Output")]
    pub json: bool,
    /// Print the states and the time of each subformula to standard error
    #[arg(long, global = true, help_heading = "Output")]
    pub profile: bool,
    #[command(flatten)]
    pub limits: LimitArguments,
    #[command(flatten)]
    pub runs: RunArguments,
}

impl Arguments {
    /// Those of the process, which ends here if they are wrong or ask for help.
    pub fn read() -> Arguments {
        Arguments::try_parse().unwrap_or_else(|mut error| {
            if let Some(ContextValue::String(word)) = error.get(ContextKind::InvalidSubcommand)
                && is_source_file(word)
            {
                let tip = format!("to execute that file, write `foal run {word}`");
                error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
            }
            error.exit()
        })
    }
}

pub fn is_source_file(argument: &str) -> bool {
    argument.to_ascii_lowercase().ends_with(".foal")
}

#[derive(Subcommand)]
pub enum Command {
    /// Execute all statements of a file, in order
    #[command(after_help = "\
Examples:
  foal run intervals.foal
  foal run intervals.foal -e 'show Closed(\"0\", \"01\")'
  foal run -e 'use numbers' -e 'check exists n: Nat. 7 * n = 91'")]
    Run(Input),
    /// Execute only the `check` statements, and compile or prove every declaration
    #[command(after_help = "Example:\n  foal check intervals.foal --json")]
    Check(Input),
    /// Write the minimal DFA of a predicate, function, family or set
    #[command(after_help = "\
Examples:
  foal compile intervals.foal Closed | dot -Tpdf -o closed.pdf
  foal compile intervals.foal 'Closed(\"0\", \"1\")' -o closed.json
  foal compile 're\"(a|b)*abb\"' -o abb.svg")]
    Compile(CompileArguments),
    /// Translate a Walnut command file to foal source
    #[command(after_help = "Example:\n  foal import proof.txt --home ~/Walnut -o proof.foal")]
    Import(ImportArguments),
    /// Run a learner on your own data, and print each mind change
    #[command(after_help = "\
Examples:
  foal feed examples/feed/identifiers.foal CommonPrefix examples/feed/orders.txt
  cut -d: -f2 connections.log | foal feed examples/feed/ports.foal Range")]
    Feed(FeedArguments),
    /// Learn the automaton of a model or an outside program, from queries
    #[command(after_help = "\
Examples:
  foal learn examples/queries/floats.dot --algorithm lstar --trace
  foal learn --alphabet 1,.,e,- -o floats.svg -- python3 examples/queries/is_float.py
  foal learn --alphabet a,.,/ --exit-status --separator '' -- git check-ref-format '{}'

A program is sent one word a line, its letters separated by spaces, and answers a line 1 or 0.")]
    Learn(LearnArguments),
    /// Enter declarations, statements and expressions at a prompt
    #[command(after_help = "Example:\n  foal repl intervals.foal")]
    Repl {
        /// A source file whose declarations to start with
        file: Option<PathBuf>,
    },
    /// Serve an editor by the Language Server Protocol, on standard input and output
    #[command(after_help = "Example, as the command that the editor starts:\n  foal lsp --timeout 20")]
    Lsp {
        /// Some clients pass this; there is no other transport
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a script that completes foal's commands in a shell
    #[command(after_help = "Example:\n  source <(foal completions bash)")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Input {
    /// The source file, or `-` for standard input
    #[arg(required_unless_present = "texts")]
    pub file: Option<PathBuf>,
    /// Take the file's declarations, and then execute only this text; may be repeated
    #[arg(short = 'e', long = "eval", value_name = "TEXT", allow_hyphen_values = true)]
    pub texts: Vec<String>,
    /// Also write one self-contained page with the verdicts, automata and timelines
    #[arg(long, value_name = "FILE.html")]
    pub report: Option<PathBuf>,
}
