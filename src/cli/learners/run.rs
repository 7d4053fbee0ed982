//! Runs as people read them.

use super::datum;
use crate::base::{Value, counted};
use crate::cli::output::{Palette, columns};
use crate::ir::Record;
use crate::learning::limit::{Answer, Mistake, Progress, Run, Step, language_name};

pub fn plain(run: &Run, title: &str, palette: Palette) -> String {
    let (mark, verdict) = match (run.correct == Some(true), run.locked) {
        (true, true) => (palette.good("✓"), "proved"),
        (true, false) => (palette.strong("?"), "right so far"),
        (false, true) => (palette.bad("✗"), "wrong for ever"),
        (false, false) => (palette.bad("✗"), "wrong so far"),
    };
    let mut lines = vec![format!("{mark} {title}: {}", palette.strong(verdict))];
    lines.extend(trace(run, palette));
    lines.push(format!("  {}", hypothesis(&run.hypotheses, &run.progress, palette)));
    lines.extend(run.mistake.as_ref().map(|mistake| format!("  it {}", difference(mistake))));
    let rounds = counted(run.progress.rounds, "round");
    lines.push(palette.faint(match run.locked {
        true => format!("  locked after {rounds}: no further data of the target can change that"),
        false if run.progress.is_restless() => {
            format!("  not locked after {rounds}, and still changing its mind")
        }
        false => format!("  not locked after {rounds}: further data might change that"),
    }));
    lines.join("\n")
}

/// The last hypothesis, and how it was reached.
pub fn hypothesis(family: &str, progress: &Progress, palette: Palette) -> String {
    let Some(hypothesis) = &progress.hypothesis else { return "no hypothesis".into() };
    let hypothesis = palette.strong(language_name(family, hypothesis));
    match (progress.last_change, progress.mind_changes) {
        (0, _) => format!("{hypothesis} from the start"),
        (round, 0) => format!("{hypothesis} since round {round}, with no mind change"),
        (round, changes) => {
            format!("{hypothesis} since round {round}, after {}", counted(changes, "mind change"))
        }
    }
}

pub fn difference(Mistake { word, in_target }: &Mistake) -> String {
    match in_target {
        true => format!("lacks {word}, a word of the target"),
        false => format!("holds {word}, a word outside the target"),
    }
}

/// The table of rounds, if they were kept. Row 0 is the state before the first.
pub fn trace(run: &Run, palette: Palette) -> Vec<String> {
    let Some(steps) = &run.trace else { return Vec::new() };
    let asks = steps.iter().any(|step| !step.answers.is_empty());
    let row = |round: String, datum: String, answers: String, memory: Vec<String>, guess: String| {
        [round, datum].into_iter().chain(asks.then_some(answers)).chain(memory).chain([guess]).collect()
    };
    let mut rows: Vec<Vec<String>> =
        vec![row("round".into(), "datum".into(), "asked".into(), run.fields.clone(), "guess".into())];
    let width = steps.len().to_string().len().max("round".len());
    let mut last = None;
    for (round, step) in [&run.start].into_iter().chain(steps).enumerate() {
        let Step { answers, memory, guess, .. } = step;
        let shown = if round == 0 { String::new() } else { datum(&step.datum) };
        let answers = answers.iter().map(answer).collect::<Vec<_>>().join(", ");
        let guess = match guess {
            None => palette.faint("?"),
            Some(guess) if last.replace(guess) == Some(guess) || round == 0 => guess.to_string(),
            Some(guess) => palette.strong(format!("{guess} ←")),
        };
        rows.push(row(
            format!("{round:width$}"),
            shown,
            answers,
            memory.iter().map(Value::to_string).collect(),
            guess,
        ));
    }
    let mut lines = columns(&rows);
    lines[0] = palette.faint(&lines[0]);
    lines
}

fn answer(Answer { record, question, yes }: &Answer) -> String {
    format!("{}{}({question})", if *yes { "" } else { "not " }, record_name(*record))
}

pub fn record_name(record: Record) -> &'static str {
    match record {
        Record::Seen => "seen",
        Record::Guessed => "guessed",
        Record::Marked => "marked",
    }
}
