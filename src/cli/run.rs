//! `foal run` and `foal check`.

use super::arguments::Input;
use super::{Context, Halt, Status, json, report};
use crate::driver::{Outcome, Program, Purpose};
use crate::ir::{Statement, StatementKind};

impl Context {
    /// Nothing is executed unless all the input is free of errors.
    pub(super) fn run(&mut self, input: &Input, purpose: Purpose) -> Result<(), Halt> {
        let mut program = Program::default();
        if let Some(path) = &input.file {
            let source = self.open(path)?;
            match (input.texts.is_empty(), purpose) {
                (true, _) => program = self.session.load(&source, purpose)?,
                (false, Purpose::Run) => _ = self.session.load(&source, Purpose::Declare)?,
                (false, _) => _ = self.session.load(&source, purpose)?,
            }
        }
        for text in &input.texts {
            let source = self.session.sources.add("<-e>", text);
            let more = self.session.load(&source, purpose)?;
            program.statements.extend(more.statements);
            program.families.extend(more.families);
        }
        program.statements.retain(|statement| {
            purpose == Purpose::Run || matches!(statement.kind, StatementKind::Check { .. })
        });
        if let Some(file) = &input.report {
            self.check_destination(Some(file))?;
            let title = input.file.as_ref().map_or("foal".into(), |path| path.display().to_string());
            return self.run_with_report(&program, &title, file);
        }
        program.statements.iter().try_for_each(|statement| self.execute(statement))
    }

    /// Executes a statement and prints what it found.
    pub(super) fn execute(&mut self, statement: &Statement) -> Result<(), Halt> {
        let outcome = self.session.execute(statement)?;
        self.print(statement, &outcome)
    }

    /// Prints an outcome, and raises the exit status for it.
    pub(super) fn print(&mut self, statement: &Statement, outcome: &Outcome) -> Result<(), Halt> {
        if outcome.is_failure() {
            self.status = self.status.max(Status::Refuted);
        }
        if self.json {
            return Ok(self.output.line(json::record(outcome))?);
        }
        let title = report::title(statement, &self.session.sources);
        Ok(self.output.line(report::plain(outcome, &title, self.output.palette))?)
    }
}
