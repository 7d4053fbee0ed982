//! A page of the manual as a test: its snippets are run from the repository's root.
//!
//! | block | must |
//! |---|---|
//! | `foal` | run without an error |
//! | `foal continued` | the same, after the declarations of the blocks before it |
//! | `foal error` | be refused |
//! | `output`, straight after one of these | be what that printed |
//! | `console` | hold lines `$ foal ...`, each followed by what it prints |
//! | `sh FILE` | run without an error, in a new folder where `FILE` holds the program so far |
//! | `text prompt` | hold lines `foal> ...` that the prompt takes without an error, after the program so far |
//!
//! In what is printed, a line `...` stands for any lines. A picture `![text](FILE 'foal ...')` must be what
//! the command in its title prints. With `UPDATE_DOCS=1`, what differs is rewritten instead.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use libtest_mimic::Failed;

const FOAL: &str = env!("CARGO_BIN_EXE_foal");

pub fn test(path: &Path) -> Result<(), Failed> {
    let page = fs::read_to_string(path)?;
    let (mut lines, mut updated, mut snippets) = (page.lines(), String::new(), Snippets::default());
    while let Some(line) = lines.next() {
        updated = updated + line + "\n";
        if let Some(kind) = line.strip_prefix("```") {
            let body = lines.by_ref().take_while(|line| *line != "```").map(|line| format!("{line}\n"));
            updated = updated + &snippets.block(kind.trim(), body.collect())? + "```\n";
        } else if let Some((file, command)) = picture(line) {
            let (file, drawn) = (path.with_file_name(file), run(&mut shell(command), "")?.1);
            if fs::read_to_string(&file).ok().as_ref() != Some(&drawn) {
                may_update(format!("{} is not what `{command}` prints", file.display()))?;
                fs::write(file, drawn)?;
            }
        }
    }
    if !updated.lines().eq(page.lines()) {
        may_update("a block is not closed".to_owned())?;
        fs::write(path, updated)?;
    }
    Ok(())
}

#[derive(Default)]
struct Snippets {
    /// What a block `foal continued` continues.
    program: String,
    /// By the block before, if it was a program.
    printed: Option<String>,
}

impl Snippets {
    /// Tests a block, and gives what it should hold.
    fn block(&mut self, kind: &str, body: String) -> Result<String, Failed> {
        match (kind.split(' ').collect::<Vec<_>>().as_slice(), self.printed.take()) {
            (["foal", flags @ ..], _) => self.program(flags, &body).map(|()| body),
            (["output"], Some(text)) => compare(&body, &text),
            (["output"], None) => Err(format!("no program comes before this output:\n{body}").into()),
            (["console"], _) => console(&body),
            (["sh", file], _) => body.lines().try_for_each(|line| self.beside(file, line, "")).map(|()| body),
            (["text", "prompt"], _) => {
                self.beside("page.foal", "foal repl page.foal", &body.replace("foal> ", "")).map(|()| body)
            }
            _ => Ok(body),
        }
    }

    fn program(&mut self, flags: &[&str], body: &str) -> Result<(), Failed> {
        let mut command = Command::new(FOAL);
        command.args(["run", "-"]);
        let (is_continued, is_error) = (flags.contains(&"continued"), flags.contains(&"error"));
        if is_continued {
            command.args(["-e", body]);
        }
        let (status, text) = run(&mut command, if is_continued { &self.program } else { body })?;
        if (status > 1) != is_error {
            return Err(format!("exit status {status} for\n{body}\n{text}").into());
        }
        if !is_error {
            self.program = if is_continued { format!("{}{body}", self.program) } else { body.to_owned() };
        }
        self.printed = Some(text);
        Ok(())
    }

    /// Runs a command line in a folder that holds the program so far.
    fn beside(&self, file: &str, line: &str, input: &str) -> Result<(), Failed> {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join(file), &self.program)?;
        let (status, text) =
            run(shell(line).current_dir(&folder).env("XDG_CACHE_HOME", folder.path()), input)?;
        if status > 1 { Err(format!("exit status {status} for\n{line}\n{text}").into()) } else { Ok(()) }
    }
}

/// The file and the command of a picture that foal makes.
fn picture(line: &str) -> Option<(&str, &str)> {
    let (_, target) = line.strip_prefix("![")?.strip_suffix("')")?.split_once("](")?;
    target.split_once(" '").filter(|(_, command)| command.starts_with("foal "))
}

fn console(body: &str) -> Result<String, Failed> {
    if !body.starts_with("$ ") {
        return Err(format!("this does not start with a command:\n{body}").into());
    }
    let has_python = || Command::new("python3").arg("--version").output().is_ok();
    if body.contains("python3 ") && std::env::var_os("CI").is_none() && !has_python() {
        eprintln!("a snippet is skipped, since `python3` is not on PATH");
        return Ok(body.to_owned());
    }
    let step = |step: &str| {
        let (line, expected) = step.split_once('\n').unwrap_or((step, ""));
        Ok(format!("$ {line}\n{}", compare(expected, &run(&mut shell(line), "")?.1)?))
    };
    body.replace("\n$ ", "\n\n$ ")[2..].split("\n$ ").map(step).collect()
}

fn shell(line: &str) -> Command {
    let script = format!("exec 2>&1; foal() {{ \"$0\" \"$@\"; }}; {line}");
    let mut command = Command::new("sh");
    command.args(["-c", &script, FOAL]);
    command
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

/// Gives what the page should say.
fn compare(expected: &str, printed: &str) -> Result<String, Failed> {
    let [wanted, found] =
        [expected, printed].map(|text| text.trim_end().lines().map(str::trim_end).collect::<Vec<_>>());
    if matches(&wanted, &found) {
        return Ok(expected.to_owned());
    }
    may_update(format!("the page says\n{expected}\nbut foal prints\n{printed}"))?;
    Ok(found.iter().map(|line| format!("{line}\n")).collect())
}

fn may_update(difference: String) -> Result<(), Failed> {
    match std::env::var_os("UPDATE_DOCS") {
        Some(_) => Ok(()),
        None => {
            Err(format!("{difference}\nIf foal is right, run `UPDATE_DOCS=1 cargo test --test harness .md`")
                .into())
        }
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
