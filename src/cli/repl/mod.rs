//! `foal repl`: reads an entry, executes it, and keeps its declarations.

mod commands;
mod draw;
mod prompt;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use prompt::Prompt;

use super::{Context, Halt, Status, json, progress, report};
use crate::base::{Diagnostic, Shape};
use crate::driver::{Outcome, Purpose, Source};
use crate::ir::{Statement, StatementKind, Subject};
use crate::syntax::{self, Token};

struct Repl<'a> {
    context: &'a mut Context,
    /// What `:load` alone reads again.
    last_file: Option<PathBuf>,
    has_quit: bool,
}

impl Context {
    pub(super) fn repl(&mut self, file: Option<&Path>) -> Result<(), Halt> {
        let mut repl = Repl { context: self, last_file: file.map(Path::to_owned), has_quit: false };
        let is_typed = io::stdin().is_terminal();
        if is_typed {
            let interruption = repl.context.session.budget().interruption();
            signal_hook::flag::register(signal_hook::consts::SIGINT, interruption)?;
        }
        if let Some(file) = file {
            repl.attempt(|repl| repl.context.declare(file))?;
        }
        if is_typed { repl.converse() } else { repl.read_script() }
    }
}

impl Repl<'_> {
    fn converse(&mut self) -> Result<(), Halt> {
        let palette = self.context.output.palette;
        let greeting =
            concat!("foal ", env!("CARGO_PKG_VERSION"), ". Type :help for help, and Ctrl-D to leave.");
        self.context.output.line(palette.faint(greeting))?;
        let mut prompt = Prompt::new(palette)?;
        while !self.has_quit {
            self.context.session.restart();
            let names = self.context.session.definitions().into_iter().map(|definition| definition.name);
            drop(progress::erase());
            let Some(entry) = prompt.read(names.collect())? else { break };
            self.attempt(|repl| repl.enter(&entry))?;
        }
        // Someone who types has seen each failure already.
        self.context.status = Status::Success;
        Ok(())
    }

    /// Takes the entries from a pipe or a file, without prompting.
    fn read_script(&mut self) -> Result<(), Halt> {
        let mut entry = String::new();
        for line in io::stdin().lines() {
            entry += &line.map_err(|error| Diagnostic::error(format!("cannot read the input: {error}")))?;
            entry.push('\n');
            if !is_unfinished(&entry) {
                self.attempt(|repl| repl.enter(&std::mem::take(&mut entry)))?;
            }
            if self.has_quit {
                break;
            }
        }
        self.attempt(|repl| repl.enter(&entry))
    }

    /// Runs a step with the limits set afresh. Its errors are printed and end nothing.
    fn attempt(&mut self, step: impl FnOnce(&mut Self) -> Result<(), Halt>) -> Result<(), Halt> {
        self.context.session.restart();
        match step(self) {
            Err(Halt::Errors(errors)) => self.context.complain(&errors),
            other => other?,
        }
        Ok(())
    }

    fn enter(&mut self, entry: &str) -> Result<(), Halt> {
        let entry = entry.trim_start_matches('\u{feff}').trim();
        if let Some(command) = entry.strip_prefix(':') {
            return self.command(command);
        }
        if matches!(entry, "help" | "quit" | "exit") && self.definition(entry).is_none() {
            return self.command(if entry == "help" { "help" } else { "quit" });
        }
        match syntax::tokens(entry).find(|(token, _)| *token != Token::Comment) {
            None => Ok(()),
            Some((_, first)) if syntax::ITEMS.contains(&&entry[first.clone()]) => {
                let source = self.context.session.sources.add("<input>", entry);
                self.run(&source)
            }
            Some((_, first)) if &entry[first.clone()] == "let" && !has_keyword(entry, "in") => {
                let error = Diagnostic::error("`let` names a value only within an expression");
                Err(error
                    .hint("declare it: `const n = 3`, `fn w: Bin = \"01\"` or `type S = {\"0\"}`")
                    .into())
            }
            Some(_) => self.show(entry),
        }
    }

    fn run(&mut self, source: &Source) -> Result<(), Halt> {
        let program = self.context.session.load(source, Purpose::Run)?;
        program.statements.iter().try_for_each(|statement| self.context.execute(statement))
    }

    /// Shows a bare expression, and a sentence's witness too.
    fn show(&mut self, expression: &str) -> Result<(), Halt> {
        let Context { session, output, .. } = self.context;
        let subject = session.subject(expression, None)?;
        let (span, is_sentence) = match &subject {
            Subject::Term(term) => (term.span, term.shape == Shape::Bool),
            Subject::Set(set, _) => (set.span, false),
        };
        let outcome = session.execute(&Statement { span, kind: StatementKind::Show(subject) })?;
        if self.context.json {
            return Ok(output.line(json::record(&outcome))?);
        }
        match &outcome {
            Outcome::Value(Some(value)) => output.line(output.palette.strong(value))?,
            Outcome::Set(summary) => output.line(report::members(summary, output.palette).join("\n"))?,
            _ => output.line(output.palette.strong("undefined"))?,
        }
        if is_sentence
            && let Some(witness) = report::witness(&session.decide(expression, None)?, output.palette)
        {
            output.line(format!("  {witness}"))?;
        }
        Ok(())
    }
}

fn has_keyword(entry: &str, keyword: &str) -> bool {
    syntax::tokens(entry).any(|(_, range)| &entry[range] == keyword)
}

/// Whether an entry goes on in the next line. A command's argument may be a path, which no rule fits.
fn is_unfinished(entry: &str) -> bool {
    !entry.trim_start().starts_with(':') && syntax::is_incomplete(entry)
}
