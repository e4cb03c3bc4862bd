//! Runs shuttle's threads under a drawn schedule. They are coroutines, all on the thread of the case.

mod hush;
pub(super) mod linear;
mod steps;

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, Location, catch_unwind, resume_unwind};
use std::rc::Rc;
use std::sync::Once;
use std::thread::panicking;
use std::time::Duration;

use shuttle::scheduler::{RoundRobinScheduler, Schedule, Task, TaskId};
use shuttle::{Config, FailurePersistence, MaxSteps};

use super::scheduler::{MOST_STEPS, Point, Scheduler};
use super::story::{Cast, Stop};
use crate::choice::absorb;
use crate::engine::case::annotations::Threads;
use crate::engine::case::body::{judge_at, mark_threads, running};
use crate::engine::case::{CaseContext, Name, Outcome};
use crate::panics::{self, Panic};
use crate::report::FailureMode;
use crate::source::Reject;
use crate::strategy::arbitrary::any;

/// A task of ours that is always ready and never run. So we are asked about a deadlock, before shuttle prints one.
const LOOKOUT: usize = 1;

/// Runs `body` once within the running case, under a schedule that is drawn, shrunk and saved with its
/// other values. The body starts threads with `shuttle::thread`, which share what is in `shuttle::sync`.
///
/// ```
/// use proptest_core::{concurrent, prelude::*};
/// use shuttle::sync::atomic::{AtomicU32, Ordering::SeqCst};
///
/// let report = Runner::new().run(|| {
///     concurrent::scheduled(|| {
///         let count = AtomicU32::new(0);
///         shuttle::thread::scope(|scope| {
///             scope.spawn(|| count.store(count.load(SeqCst) + 1, SeqCst));
///             scope.spawn(|| count.store(count.load(SeqCst) + 1, SeqCst));
///         });
///         count.load(SeqCst) == 2
///     });
/// });
/// assert!(report.to_string().contains("schedule = 1 preemption"));
/// ```
///
/// The case fails on a `false` or an `Err`, a panic that ends any thread, a deadlock, and a livelock:
/// a million steps with no end. All atomics behave as `SeqCst`, and no timeout ever fires.
///
/// # Panics
///
/// If no case is running on this thread.
#[track_caller]
pub fn scheduled<T: Outcome>(body: impl FnOnce() -> T + 'static) {
    let place = Location::caller();
    let run = execute("concurrent::scheduled", Box::new(move || judge_at(body(), place)));
    if run.has_contest {
        mark_threads(Threads::Scheduled);
    }
    run.ending.into_iter().for_each(Ending::raise);
}

struct Run {
    /// Unless all threads came to their ends.
    ending: Option<Ending>,
    has_contest: bool,
}

enum Ending {
    Unwound(Box<dyn Any + Send>),
    /// The case has its verdict.
    Left,
    Stuck(FailureMode, Panic),
}

impl Ending {
    fn raise(self) {
        let case = running("concurrent::scheduled");
        match self {
            Self::Unwound(payload) => resume_unwind(payload),
            Self::Left => {}
            Self::Stuck(mode, panic) => case.fail_by(mode, panic),
        }
        case.leave();
    }
}

struct State {
    scheduler: Scheduler,
    /// The first reason to stop.
    ending: Option<Ending>,
    has_begun: bool,
    /// Where shuttle's own stack is when it asks us. If it asks from elsewhere, the last thread has not ended.
    home: Option<usize>,
    /// The seed of `shuttle::rand`, once it is used, and how often it has been.
    dice: Option<(u64, i128)>,
}

thread_local! {
    /// The first thread of the execution under way. shuttle could not take it, as it need not be `Send`.
    static MAIN: Cell<Option<Box<dyn FnOnce()>>> = const { Cell::new(None) };
    /// Whether the running thread is about to leave the case, which has its verdict.
    static IS_LEAVING: Cell<bool> = const { Cell::new(false) };
}

/// Ends the execution on the spot if other threads live. A destructor might wait for them, and while one thread
/// unwinds, all seem to, and poison the locks that they hold.
fn leave_early() {
    if CaseContext::current().is_some_and(|it| it.may_be_abandoned())
        && shuttle::current::try_get_current_task().is_some()
    {
        IS_LEAVING.set(true);
        shuttle::thread::sleep(Duration::ZERO);
        IS_LEAVING.set(false);
    }
}

#[track_caller]
fn execute(what: &'static str, body: Box<dyn FnOnce()>) -> Run {
    let case = running(what);
    if shuttle::current::try_get_current_task().is_some() {
        case.reject(Reject::misuse(format!(
            "`{what}` cannot be used within another execution of shuttle"
        )));
    }
    assert!(
        !panicking(),
        "`{what}` cannot run, as a thread of an earlier case is stuck in a destructor"
    );
    spend_shuttles_hook();
    mark_threads(Threads::NeverPreempted);
    let scheduler = Scheduler::draw(what, Cast::Threads);
    let state = Rc::new(RefCell::new(State {
        scheduler,
        ending: None,
        has_begun: false,
        home: None,
        dice: None,
    }));
    // A failed execution leaks the stacks of its threads.
    let shared = Rc::downgrade(&state);
    MAIN.set(Some(Box::new(move || {
        let lookout = hush::Lookout;
        drop(shuttle::future::spawn(async move { drop(lookout) }));
        if let (Err(payload), Some(state)) =
            (catch_unwind(AssertUnwindSafe(body)), shared.upgrade())
        {
            state.borrow_mut().end(0, Ending::Unwound(payload));
        }
    })));
    let runner = shuttle::Runner::new(Adapter(state.clone()), config());
    let outcome = hush::quietly(|| runner.run(|| MAIN.take().into_iter().for_each(|main| main())));
    let mut state = state.borrow_mut();
    if let Err((task, ending)) = outcome {
        state.end(task.map_or(0, number), ending);
    }
    Run { ending: state.ending.take(), has_contest: state.scheduler.has_contest() }
}

fn config() -> Config {
    let mut config = Config::new();
    (config.failure_persistence, config.silence_warnings) = (FailurePersistence::None, true);
    // For destructors after the end, where we are not asked.
    config.max_steps = MaxSteps::FailAfter(4 * MOST_STEPS);
    config
}

/// The first execution of a process sets a hook that prints on each panic of any test.
fn spend_shuttles_hook() {
    static ONCE: Once = Once::new();
    let run = || _ = shuttle::Runner::new(RoundRobinScheduler::new(1), config()).run(|| ());
    ONCE.call_once(|| panics::keeping_hooks(run));
}

/// That of a thread, in the order of their starts.
fn number(task: TaskId) -> usize {
    usize::from(task).saturating_sub(LOOKOUT)
}

impl State {
    fn end(&mut self, task: usize, ending: Ending) {
        if self.ending.is_none() {
            (self.scheduler.story.ending, self.ending) = (Some((task, None)), Some(ending));
        }
    }

    fn next(&mut self, point: &Point<'_>) -> Option<usize> {
        if let (Some((task, stop)), []) = (point.last, point.ready) {
            self.scheduler.story.add(task, stop, false);
            let message = format!("deadlock: no thread can go on{}", self.scheduler.story.waits());
            let deadlock = Ending::Stuck(
                FailureMode::Deadlock,
                Panic::new(message, Some(self.scheduler.place.into())),
            );
            self.ending = Some(hush::unwinding().map_or(deadlock, |(_, ending)| ending));
            return None;
        }
        let next = self.scheduler.next(point);
        if next.is_none() {
            let (mode, panic) = self.scheduler.livelock();
            self.ending = Some(Ending::Stuck(mode, panic));
        }
        next
    }
}

struct Adapter(Rc<RefCell<State>>);

impl shuttle::scheduler::Scheduler for Adapter {
    fn new_execution(&mut self) -> Option<Schedule> {
        (!std::mem::replace(&mut self.0.borrow_mut().has_begun, true)).then(|| Schedule::new(0))
    }

    fn next_task(
        &mut self,
        tasks: &[&Task],
        last: Option<TaskId>,
        is_yielding: bool,
    ) -> Option<TaskId> {
        let state = &mut *self.0.borrow_mut();
        let here = std::ptr::from_ref(&state).addr();
        let is_home = *state.home.get_or_insert(here) == here;
        hush::check_in();
        let theirs = |is_ready: bool| {
            tasks
                .iter()
                .filter(move |it| it.runnable() == is_ready && usize::from(it.id()) != LOOKOUT)
                .map(|it| it.id())
        };
        let [ready, dozing] = [true, false].map(|it| Vec::from_iter(theirs(it).map(number)));
        if let Some(task) = last.filter(|_| IS_LEAVING.take()) {
            if ready.len() == 1 && state.scheduler.living() <= 1 {
                return Some(task);
            }
            state.end(number(task), Ending::Left);
        }
        if state.ending.is_some() {
            return None;
        }
        // Others run only if they must while one unwinds, as they would poison their locks.
        if let Some((Some(task), _)) = hush::unwinding() {
            let goes_on = ready.contains(&number(task)) && !is_yielding;
            if !goes_on || ready.len() > 1 {
                mark_threads(if goes_on { Threads::Unwound } else { Threads::Entangled });
            }
            if goes_on {
                return Some(task);
            }
        }
        let stop = |task| match (ready.contains(&task), is_yielding) {
            (true, false) => Stop::Passes,
            (true, true) => Stop::Yields,
            _ if is_home && !panicking() => Stop::Ends,
            _ => Stop::Waits,
        };
        let last = last.map(number).map(|task| (task, stop(task)));
        let next = state.next(&Point { last, ready: &ready, dozing: &dozing })?;
        Some(if next == 0 { 0 } else { next + LOOKOUT }.into())
    }

    fn next_u64(&mut self) -> u64 {
        let state = &mut *self.0.borrow_mut();
        let (seed, rolls) = state.dice.get_or_insert_with(|| {
            let case = running("shuttle::rand");
            let seed = case.bind(Name::Pattern("rand_seed"), &any());
            case.enter();
            (seed, 0)
        });
        *rolls += 1;
        absorb(*seed, *rolls)
    }
}
