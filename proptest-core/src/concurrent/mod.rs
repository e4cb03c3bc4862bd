//! Tests of concurrent code: threads and futures.
//!
//! | To | Use |
//! |---|---|
//! | run threads under a drawn schedule | `scheduled`, of the feature `shuttle` |
//! | check that a shared type behaves as if its calls took turns | `run_scheduled`, of that feature, or [`run`] on real threads |
//! | poll futures in a drawn order | [`interleave`] |
//! | drop a future at a drawn await | [`cancellable`] |
//!
//! To check a shared type, you write a plain sequential [`Model`]. Each case has a prefix of calls, a branch for each thread
//! and a suffix. The calls are made on the real type, and the case passes if the model gives the same results in some order.
//!
//! ```
//! use proptest_core::concurrent::{self, Model};
//! use proptest_core::prelude::*;
//! use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
//!
//! #[derive(Arbitrary, Debug)]
//! enum Call {
//!     Increment,
//!     Get,
//! }
//!
//! #[derive(Clone, PartialEq, Eq, Hash)]
//! struct Count(u32);
//!
//! impl Model for Count {
//!     type Call = Call;
//!     type Output = u32;
//!
//!     fn calls(&self) -> impl Strategy<Value = Call> {
//!         any()
//!     }
//!
//!     fn apply(&mut self, call: &Call) -> u32 {
//!         self.0 += u32::from(matches!(call, Call::Increment));
//!         self.0
//!     }
//! }
//!
//! let report = Runner::new().run(|| {
//!     concurrent::run(Count(0), AtomicU32::default, |counter, call| match call {
//!         Call::Increment => counter.fetch_add(1, SeqCst) + 1,
//!         Call::Get => counter.load(SeqCst),
//!     });
//! });
//! report.assert_passed();
//! ```

mod cancel;
mod history;
mod interleave;
mod model;
mod narrative;
mod orders;
mod program;
mod queue;
mod race;
mod scheduler;
#[cfg(feature = "shuttle")]
mod threads;

use std::panic::Location;
use std::time::{Duration, Instant};

use crate::engine::case::annotations::Threads;
use crate::engine::case::body::{begin_race, fail_at, mark_threads, reject};
use crate::platform;
use crate::source::Reject;
pub use cancel::cancellable;
pub use interleave::{Futures, interleave};
pub use model::{FollowUps, Model};
use program::{Length, Program};
#[cfg(feature = "shuttle")]
pub use threads::{linearizability::run_scheduled, scheduled};

/// The number of times that a new case is run on real threads.
const SEARCH_ROUNDS: usize = 2;
/// A case that has failed, or is derived from one that has, is run up to this many times until it
/// fails.
const MAX_ROUNDS: usize = 1000;
/// The time after which a case stops being rerun in the hope that it fails.
const MAX_RETRY_TIME: Duration = Duration::from_millis(50);
/// The time limit on reruns applies only after this many rounds in which calls overlapped. On a
/// busy machine, the threads of most rounds never run at the same time.
const MIN_OVERLAPPING_ROUNDS: usize = 20;

/// Checks that a shared type is linearizable, on real threads. It draws calls for the running case,
/// has `perform` make them on a system from `new`, and fails the case unless `model` gives the same
/// results in some order. That order must keep each call after all those that had returned before
/// it began.
///
/// A race does not show every time, so the calls are made several times, each time on a new system,
/// and up to 1,000 times while shrinking. The report has the history of each thread.
///
/// A case is rejected if checking it takes more than 100,000 states. To catch a deadlock, give the
/// property a `timeout`.
///
/// # Panics
///
/// If no case is running on this thread.
#[track_caller]
pub fn run<M: Model, S: Sync>(
    model: M,
    new: impl Fn() -> S,
    perform: impl Fn(&S, &M::Call) -> M::Output + Sync,
) {
    let is_likely_to_fail = begin_race("concurrent::run");
    if !platform::HAS_THREADS {
        reject(Reject::misuse(platform::refusal("`concurrent::run`", "threads")));
    }
    let program = Program::draw(&model, Length::UpTo);
    let rounds = match program.branches.iter().filter(|calls| !calls.is_empty()).count() {
        0 | 1 => 1,
        _ if is_likely_to_fail => MAX_ROUNDS,
        _ => SEARCH_ROUNDS,
    };
    let start = Instant::now();
    let mut overlapping_rounds = 0;
    for round in 0..rounds {
        if overlapping_rounds >= MIN_OVERLAPPING_ROUNDS && start.elapsed() > MAX_RETRY_TIME {
            break;
        }
        let history = race::run(&program, &new(), &perform, round);
        overlapping_rounds += usize::from(history.has_overlap());
        if overlapping_rounds > 0 {
            mark_threads(Threads::Overlapped);
        }
        if let Some(panic) = history.panic() {
            let message = format!("a call panicked: {}\n{history}", panic.message);
            return fail_at(panic.location.clone(), message);
        }
        if !orders::check(&model, &history, Location::caller()) {
            return;
        }
    }
}
