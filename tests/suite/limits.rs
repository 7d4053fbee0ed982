//! Limits of memory and time, Ctrl-C, and long input.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::cli::{command, foal, folder};

/// Its DFA has 2^40 states.
const FORTIETH_FROM_THE_END: &str = r#"
    show 1 + 1
    pred far(x: re"[01]*") = exists n: Len. x[n] = "1" and len(x) = n + 40
    show far
"#;

#[test]
fn a_limit_keeps_earlier_results_and_names_the_subformula() {
    let folder = folder(FORTIETH_FROM_THE_END);
    for (option, value, cause) in [("--memory", "20M", "memory limit"), ("--timeout", "1", "time limit")] {
        let (status, printed, complaint) = foal(&folder, &["run", "a.foal", option, value]);
        assert_eq!((status, printed.as_str()), (3, "1 + 1 = 2\n"));
        assert!(
            [cause, "a.foal:3", "had grown to"].iter().all(|part| complaint.contains(part)),
            "{complaint}"
        );
    }
}

#[test]
fn the_time_limit_ends_a_read_that_blocks() {
    let folder = folder("");
    let mut reader = command(&folder, &["run", "-", "--timeout", "0.1"]);
    let mut child = reader.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let _silent = child.stdin.take();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert!(String::from_utf8_lossy(&output.stderr).contains("the time limit was reached"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_is_a_limit() {
    let folder = folder(FORTIETH_FROM_THE_END);
    let mut run = command(&folder, &["run", "a.foal"]);
    let mut child = run.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stdout.as_mut().unwrap()).lines().next();
    assert_eq!(first.unwrap().unwrap(), "1 + 1 = 2");
    assert!(
        std::process::Command::new("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert!(String::from_utf8_lossy(&output.stderr).contains("interrupted"));
}

#[test]
fn a_witness_may_have_a_thousand_variables() {
    let names: Vec<String> = (0..1000).map(|index| format!("x{index}")).collect();
    let links: Vec<String> = names.windows(2).map(|pair| format!("({} xor {})", pair[0], pair[1])).collect();
    let program = format!("check exists {}: Bool. {} and x998", names.join(", "), links.join(" and "));
    let (_, printed, _) = foal(&folder(program), &["run", "a.foal", "--json"]);
    let record: serde_json::Value = serde_json::from_str(&printed).unwrap();
    for (index, name) in names.iter().enumerate() {
        assert_eq!(record["witness"][name], (index % 2 == 0).to_string(), "{name}");
    }
}

#[test]
fn a_chain_of_declarations_is_refused_before_it_can_fill_the_stack() {
    let link = |index| format!("pred p{} = {}p{index}\n", index + 1, "not ".repeat(400));
    let chain = |links| format!("pred p0 = true\n{}check p{links}", (0..links).map(link).collect::<String>());
    assert_eq!(foal(&folder(chain(50)), &["run", "a.foal"]).0, 0);
    let (status, _, complaint) = foal(&folder(chain(630)), &["run", "a.foal"]);
    assert!(status == 3 && complaint.contains("levels deep"), "{complaint}");
}

#[cfg(target_os = "linux")]
#[test]
fn memory_that_the_system_refuses_is_a_limit() {
    let folder = folder(FORTIETH_FROM_THE_END);
    let script = "ulimit -v 250000 && exec \"$0\" run a.foal --threads 1";
    let mut shell = std::process::Command::new("sh");
    let output =
        shell.args(["-c", script, env!("CARGO_BIN_EXE_foal")]).current_dir(folder.path()).output().unwrap();
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(3) && complaint.contains("the system refused"), "{complaint}");
    assert_eq!(output.stdout, b"1 + 1 = 2\n");
}
