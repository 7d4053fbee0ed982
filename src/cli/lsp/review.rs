//! The part of checking a document that takes automata, on a thread of its own: `require`, `search`, the
//! totality of learners, and the `check` statements.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use serde_json::Value;

use super::analysis::{Level, OpenFile, Texts};
use crate::base::{Diagnostic, Limits, Severity};
use crate::driver::{Outcome, with_large_stack};
use crate::ir::{Statement, StatementKind};

/// For the declarations together and for each `check`, unless `--timeout` says otherwise.
const TIME_LIMIT: Duration = Duration::from_secs(5);

/// Dropping it stops the work, and nothing is delivered afterwards.
pub struct Review {
    recipient: Arc<Recipient>,
    interruption: Arc<AtomicBool>,
}

type Delivery = Box<dyn Fn(&[Value]) + Send>;

/// Where findings go; nowhere once the review is called off.
struct Recipient(Mutex<Option<Delivery>>);

impl Review {
    /// Gives `deliver` all that has been found, each time that there is more.
    pub fn start(
        texts: Texts,
        uri: &str,
        text: &Arc<str>,
        limits: Limits,
        deliver: impl Fn(&[Value]) + Send + 'static,
    ) -> Review {
        let limits = Limits { timeout: limits.timeout.or(Some(TIME_LIMIT)), threads: 1, ..limits };
        let file = OpenFile::new(texts, uri, text, limits);
        let recipient = Arc::new(Recipient(Mutex::new(Some(Box::new(deliver)))));
        let review =
            Review { recipient: recipient.clone(), interruption: file.session.budget().interruption() };
        // If the system refuses a thread, the editor still has the quick analysis.
        _ = thread::Builder::new().spawn(move || with_large_stack(|| examine(file, &recipient)));
        review
    }
}

impl Drop for Review {
    fn drop(&mut self) {
        *self.recipient.0.lock().unwrap_or_else(PoisonError::into_inner) = None;
        self.interruption.store(true, Ordering::Relaxed);
    }
}

impl Recipient {
    fn deliver(&self, findings: &[Value]) {
        if let Some(deliver) = &*self.0.lock().unwrap_or_else(PoisonError::into_inner) {
            deliver(findings);
        }
    }

    fn is_gone(&self) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).is_none()
    }
}

fn examine(mut file: OpenFile, recipient: &Recipient) {
    /// Each delivery repeats the earlier findings, so their number is bounded.
    const MOST_FINDINGS: usize = 100;
    let program = match file.session.prove(&file.source) {
        Ok(program) => program,
        Err(errors) => {
            return recipient.deliver(&errors.iter().map(|error| file.error(error)).collect::<Vec<_>>());
        }
    };
    let mut findings = Vec::new();
    for statement in &program.statements {
        // This withdraws an interruption, so the recipient is looked at afterwards.
        file.session.restart();
        if recipient.is_gone() || findings.len() == MOST_FINDINGS {
            return;
        }
        if let Some(finding) = finding(&mut file, statement) {
            findings.push(finding);
            recipient.deliver(&findings);
        }
    }
}

/// What is to be said of a statement: nothing unless it is a `check` that is not seen to hold.
fn finding(file: &mut OpenFile, statement: &Statement) -> Option<Value> {
    if !matches!(statement.kind, StatementKind::Check { .. }) {
        return None;
    }
    match file.session.execute(statement) {
        Ok(Outcome::Check { verdict, .. }) if !verdict.holds => {
            let witness = verdict.witness_text().map(|text| format!("; counterexample: {text}"));
            let warning = Diagnostic::error(format!("this is false{}", witness.unwrap_or_default()));
            Some(file.diagnostic(&warning.at(statement.span), Level::Warning))
        }
        Ok(_) => None,
        Err(error) if error.severity() == Severity::Limit => {
            let note = Diagnostic::limit(format!("not decided here: {error}")).at(statement.span);
            Some(file.error(&note.hint("`foal check` takes as long as it needs")))
        }
        Err(error) => Some(file.error(&error)),
    }
}
