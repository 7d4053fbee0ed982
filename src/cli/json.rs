//! Outcomes as `--json` prints them.

use serde_json::{Map, json};

use super::learners;
use crate::base::Value;
use crate::driver::Outcome;

/// The object for one statement. Values are strings that hold literals.
pub fn record(outcome: &Outcome) -> serde_json::Value {
    match outcome {
        Outcome::Check { label, verdict } => {
            json!({ "kind": "check", "label": label, "holds": verdict.holds, "witness": verdict.witness.as_deref().map(witness) })
        }
        Outcome::Value(value) => {
            json!({ "kind": "show", "value": value.as_ref().map_or("undefined".to_owned(), Value::to_string) })
        }
        Outcome::Family(analysis) => learners::json::family(analysis),
        Outcome::Learner(analysis) => learners::json::learner(analysis),
        Outcome::Learn(learning) => super::queries::report::record(learning),
        Outcome::Run(run) => learners::json::run(run),
        Outcome::Verify(verification) => learners::json::verification(verification),
        Outcome::Set(summary) => json!({
            "kind": "show",
            "size": summary.size.as_ref().map_or("infinite".to_owned(), ToString::to_string),
            "first": summary.first.iter().map(Value::to_string).collect::<Vec<_>>(),
            "states": summary.states,
        }),
    }
}

pub(super) fn witness(values: &[(String, Value)]) -> Map<String, serde_json::Value> {
    values.iter().map(|(name, value)| (name.clone(), value.to_string().into())).collect()
}
