//! A thread that ends the process when a case takes too long or too much memory.
//! Until then it allocates nothing, since a property may count allocations.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Once, mpsc};
use std::time::{Duration, Instant};
use std::{process, thread};

use super::orders::Orders;
use crate::report::print_uncaptured;

const POLL: Duration = Duration::from_millis(10);

/// How often a case has begun or ended, and so odd while one runs.
static BEATS: AtomicU64 = AtomicU64::new(0);
/// What the running case may take.
static MILLIS: AtomicU64 = AtomicU64::new(0);

pub(super) fn watch<T>(timeout: Duration, case: impl FnOnce() -> T) -> T {
    let beats = BEATS.load(Relaxed);
    MILLIS.store(timeout.as_millis() as u64, Relaxed);
    BEATS.store(beats + 1, Relaxed);
    let result = case();
    BEATS.store(beats + 2, Relaxed);
    result
}

/// The system's count includes what the tool held when it started us.
pub(super) fn check_room(orders: &Orders) -> Result<(), String> {
    match forall_sensor::peak_memory() >> 20 {
        held if held < orders.mebibytes => Ok(()),
        held => Err(format!("its process has held {held} MiB before any case. Raise --memory")),
    }
}

/// Unless it runs.
pub(super) fn start(orders: &'static Orders) {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| spawn(orders));
}

fn spawn(orders: &'static Orders) {
    let (starting, started) = mpsc::channel::<()>();
    thread::spawn(move || {
        drop(starting);
        let mut last = (0, Instant::now());
        loop {
            thread::sleep(POLL);
            let beats = BEATS.load(Relaxed);
            if forall_sensor::peak_memory() >> 20 >= orders.mebibytes {
                // The parent of an isolated case quotes this.
                print_uncaptured(&format!(
                    "runaway memory: it holds over {} MiB, the limit of --memory\n",
                    orders.mebibytes
                ));
                end(orders, "memory");
            } else if beats != last.0 || beats.is_multiple_of(2) {
                last = (beats, Instant::now());
            } else if last.1.elapsed() > Duration::from_millis(MILLIS.load(Relaxed)) {
                end(orders, "hang");
            }
        }
    });
    let _ = started.recv();
}

fn end(orders: &Orders, event: &str) -> ! {
    orders.say(event);
    process::exit(1)
}
