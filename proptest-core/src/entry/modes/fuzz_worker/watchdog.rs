//! A thread that ends a fuzz worker when a case takes too long or the process holds too much memory.
//! Until then the thread allocates nothing, since a property may count allocations.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Once, mpsc};
use std::time::{Duration, Instant};
use std::{process, thread};

use forall_protocol::fuzz::{Event, Limit};

use super::job::Job;
use crate::report::print_uncaptured;

const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// Goes up by one when a case begins and when it ends, so it is odd while a case runs.
static HEARTBEAT: AtomicU64 = AtomicU64::new(0);
/// The time limit of the running case, in milliseconds.
static TIMEOUT_MILLIS: AtomicU64 = AtomicU64::new(0);

/// Runs `case`. If that takes longer than `timeout`, the watchdog ends the process.
pub(super) fn watch<T>(timeout: Duration, case: impl FnOnce() -> T) -> T {
    let heartbeat = HEARTBEAT.load(Relaxed);
    TIMEOUT_MILLIS.store(timeout.as_millis() as u64, Relaxed);
    HEARTBEAT.store(heartbeat + 1, Relaxed);
    let result = case();
    HEARTBEAT.store(heartbeat + 2, Relaxed);
    result
}

/// Fails if the process is over its memory limit before any case has run. That can happen because the
/// system's count of peak memory includes what the tool held when it started this process.
pub(super) fn check_initial_memory(job: &Job) -> Result<(), String> {
    match peak_mebibytes() {
        held if held < job.orders.max_mebibytes => Ok(()),
        held => Err(format!("its process has held {held} MiB before any case. Raise --memory")),
    }
}

/// Starts the watchdog thread, unless it is already running.
pub(super) fn start(job: &'static Job) {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        // Starting a thread allocates, so wait until that is over before any case runs.
        let (starting, started) = mpsc::channel::<()>();
        thread::spawn(move || {
            drop(starting);
            let limit = wait_for_excess(job);
            job.send(Event::LimitExceeded(limit));
            process::exit(1)
        });
        let _ = started.recv();
    });
}

fn wait_for_excess(job: &Job) -> Limit {
    let mut last_heartbeat = 0;
    let mut since = Instant::now();
    loop {
        thread::sleep(POLL_INTERVAL);
        let heartbeat = HEARTBEAT.load(Relaxed);
        if peak_mebibytes() >= job.orders.max_mebibytes {
            // If this is a child process, its parent quotes this line in the report.
            print_uncaptured(&format!(
                "runaway memory: it holds over {} MiB, the limit of --memory\n",
                job.orders.max_mebibytes
            ));
            return Limit::Memory;
        } else if heartbeat != last_heartbeat || heartbeat.is_multiple_of(2) {
            last_heartbeat = heartbeat;
            since = Instant::now();
        } else if since.elapsed() > Duration::from_millis(TIMEOUT_MILLIS.load(Relaxed)) {
            return Limit::Time;
        }
    }
}

fn peak_mebibytes() -> u64 {
    forall_sensor::peak_memory() >> 20
}
