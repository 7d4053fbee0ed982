//! `foal learn` as users run it, on models and on small programs that the tests write.
#![cfg(unix)]

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

/// Accepts the words with an even number of a's. It notes each word in `asked`, and ends on the one
/// whose number the file `patience` holds.
const EVEN: &str = r#"count=0; [ -f patience ] && read patience < patience
while read word; do
  count=$((count + 1)); [ "$count" = "$patience" ] && exit 7
  echo "$word" >> asked; even=1
  for letter in $word; do [ $letter = a ] && even=$((1 - even)); done
  echo $even
done"#;

struct Folder(TempDir);

impl Folder {
    fn new() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// The exit status, the last line of the output as JSON, and the errors.
    fn foal(&self, arguments: &[&str]) -> (i32, Value, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_foal"));
        let output = command.arg("--json").args(arguments).current_dir(&self.0).output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        let last = text.lines().last().map_or(Value::Null, |line| serde_json::from_str(line).unwrap());
        (output.status.code().unwrap(), last, String::from_utf8(output.stderr).unwrap())
    }

    fn learn(&self, options: &str, script: &str) -> (i32, Value, String) {
        let options = format!("learn --alphabet a,b --test-words 200 {options} -- sh -c");
        self.foal(&options.split_whitespace().chain([script]).collect::<Vec<_>>())
    }

    fn holds(&self, sentence: &str) -> bool {
        self.foal(&["run", "-e", &format!("check {sentence}")]).1["holds"] == true
    }
}

#[test]
fn a_program_is_learnt_saved_and_checked() {
    let folder = Folder::new();
    for options in ["-o even.dot", "-o even.json --algorithm lstar"] {
        let (status, record, _) = folder.learn(options, EVEN);
        assert_eq!((status, &record["states"], &record["correct"]), (0, &json!(2), &Value::Null));
    }
    assert!(folder.holds(r#"load("even.dot") = re"(b|ab*a)*" and load("even.json") = load("even.dot")"#));
    for algorithm in ["tree", "lstar", "tests"] {
        let (_, record, _) = folder.foal(&["learn", "even.dot", "--algorithm", algorithm]);
        assert_eq!((&record["algorithm"], &record["correct"]), (&json!(algorithm), &json!(true)));
    }
}

#[test]
fn every_protocol_is_understood() {
    let folder = Folder::new();
    let steps = r#"while read word; do line=; for letter in $word; do
        [ $letter = a ] && line="$line 1" || line="$line 0"; done; echo ${line:-0}; done"#;
    assert_eq!(folder.learn("--every-step -o ends.dot", steps).1["states"], 2);
    assert!(folder.holds(r#"load("ends.dot") = re"[ab]*a""#));

    let delay = r#"while read word; do line=; last="none yet"; for letter in $word; do
        line="$line$last	"; last=$letter; done; echo "${line%?}"; done"#;
    assert_eq!(folder.learn("--mealy -o delay.dot", delay).1["states"], 3);
    assert!(folder.holds(r#"("abb", "<none yet>ab") in load("delay.dot")"#));

    let options = "--exit-status --separator= --reject-status 4 -o ab.dot";
    assert_eq!(folder.learn(options, "read line; case $line-{} in *ab*-*ab*) exit 0;; esac; exit 4").0, 0);
    assert!(folder.holds(r#"load("ab.dot") = re"[ab]*ab[ab]*""#));
}

#[test]
fn a_failure_is_an_error_that_names_the_word() {
    let on_ab =
        |action: &str| format!(r#"while read word; do [ "$word" = "a b" ] && {action}; echo 0; done"#);
    for (options, script, cause) in [
        ("", on_ab("exit 5"), "exit status: 5"),
        ("", on_ab("kill -9 $$"), "signal: 9"),
        ("", on_ab("echo maybe && continue"), "answered \"maybe\""),
        ("", on_ab("printf '0\\n0\\n' && continue"), "more than one line"),
        ("", on_ab("printf '\\377\\n' && continue"), "not UTF-8"),
        ("--answer-timeout 2", on_ab("continue"), "no answer within 2s"),
        ("--exit-status", "[ '{}' = 'a b' ] && exit 2; exit 1".into(), "exit status: 2"),
    ] {
        let (status, record, errors) = Folder::new().learn(options, &script);
        assert_eq!((status, record), (2, Value::Null), "{errors}");
        assert!(errors.contains("the word \"ab\"") && errors.contains(cause), "{errors}");
    }
    let (status, _, errors) = Folder::new().foal(&["learn", "--alphabet", "a", "--", "./absent; true"]);
    assert!(status == 2 && errors.contains("cannot start"), "{errors}");
}

#[test]
fn contradictions_show_both_answers() {
    let forgets_to_reset = "n=0; while read word; do n=$((n + 1)); echo $((n / 5 % 2)); done";
    let counts_words =
        r#"n=0; while read word; do n=$((n + 1)); for letter in $word; do printf "x$n "; done; echo; done"#;
    for (options, script) in [("", forgets_to_reset), ("--mealy", counts_words)] {
        let (status, _, errors) = Folder::new().learn(options, script);
        assert!(status == 2 && errors.contains("before: ") && errors.contains("now: "), "{errors}");
    }
}

#[test]
fn a_target_with_too_many_states_is_a_limit() {
    assert_eq!(Folder::new().learn("--max-states 1", EVEN).0, 3);
}

#[test]
fn an_interrupted_run_resumes_without_asking_anything_twice() {
    let folder = Folder::new();
    folder.write("patience", "40\n");
    assert_eq!(folder.learn("--log log", EVEN).0, 2);
    folder.write("patience", "0\n");
    folder.write("log", folder.read("log") + "{\"word\":[\"a");
    let (status, record, _) = folder.learn("--log log", EVEN);
    assert_eq!((status, &record["answers_from_log"]), (0, &json!(39)));
    let asked = folder.read("asked");
    assert_eq!(asked.lines().count(), asked.lines().collect::<BTreeSet<_>>().len());
    assert_eq!(record["membership_queries"], asked.lines().count());
    assert_eq!(folder.learn("--log log", EVEN).1["answers_from_log"], record["membership_queries"]);
    assert_eq!(folder.read("asked"), asked);
}

#[test]
fn a_log_resumes_wherever_it_is_cut() {
    let (folder, script) = (Folder::new(), "while read word; do echo 1; done");
    let arguments = ["learn", "--alphabet", "é", "--test=", "--log", "log", "--", "sh", "-c", script];
    assert_eq!(folder.foal(&arguments).0, 0);
    let whole = folder.read("log");
    for end in 0..whole.len() {
        folder.write("log", &whole.as_bytes()[..end]);
        assert_eq!((folder.foal(&arguments).0, folder.read("log")), (0, whole.clone()), "cut at {end}");
    }
}

#[test]
fn a_log_of_version_1_is_still_read() {
    let folder = Folder::new();
    let log = include_str!("../fixtures/query-log-1.jsonl");
    let arguments =
        ["learn", "--alphabet", "a,SYN", "--test=", "--log", "log", "-o", "m.dot", "--", "./retired"];
    folder.write("log", log);
    assert_eq!(folder.foal(&arguments).0, 0);
    assert!(folder.holds(r#"load("m.dot") = re"(a|<SYN>)*<SYN>""#));
    for (other, cause) in [
        (log.replace("\"version\":1", "\"version\":2"), "version 2"),
        (log.replace("retired", "another"), "the command"),
        (log.replacen("\"answer\"", "\"reply\"", 1), "line 2"),
        ("a shopping list".into(), "not a query log"),
    ] {
        folder.write("log", &other);
        let (status, _, errors) = folder.foal(&arguments);
        assert!(status == 2 && errors.contains(cause), "{errors}");
        assert_eq!(folder.read("log"), other);
    }
}

#[test]
fn tests_are_words_of_the_set_s_own_shape() {
    let learn = |text: &str| Folder::new().foal(&["run", "-e", &format!("use numbers  learn {text}")]);
    assert_eq!(learn("{ n: Nat | n % 3 = 0 } with tests { n: Nat | n < 3 }").1["correct"], true);
    let pairs = r#"{ (x, y): (re"a*", re"a*") | len(x) = len(y) + 1 }"#;
    assert_eq!(learn(&format!(r#"{pairs} with tests {{("", ""), ("a", "")}}"#)).1["correct"], true);
    let (status, record, _) = learn(r#"re"aab" with tests {"", "z"}"#);
    assert_eq!((status, &record["correct"], &record["wrong_on"]), (0, &json!(false), &json!("\"aab\"")));
    assert!(learn(r#"re"a" with tests re"a*""#).2.contains("infinite"));
    assert!(learn(r#"re"a" with ttt"#).2.contains("no algorithm `ttt`"));
}
