//! The line on a terminal that says what long work is busy with.

use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::output::{self, Palette};
use crate::base::counted;
use crate::driver::{Activity, Progress};

/// Work that ends sooner shows no line.
const DELAY: Duration = Duration::from_millis(500);
const INTERVAL: Duration = Duration::from_millis(100);
/// The most characters of a formula that are shown. The terminal's edge may cut it shorter.
const WIDTH: usize = 120;
pub const ERASE: &str = "\r\x1b[K";

/// There is one terminal, so there is one line.
static LINE: Mutex<Line> = Mutex::new(Line { is_shown: false, since: None });

pub struct Line {
    is_shown: bool,
    /// When work was first seen after the last output.
    since: Option<Instant>,
}

/// Keeps the line up to date until the process ends, if standard error is a terminal.
pub fn start(progress: Arc<Progress>) {
    if !io::stderr().is_terminal() || std::env::var_os("TERM").is_some_and(|name| name == "dumb") {
        return;
    }
    _ = thread::Builder::new().spawn(move || follow(&progress));
}

/// Takes the line off the screen. It stays off while the result is held, so that other output can be written.
pub fn erase() -> MutexGuard<'static, Line> {
    let mut line = lock();
    line.hide();
    line.since = None;
    line
}

fn follow(progress: &Progress) {
    let (palette, mut last) = (Palette::new(output::error_has_colour()), None::<Activity>);
    loop {
        thread::sleep(INTERVAL);
        let mut line = lock();
        let Some(mut activity) = progress.activity(WIDTH) else {
            line.hide();
            continue;
        };
        // Some steps, such as minimisation, report no growth.
        if let Some(last) = last.filter(|last| activity.states == 0 && last.text == activity.text) {
            activity.states = last.states;
        }
        let time = line.since.get_or_insert_with(Instant::now).elapsed() + INTERVAL;
        if time >= DELAY {
            line.show(&palette.faint(describe(&activity, time)));
        }
        last = Some(activity);
    }
}

fn describe(Activity { file, line, text, states }: &Activity, time: Duration) -> String {
    let size = if *states == 0 { String::new() } else { format!("{}  ", counted(states, "state")) };
    let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
    format!("{:.1} s  {size}{name}:{line}  {text}", time.as_secs_f64()).replace(char::is_control, " ")
}

fn lock() -> MutexGuard<'static, Line> {
    LINE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Line {
    /// Wrapping is switched off meanwhile, because only one row can be erased.
    fn show(&mut self, text: &str) {
        self.is_shown = true;
        _ = io::stderr().write_all(format!("{ERASE}\x1b[?7l{text}\x1b[?7h").as_bytes());
    }

    fn hide(&mut self) {
        if std::mem::take(&mut self.is_shown) {
            _ = io::stderr().write_all(ERASE.as_bytes());
        }
    }
}
