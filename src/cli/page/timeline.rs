//! A run from left to right: a column for each round, and a band for each hypothesis.

use std::collections::BTreeSet;

use crate::base::{Value, counted, shortened};
use crate::cli::learners::run::record_name;
use crate::formats::svg::escape;
use crate::learning::limit::{Run, Step};

/// A long run shows so many rounds at its start, and so many of its first and of its last mind changes.
const FIRST_ROUNDS: usize = 32;
const CHANGES: usize = 24;
/// The most characters of a value, and the most questions of a round.
const WIDTH: usize = 40;
const QUESTIONS: usize = 6;

/// Rounds that follow one another: one that is shown, or several that are left out.
struct Column<'a> {
    rounds: std::ops::Range<usize>,
    step: Option<&'a Step>,
}

pub fn table(run: &Run) -> String {
    let steps: Vec<&Step> = [&run.start].into_iter().chain(run.trace.iter().flatten()).collect();
    // For each round, the one since which its hypothesis has stood.
    let mut since: Vec<usize> = vec![0];
    for (round, step) in steps.iter().enumerate().skip(1) {
        let last = since[round - 1];
        since.push(if step.guess.is_some() && step.guess != steps[last].guess { round } else { last });
    }
    let columns = columns(&steps, &since);
    let row = |name: &str, cell: &dyn Fn(usize, &Step) -> String| {
        let cells = columns.iter().map(|column| match column.step {
            Some(step) => format!("<td>{}</td>", cell(column.rounds.start, step)),
            None if name == "round" => {
                format!("<td class=\"gap\">⋯ {}</td>", counted(column.rounds.len(), "round"))
            }
            None => "<td class=\"gap\"></td>".into(),
        });
        format!("<tr><th scope=\"row\">{name}</th>{}</tr>\n", cells.collect::<String>())
    };
    let mut rows = row("round", &|round, _| if round == 0 { "start".into() } else { round.to_string() });
    rows += &row("datum", &|round, step| match &step.datum {
        Some(datum) => format!("<span class=\"datum\">{}</span>", cell_text(datum)),
        None => if round == 0 { "" } else { "<span class=\"pause\">pause</span>" }.into(),
    });
    if steps.iter().any(|step| !step.answers.is_empty()) {
        rows += &row("questions", &|_, step| questions(step));
    }
    for (field, name) in run.fields.iter().enumerate() {
        let cell = |_, step: &Step| step.memory.get(field).map(cell_text).unwrap_or_default();
        rows += &row(&format!("memory {}", escape(name)), &cell);
    }
    let band = |column: &Column| {
        Some(since[column.rounds.start]).filter(|&first| first == since[column.rounds.end - 1])
    };
    let bands = columns.chunk_by(|a, b| band(a) == band(b)).map(|group| {
        let is_last = band(&group[0]) == since.last().copied();
        let (class, text) = match band(&group[0]).map(|round| &steps[round].guess) {
            None => ("gap", "several".into()),
            Some(None) => ("gap", "none".into()),
            Some(Some(guess)) if is_last && run.correct == Some(true) => {
                ("band right", cell_text(guess) + " ✓")
            }
            Some(Some(guess)) if is_last => ("band wrong", cell_text(guess) + " ✗"),
            Some(Some(guess)) => ("band", cell_text(guess)),
        };
        format!("<td class=\"{class}\" colspan=\"{}\">{text}</td>", group.len())
    });
    format!(
        "<div class=\"timeline\" tabindex=\"0\"><table>\n{rows}<tr><th scope=\"row\">hypothesis</th>{}</tr>\n</table></div>\n",
        bands.collect::<String>()
    )
}

fn columns<'a>(steps: &[&'a Step], since: &[usize]) -> Vec<Column<'a>> {
    let changes: Vec<usize> = (0..steps.len()).filter(|&round| since[round] == round).collect();
    let chosen = changes.iter().take(CHANGES).chain(changes.iter().rev().take(CHANGES)).copied();
    let shown: BTreeSet<usize> =
        (0..steps.len().min(FIRST_ROUNDS + 1)).chain(chosen).chain([steps.len() - 1]).collect();
    let (mut columns, mut next) = (Vec::new(), 0);
    for round in shown {
        if next < round {
            columns.push(Column { rounds: next..round, step: (next + 1 == round).then(|| steps[next]) });
        }
        next = round + 1;
        columns.push(Column { rounds: round..next, step: Some(steps[round]) });
    }
    columns
}

fn questions(step: &Step) -> String {
    let shown = step.answers.iter().take(QUESTIONS).map(|answer| {
        let (record, verdict) = (record_name(answer.record), if answer.yes { "yes" } else { "no" });
        format!("<div class=\"{verdict}\">{record}({}) <b>{verdict}</b></div>", cell_text(&answer.question))
    });
    let rest = (step.answers.len() > QUESTIONS)
        .then(|| format!("<div>{} more</div>", step.answers.len() - QUESTIONS));
    shown.chain(rest).collect()
}

fn cell_text(value: &Value) -> String {
    escape(&shortened(&value.to_string(), WIDTH))
}
