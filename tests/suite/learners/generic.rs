//! The library's learners, on the paper's families and on unusual ones.

use foal::driver::{Outcome, Session};
use foal::learning::limit::{Order, RunOptions};

use super::{ORDERS, execute, run, session};

const UNUSUAL: &str = "tests/cases/generic/unusual_families";

/// Every learner that applies runs on the first few targets in every order.
fn learn_all(file: &str, family: &str, is_unary: bool) {
    let mut session = session(&[file], "");
    let Outcome::Set(indices) = execute(&mut session, &format!("show Index[{family}]")) else { panic!() };
    let learners = ["Quick", "Marking", "SetDriven", "Feedback", "FatText", "Unary"];
    for learner in &learners[..5 + usize::from(is_unary)] {
        let must_lock = !["Feedback", "FatText"].contains(learner);
        let targets = indices.first.iter().step_by(if must_lock { 2 } else { 6 });
        for (index, order) in targets.zip(ORDERS.into_iter().cycle()) {
            let order = if *learner == "FatText" { Order::Fat } else { order };
            let statement = format!("run {learner}[{family}] on {family}({index})");
            let rounds = if must_lock { 10_000 } else { 300 };
            let run = run(&mut session, &statement, RunOptions { order, rounds, ..RunOptions::default() });
            assert!(run.locked || !must_lock, "{statement} ({order}) does not lock: {run:?}");
            assert!(!run.locked || run.correct == Some(true), "{statement} ({order}) locks wrongly");
        }
    }
}

macro_rules! families {
    ($($name:ident: $file:expr, $family:expr, $is_unary:expr;)*) => {
        $(#[test] fn $name() { learn_all($file, $family, $is_unary) })*
    };
}

families! {
    co_singletons: "examples/paper/example07", "CoSingleton", false;
    unary_co_singletons: "examples/paper/example07", "CoUnary", true;
    closed_intervals: "examples/paper/example08", "Closed", false;
    gaps: "examples/paper/theorem11", "Gap", false;
    codes: "examples/paper/theorem12", "Coded", false;
    pairs: "examples/paper/theorem13", "Exactly[2]", false;
    missing_words: "examples/paper/theorem14", "Missing", false;
    blocks: "examples/paper/theorem15", "Block[2]", true;
    anchored_sets: "examples/paper/theorem17", "Anchored", true;
    cones: UNUSUAL, "Cone", false;
    set_indices: UNUSUAL, "AtMostTwo", false;
    duplicate_indices: UNUSUAL, "Window", true;
    enum_indices: UNUSUAL, "Kinds", false;
    finitely_many_indices: UNUSUAL, "Three", false;
    far_telltales: UNUSUAL, "Far", true;
    long_indices: UNUSUAL, "Long", true;
    numbers: UNUSUAL, "From", false;
}

fn rounds_needed(session: &mut Session, statement: &str) -> u64 {
    let run = run(session, statement, RunOptions { rounds: 200_000, ..RunOptions::default() });
    assert!(run.locked && run.correct == Some(true), "{statement}");
    run.progress.last_change
}

#[test]
fn quick_needs_a_tenth_of_markings_rounds() {
    let mut session = session(&["examples/paper/example07", "examples/paper/example08", UNUSUAL], "");
    let targets = [
        ("CoSingleton", r#""111111""#),
        ("CoSingleton", r#""000001""#),
        ("Two", r#"{"0000", "1111"}"#),
        ("Two", r#"{"1", "0110"}"#),
        ("Cone", r#""000000""#),
        ("Cone", r#""101101""#),
        ("Closed", r#""111", "111""#),
        ("Closed", r#""001", "110""#),
    ];
    for (family, index) in targets {
        let [slow, quick] = ["Marking", "Quick"]
            .map(|name| rounds_needed(&mut session, &format!("run {name}[{family}] on {family}({index})")));
        assert!(slow > 2000 && 10 * quick <= slow, "{family}({index}): {quick} against {slow}");
    }
}

#[test]
fn a_long_datum_does_not_delay_quick() {
    let mut session = session(&["examples/paper/example07", "examples/paper/example08", UNUSUAL], "");
    let long = "10".repeat(100);
    for (family, index) in [("CoSingleton", r#""0110""#), ("Cone", r#""101""#), ("Closed", r#""01", "110""#)]
    {
        let statement = format!("run Quick[{family}] on {family}({index})");
        let plain = rounds_needed(&mut session, &statement);
        assert!(
            rounds_needed(&mut session, &format!("{statement} text [\"{long}\"]")) <= plain + 3,
            "{family}"
        );
    }
}

#[test]
fn a_family_without_telltales_is_refused_with_its_index() {
    let mut session = session(&["examples/paper/proposition01"], "");
    for learner in ["Feedback", "Marking", "Quick", "Unary", "FatText", "SetDriven"] {
        let errors = session.run(&format!(r#"run {learner}[Gold] on Gold("0")"#)).unwrap_err();
        assert!(errors[0].notes().iter().any(|note| note.contains(r#"a = """#)), "{errors:?}");
    }
}
