//! Runs shuttle's threads under a drawn schedule. Those threads are coroutines, and all run on the
//! thread of the case.

pub(super) mod linearizability;
mod silence;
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

use super::narrative::{Stop, TaskKind};
use super::scheduler::{MAX_STEPS, Ready, Scheduler, SchedulingPoint};
use crate::engine::case::annotations::Threads;
use crate::engine::case::body::{judge_at, mark_threads, note, running};
use crate::engine::case::{CaseContext, Name, Outcome};
use crate::generate::format_v1;
use crate::panics::{self, Panic};
use crate::report::FailureMode;
use crate::source::Reject;
use crate::strategy::arbitrary::any;

/// The ID of an extra shuttle task that is always ready but never run. Because of it, shuttle asks
/// our scheduler even in a deadlock, instead of printing its own report.
const SENTINEL_TASK: usize = 1;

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
    if run.could_preempt {
        mark_threads(Threads::Scheduled);
    }
    if let Some(ending) = run.ending {
        ending.raise();
    }
}

/// The result of one execution of scheduled threads.
struct Run {
    /// Why the execution ended early, or `None` if all its threads ran to their ends.
    ending: Option<Ending>,
    /// True if some thread other than the first could have been preempted.
    could_preempt: bool,
}

/// Why an execution of scheduled threads ended early.
enum Ending {
    /// A thread panicked with this payload.
    Unwound(Box<dyn Any + Send>),
    /// The case has already been failed or rejected, such as by `assume!`.
    Left,
    /// The threads are in a deadlock or a livelock.
    Stuck(FailureMode, Box<Panic>),
}

impl Ending {
    /// Ends the running case in this way, on the case's own stack.
    fn raise(self) {
        let case = running("concurrent::scheduled");
        match self {
            Self::Unwound(payload) => resume_unwind(payload),
            Self::Left => {}
            Self::Stuck(mode, panic) => case.fail_by(mode, *panic),
        }
        case.leave();
    }
}

/// The state of one execution, which is shared with shuttle through the [`Adapter`].
struct State {
    scheduler: Scheduler,
    /// The first reason to end the execution early, if there is one.
    ending: Option<Ending>,
    has_begun: bool,
    /// The stack address from which shuttle calls the scheduler after a thread has ended. A call
    /// from any other address comes from a thread that is still alive.
    scheduler_stack: Option<usize>,
    /// The seed of `shuttle::rand`, once it is used, and how often it has been.
    dice: Option<(u64, u64)>,
}

thread_local! {
    /// The body of the execution's first thread. It is passed this way because shuttle requires
    /// `Send`, and the body need not be.
    static MAIN: Cell<Option<Box<dyn FnOnce()>>> = const { Cell::new(None) };
    /// True while the running thread asks for the execution to end, because its case has been
    /// failed or rejected.
    static IS_LEAVING: Cell<bool> = const { Cell::new(false) };
}

/// Ends the execution immediately if other threads are alive, instead of unwinding this one. A
/// destructor might wait for those threads. Also, while one coroutine unwinds, all seem to be
/// panicking, and would poison the locks that they hold.
fn leave_early() {
    if CaseContext::current().is_some_and(|case| case.may_be_abandoned())
        && shuttle::current::try_get_current_task().is_some()
    {
        IS_LEAVING.set(true);
        shuttle::thread::sleep(Duration::ZERO);
        IS_LEAVING.set(false);
    }
}

/// Runs `body` as the first of shuttle's threads, under a schedule that is drawn for the running
/// case. `what` names the caller in messages.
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
    discard_shuttles_hook();
    mark_threads(Threads::NeverPreempted);
    let scheduler = Scheduler::draw(what, TaskKind::Threads);
    let state = Rc::new(RefCell::new(State {
        scheduler,
        ending: None,
        has_begun: false,
        scheduler_stack: None,
        dice: None,
    }));
    // A failed execution leaks the stacks of its threads, so they hold only a weak reference.
    let shared = Rc::downgrade(&state);
    MAIN.set(Some(Box::new(move || {
        let guard = silence::CleanupGuard;
        drop(shuttle::future::spawn(async move { drop(guard) }));
        if let (Err(payload), Some(state)) =
            (catch_unwind(AssertUnwindSafe(body)), shared.upgrade())
        {
            state.borrow_mut().end(0, Ending::Unwound(payload));
        }
    })));
    let runner = shuttle::Runner::new(Adapter(state.clone()), config());
    let outcome =
        silence::quietly(|| runner.run(|| MAIN.take().into_iter().for_each(|main| main())));
    let mut state = state.borrow_mut();
    if let Err((task, ending)) = outcome {
        let task = task.map_or(0, thread_number);
        if task != 0 && matches!(ending, Ending::Unwound(_)) && !panicking() {
            note(format_args!(
                "Under shuttle, `join` never returns a panic. If this one is expected, catch it within its thread."
            ));
        }
        state.end(task, ending);
    }
    Run { ending: state.ending.take(), could_preempt: state.scheduler.could_preempt() }
}

fn config() -> Config {
    let mut config = Config::new();
    config.failure_persistence = FailurePersistence::None;
    config.silence_warnings = true;
    // This limit stops destructors that run after the execution has ended, when our scheduler is no
    // longer asked.
    config.max_steps = MaxSteps::FailAfter(4 * MAX_STEPS);
    config
}

/// shuttle's first execution in a process installs a hook that prints on every panic of any test.
/// This runs an empty execution once, and removes that hook.
fn discard_shuttles_hook() {
    static ONCE: Once = Once::new();
    let run = || _ = shuttle::Runner::new(RoundRobinScheduler::new(1), config()).run(|| ());
    ONCE.call_once(|| panics::keeping_hooks(run));
}

/// The number by which reports and schedules know a thread: 0 for the first, and so on in the order
/// in which they start.
fn thread_number(task: TaskId) -> usize {
    usize::from(task).saturating_sub(SENTINEL_TASK)
}

impl State {
    fn end(&mut self, task: usize, ending: Ending) {
        if self.ending.is_none() {
            self.scheduler.narrative.ending = Some((task, None));
            self.ending = Some(ending);
        }
    }

    fn next(&mut self, point: &SchedulingPoint<'_>) -> Option<usize> {
        if let (Some((task, stop)), Ready::Exactly([])) = (point.last, point.ready) {
            self.scheduler.narrative.add(task, stop, false);
            let message =
                format!("deadlock: no thread can go on{}", self.scheduler.narrative.waits());
            let deadlock = Ending::Stuck(
                FailureMode::Deadlock,
                Box::new(Panic::new(message, Some(self.scheduler.place.into()))),
            );
            self.ending = Some(silence::unwinding().map_or(deadlock, |(_, ending)| ending));
            return None;
        }
        let next = self.scheduler.next(point);
        if next.is_none() {
            let (mode, panic) = self.scheduler.livelock();
            self.ending = Some(Ending::Stuck(mode, Box::new(panic)));
        }
        next
    }
}

/// Lets shuttle ask our [`Scheduler`] which thread to run.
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
        let is_on_scheduler_stack = *state.scheduler_stack.get_or_insert(here) == here;
        silence::forget_caught_panic();
        let user_tasks = |is_ready: bool| {
            tasks
                .iter()
                .filter(move |task| {
                    task.runnable() == is_ready && usize::from(task.id()) != SENTINEL_TASK
                })
                .map(|task| task.id())
        };
        let [ready, parked] =
            [true, false].map(|is_ready| Vec::from_iter(user_tasks(is_ready).map(thread_number)));
        if let Some(task) = last.filter(|_| IS_LEAVING.take()) {
            if ready.len() == 1 && state.scheduler.live_tasks() <= 1 {
                return Some(task);
            }
            state.end(thread_number(task), Ending::Left);
        }
        if state.ending.is_some() {
            return None;
        }
        // While one thread unwinds, others run only if it cannot continue, because they would
        // poison their locks.
        if let Some((Some(task), _)) = silence::unwinding() {
            let goes_on = ready.contains(&thread_number(task)) && !is_yielding;
            if !goes_on || ready.len() > 1 {
                mark_threads(if goes_on { Threads::Unwound } else { Threads::Entangled });
            }
            if goes_on {
                return Some(task);
            }
        }
        let stop = |task| match (ready.contains(&task), is_yielding) {
            (true, false) => Stop::Ready,
            (true, true) => Stop::Yields,
            _ if is_on_scheduler_stack && !panicking() => Stop::Ends,
            _ => Stop::Waits,
        };
        let last = last.map(thread_number).map(|task| (task, stop(task)));
        let next = state.next(&SchedulingPoint {
            last,
            ready: Ready::Exactly(&ready),
            parked: &parked,
        })?;
        Some(if next == 0 { 0 } else { next + SENTINEL_TASK }.into())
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
        format_v1::shuttle_word(*seed, *rolls)
    }
}
