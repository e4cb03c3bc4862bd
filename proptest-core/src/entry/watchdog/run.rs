//! The list of runs that are in progress, and what each has published for the watchdog.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use forall_crash_handler::ThreadKey;
use forall_protocol::wire;

use crate::engine::execute::isolate::ChildTarget;
use crate::engine::execute::{Purpose, Request};
use crate::engine::search::Plan;
use crate::generate::CaseSeed;
use crate::panics::Unreported;
use crate::report::{Origin, SearchMethod};
use crate::source::{Input, Keep};

static RUNS: Mutex<Vec<Arc<Run>>> = Mutex::new(Vec::new());

/// The test that a watched run belongs to.
pub(in crate::entry) struct WatchedTest {
    /// How to start the test again, and reach the same block.
    pub target: ChildTarget,
    /// True if the test does nothing but this block, so that a second copy may start while this one runs.
    pub is_only_block: bool,
}

/// The input of a case that is running, in a form that another process can run again.
#[derive(Clone)]
pub(in crate::entry) enum RunningCase {
    /// The random case of this seed. Only the seed's size hint may be out of date.
    Sampled(CaseSeed),
    /// Any other case: its input, the form in which it is recorded, and where it came from.
    Requested(Input, Keep, Origin),
}

wire! { enum RunningCase { Sampled(seed), Requested(input, keep, origin) } }

impl RunningCase {
    pub(super) fn of(request: &Request) -> Self {
        let origin = match (&request.purpose, request.example) {
            (Purpose::Search(origin), _) => origin.clone(),
            (_, Some(index)) => Origin::Example(index),
            (_, None) => Origin::Generated(SearchMethod::WhileShrinking),
        };
        Self::Requested(request.input.clone(), request.keep, origin)
    }

    /// The request that runs this case again, in a run with the same `plan` as the original one.
    pub fn request(&self, plan: &Plan) -> Request {
        match self {
            Self::Sampled(seed) => {
                let seed = CaseSeed { size: plan.case(seed.index).size, ..*seed };
                Request::new(seed, Keep::Log, Purpose::Search(Origin::RANDOM))
            }
            Self::Requested(input, keep, origin) => {
                Request::new(input.clone(), *keep, Purpose::Search(origin.clone()))
            }
        }
    }
}

/// One run of a property, as the watchdog sees it.
pub(super) struct Run {
    pub seed: u64,
    /// The run's test, or `None` for a `Runner`.
    pub test: Option<WatchedTest>,
    /// The thread that runs the cases, as the crash handler identifies it.
    pub thread_key: Option<ThreadKey>,
    thread: ThreadId,
    /// The index of the latest random case. It is apart from `state` because it changes for every passing
    /// case, where taking a lock would cost too much.
    index: AtomicU64,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    case: Option<RunningCase>,
    /// The number of times that `case` has been set.
    generation: u64,
    /// The generation and the index that the watchdog saw last, and when it first saw them.
    observed: Option<((u64, u64), Instant)>,
    /// The generation and the index of the last case that was reported as slow.
    reported: Option<(u64, u64)>,
}

impl Run {
    /// All runs that are in progress, in the order in which they began.
    pub fn all() -> MutexGuard<'static, Vec<Arc<Self>>> {
        RUNS.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The case that is running, or `None` between cases.
    pub fn running_case(&self) -> Option<RunningCase> {
        match self.state().case.clone()? {
            RunningCase::Sampled(seed) => {
                Some(RunningCase::Sampled(CaseSeed { index: self.index.load(Relaxed), ..seed }))
            }
            requested => Some(requested),
        }
    }

    /// Notes which case is running. Returns true, once for each case, when the same one has been
    /// running for longer than `limit`.
    pub fn observe(&self, now: Instant, limit: Duration) -> bool {
        let mut state = self.state();
        let current = (state.generation, self.index.load(Relaxed));
        match state.observed {
            Some((observed, since)) if observed == current && state.case.is_some() => {
                now - since > limit && state.reported.replace(current) != Some(current)
            }
            _ => {
                state.observed = Some((current, now));
                false
            }
        }
    }

    /// How messages name the run, such as "the property `tests::sorts`".
    pub fn subject(&self) -> String {
        self.test
            .as_ref()
            .map_or("a `Runner`".to_owned(), |test| format!("the property `{}`", test.target.test))
    }

    /// The run's failures that have not been reported, or else the panics of its running case.
    pub fn unreported(&self) -> String {
        Unreported::text_of(self.thread)
    }

    /// A sentence that tells how to reach the running case again.
    pub fn repeat_advice(&self) -> String {
        let seed = self.seed;
        match self.test {
            Some(_) => format!(
                "To see the case, repeat the run with FORALL_SEED={seed:#x} FORALL_VERBOSE=1."
            ),
            None => format!("Repeat the run with seed {seed:#x}."),
        }
    }
}

/// Keeps a run in the watchdog's list until it is dropped.
pub(super) struct Registration(Arc<Run>);

impl Registration {
    pub fn new(seed: u64, test: Option<WatchedTest>, thread_key: Option<ThreadKey>) -> Self {
        let thread = thread::current().id();
        let run = Arc::new(Run {
            seed,
            test,
            thread_key,
            thread,
            index: AtomicU64::new(0),
            state: Mutex::default(),
        });
        Run::all().push(Arc::clone(&run));
        Self(run)
    }

    /// Publishes the case that is about to run, or `None` when a case has ended.
    pub fn publish(&self, case: Option<RunningCase>) {
        let mut state = self.0.state();
        state.case = case;
        state.generation += 1;
    }

    /// Publishes the index of the random case that is about to run.
    #[inline(always)]
    pub fn publish_index(&self, index: u64) {
        self.0.index.store(index, Relaxed);
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        Run::all().retain(|run| !Arc::ptr_eq(run, &self.0));
    }
}
