//! Races between methods that reach the same result, shared out by counted work.
//!
//! Each contestant is an ordinary function on a thread of its own. A stride scheduler lets only as many run
//! as the budget has threads, always those that have had the least work for their share. With one thread
//! the outcome is therefore repeatable. A race inside a contestant splits that contestant's share.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use super::{Meter, Stop};

/// Contestants recurse over formulas. The stack is only reserved, not touched.
const STACK_BYTES: usize = 256 << 20;

type Job<'a, T> = Box<dyn FnOnce(&Meter) -> Result<T, Stop> + Send + 'a>;

/// A method, and its share of the work. It leaves the race by failing.
pub struct Contestant<'a, T> {
    share: f64,
    delay: u64,
    job: Job<'a, T>,
}

impl<'a, T> Contestant<'a, T> {
    pub fn new(share: f64, job: impl FnOnce(&Meter) -> Result<T, Stop> + Send + 'a) -> Self {
        Contestant { share, delay: 0, job: Box::new(job) }
    }

    /// It starts once the race has had this much work, or when a thread is free.
    pub fn after(self, delay: u64) -> Self {
        Contestant { delay, ..self }
    }
}

/// The result of the first contestant to finish. If all fail, the first one's failure.
pub fn race<T: Send>(meter: &Meter, contestants: Vec<Contestant<'_, T>>) -> Result<T, Stop> {
    let parent = meter.runner.as_ref();
    let scheduler =
        parent.map_or_else(|| Scheduler::new(meter.budget().limits().threads), |p| p.scheduler.clone());
    let decided = Arc::new(AtomicBool::new(false));
    let mut races = parent.map_or_else(Vec::new, |parent| parent.races.clone());
    races.push(decided.clone());
    let allowed = meter.remaining();
    let seats = scheduler.enter(parent.map(|parent| parent.seat), &contestants);

    let outcomes: Vec<_> = thread::scope(|scope| {
        let entries = contestants.into_iter().zip(seats.clone()).map(|(contestant, seat)| {
            let (scheduler, races) = (scheduler.clone(), races.clone());
            let mut own = Meter::new(meter.budget().clone());
            own.runner = Some(Runner { scheduler, seat, charged: Cell::new(0), races });
            let decided = &decided;
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                let result = own.runner.as_ref().map_or(Ok(()), |runner| runner.take_turns(0));
                own.prefer(1.0);
                let result = result.and_then(|()| own.attempt(allowed, || (contestant.job)(&own)));
                if matches!(result, Ok(Some(_))) {
                    decided.store(true, Ordering::Relaxed);
                }
                (result.and_then(|found| found.ok_or(Stop::Abandoned)), own.work(), own.states())
            })
        });
        let entries: Vec<_> = entries.collect();
        let refused = (Err(Stop::Size("the system refused to start a thread")), 0, 0);
        let joined = entries.into_iter().flatten().map(|entry| entry.join());
        let mut outcomes: Vec<_> =
            joined.map(|o| o.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect();
        outcomes.push(refused);
        outcomes
    });

    let work: u64 = outcomes.iter().map(|outcome| outcome.1).sum();
    meter.report_states(outcomes.iter().map(|outcome| outcome.2).max().unwrap_or(0));
    if let Some(parent) = parent {
        parent.charged.set(parent.charged.get() + work);
        parent.take_turns(parent.charged.get())?;
    }
    let counted = meter.tick(work as usize);
    let results = outcomes.into_iter().map(|outcome| outcome.0);
    let result = results.reduce(|first, next| if first.is_err() && next.is_ok() { next } else { first });
    result.unwrap_or(Err(Stop::Abandoned)).or_else(|stop| counted.and(Err(stop)))
}

/// A contestant's place in the scheduler. Dropping it gives the place up.
#[derive(Debug)]
pub(super) struct Runner {
    scheduler: Arc<Scheduler>,
    seat: usize,
    /// The work that has been turned into the scheduler's time.
    charged: Cell<u64>,
    /// Whether its race is decided, and each race around that.
    races: Vec<Arc<AtomicBool>>,
}

impl Meter {
    /// How many threads a step of this much work is worth. In a race they are all taken.
    pub fn threads_for(&self, work: usize) -> usize {
        /// Starting a thread costs a small share of this.
        const WORTH_A_THREAD: usize = 1 << 19;
        if self.runner.is_some() {
            1
        } else {
            self.budget().limits().threads.min(work / WORTH_A_THREAD).max(1)
        }
    }

    /// Runs `job` on matching stretches of two slices, one of whose lengths is a multiple of the other.
    /// `work` is that for each element of the shorter; it is not counted here.
    pub fn in_parallel<I: Sync, O: Send>(
        &self,
        inputs: &[I],
        outputs: &mut [O],
        work: usize,
        job: impl Fn(&[I], &mut [O]) + Sync,
    ) {
        let count = inputs.len().min(outputs.len());
        let threads = self.threads_for(count * work);
        if threads == 1 {
            return job(inputs, outputs);
        }
        let stretch = |length: usize| count.div_ceil(8 * threads) * (length / count);
        let stretches =
            Mutex::new(inputs.chunks(stretch(inputs.len())).zip(outputs.chunks_mut(stretch(outputs.len()))));
        let next = || stretches.lock().unwrap_or_else(PoisonError::into_inner).next();
        let run = || std::iter::from_fn(next).for_each(|(inputs, outputs)| job(inputs, outputs));
        thread::scope(|scope| {
            // If the system refuses a thread, the others do its share.
            (1..threads).for_each(|_| drop(thread::Builder::new().spawn_scoped(scope, run)));
            run();
        });
    }

    /// In a race, multiplies the share that this contestant entered with. Outside one it does nothing.
    pub fn prefer(&self, factor: f64) {
        self.runner.iter().for_each(|runner| runner.scheduler.lock()[runner.seat].preference = factor);
    }
}

impl Runner {
    pub(super) fn has_lost(&self) -> bool {
        self.races.iter().any(|decided| decided.load(Ordering::Relaxed))
    }

    /// Accounts for the work so far, and waits while others are further behind.
    pub(super) fn take_turns(&self, work: u64) -> Result<(), Stop> {
        let mut seats = self.scheduler.lock();
        seats[self.seat].time += (work - self.charged.replace(work)) as f64 * pace(&seats, self.seat);
        self.scheduler.assign(&mut seats);
        while seats[self.seat].status != Status::Running && !self.has_lost() {
            seats = self.scheduler.changed.wait(seats).unwrap_or_else(PoisonError::into_inner);
        }
        if self.has_lost() { Err(Stop::Abandoned) } else { Ok(()) }
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        let mut seats = self.scheduler.lock();
        let Seat { parent, time, .. } = seats[self.seat];
        seats[self.seat].status = Status::Gone;
        // The last to leave a race hands its turn straight back, so that no other seat runs in between.
        if let Some(parent) = parent
            && seats.iter().all(|seat| seat.parent != Some(parent) || seat.status == Status::Gone)
        {
            seats[parent].status = Status::Waiting;
            seats[parent].time = time;
        }
        self.scheduler.assign(&mut seats);
        self.scheduler.changed.notify_all();
    }
}

#[derive(Debug)]
struct Scheduler {
    threads: usize,
    seats: Mutex<Vec<Seat>>,
    changed: Condvar,
}

#[derive(Clone, Copy, Debug)]
struct Seat {
    time: f64,
    status: Status,
    parent: Option<usize>,
    share: f64,
    /// A factor on its share, which the contestant sets as it sees how it is doing.
    preference: f64,
}

/// The scheduler's time that a unit of a seat's work costs: the inverse of its part of all the work.
fn pace(seats: &[Seat], seat: usize) -> f64 {
    let (own, weight) = (&seats[seat], |seat: &Seat| seat.share * seat.preference);
    let rivals = seats.iter().filter(|other| other.parent == own.parent && other.status != Status::Gone);
    rivals.map(weight).sum::<f64>() / weight(own) * own.parent.map_or(1.0, |parent| pace(seats, parent))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Running,
    Waiting,
    /// Blocked on a race of its own.
    Away,
    Gone,
}

impl Scheduler {
    /// A running seat keeps its turn until it is this far ahead, which spares the caches.
    const SLACK: f64 = 1.06;

    fn new(threads: usize) -> Arc<Scheduler> {
        Arc::new(Scheduler { threads: threads.max(1), seats: Mutex::default(), changed: Condvar::new() })
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Seat>> {
        self.seats.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds a seat for each contestant. Together they stand in for `parent`.
    fn enter<T>(&self, parent: Option<usize>, contestants: &[Contestant<'_, T>]) -> std::ops::Range<usize> {
        let mut seats = self.lock();
        let time = parent.map_or(0.0, |parent| {
            seats[parent].status = Status::Away;
            seats[parent].time
        });
        let first = seats.len();
        let pace = parent.map_or(1.0, |parent| pace(&seats, parent));
        seats.extend(contestants.iter().map(|&Contestant { share, delay, .. }| Seat {
            time: time + delay as f64 * pace,
            status: Status::Waiting,
            parent,
            share,
            // Until it starts, it takes nothing from the others.
            preference: if delay == 0 { 1.0 } else { f64::EPSILON },
        }));
        self.assign(&mut seats);
        first..seats.len()
    }

    /// Lets the seats that are furthest behind run.
    fn assign(&self, seats: &mut [Seat]) {
        let mut present: Vec<&mut Seat> = seats
            .iter_mut()
            .filter(|seat| matches!(seat.status, Status::Running | Status::Waiting))
            .collect();
        let due =
            |seat: &Seat| if seat.status == Status::Running { seat.time / Self::SLACK } else { seat.time };
        present.sort_by(|a, b| due(a).total_cmp(&due(b)));
        let mut woken = false;
        for (rank, seat) in present.into_iter().enumerate() {
            woken |= rank < self.threads && seat.status == Status::Waiting;
            seat.status = if rank < self.threads { Status::Running } else { Status::Waiting };
        }
        if woken {
            self.changed.notify_all();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{Budget, Limits};

    /// Finishes after so many millions of units of work.
    fn needing(millions: usize, share: f64) -> Contestant<'static, usize> {
        Contestant::new(share, move |meter| {
            (0..millions).try_for_each(|_| meter.tick(1_000_000)).map(|()| millions)
        })
    }

    #[test]
    fn on_one_thread_the_least_work_for_its_share_wins() {
        let meter = Meter::default();
        assert_eq!(race(&meter, vec![needing(100, 1.0), needing(60, 1.0)]), Ok(60));
        assert_eq!(race(&meter, vec![needing(100, 3.0), needing(60, 1.0)]), Ok(100));
        let inner = Contestant::new(1.0, |meter| race(meter, vec![needing(40, 1.0), needing(1000, 1.0)]));
        assert_eq!(race(&meter, vec![inner, needing(60, 1.0)]), Ok(60));
    }

    #[test]
    fn a_contestant_that_works_in_short_attempts_takes_turns_and_a_late_one_waits() {
        let meter = Meter::default();
        let attempts = Contestant::new(1.0, |meter: &Meter| {
            (0..1000).try_for_each(|_| meter.attempt(1000, || meter.tick(1_000_000)).map(drop)).map(|()| 1000)
        });
        assert_eq!(race(&meter, vec![attempts, needing(60, 1.0)]), Ok(60));
        assert!(meter.work() < 130_000_000, "the loser went on to {}", meter.work());
        assert_eq!(race(&meter, vec![needing(60, 1.0).after(100_000_000), needing(80, 1.0)]), Ok(80));
    }

    #[test]
    fn a_failure_leaves_the_race_to_the_others_and_an_attempt_ends_it() {
        let meter = Meter::new(Budget::new(Limits { threads: 2, ..Limits::default() }));
        let failing = |stop| Contestant::new(1.0, move |_| Err(stop));
        assert_eq!(race(&meter, vec![failing(Stop::Memory), needing(5, 1.0)]), Ok(5));
        assert_eq!(race(&meter, vec![failing(Stop::Memory), failing(Stop::Abandoned)]), Err(Stop::Memory));
        let endless = || race(&meter, vec![needing(usize::MAX, 1.0), needing(usize::MAX, 1.0)]);
        assert_eq!(meter.attempt(5_000_000, endless), Ok(None));
    }
}
