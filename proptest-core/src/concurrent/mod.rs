//! Tests of code that runs at once: threads, and futures.
//!
//! | To | Use |
//! |---|---|
//! | run threads under a drawn schedule | `scheduled`, of the feature `shuttle` |
//! | check that a shared type behaves as if its calls took turns | `run_scheduled`, of that feature, or [`run`] on real threads |
//! | poll futures in a drawn order | [`interleave`] |
//! | drop a future at a drawn await | [`cancellable`] |
//!
//! For the second you write a plain sequential [`Model`]. Each case has a prefix of calls, a branch for each thread
//! and a suffix. They are made on the real thing, and we look for an order in which the model gives the same.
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
mod orders;
mod program;
mod race;
mod scheduler;
mod story;
#[cfg(feature = "shuttle")]
mod threads;

use std::panic::Location;
use std::time::{Duration, Instant};

use crate::engine::case::annotations::Threads;
use crate::engine::case::body::{begin_race, fail_at, mark_threads};
pub use cancel::cancellable;
pub use interleave::{Futures, interleave};
pub use model::{FollowUps, Model};
use program::{Length, Program};
#[cfg(feature = "shuttle")]
pub use threads::{linear::run_scheduled, scheduled};

/// How often a case runs while we search.
const ROUNDS: usize = 2;
/// One that has failed, or is near one, runs until it fails, or so often, or for so long.
const MOST_ROUNDS: usize = 1000;
const PATIENCE: Duration = Duration::from_millis(50);
/// On a busy machine, the threads of most rounds never meet. Time runs out only after so many that did.
const LEAST_CONTESTED: usize = 20;

/// Draws calls for the running case, and fails it unless `model` explains what they give when `perform`
/// makes them on a system from `new`. An order explains them only if it keeps each call after all
/// those that had returned before it began.
///
/// A race does not show every time, so the calls are made several times, each on a new system, and
/// up to 1,000 times while shrinking. The report has the history of each thread.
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
    let is_suspect = begin_race("concurrent::run");
    let program = Program::draw(&model, Length::UpTo);
    let rounds = match program.branches.iter().filter(|calls| !calls.is_empty()).count() {
        0 | 1 => 1,
        _ if is_suspect => MOST_ROUNDS,
        _ => ROUNDS,
    };
    let start = Instant::now();
    let mut contested = 0;
    for round in 0..rounds {
        if contested >= LEAST_CONTESTED && start.elapsed() > PATIENCE {
            break;
        }
        let history = race::run(&program, &new(), &perform, round);
        contested += usize::from(history.has_overlap());
        if contested > 0 {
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
