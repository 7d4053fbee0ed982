//! `foal feed`, as a user runs it.

use std::io::Write;
use std::process::{Command, Stdio};

use foal::base::Severity;

use super::session;

/// The exit status, standard output and standard error.
fn feed(options: &[&str], data: &[u8]) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_foal"));
    command.args(["feed", "examples/paper/example08.foal", "Ends"]).args(options);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(data).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn each_mind_change_is_printed_with_its_line() {
    let expected = r#"line 1: Closed("01", "01")
line 4: Closed("01", "1")
line 6: Closed("", "1")
5 rounds: Closed("", "1") since round 5, after 2 mind changes
"#;
    assert_eq!(feed(&[], "01\n\n#\n\"1\"\n011\nε\n".as_bytes()), (0, expected.into(), String::new()));
    assert_eq!(feed(&[], "\u{feff}01\r\n \r\n#\r\n\t1\u{a0}\r\n011\r\n\"\"".as_bytes()).1, expected);
}

#[test]
fn lines_that_end_in_a_carriage_return_alone_are_named_as_the_cause() {
    let (status, _, complaint) = feed(&[], b"01\r1\r");
    assert!(status == 2 && complaint.contains("carriage return"), "{complaint}");
}

#[test]
fn json_is_one_run_without_a_verdict() {
    let record: serde_json::Value = serde_json::from_str(&feed(&["--json"], b"1\n0\n").1).unwrap();
    assert_eq!((&record["kind"], &record["correct"]), (&"run".into(), &serde_json::Value::Null));
    assert_eq!((&record["hypothesis"], &record["rounds"]), (&r#"("0", "1")"#.into(), &2.into()));
}

#[test]
fn a_bad_datum_is_an_error_that_names_its_line() {
    for (data, cause) in
        [(&b"0\n\n012\n1\n"[..], "not in the domain"), (b"0\n\n\xff\n", "UTF-8"), (b"0\n\n\"01\n", "")]
    {
        let (status, _, error) = feed(&[], data);
        assert!(status == 2 && error.contains("line 3") && error.contains(cause), "{error}");
    }
}

#[test]
fn data_of_any_shape_are_literals() {
    let source = r#"
        use numbers
        enum Event { Idle, Pair(Nat, Bool), Bag(Set[re"[ab]*", 2]) }
        family Only(e: (Event, Len)) = { x: (Event, Len) | x = e }
        learner Last for Only { on datum x { always => guess x } }"#;
    let mut session = session(&[], source);
    let mut feed = session.feed("Last").unwrap();
    for (line, value) in [
        ("(Idle,3)", "(Idle, 3)"),
        ("(Pair(12, true), 0)", "(Pair(12, true), 0)"),
        (r#"(Bag({"ab", "b", "b"}), 1)"#, r#"(Bag({"b", "ab"}), 1)"#),
    ] {
        assert!(feed.line(line).unwrap());
        assert_eq!(feed.progress().hypothesis.as_ref().unwrap().to_string(), value);
    }
    for line in [
        "Idle",
        "(Idle, -1)",
        "(Pair(1), 0)",
        "(Busy, 0)",
        r#"(Bag({"c"}), 0)"#,
        r#"(Bag({"", "a", "b"}), 0)"#,
        "(Idle, 1 + 1)",
        "(Idle, 99999999999999)",
    ] {
        assert!(feed.line(line).is_err(), "{line}");
    }
    assert_eq!(feed.line(&"(".repeat(1000)).unwrap_err().severity(), Severity::Limit);
}

#[test]
fn a_non_breaking_space_is_a_space_unless_the_domain_has_it() {
    for (space, guess) in [(" ", "\"a b\""), (" \u{a0}", "\"a\u{a0}b\"")] {
        let text = format!(
            "type Text = re\"[ab{space}]*\"  family One(a: Text) = {{ x: Text | x = a }}
            learner Echo for One {{ on datum x {{ always => guess x }} }}"
        );
        let mut session = session(&[], &text);
        let mut feed = session.feed("Echo").unwrap();
        feed.line("a\u{a0}b").unwrap();
        assert_eq!(feed.finish().progress.hypothesis.unwrap().to_string(), guess);
    }
}
