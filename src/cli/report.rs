//! Outcomes as people read them.

use super::learners;
use super::output::Palette;
use crate::base::{Value, counted};
use crate::driver::{Outcome, Sources, Summary, Verdict};
use crate::ir::Statement;

/// The most characters of a statement that are repeated above its outcome.
const TITLE_WIDTH: usize = 96;

/// A statement's text on one line, without its keyword.
pub fn title(statement: &Statement, sources: &Sources) -> String {
    let text = sources.excerpt(statement.span, TITLE_WIDTH);
    text.trim_start_matches(|letter: char| letter.is_ascii_alphabetic()).trim_start().to_owned()
}

/// The lines for an outcome, without a final line break.
pub fn plain(outcome: &Outcome, title: &str, palette: Palette) -> String {
    match outcome {
        Outcome::Check { label, verdict } => check(label.as_deref().unwrap_or(title), verdict, palette),
        Outcome::Value(None) => format!("{title} is {}", palette.strong("undefined")),
        Outcome::Value(Some(value)) if value.to_string() == title => palette.strong(value),
        Outcome::Value(Some(truth @ Value::Bool(_))) => format!("{title} is {}", palette.strong(truth)),
        Outcome::Value(Some(value)) => format!("{title} = {}", palette.strong(value)),
        Outcome::Set(summary) => format!("{title}\n  {}", members(summary, palette).join("\n  ")),
        Outcome::Family(analysis) => learners::analysis::family(analysis, title, palette),
        Outcome::Learner(analysis) => learners::analysis::learner(analysis, title, palette),
        Outcome::Learn(learning) => super::queries::report::plain(learning, title, palette),
        Outcome::Run(run) => learners::run::plain(run, title, palette),
        Outcome::Verify(verification) => learners::verification::plain(verification, title, palette),
    }
}

fn check(title: &str, verdict: &Verdict, palette: Palette) -> String {
    let mark = if verdict.holds { palette.good("✓") } else { palette.bad("✗") };
    match witness(verdict, palette) {
        Some(witness) => format!("{mark} {title}\n  {witness}"),
        None => format!("{mark} {title}"),
    }
}

pub fn witness(verdict: &Verdict, palette: Palette) -> Option<String> {
    let role = if verdict.holds { "example:" } else { "counterexample:" };
    Some(format!("{} {}", palette.faint(role), palette.strong(verdict.witness_text()?)))
}

/// A line with a set's first members, and one with its sizes.
pub fn members(summary: &Summary, palette: Palette) -> [String; 2] {
    let mut members: Vec<String> = summary.first.iter().map(Value::to_string).collect();
    if summary.size != Some(members.len().into()) {
        members.push("…".to_owned());
    }
    let size = summary.size.as_ref().map_or("infinite".to_owned(), |size| counted(size, "member"));
    let figures = palette.faint(format!("{size}, {}", counted(summary.states, "state")));
    [palette.strong(format!("{{{}}}", members.join(", "))), figures]
}
