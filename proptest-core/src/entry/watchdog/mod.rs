//! The watchdog: one thread that reports a test case when the case's own thread cannot, because the case
//! is killing the process ([`death`]) or has run for very long ([`slow_case`]).
//!
//! Each run publishes the input of its running case through a [`Watched`] executor. An input is only a
//! seed or a list of choices, and just the test's own code can turn it into values. So the watchdog
//! starts the test again, and asks that process about the case ([`inquiry`]).
//!
//! The thread allocates nothing until it has something to report, since a property may count allocations.

mod death;
pub(super) mod inquiry;
mod run;
mod slow_case;

use std::sync::{Barrier, OnceLock};
use std::thread;
use std::time::Duration;

use forall_crash_handler::Guard;

use crate::engine::case::Repeats;
use crate::engine::execute::{Execution, Executor, RandomOutcome, Request};
use crate::generate::CaseSeed;
use crate::platform;
use crate::source::DeadEnd;
use run::Registration;
pub(super) use run::{RunningCase, WatchedTest};

/// How often the watchdog looks for a dying thread or a slow case.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// An executor that wraps another one, and tells the watchdog which case is running.
pub(super) struct Watched<'a> {
    executor: &'a mut dyn Executor,
    run: Registration,
    /// True if the published case is a random one that differs from the next only in its index.
    is_sampling: bool,
    /// Makes a thread that crashes or exits wait for the watchdog's report. It is `None` if the watchdog could
    /// not be started.
    _guard: Option<Guard>,
}

impl<'a> Watched<'a> {
    /// Watches the run with this `seed`, which belongs to `test`, or to a `Runner` if there is none.
    pub fn new(executor: &'a mut dyn Executor, seed: u64, test: Option<WatchedTest>) -> Self {
        let guard = start().then(Guard::for_this_thread);
        let run = Registration::new(seed, test, guard.as_ref().map(Guard::thread));
        Self { executor, run, is_sampling: false, _guard: guard }
    }
}

impl Executor for Watched<'_> {
    fn run(&mut self, request: Request) -> Execution {
        self.is_sampling = false;
        self.run.publish(Some(RunningCase::of(&request)));
        let execution = self.executor.run(request);
        self.run.publish(None);
        execution
    }

    fn run_random(&mut self, seed: CaseSeed, repeats: Repeats) -> RandomOutcome {
        self.run.publish_index(seed.index);
        if !self.is_sampling {
            self.run.publish(Some(RunningCase::Sampled(seed)));
        }
        let outcome = self.executor.run_random(seed, repeats);
        // Any other result may change the statistics of schedules, which are part of the next seed.
        self.is_sampling = !matches!(outcome, RandomOutcome::Other(_));
        outcome
    }

    fn expect_random(&mut self, seeds: &[CaseSeed]) -> bool {
        self.executor.expect_random(seeds)
    }

    fn dead_end(&self) -> Option<DeadEnd> {
        self.executor.dead_end()
    }
}

/// Starts the watchdog's thread, unless that has been tried. Returns whether the thread runs.
fn start() -> bool {
    static IS_RUNNING: OnceLock<bool> = OnceLock::new();
    static HAS_STARTED: Barrier = Barrier::new(2);
    *IS_RUNNING.get_or_init(|| {
        let watch = || {
            HAS_STARTED.wait();
            loop {
                thread::sleep(POLL_INTERVAL);
                death::report_any();
                slow_case::report_any();
            }
        };
        let is_running = platform::HAS_PROCESSES
            && thread::Builder::new().name("forall watchdog".into()).spawn(watch).is_ok();
        // Starting a thread allocates, so that must be over before any case runs.
        if is_running {
            HAS_STARTED.wait();
        }
        is_running
    })
}
