//! A page of the manual as a test: its snippets are run from the repository's root.
//!
//! | block | must |
//! |---|---|
//! | `foal` | run without an error |
//! | `foal continued` | the same, after the declarations of the blocks before it |
//! | `foal error` | be refused |
//! | `output`, straight after one of these | be what that printed |
//! | `console` | hold lines `$ foal ...`, each followed by what it prints |
//!
//! In what is printed, a line `...` stands for any lines.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use libtest_mimic::Failed;

const FOAL: &str = env!("CARGO_BIN_EXE_foal");

pub fn test(path: &Path) -> Result<(), Failed> {
    let (mut program, mut printed) = (String::new(), None);
    for (kind, body) in blocks(&std::fs::read_to_string(path)?) {
        match (kind.split(' ').collect::<Vec<_>>().as_slice(), printed.take()) {
            (["foal", flags @ ..], _) => {
                let mut command = Command::new(FOAL);
                command.args(["run", "-"]);
                let (is_continued, is_error) = (flags.contains(&"continued"), flags.contains(&"error"));
                if is_continued {
                    command.args(["-e", &body]);
                }
                let (status, text) = run(&mut command, if is_continued { &program } else { &body })?;
                if (status > 1) != is_error {
                    return Err(format!("exit status {status} for\n{body}\n{text}").into());
                }
                if !is_error {
                    program = if is_continued { program + &body } else { body };
                }
                printed = Some(text);
            }
            (["output"], Some(text)) => compare(&body, &text)?,
            (["output"], None) => return Err(format!("no program comes before this output:\n{body}").into()),
            (["console"], _) => console(&body)?,
            _ => {}
        }
    }
    Ok(())
}

/// The fenced blocks, each with the words after its opening fence.
fn blocks(page: &str) -> Vec<(&str, String)> {
    let (mut lines, mut blocks) = (page.lines(), Vec::new());
    while let Some(kind) = lines.find_map(|line| line.strip_prefix("```")) {
        let body = lines.by_ref().take_while(|line| *line != "```").map(|line| format!("{line}\n"));
        blocks.push((kind.trim(), body.collect()));
    }
    blocks
}

fn console(body: &str) -> Result<(), Failed> {
    for step in format!("\n{body}").split("\n$ ").skip(1) {
        let (line, expected) = step.split_once('\n').unwrap_or((step, ""));
        let script = format!("exec 2>&1; foal() {{ \"$0\" \"$@\"; }}; {line}");
        let (_, text) = run(Command::new("sh").args(["-c", &script, FOAL]), "")?;
        compare(expected, &text)?;
    }
    Ok(())
}

/// The exit status, and all that was printed.
fn run(command: &mut Command, input: &str) -> Result<(i32, String), Failed> {
    let mut child = command
        .env("NO_COLOR", "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    child.stdin.take().ok_or("no standard input")?.write_all(input.as_bytes())?;
    let output = child.wait_with_output()?;
    Ok((
        output.status.code().ok_or("ended by a signal")?,
        String::from_utf8([output.stdout, output.stderr].concat())?,
    ))
}

fn compare(expected: &str, printed: &str) -> Result<(), Failed> {
    let [wanted, found] =
        [expected, printed].map(|text| text.trim_end().lines().map(str::trim_end).collect::<Vec<_>>());
    if matches(&wanted, &found) {
        Ok(())
    } else {
        Err(format!("the page says\n{expected}\nbut foal prints\n{printed}").into())
    }
}

fn matches(expected: &[&str], printed: &[&str]) -> bool {
    match expected {
        [] => printed.is_empty(),
        [gap, rest @ ..] if gap.trim() == "..." => {
            (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..]))
        }
        [line, rest @ ..] => printed.first() == Some(line) && matches(rest, &printed[1..]),
    }
}
