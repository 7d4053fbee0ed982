//! Learners in the limit. Runs, locks and verdicts are compared with plain simulation.

mod analysis;
mod feed;
mod generic;
mod random;
mod runs;

use foal::base::Value;
use foal::driver::{Outcome, Session};
use foal::learning::limit::{Datum, Order, Run, RunOptions, Verification};

/// A session with the declarations of these files, the library's learners, and then this text.
fn session(files: &[&str], text: &str) -> Session {
    let mut session = Session::default();
    let uses: String = files.iter().map(|file| format!("use \"{file}.foal\"\n")).collect();
    session.run(&format!("use learners\n{uses}{text}")).unwrap_or_else(|errors| panic!("{errors:?}\n{text}"));
    session
}

fn execute(session: &mut Session, statement: &str) -> Outcome {
    session.run(statement).unwrap_or_else(|errors| panic!("{statement}: {errors:?}")).remove(0)
}

fn run(session: &mut Session, statement: &str, options: RunOptions) -> Run {
    *session.runs_mut() = options;
    let Outcome::Run(run) = execute(session, statement) else { panic!("{statement} is no run") };
    run
}

fn verify(session: &mut Session, statement: &str) -> Verification {
    let Outcome::Verify(result) = execute(session, statement) else { panic!("{statement} is no verify") };
    result
}

fn traced(order: Order, seed: u64, rounds: u64) -> RunOptions {
    RunOptions { order, seed, rounds, trace: true }
}

fn data(run: &Run) -> Vec<Datum> {
    run.trace.iter().flatten().map(|step| step.datum.clone()).collect()
}

fn letters(word: &Value) -> String {
    word.to_string().trim_matches('"').to_owned()
}

/// The first binary words.
fn binary(count: u32) -> impl Iterator<Item = Value> {
    (1..=count).map(|number| Value::word(&format!("{number:b}")[1..]))
}

const ORDERS: [Order; 4] = [Order::Ascending, Order::Shuffled, Order::Fat, Order::Adversarial];
