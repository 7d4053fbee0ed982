//! A thread with a deep stack.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

/// Runs a job on a stack that is deep enough for any program within the limits. Only the part that is used
/// takes memory.
pub fn with_large_stack<T: Send>(job: impl FnOnce() -> T + Send) -> T {
    supervised(job, || Duration::MAX)
}

/// The same, while this thread calls `look` again and again. That says how long to wait before the next call.
pub fn supervised<T: Send>(job: impl FnOnce() -> T + Send, look: impl Fn() -> Duration) -> T {
    /// A job that is over by then is never looked at.
    const FIRST_PAUSE: Duration = Duration::from_millis(3);
    let mut job = Some(job);
    // Where address space is limited, settle for less.
    for size in [1 << 30, 64 << 20] {
        let (alive, ended) = mpsc::channel::<()>();
        let outcome = thread::scope(|scope| {
            let worker = thread::Builder::new().stack_size(size).spawn_scoped(scope, || {
                let _alive = alive;
                job.take().map(|job| job())
            });
            let mut pause = FIRST_PAUSE;
            while ended.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                pause = look();
            }
            worker.ok()?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        if let Some(result) = outcome {
            return result;
        }
    }
    job.expect("no thread has taken the job")()
}
