//! The results of `analyze` as people read them.

use super::list;
use crate::base::Value;
use crate::cli::output::{Palette, columns};
use crate::learning::limit::{Constant, FamilyAnalysis, Habit, LearnerAnalysis, Property, Telltale};

pub fn family(analysis: &FamilyAnalysis, title: &str, palette: Palette) -> String {
    let constant = |constant: Constant| match constant {
        Constant::Exactly(value) => value.to_string(),
        Constant::Above(value) => format!("above {value}"),
    };
    let mind_changes = match analysis.mind_changes {
        Some(bound) => format!("at most {bound}"),
        None => format!("no bound up to {}", FamilyAnalysis::MOST_MIND_CHANGES),
    };
    let mut rows: Vec<Vec<String>> = analysis.properties.iter().map(property).collect();
    rows.push(row("telltale_constant", analysis.telltale_constant.map_or("none".into(), constant)));
    rows.push(row("index_constant", constant(analysis.index_constant)));
    rows.push(row("mind_changes", mind_changes));
    let labels = ["tell-tales"].into_iter().chain(std::iter::repeat(""));
    rows.extend(labels.zip(&analysis.telltales).map(|(label, one)| row(label, telltale(one))));
    table(palette.strong(title), &rows)
}

fn property(Property { name, holds, witness, sequence }: &Property) -> Vec<String> {
    let equations = witness.iter().map(|(name, value)| format!("{name} = {value}"));
    let rest = (!sequence.is_empty()).then(|| "…".to_owned());
    let why: Vec<String> = equations.chain(sequence.iter().map(Value::to_string)).chain(rest).collect();
    let answer = if *holds { "yes" } else { "no" };
    row(name, if why.is_empty() { answer.into() } else { format!("{answer}: {}", why.join(", ")) })
}

fn telltale(Telltale { language, words, size, .. }: &Telltale) -> String {
    let Some(size) = size else { return format!("{language} has none") };
    let rest = (*size != words.len().into()).then(|| format!("… ({size} words)"));
    let words: Vec<String> = words.iter().map(Value::to_string).chain(rest).collect();
    format!("{language}: {{{}}}", words.join(", "))
}

pub fn learner(analysis: &LearnerAnalysis, title: &str, palette: Palette) -> String {
    let resources = &analysis.resources;
    let queries = [
        (resources.feedback_queries, "feedback"),
        (resources.hypothesis_queries, "hypothesis"),
        (resources.mark_queries, "mark"),
    ];
    let queries =
        queries.iter().filter(|(count, _)| *count > 0).map(|(count, kind)| format!("{count} {kind}"));
    let bounds = resources.memory_bounds.iter().map(|bound| bound.description().to_owned());
    let rows = [
        row("queries a round", listed(queries, "none")),
        row("memory bounded by", listed(bounds, "nothing that could be proved")),
        row("consistent", habit(&analysis.consistent)),
        row("conservative", habit(&analysis.conservative)),
    ];
    table(format!("{} is {}", palette.strong(title), analysis.class), &rows)
}

fn habit(habit: &Habit) -> String {
    match habit {
        Habit::Proved => "yes, proved".into(),
        Habit::Refuted { target, text } => format!("no: on {target} text {}", list(text)),
        Habit::Unknown => "unknown: neither proved nor refuted".into(),
    }
}

fn listed(items: impl Iterator<Item = String>, otherwise: &str) -> String {
    items.reduce(|all, item| format!("{all}, {item}")).unwrap_or_else(|| otherwise.into())
}

fn row(label: &str, text: String) -> Vec<String> {
    vec![label.to_owned(), text]
}

fn table(heading: String, rows: &[Vec<String>]) -> String {
    [vec![heading], columns(rows)].concat().join("\n")
}
