//! Rounds, texts and hostile texts.

use std::collections::HashSet;

use foal::base::Value;
use foal::driver::Outcome;
use foal::ir::{Record, Sequel};
use foal::learning::limit::{Answer, Order, RunOptions, Verdict};

use super::{ORDERS, binary, data, execute, letters, run, session, traced, verify};

/// Never locks, and gives the adversary something to do.
const ECHO: &str =
    "learner Echo for CoSingleton { on datum x { ask s = seen(prev(x)) when not s => guess x } }";

#[test]
fn every_order_is_a_text_for_its_target() {
    let mut session = session(&["examples/paper/example07", "examples/paper/example08"], ECHO);
    let others = [Order::Descending, Order::HeldBack(2), Order::Halting];
    for order in ORDERS.into_iter().chain(others) {
        let mut shown = |target: &str| -> HashSet<Value> {
            let run = run(&mut session, &format!("run Echo on {target}"), traced(order, 5, 1500));
            data(&run).into_iter().flatten().collect()
        };
        let infinite = shown(r#"CoSingleton("01")"#);
        assert!(binary(30).all(|word| infinite.contains(&word) == (letters(&word) != "01")), "{order}");
        assert_eq!(
            shown(r#"Closed("1", "1000")"#),
            ["1", "10", "100", "1000"].map(Value::word).into(),
            "{order}"
        );
    }
}

#[test]
fn a_fat_text_repeats_and_a_shuffled_one_follows_its_seed() {
    let mut session = session(&["examples/paper/example07"], ECHO);
    let mut text =
        |order, seed| data(&run(&mut session, r#"run Echo on CoSingleton("")"#, traced(order, seed, 2000)));
    let fat = text(Order::Fat, 0);
    assert!(binary(20).skip(1).all(|word| fat.iter().flatten().filter(|datum| **datum == word).count() >= 5));
    assert_eq!(text(Order::Shuffled, 1), text(Order::Shuffled, 1));
    assert_ne!(text(Order::Shuffled, 1), text(Order::Shuffled, 2));
}

#[test]
fn the_sequel_of_a_listed_text() {
    let mut session = session(&["examples/paper/example07", "examples/paper/example08"], ECHO);
    let mut text = |sequel: &str| {
        let statement = format!(r#"run Echo on Closed("1", "100") text ["10", #] {sequel}"#);
        let run = run(&mut session, &statement, traced(Order::Ascending, 0, 5));
        data(&run)
            .iter()
            .map(|datum| datum.as_ref().map_or("#".into(), letters))
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(text(""), "10 # 1 10 100");
    assert_eq!(text("then rest"), "10 # 1 100 #");
    assert_eq!(text(r#"repeat ["100", "1"]"#), "10 # 100 1 100");
    let errors = session.run(r#"run Echo on Closed("1", "100") text ["10"] repeat ["1"]"#).unwrap_err();
    assert!(errors[0].message().contains(r#"never shows "100""#));
}

/// The rounds are put together from many small automata; `next_memory` and `next_guess` are one each.
#[test]
fn rounds_agree_with_the_automata_of_the_whole_step() {
    let cases = [
        ("example08", "Widen", r#"Closed("01", "110")"#),
        ("example08", "Ends", r#"Closed("01", "110")"#),
        ("theorem12", "Parity", r#"Coded(Pair("101", "00000"))"#),
        ("theorem12", "OneExample", r#"Coded(Pair("101", "00000"))"#),
        ("example07", "Quick[CoSingleton]", r#"CoSingleton("110")"#),
    ];
    for (file, learner, target) in cases {
        let mut session = session(&[&format!("examples/paper/{file}")], "");
        let run = run(&mut session, &format!("run {learner} on {target}"), traced(Order::Shuffled, 3, 25));
        let mut before = Value::tuple(run.start.memory.clone());
        for step in run.trace.iter().flatten() {
            let input = Value::Set(step.datum.iter().cloned().collect());
            // An undefined question is not in the trace, and it is the last one that is.
            let asks = if learner == "Parity" { 2 } else { 3 * usize::from(learner.starts_with("Quick")) };
            if step.answers.len() == asks {
                let answers: String = step.answers.iter().map(|answer| format!(", {}", answer.yes)).collect();
                let mut value = |name: &str| match execute(
                    &mut session,
                    &format!("show {name}[{learner}]({before}, {input}{answers})"),
                ) {
                    Outcome::Value(value) => value.map(|value| value.to_string()),
                    other => panic!("{other:?}"),
                };
                assert_eq!(value("next_memory"), Some(Value::tuple(step.memory.clone()).to_string()));
                assert_eq!(value("next_guess"), step.guess.as_ref().map(Value::to_string));
            }
            before = Value::tuple(step.memory.clone());
        }
    }
}

#[test]
fn marks_of_type_two_agree_with_a_list_of_the_data() {
    let mut session = session(&["examples/paper/example08"], "");
    let mut answers = [0, 0];
    for (learner, order) in
        [("Marking", Order::Shuffled), ("Quick", Order::Descending), ("Quick", Order::Fat)]
    {
        let run = run(
            &mut session,
            &format!(r#"run {learner}[Closed] on Closed("0110", "101")"#),
            traced(order, 1, 600),
        );
        let mut seen: Vec<String> = Vec::new();
        for step in run.trace.iter().flatten() {
            for Answer { record, question, yes } in &step.answers {
                let (name, part) = (question.to_string(), &question.parts()[0]);
                assert_eq!(*record, Record::Marked);
                if name.starts_with("Refuted") {
                    let interval = letters(&part.parts()[0])..=letters(&part.parts()[1]);
                    assert_eq!(*yes, seen.iter().any(|word| !interval.contains(word)), "{name}");
                    answers[usize::from(*yes)] += 1;
                } else if name.starts_with("Shown") {
                    assert_eq!(*yes, seen.contains(&letters(part)), "{name}");
                }
            }
            seen.extend(step.datum.as_ref().map(letters));
        }
    }
    assert!(answers[0] > 10 && answers[1] > 10);
}

#[test]
fn a_long_quiet_spell_is_not_a_lock() {
    let mut session = session(&["examples/paper/theorem14"], "");
    let run = run(
        &mut session,
        r#"run Feedback[Missing] on Missing("0")"#,
        RunOptions { rounds: 1500, ..RunOptions::default() },
    );
    assert_eq!((run.progress.last_change, run.correct, run.locked), (387, Some(false), false));
    assert_eq!(
        run.mistake.map(|mistake| (letters(&mistake.word), mistake.in_target)),
        Some(("02".into(), false))
    );
}

#[test]
fn the_adversary_uses_the_learners_own_questions() {
    let mut session = session(&["examples/paper/near-misses/theorem14"], "");
    let Verdict::Unknown(worst) = verify(&mut session, r#"verify AskShort on AnyLength("0")"#).verdict else {
        panic!()
    };
    assert!(10 * worst.progress.last_change > 9 * worst.text.len() as u64);
    assert!(worst.progress.mind_changes > 100);
}

#[test]
fn a_failure_on_an_infinite_target_can_be_run() {
    let mut session = session(&["examples/paper/near-misses/example07"], "");
    let Verdict::Fails(failure) = verify(&mut session, r#"verify InOrder on CoSingleton("1")"#).verdict
    else {
        panic!()
    };
    assert_eq!((failure.prefix, failure.sequel), (vec![Some(Value::word("0"))], Sequel::Rest));
    let statement = r#"run InOrder on CoSingleton("1") text ["0"] then rest"#;
    assert_eq!(run(&mut session, statement, RunOptions::default()).correct, Some(false));
}

#[test]
fn a_large_finite_target_is_decided_without_its_subsets() {
    let mut session = session(&["examples/paper/example08"], "");
    let statement = format!(r#"verify Widen on Closed("1", "1{}")"#, "0".repeat(40));
    assert_eq!(verify(&mut session, &statement).verdict, Verdict::Learns);
}

#[test]
fn habits_prove_a_learner_only_if_it_is_never_too_general() {
    let own = r#"
        // Both are consistent and conservative, but every language of `Starts` lies within their first guess.
        learner Bold for Starts { on datum x { always => guess "" } }
        learner Early for Starts { initially guess ""  on datum x { when false => guess x } }
        // It goes wrong on one long word.
        learner Fragile for Starts { initially guess ""  on datum x { when x = "11111111111111" => guess x } }"#;
    let mut session = session(&["examples/prefixes"], own);
    assert_eq!(verify(&mut session, "verify Shared upto 2").verdict, Verdict::Learns);
    for statement in ["verify Bold upto 1", "verify Early upto 1", r#"verify Fragile on Starts("")"#] {
        assert!(matches!(verify(&mut session, statement).verdict, Verdict::Fails(_)), "{statement}");
    }
}

#[test]
fn a_bound_that_covers_no_index_is_an_error() {
    let family = r#"family Long(a: re"000+") = { x: re"0*" | x = a }"#;
    let mut session = session(&[], family);
    let errors = session.run("verify Quick[Long] upto 2").unwrap_err();
    assert_eq!(errors[0].hints(), [r#"its least index is "000""#]);
}

#[test]
fn an_infinite_target_is_proved_through_a_sample() {
    let own = r#"
        // Only one word brings the right guess, so a text may show it too early.
        learner AskOnce for Missing {
          on datum x {
            let v = the({ w: Bin | x = w ++ "20" })
            ask known = seen(v ++ "2")
            when defined(v) and not known => guess v
          }
        }"#;
    let mut session = session(&["examples/paper/example07", "examples/paper/theorem14"], own);
    for statement in [r#"verify FirstUnseen on CoSingleton("01")"#, "verify AskShort upto 1"] {
        assert_eq!(verify(&mut session, statement).verdict, Verdict::Learns, "{statement}");
    }
    assert_ne!(verify(&mut session, r#"verify AskOnce on Missing("0")"#).verdict, Verdict::Learns);
}
