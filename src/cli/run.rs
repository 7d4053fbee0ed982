//! `foal run` and `foal check`.

use super::arguments::Input;
use super::{Context, Halt, Status, json, report};
use crate::driver::Purpose;
use crate::ir::{Statement, StatementKind};

impl Context {
    /// Nothing is executed unless all the input is free of errors.
    pub(super) fn run(&mut self, input: &Input, purpose: Purpose) -> Result<(), Halt> {
        let mut statements = Vec::new();
        if let Some(path) = &input.file {
            let source = self.open(path)?;
            match (input.texts.is_empty(), purpose) {
                (true, _) => statements = self.session.load(&source, purpose)?.statements,
                (false, Purpose::Run) => _ = self.session.load(&source, Purpose::Declare)?,
                (false, _) => _ = self.session.load(&source, purpose)?,
            }
        }
        for text in &input.texts {
            let source = self.session.sources.add("<-e>", text);
            statements.extend(self.session.load(&source, purpose)?.statements);
        }
        statements.retain(|statement| {
            purpose == Purpose::Run || matches!(statement.kind, StatementKind::Check { .. })
        });
        statements.iter().try_for_each(|statement| self.execute(statement))
    }

    /// Executes a statement and prints what it found.
    pub(super) fn execute(&mut self, statement: &Statement) -> Result<(), Halt> {
        let outcome = self.session.execute(statement)?;
        if outcome.is_failure() {
            self.status = self.status.max(Status::Refuted);
        }
        if self.json {
            return Ok(self.output.line(json::record(&outcome))?);
        }
        let title = report::title(statement, &self.session.sources);
        Ok(self.output.line(report::plain(&outcome, &title, self.output.palette))?)
    }
}
