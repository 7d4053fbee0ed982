//! What `analyze` says of learners.

use foal::driver::{Outcome, Session};
use foal::learning::limit::{Bound, Habit, LearnerAnalysis};

use super::{execute, session};

fn analyze(session: &mut Session, learner: &str) -> LearnerAnalysis {
    let Outcome::Learner(analysis) = execute(session, &format!("analyze {learner}")) else { panic!() };
    analysis
}

#[test]
fn mark_types() {
    let mut session = session(&["examples/paper/example07"], "use numbers");
    let cases = [
        (1, "always => mark { y: Bin | y = x or y = succ(x) }"),
        (1, "always => mark { y: Bin | prefix(y, x) and len(x) <= len(y) + 3 }"),
        (1, r#"always => mark x ++ re"[01]{0,4}""#),
        (1, r#"always => mark re"[01]{0,4}""#),
        (1, "when len(x) < 3 => mark { y: Bin | y < x }"),
        (1, r#"always => mark { y: Bin | len(y) = len(x) and y in re"0*|1*" }"#),
        (2, "always => mark { y: Bin | prefix(y, x) }"),
        (2, "always => mark { y: Bin | len(y) = len(x) }"),
        (2, r#"always => mark { y: Bin | len(y) = len(x) and y in re"0*1*" }"#),
        (2, r#"when x = "0" => mark re"1*""#),
    ];
    for (expected, rule) in cases {
        session.run(&format!("learner M for CoSingleton {{ marks Bin on datum x {{ {rule} }} }}")).unwrap();
        assert_eq!(analyze(&mut session, "M").resources.mark_type, expected, "{rule}");
    }
    session.run("family All(a: Bool) = { x: Nat | true }").unwrap();
    for (expected, condition) in [(1, "x <= y <= x + 5"), (1, "y / 3 = x"), (2, "x <= y <= 2 * x")] {
        let source = format!(
            "learner M for All {{ marks Nat on datum x {{ always => mark {{ y: Nat | {condition} }} }} }}"
        );
        session.run(&source).unwrap();
        assert_eq!(analyze(&mut session, "M").resources.mark_type, expected, "{condition}");
    }
}

#[test]
fn memory_bounds() {
    use Bound::*;
    let own = r#"
        learner Flag for CoSingleton { memory w: re"0{0,5}" = "" on datum x { when len(w) < 5 => w := w ++ "0" } }
        learner Clock for CoSingleton { memory n: Len = 0 on datum x { always => n := n + 1, guess "" } }"#;
    let files =
        ["examples/paper/example07", "examples/paper/example08", "tests/cases/generic/unusual_families"];
    let mut session = session(&files, own);
    let cases: [(&str, &[Bound]); 11] = [
        ("Flag", &[Constant, Hypothesis, Datum]),
        ("Clock", &[]),
        ("Patient", &[Hypothesis]),
        ("Bitmap", &[Datum]),
        ("Ends", &[Hypothesis, Datum]),
        ("Feedback[Closed]", &[Datum]),
        ("Feedback[Far]", &[Datum]),
        ("Marking[Closed]", &[Hypothesis]),
        ("Marking[Far]", &[Hypothesis]),
        ("Quick[Closed]", &[Hypothesis]),
        ("Quick[Far]", &[Hypothesis]),
    ];
    for (learner, expected) in cases {
        assert_eq!(analyze(&mut session, learner).resources.memory_bounds, expected, "{learner}");
    }
}

#[test]
fn consistency_and_conservativeness() {
    let own = r#"
        // Both habits break only on a datum longer than any that is tried.
        learner Late for Closed {
          initially guess ("", "1")
          memory hi: Bin = "1"
          on datum x {
            when len(x) = 300 => hi := "", guess ("", "")
            when lex_lt(hi, x) => hi := x, guess ("", x)
          }
        }"#;
    let mut session = session(&["examples/paper/example07", "examples/paper/example08"], own);
    let cases = [
        ("Widen", Some(true), Some(true)),
        ("Ends", Some(true), Some(true)),
        ("Patient", Some(false), Some(true)),
        ("Bitmap", Some(true), Some(true)),
        ("Marking[Closed]", Some(false), Some(false)),
        ("Late", None, None),
    ];
    let decided = |habit: Habit| (habit != Habit::Unknown).then_some(habit == Habit::Proved);
    for (learner, consistent, conservative) in cases {
        let analysis = analyze(&mut session, learner);
        assert_eq!(
            (decided(analysis.consistent), decided(analysis.conservative)),
            (consistent, conservative),
            "{learner}"
        );
    }
}

#[test]
fn example_memory_is_the_least_bound_that_is_kept() {
    let own = r#"
        learner Roomy for CoSingleton {
          memory kept: Set[Bin, 3] = {}
          on datum x { when size(kept) < 2 => kept := kept union {x} }
        }
        learner Inventive for CoSingleton { memory kept: Set[Bin, 1] = {} on datum x { always => kept := {succ(x)} } }"#;
    let mut session = session(&["examples/paper/example07"], own);
    assert_eq!(analyze(&mut session, "Roomy").resources.example_memory, Some(2));
    assert_eq!(analyze(&mut session, "Inventive").resources.example_memory, None);
}
