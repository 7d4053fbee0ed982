//! The prompt and the progress line, through a pseudo-terminal.
#![cfg(unix)]

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use nix::pty::{Winsize, openpty};
use tempfile::TempDir;

/// Its automaton has 2^61 states, in either direction.
const ENDLESS: &str = r#"re"[01]{60}1[01]*|[01]*1[01]{60}""#;
/// Only keeps a fault from stalling the suite.
const PATIENCE: Duration = Duration::from_secs(120);
/// What the line editor sends when it starts to read.
const READY: &str = "\x1b[?2004h";

fn foal(home: &TempDir, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_foal"));
    command.args(arguments).current_dir(home.path()).env_clear();
    command.env("HOME", home.path()).env("TERM", "xterm").env("NO_COLOR", "1");
    command
}

struct Terminal {
    child: Child,
    keyboard: File,
    screen: Receiver<Vec<u8>>,
    unread: Vec<u8>,
}

impl Terminal {
    fn start(command: &mut Command) -> Terminal {
        let pair = openpty(&Winsize { ws_row: 50, ws_col: 200, ws_xpixel: 0, ws_ypixel: 0 }, None).unwrap();
        let take_terminal = || match unsafe { nix::libc::login_tty(0) } {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        };
        // SAFETY: `login_tty` only makes system calls, which may be made between fork and exec.
        let child = unsafe { command.stdin(pair.slave).pre_exec(take_terminal) }.spawn().unwrap();
        let (keyboard, (sender, screen)) = (File::from(pair.master), mpsc::channel());
        let (mut reader, mut buffer) = (keyboard.try_clone().unwrap(), [0; 4096]);
        std::thread::spawn(move || {
            while let Ok(count @ 1..) = reader.read(&mut buffer) {
                _ = sender.send(buffer[..count].to_vec());
            }
        });
        Terminal { child, keyboard, screen, unread: Vec::new() }
    }

    fn prompt(command: &mut Command) -> Terminal {
        let mut terminal = Terminal::start(command);
        terminal.expect(READY);
        terminal
    }

    fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    /// Waits for a text, and gives what came before it.
    fn expect(&mut self, wanted: &str) -> String {
        loop {
            if let Some(at) = self.unread.windows(wanted.len()).position(|part| part == wanted.as_bytes()) {
                let read: Vec<u8> = self.unread.drain(..at + wanted.len()).take(at).collect();
                return String::from_utf8(read).unwrap();
            }
            let more = self.screen.recv_timeout(PATIENCE);
            let more = more
                .unwrap_or_else(|_| panic!("no {wanted:?} in {:?}", String::from_utf8_lossy(&self.unread)));
            self.unread.extend(more);
        }
    }

    /// Types an entry, and gives what is printed up to the next prompt.
    fn enter(&mut self, keys: &str) -> String {
        self.press(&format!("{keys}\r"));
        self.expect("\x1b[?2004l");
        self.expect(READY).replace('\r', "").trim_matches('\n').to_owned()
    }

    fn status(mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[test]
fn the_prompt_shows_redefines_and_survives_errors() {
    let home = TempDir::new().unwrap();
    let mut terminal = Terminal::prompt(&mut foal(&home, &["repl"]));
    assert_eq!(terminal.enter(r#"type Bin = re"[01]*""#), "");
    assert_eq!(terminal.enter("family Short(n: Len) = {\r\tx: Bin |\rlen(x) < n }"), "");
    assert_eq!(terminal.enter("Short(2)"), "{\"\", \"0\", \"1\"}\n3 members, 2 states");
    assert_eq!(terminal.enter("forall x: Bin. x in Short(1)"), "false\n  counterexample: x = \"0\"");
    assert_eq!(terminal.enter("const k = 1 const twice = 2 * k"), "");
    assert_eq!(terminal.enter("const k = k + 4"), "");
    assert!(terminal.enter("const k = nothing").contains("`nothing`"));
    assert_eq!(terminal.enter("(k, twice)"), "(5, 2)");
    assert!(terminal.enter("(1,\r\r").contains("error"));
    assert!(terminal.enter("let k = 3").contains("`const n = 3`"));
    assert!(terminal.enter("help").contains(":load"));
    assert_eq!(terminal.enter("check k = 1"), "✗ k = 1");
    terminal.press("\x04");
    assert_eq!(terminal.status(), Some(0));
}

#[test]
fn the_prompt_has_commands() {
    let home = TempDir::new().unwrap();
    let write = |text: &str| fs::write(home.path().join("my words.foal"), text).unwrap();
    write("/// Words of even length.\ntype Even = re\"(aa)*\"\nshow 1 + 1");
    let mut terminal = Terminal::prompt(&mut foal(&home, &["repl"]));
    assert!(terminal.enter(":help").contains(":draw EXPR [FILE]"));
    assert_eq!(terminal.enter(":lo\t \"my\t"), "1 + 1 = 2\nloaded my words.foal");
    assert_eq!(terminal.enter(":help Even"), "type Even = re\"(aa)*\"\n  Words of even length.");
    assert_eq!(terminal.enter(":type succ[Even](\"\")"), "Even");
    assert_eq!(terminal.enter(":t Even minus {\"\"}"), "set of words");
    let drawn = terminal.enter(":draw Even even.svg");
    assert!(drawn.starts_with("→ ((0)) ─ a ─▶ (1)\n   (1)  ─ a ─▶ ((0))\n2 states"), "{drawn}");
    assert!(fs::read_to_string(home.path().join("even.svg")).unwrap().contains("<svg"));
    assert!(terminal.enter(":draw Even").ends_with("drawing.svg"));
    assert!(home.path().join(".cache/foal/drawing.svg").exists());
    write("type Even = re\"(bb)*\"");
    terminal.enter(":load");
    assert_eq!(terminal.enter("\"bb\" in Even"), "true");
    assert!(terminal.enter(":laod").contains("did you mean `:load`?"));
    terminal.press(":quit\r");
    assert_eq!(terminal.status(), Some(0));
}

#[test]
fn the_prompt_completes_highlights_and_remembers() {
    let home = TempDir::new().unwrap();
    let mut terminal = Terminal::prompt(&mut foal(&home, &["repl"]));
    terminal.enter("use numb\t");
    terminal.enter("const unusual = 41");
    assert_eq!(terminal.enter("exi\t number: Nat. numb\t = unus\t"), "true\n  example: number = 41");
    assert_eq!(terminal.enter("unus\t + 1"), "42");
    drop(terminal);

    let mut terminal = Terminal::prompt(foal(&home, &["repl"]).env_remove("NO_COLOR"));
    terminal.press("\x1b[A\x1b[A\x1b[A");
    terminal.expect("\x1b[35mconst\x1b[0m unusual = \x1b[36m41\x1b[0m");
}

#[test]
fn long_work_shows_its_progress_and_ctrl_c_keeps_the_declarations() {
    let home = TempDir::new().unwrap();
    let mut terminal = Terminal::prompt(&mut foal(&home, &["repl"]));
    terminal.enter("const kept = 7");
    terminal.press(&format!("show {ENDLESS}\r"));
    terminal.expect(" states  <input>:1  ");
    terminal.expect(ENDLESS);
    terminal.press("\x03");
    terminal.expect("interrupted");
    terminal.expect(READY);
    terminal.press("given up\x03");
    terminal.expect(READY);
    assert_eq!(terminal.enter("kept"), "7");
}

#[test]
fn the_progress_line_is_for_terminals_alone_and_is_erased() {
    let home = TempDir::new().unwrap();
    let arguments = ["run", "-e", &format!("show {ENDLESS}")];
    let piped = foal(&home, &arguments).args(["--timeout", "1.5"]).output().unwrap();
    assert!(piped.stderr.starts_with(b"error") && !piped.stderr.contains(&0x1b));

    let mut terminal = Terminal::start(&mut foal(&home, &arguments));
    terminal.expect("<-e>:1");
    terminal.press("\x03");
    assert!(terminal.expect("error").ends_with("\r\x1b[K"));
    assert_eq!(terminal.status(), Some(3));
}

#[test]
fn a_piped_prompt_prints_only_results() {
    let home = TempDir::new().unwrap();
    let mut child = foal(&home, &["repl"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all("\u{feff}const k =\r\n2\r\n// why\r\nk + 1\r\ncheck k = 1".as_bytes())
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap(), "3\n✗ k = 1\n");
    assert_eq!(output.status.code(), Some(1));
}
