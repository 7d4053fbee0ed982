//! The command line, as a process.

use std::fs;
use std::io::Read;
use std::process::{Command, Stdio};

use tempfile::TempDir;

const PROGRAM: &str =
    "type Bin = re\"[01]*\"\npred even(x: Bin) = len(x) % 2 = 0\nshow 1 + 1\ncheck even(\"01\")\n";

/// A folder that holds `a.foal` with these bytes.
pub fn folder(bytes: impl AsRef<[u8]>) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("a.foal"), bytes).unwrap();
    folder
}

pub fn command(folder: &TempDir, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_foal"));
    command.current_dir(folder.path()).args(arguments).env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
    command
}

/// The exit status, standard output and standard error.
fn finish(command: &mut Command) -> (i32, String, String) {
    let output = command.output().unwrap();
    let [printed, complaint] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), printed, complaint)
}

pub fn foal(folder: &TempDir, arguments: &[&str]) -> (i32, String, String) {
    finish(&mut command(folder, arguments))
}

#[test]
fn run_and_check_choose_their_statements() {
    let folder = folder(PROGRAM);
    assert_eq!(foal(&folder, &["run", "a.foal"]), (0, "1 + 1 = 2\n✓ even(\"01\")\n".into(), String::new()));
    assert_eq!(foal(&folder, &["check", "a.foal"]).1, "✓ even(\"01\")\n");
    let (status, printed, _) =
        foal(&folder, &["run", "a.foal", "-e", "check even(\"0\")", "-e", "show 3", "--json"]);
    let expected = "{\"kind\":\"check\",\"label\":null,\"holds\":false,\"witness\":null}\n{\"kind\":\"show\",\"value\":\"3\"}\n";
    assert_eq!((status, printed.as_str()), (1, expected));
    let input = fs::File::open(folder.path().join("a.foal")).unwrap();
    assert_eq!(finish(command(&folder, &["run", "-"]).stdin(input)), foal(&folder, &["run", "a.foal"]));
}

#[test]
fn errors_exit_with_2_before_anything_runs() {
    let folder = folder("show 1\nshow one\nshow two\n");
    let (status, printed, complaint) = foal(&folder, &["run", "a.foal", "--json"]);
    assert_eq!((status, printed.as_str()), (2, ""));
    assert!(complaint.contains("a.foal:2:6") && complaint.contains("a.foal:3:6"), "{complaint}");
    for arguments in [
        &["run"][..],
        &["run", "b.foal"],
        &["run", "."],
        &["run", "a.foal", "--memory", "lots"],
        &["run", "a.foal", "--threads", "0"],
    ] {
        assert_eq!(foal(&folder, arguments).0, 2, "{arguments:?}");
    }
}

#[test]
fn files_are_read_as_people_save_them() {
    let clean = foal(&folder(PROGRAM), &["run", "a.foal"]);
    let saved = format!("\u{feff}{}", PROGRAM.trim_end().replace('\n', "\r\n").replace(" = ", "\t=\u{a0}"));
    assert_eq!(foal(&folder(saved), &["run", "a.foal"]), clean);
    let utf16: Vec<u8> = format!("\u{feff}{PROGRAM}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let (status, _, complaint) = foal(&folder(utf16), &["run", "a.foal"]);
    assert!(status == 2 && complaint.contains("not UTF-8"), "{complaint}");
}

#[test]
fn an_output_file_is_replaced_only_by_a_whole_result() {
    let folder = folder(PROGRAM);
    assert_eq!(foal(&folder, &["compile", "a.foal", "even", "-o", "even.json"]).0, 0);
    assert_eq!(foal(&folder, &["compile", "a.foal", "odd", "-o", "even.json"]).0, 2);
    assert_eq!(foal(&folder, &["run", "a.foal", "-e", "check load(\"even.json\") = even"]).0, 0);
    assert_eq!(foal(&folder, &["compile", "a.foal", "even", "-o", "nowhere/even.dot"]).0, 2);
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = folder("show \"0000000000000000000000000000000000000000\"\n".repeat(5000));
    let mut child =
        command(&folder, &["run", "a.foal"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}

#[test]
fn colour_obeys_the_environment() {
    let folder = folder(PROGRAM);
    let mut forced = command(&folder, &["run", "a.foal"]);
    assert!(finish(forced.env("CLICOLOR_FORCE", "1")).1.contains('\x1b'));
    assert!(!finish(forced.env("NO_COLOR", "1")).1.contains('\x1b'));
}

#[test]
fn the_profile_names_subformulas() {
    let (_, printed, profile) =
        foal(&folder(PROGRAM), &["run", "a.foal", "-e", "show even", "--profile", "--json"]);
    assert_eq!(printed.lines().count(), 1);
    assert!(profile.contains("states") && profile.contains("a.foal:2"), "{profile}");
}

#[test]
fn every_command_has_an_example() {
    let folder = folder("");
    let help = foal(&folder, &["--help"]).1;
    let commands = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    let names: Vec<&str> = commands.filter(|name| *name != "help").collect();
    assert!(names.contains(&"compile"));
    for name in names {
        assert!(foal(&folder, &[name, "--help"]).1.contains("Example"), "{name}");
    }
}

#[test]
fn a_missing_word_is_named_or_not_needed() {
    let folder = folder(PROGRAM);
    assert!(foal(&folder, &["a.foal"]).2.contains("`foal run a.foal`"));
    assert!(foal(&folder, &["compile", "a.foal"]).2.contains("`foal compile a.foal NAME`"));
    assert_eq!(foal(&folder, &["compile", "re\"aa*\"", "--format", "regex"]).1, "re\"a+\"\n");
    let in_order = foal(&folder, &["compile", "a.foal", "even", "--format", "regex"]);
    assert_eq!(in_order.0, 0);
    assert_eq!(foal(&folder, &["compile", "a.foal", "--format", "regex", "even"]), in_order);
}

#[test]
fn curly_quotes_in_a_walnut_script_are_named() {
    let (status, _, complaint) = foal(&folder("eval a “Ex x=1”;"), &["import", "a.foal"]);
    assert!(status == 2 && complaint.contains("curly quote"), "{complaint}");
}

#[test]
fn an_output_that_would_destroy_the_source_or_mislead_is_refused() {
    let folder = folder(PROGRAM);
    for (arguments, reason) in [
        (&["compile", "a.foal", "even", "-o", "./a.foal"][..], "it is a source"),
        (&["run", "a.foal", "--report", "a.foal"], "it is a source"),
        (&["compile", "a.foal", "even", "-o", "even.PNG"], "no such format"),
        (&["learn", "--alphabet", "a", "-o", "none/m.dot", "--", "no-such-program"], "no such folder"),
    ] {
        let (status, printed, complaint) = foal(&folder, arguments);
        assert!(
            status == 2 && printed.is_empty() && complaint.contains(reason),
            "{arguments:?}: {complaint}"
        );
    }
    assert_eq!(fs::read_to_string(folder.path().join("a.foal")).unwrap(), PROGRAM);
}
