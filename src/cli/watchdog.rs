//! Ends the process at a limit that the work does not notice in time.
//!
//! Algorithms look at the budget as they go, and normally stop by themselves. But one step on a huge number, a
//! table that doubles or a read that blocks cannot look. The main thread, which is idle anyway, covers those.

use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::{Status, output, progress, render};
use crate::base::{Budget, Diagnostic, Stop, counted};
use crate::driver::{Disk, Progress, Session, Sources};

/// How long the work has to stop by itself after the time is up or the user has interrupted. That includes ending
/// a program that is being learned.
const GRACE: Duration = Duration::from_millis(700);
/// The most characters of a formula that are quoted.
const WIDTH: usize = 80;

#[derive(Default)]
pub struct Watchdog(Mutex<Option<Watch>>);

struct Watch {
    budget: Budget,
    progress: Arc<Progress>,
    /// Since when the work should have stopped.
    overdue: Option<Instant>,
}

impl Watchdog {
    /// From now on Ctrl-C interrupts the session, and the session's limits are enforced.
    pub fn guard(&self, session: &Session, progress: Arc<Progress>) {
        let budget = session.budget().clone();
        // If this fails, Ctrl-C ends the process as it ends any other.
        _ = signal_hook::flag::register(signal_hook::consts::SIGINT, budget.interruption());
        *self.lock() = Some(Watch { budget, progress, overdue: None });
    }

    /// The work has ended, and reports for itself.
    pub fn release(&self) {
        *self.lock() = None;
    }

    /// Ends the process if it is well past a limit, and else says when to look again.
    pub fn look(&self) -> Duration {
        let mut guard = self.lock();
        let Some(watch) = guard.as_mut() else { return GRACE / 20 };
        let most =
            watch.budget.limits().memory.map_or(usize::MAX, |memory| memory.saturating_add(memory / 8));
        let Some(room) = most.checked_sub(watch.budget.memory_used()) else { watch.end(Stop::Memory) };
        if let Err(stop) = watch.budget.check_time()
            && watch.overdue.get_or_insert_with(Instant::now).elapsed() > GRACE
        {
            watch.end(stop);
        }
        Budget::time_to_fill(room).max(Duration::from_micros(500))
    }

    fn lock(&self) -> MutexGuard<'_, Option<Watch>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Watch {
    fn end(&self, stop: Stop) -> ! {
        let mut error = Diagnostic::from(stop);
        if let Some(activity) = self.progress.activity(WIDTH) {
            error = error.note(format!("at {}:{}, in `{}`", activity.file, activity.line, activity.text));
            if activity.states > 0 {
                error =
                    error.note(format!("an automaton had grown to {}", counted(activity.states, "state")));
            }
        }
        let erase = if io::stderr().is_terminal() { progress::ERASE } else { "" };
        let text = render(&error, &Sources::new(Disk), output::error_has_colour());
        // Not through `output`, which waits for a result that is being written.
        _ = io::Write::write_all(&mut io::stderr(), format!("{erase}{text}").as_bytes());
        std::process::exit(Status::Limit as i32)
    }
}
