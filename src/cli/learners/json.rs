//! The results of `run`, `verify` and `analyze` as `--json` prints them.

use serde_json::{Value as Json, json};

use super::run::record_name;
use super::verification::command;
use crate::base::Value;
use crate::cli::json::witness;
use crate::ir::Sequel;
use crate::learning::limit::{
    Answer, Constant, Datum, FamilyAnalysis, Habit, LearnerAnalysis, Progress, Run, Step, Telltale, Verdict,
    Verification,
};

pub fn run(run: &Run) -> Json {
    let mut record = json!({ "kind": "run", "learner": run.learner, "target": run.target, "correct": run.correct, "locked": run.locked });
    extend(&mut record, progress(&run.progress));
    record["mistake"] = run.mistake.as_ref().map(|mistake| mistake.word.to_string()).into();
    if let Some(trace) = &run.trace {
        record["trace"] = trace.iter().map(step).collect();
    }
    record
}

fn progress(Progress { hypothesis, rounds, last_change, mind_changes }: &Progress) -> Json {
    json!({ "hypothesis": literal(hypothesis), "rounds": rounds, "last_change": last_change, "mind_changes": mind_changes })
}

fn step(Step { datum, answers, memory, guess }: &Step) -> Json {
    let answer = |Answer { record, question, yes }: &Answer| json!({ "kind": record_name(*record), "question": question.to_string(), "answer": yes });
    // As a member of `Memory[M]`.
    let memory = if memory.is_empty() { Value::Bool(false) } else { Value::tuple(memory.clone()) };
    let questions: Json = answers.iter().map(answer).collect();
    json!({ "datum": literal(datum), "questions": questions, "memory": memory.to_string(), "guess": literal(guess) })
}

pub fn verification(verification: &Verification) -> Json {
    let Verification { learner, targets, proved, tried, verdict, .. } = verification;
    let mut record = json!({ "kind": "verify", "learner": learner });
    let findings = match verdict {
        Verdict::Learns => json!({ "verdict": "learns" }),
        Verdict::Fails(failure) => {
            let (sequel, cycle) = match &failure.sequel {
                Sequel::All => ("all", &[][..]),
                Sequel::Rest => ("rest", &[][..]),
                Sequel::Repeat(cycle) => ("cycle", &cycle[..]),
            };
            json!({
                "verdict": "fails",
                "target": failure.index.to_string(),
                "prefix": text(&failure.prefix),
                "cycle": text(cycle),
                "then": sequel,
                "run": command(learner, failure),
            })
        }
        Verdict::Unknown(attempt) => {
            let mut worst = json!({ "target": attempt.index.to_string(), "order": attempt.order.to_string(), "correct": attempt.correct });
            extend(&mut worst, progress(&attempt.progress));
            worst["text"] = text(&attempt.text);
            json!({ "verdict": "unknown", "worst": worst })
        }
    };
    extend(&mut record, findings);
    extend(&mut record, json!({ "targets": targets, "proved": proved, "tried": tried }));
    record
}

pub fn family(analysis: &FamilyAnalysis) -> Json {
    let constant = |constant: Constant| match constant {
        Constant::Exactly(value) => json!(value),
        Constant::Above(value) => json!(format!("above {value}")),
    };
    let telltale = |Telltale { index, words, size, .. }: &Telltale| {
        let size = size.as_ref().map_or("infinite".to_owned(), ToString::to_string);
        json!({ "index": index.to_string(), "size": size, "first": literals(words) })
    };
    let (mut record, mut witnesses) = (json!({ "kind": "analyze", "family": analysis.family }), json!({}));
    for property in &analysis.properties {
        record[property.name] = property.holds.into();
        match (&property.witness[..], &property.sequence[..]) {
            ([], []) => {}
            (named, []) => witnesses[property.name] = witness(named).into(),
            (_, sequence) => witnesses[property.name] = literals(sequence),
        }
    }
    let rest = json!({
        "telltale_constant": analysis.telltale_constant.map(constant),
        "index_constant": constant(analysis.index_constant),
        "mind_changes": analysis.mind_changes,
        "witnesses": witnesses,
        "telltales": analysis.telltales.iter().map(telltale).collect::<Json>(),
    });
    extend(&mut record, rest);
    record
}

pub fn learner(analysis: &LearnerAnalysis) -> Json {
    let resources = &analysis.resources;
    let (mut record, mut witnesses) = (
        json!({
            "kind": "analyze",
            "learner": analysis.learner,
            "class": analysis.class,
            "feedback_queries": resources.feedback_queries,
            "hypothesis_queries": resources.hypothesis_queries,
            "mark_queries": resources.mark_queries,
            "mark_type": resources.mark_type,
            "iterative": resources.iterative,
            "example_memory": resources.example_memory,
            "memory_bounds": resources.memory_bounds.iter().map(|bound| bound.name()).collect::<Json>(),
        }),
        json!({}),
    );
    for (name, habit) in [("consistent", &analysis.consistent), ("conservative", &analysis.conservative)] {
        record[name] = (*habit != Habit::Unknown).then_some(*habit == Habit::Proved).into();
        if let Habit::Refuted { target, text: data } = habit {
            witnesses[name] = json!({ "target": target, "text": text(data) });
        }
    }
    record["witnesses"] = witnesses;
    record
}

fn literal(value: &Option<Value>) -> Json {
    value.as_ref().map(Value::to_string).into()
}

fn literals(values: &[Value]) -> Json {
    values.iter().map(Value::to_string).collect()
}

fn text(data: &[Datum]) -> Json {
    data.iter().map(literal).collect()
}

/// Adds the fields of one object to another.
fn extend(record: &mut Json, more: Json) {
    if let (Json::Object(record), Json::Object(more)) = (record, more) {
        record.extend(more);
    }
}
