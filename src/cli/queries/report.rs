//! The results of query learning, for people and as JSON.

use serde_json::json;

use crate::base::{MachineKind, counted};
use crate::cli::output::{Palette, columns};
use crate::driver::{Learning, Standing};
use crate::learning::active::{Learnt, Stage, View};

/// The most words of a distinguishing set that are listed.
const SHOWN_TESTS: usize = 12;

pub fn plain(learning: &Learning, title: &str, palette: Palette) -> String {
    let Learnt { machine, membership_queries, symbols, equivalence_queries, stages } = &learning.learnt;
    let (mark, verdict) = match learning.standing {
        Standing::Proved => (palette.good("✓"), "learnt exactly"),
        Standing::Wrong(_) => (palette.bad("✗"), "not learnt"),
        Standing::Tested(_) => (palette.strong("?"), "tested, not proved"),
        Standing::Untested => (palette.strong("?"), "neither tested nor proved"),
    };
    let mut lines = vec![format!("{mark} {title}: {}", palette.strong(verdict))];
    lines.extend(trace(stages, palette));
    let kind = match machine.kind {
        MachineKind::Dfa => "a DFA",
        MachineKind::Moore => "a Moore machine",
        MachineKind::Mealy => "a Mealy machine",
    };
    lines.push(format!(
        "  {kind} of {}, from {membership_queries} membership and {equivalence_queries} equivalence queries",
        palette.strong(counted(machine.size(), "state")),
    ));
    let logged = learning.answers_from_log;
    let logged =
        if logged > 0 { format!(", {} from the log", counted(logged, "answer")) } else { String::new() };
    lines.push(palette.faint(format!(
        "  {}, {} asked{logged}",
        learning.algorithm,
        counted(symbols, "letter")
    )));
    lines.extend(match &learning.standing {
        Standing::Proved => None,
        Standing::Wrong(word) => {
            Some(format!("  it is wrong on {word}, since the tests do not tell all states apart"))
        }
        Standing::Tested(states) => {
            let dead = if machine.kind == MachineKind::Dfa { ", a dead one included" } else { "" };
            Some(format!("  it is right if the target has at most {}{dead}", counted(states, "state")))
        }
        Standing::Untested => Some("  it is right if the tests tell all states apart".into()),
    });
    if let Some(tests) = &learning.tests {
        let rest = (tests.len() > SHOWN_TESTS).then(|| format!("… ({} words)", tests.len()));
        let shown: Vec<String> = tests.iter().take(SHOWN_TESTS).cloned().chain(rest).collect();
        lines.push(format!("  a distinguishing set is {{{}}}", shown.join(", ")));
    }
    lines.join("\n")
}

/// Each hypothesis with its table or tree, and the counterexample that ended it.
pub fn trace(stages: &[Stage], palette: Palette) -> Vec<String> {
    let mut lines = Vec::new();
    for (number, Stage { states, has_dead_state, membership_queries, view, counterexample }) in
        (1..).zip(stages)
    {
        let dead = if *has_dead_state { " and a dead one" } else { "" };
        let figures = format!("{}{dead}, after {membership_queries} queries", counted(states, "state"));
        lines.push(format!("  {} {}", palette.strong(format!("hypothesis {number}:")), figures));
        lines.extend(view.iter().flat_map(|view| drawn(view, palette)).map(|line| format!("  {line}")));
        lines
            .extend(counterexample.iter().map(|word| format!("    counterexample {}", palette.strong(word))));
    }
    lines
}

fn drawn(view: &View, palette: Palette) -> Vec<String> {
    match view {
        View::Tree(nodes) => {
            nodes.iter().map(|(depth, text)| format!("  {}{text}", "│ ".repeat(*depth))).collect()
        }
        View::Table { columns: suffixes, states, successors } => {
            let heading = [&[String::new()], &suffixes[..], &["state".into()]].concat();
            let mut lines = columns(&[&[heading], &states[..], successors].concat());
            let width = lines[0].chars().count() - 2;
            lines.insert(1 + states.len(), palette.faint(format!("  {}", "─".repeat(width))));
            lines
        }
    }
}

pub fn record(learning: &Learning) -> serde_json::Value {
    let learnt = &learning.learnt;
    let mut record = json!({
        "kind": "learn",
        "algorithm": learning.algorithm,
        "states": learnt.machine.size(),
        "correct": null,
        "membership_queries": learnt.membership_queries,
        "symbols": learnt.symbols,
        "equivalence_queries": learnt.equivalence_queries,
    });
    match &learning.standing {
        Standing::Proved => record["correct"] = true.into(),
        Standing::Wrong(word) => {
            (record["correct"], record["wrong_on"]) = (false.into(), word.as_str().into())
        }
        Standing::Tested(states) => record["complete_up_to"] = (*states).into(),
        Standing::Untested => {}
    }
    if let Some(tests) = &learning.tests {
        record["tests"] = json!(tests);
    }
    if learning.answers_from_log > 0 {
        record["answers_from_log"] = learning.answers_from_log.into();
    }
    if !learnt.stages.is_empty() {
        let stage = |Stage { states, membership_queries, counterexample, .. }: &Stage| json!({ "states": states, "membership_queries": membership_queries, "counterexample": counterexample });
        record["trace"] = learnt.stages.iter().map(stage).collect();
    }
    record
}
