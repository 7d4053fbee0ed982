//! Limits on memory and time, and the count of work that every long algorithm keeps.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::Diagnostic;
use super::race::Runner;

/// What a user allows.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Bytes of resident memory beyond what the process had when the budget was made.
    pub memory: Option<usize>,
    pub timeout: Option<Duration>,
    /// How many threads may work at once.
    pub threads: usize,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { memory: None, timeout: None, threads: 1 }
    }
}

/// Limits that have begun to run. Clones share one interruption.
#[derive(Clone, Debug)]
pub struct Budget {
    limits: Limits,
    started: Instant,
    resident_at_start: usize,
    interrupted: Arc<AtomicBool>,
    /// The most states that any meter has reported since [`Budget::take_growth`].
    growth: Arc<AtomicUsize>,
    /// In microseconds from the start.
    unmeasured_until: Arc<AtomicU64>,
}

impl Budget {
    /// The longest that memory goes unmeasured.
    const LONGEST_PAUSE: Duration = Duration::from_millis(50);

    pub fn new(limits: Limits) -> Budget {
        let resident_at_start = limits.memory.map_or(0, |_| resident());
        let (interrupted, growth, unmeasured_until) = Default::default();
        Budget { limits, started: Instant::now(), resident_at_start, interrupted, growth, unmeasured_until }
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// Setting this flag, from any thread, stops the work at its next check.
    pub fn interruption(&self) -> Arc<AtomicBool> {
        self.interrupted.clone()
    }

    /// The size of the largest automaton that was under construction since the last call, for a progress line.
    pub fn take_growth(&self) -> usize {
        self.growth.swap(0, Ordering::Relaxed)
    }

    /// The same limits with the clock started anew and the interruption withdrawn.
    pub fn restarted(&self) -> Budget {
        self.interrupted.store(false, Ordering::Relaxed);
        Budget { started: Instant::now(), unmeasured_until: Arc::default(), ..self.clone() }
    }

    /// Fails if the time is up, the user interrupted, or `more` bytes would pass the limit of memory.
    pub fn check(&self, more: usize) -> Result<(), Stop> {
        self.check_time()?;
        let Some(memory) = self.limits.memory else { return Ok(()) };
        // Measuring takes a system call, so it is put off for as long as the limit is out of reach.
        let now = self.started.elapsed();
        if more == 0 && (now.as_micros() as u64) < self.unmeasured_until.load(Ordering::Relaxed) {
            return Ok(());
        }
        let room = memory.checked_sub(self.memory_used().saturating_add(more));
        let pause = room.map_or(Duration::ZERO, Budget::time_to_fill);
        self.unmeasured_until.store((now + pause).as_micros() as u64, Ordering::Relaxed);
        room.map(drop).ok_or(Stop::Memory)
    }

    /// Fails if the time is up or the user interrupted.
    pub fn check_time(&self) -> Result<(), Stop> {
        if self.interrupted.load(Ordering::Relaxed) {
            return Err(Stop::Interrupted);
        }
        let is_late = self.limits.timeout.is_some_and(|timeout| self.started.elapsed() > timeout);
        if is_late { Err(Stop::Time) } else { Ok(()) }
    }

    /// The bytes that count towards the limit of memory.
    pub fn memory_used(&self) -> usize {
        resident().saturating_sub(self.resident_at_start)
    }

    /// A time within which the process cannot take so many more bytes, at 8 GB a second.
    pub fn time_to_fill(bytes: usize) -> Duration {
        Duration::from_nanos(bytes as u64 / 8).min(Budget::LONGEST_PAUSE)
    }
}

impl Default for Budget {
    fn default() -> Budget {
        Budget::new(Limits::default())
    }
}

fn resident() -> usize {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem)
}

/// Why an algorithm gave up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Memory,
    Time,
    Interrupted,
    /// Something is too large to be represented; the text says what.
    Size(&'static str),
    /// The work allowed by [`Meter::attempt`] ran out, or another contestant won the race.
    Abandoned,
}

impl From<Stop> for Diagnostic {
    fn from(stop: Stop) -> Diagnostic {
        match stop {
            Stop::Memory => {
                Diagnostic::limit("the memory limit was reached").hint("`--memory` sets the limit")
            }
            Stop::Time => Diagnostic::limit("the time limit was reached").hint("`--timeout` sets the limit"),
            Stop::Interrupted => Diagnostic::limit("interrupted"),
            Stop::Size(what) => Diagnostic::limit(what),
            Stop::Abandoned => Diagnostic::limit("the work allowed for this attempt ran out"),
        }
    }
}

/// An attempt under way.
#[derive(Debug)]
#[must_use]
pub struct Allowance {
    outer: u64,
    own: u64,
}

/// One thread's count of work. A unit is roughly a nanosecond's worth, but it is counted and not timed,
/// so that every decision that rests on it is repeatable.
#[derive(Debug)]
pub struct Meter {
    budget: Budget,
    work: Cell<u64>,
    next_check: Cell<u64>,
    /// Where the innermost attempt ends.
    allowed: Cell<u64>,
    /// The size that the running algorithm last reported.
    states: Cell<usize>,
    pub(super) runner: Option<Runner>,
}

impl Meter {
    /// The work between two looks at the clock, the memory and the other contestants.
    const INTERVAL: u64 = 1 << 19;

    pub fn new(budget: Budget) -> Meter {
        Meter {
            budget,
            work: Cell::new(0),
            next_check: Cell::new(Self::INTERVAL),
            allowed: Cell::new(u64::MAX),
            states: Cell::new(0),
            runner: None,
        }
    }

    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    pub fn work(&self) -> u64 {
        self.work.get()
    }

    /// Counts work, and now and then checks the limits.
    #[inline]
    pub fn tick(&self, work: usize) -> Result<(), Stop> {
        self.count(work);
        if self.is_due(0) { self.check() } else { Ok(()) }
    }

    /// Counts work where stopping is not possible. The next tick sees it.
    #[inline]
    pub fn count(&self, work: usize) {
        self.work.set(self.work.get().saturating_add(work as u64));
    }

    /// Whether a tick of this much work would check the limits.
    #[inline]
    pub fn is_due(&self, work: usize) -> bool {
        self.work.get().saturating_add(work as u64) >= self.next_check.get()
    }

    #[cold]
    fn check(&self) -> Result<(), Stop> {
        self.budget.check(0)?;
        self.budget.growth.fetch_max(self.states(), Ordering::Relaxed);
        if let Some(runner) = &self.runner {
            runner.take_turns(self.work())?;
        }
        self.schedule_check();
        // This comes last, or a row of short attempts would never reach the other checks.
        if self.work() > self.allowed.get() { Err(Stop::Abandoned) } else { Ok(()) }
    }

    fn schedule_check(&self) {
        self.next_check.set(self.work().saturating_add(Self::INTERVAL).min(self.allowed.get()));
    }

    /// Call before a single allocation that may be large.
    pub fn reserve(&self, bytes: usize) -> Result<(), Stop> {
        if bytes < 1 << 20 { Ok(()) } else { self.budget.check(bytes) }
    }

    /// Runs `job`, but gives none if it needs more than `work`.
    pub fn attempt<T>(&self, work: u64, job: impl FnOnce() -> Result<T, Stop>) -> Result<Option<T>, Stop> {
        let allowance = self.allow(work);
        let result = job();
        let spent = self.is_spent(allowance);
        if spent && matches!(result, Err(Stop::Abandoned)) { Ok(None) } else { result.map(Some) }
    }

    /// Begins an attempt, for a job that must borrow the meter's owner.
    pub fn allow(&self, work: u64) -> Allowance {
        let (outer, own) = (self.allowed.get(), self.work().saturating_add(work));
        self.allowed.set(own.min(outer));
        self.next_check.set(self.next_check.get().min(own));
        Allowance { outer, own }
    }

    /// Ends an attempt, and tells whether its own work ran out rather than that of an attempt or race around it.
    pub fn is_spent(&self, Allowance { outer, own }: Allowance) -> bool {
        self.allowed.set(outer);
        own < self.work() && self.work() <= outer && !self.runner.as_ref().is_some_and(Runner::has_lost)
    }

    /// Notes how many states the automaton under construction has, for the message if a limit stops it.
    #[inline]
    pub fn report_states(&self, states: usize) {
        self.states.set(states);
    }

    pub fn states(&self) -> usize {
        self.states.get()
    }

    /// The work left to the innermost attempt.
    pub(super) fn remaining(&self) -> u64 {
        self.allowed.get().saturating_sub(self.work())
    }
}

impl Default for Meter {
    fn default() -> Meter {
        Meter::new(Budget::default())
    }
}
