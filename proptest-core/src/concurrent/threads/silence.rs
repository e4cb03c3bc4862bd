//! Keeps shuttle from printing a line each time a panic ends a thread, since it has no setting for
//! that.
//!
//! Between the end of a thread and that line, shuttle asks `tracing` for the current span, and if
//! it is itself unwound there, it cleans up silently. So while a thread unwinds, the default
//! subscriber is one of ours, which starts an unwinding when it is asked for the span. If a new
//! shuttle works otherwise, the line comes back, the verdict is the same, and a test in
//! `tests/suite/writing/scheduled.rs` fails.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::LazyLock;
use std::thread::panicking;

use shuttle::current::try_get_current_task;
use shuttle::scheduler::TaskId;
use tracing_core::dispatcher::{DefaultGuard, Dispatch, set_default};
use tracing_core::span::{Attributes, Current, Id, Record};
use tracing_core::{Event, LevelFilter, Metadata, Subscriber};

use super::Ending;
use crate::engine::case::body::note;
use crate::panics::LISTENER;

thread_local!(static PANIC: RefCell<Option<Unwinding>> = const { RefCell::new(None) });

/// The latest panic of a scheduled thread. It is kept until the thread is known to have caught it.
struct Unwinding {
    task: TaskId,
    /// The panic's message, or `None` if the engine itself is unwinding a case that has failed or
    /// been rejected.
    message: Option<String>,
    _subscriber: DefaultGuard,
}

impl Unwinding {
    fn ending(&self) -> (Option<TaskId>, Ending) {
        (
            Some(self.task),
            self.message.clone().map_or(Ending::Left, |message| Ending::Unwound(Box::new(message))),
        )
    }
}

/// The payload with which our subscriber unwinds shuttle: the thread that failed, and how.
struct Interrupted(Option<TaskId>, Ending);

/// Runs one execution of shuttle without its output. The error has the thread that failed, if that
/// is known, and how it did.
pub(super) fn quietly(execution: impl FnOnce() -> usize) -> Result<(), (Option<TaskId>, Ending)> {
    LISTENER.set(Some(before_unwinding));
    let outcome = catch_unwind(AssertUnwindSafe(execution));
    let first = unwinding().filter(|_| panicking());
    drop((CleanupGuard, PANIC.take()));
    if first.is_some() {
        note(format_args!(
            "A thread never got to the end of its destructors. While it waited in one, the others seemed to panic \
             too, which poisons their locks. If its panic was to be caught, shuttle cannot model this case."
        ));
    }
    outcome.map(drop).map_err(|payload| match payload.downcast::<Interrupted>() {
        Ok(interrupted) => (interrupted.0, interrupted.1),
        Err(payload) => first.unwrap_or((None, Ending::Unwound(payload))),
    })
}

/// The thread that is unwinding, and how the case ends if that is never caught. Returns `None` if
/// no thread is.
pub(super) fn unwinding() -> Option<(Option<TaskId>, Ending)> {
    PANIC.with_borrow(|panic| panic.as_ref().map(Unwinding::ending))
}

/// Forgets the latest panic if no thread is unwinding any more. Call this whenever a thread reaches
/// a step or its end.
pub(super) fn forget_caught_panic() {
    if !panicking() {
        drop(PANIC.take());
    }
}

/// A guard that is dropped when shuttle begins to clean up. From then on, our subscriber must not
/// unwind it.
pub(super) struct CleanupGuard;

impl Drop for CleanupGuard {
    fn drop(&mut self) {
        LISTENER.set(None);
    }
}

/// A thread-local whose destructor runs only if its thread ends normally, which shows that any
/// panic was caught.
struct ThreadEndGuard;

impl Drop for ThreadEndGuard {
    fn drop(&mut self) {
        forget_caught_panic();
    }
}

shuttle::thread_local!(static THREAD_END_GUARD: ThreadEndGuard = ThreadEndGuard);

/// Called just before a scheduled thread unwinds, with the panic's message if the cause is a panic.
fn before_unwinding(message: Option<&str>) {
    if message.is_none() && !panicking() {
        super::leave_early();
    }
    // A thread that waits while it unwinds may make others panic, but it remains the cause.
    if unwinding().is_none_or(|(task, _)| task == try_get_current_task()) {
        install_subscriber(message);
    }
}

fn install_subscriber(message: Option<&str>) {
    static SUBSCRIBER: LazyLock<Dispatch> = LazyLock::new(|| Dispatch::new(UnwindingSubscriber));
    if let Some(task) = try_get_current_task().filter(|_| THREAD_END_GUARD.try_with(|_| ()).is_ok())
    {
        drop(PANIC.take());
        PANIC.set(Some(Unwinding {
            task,
            message: message.map(str::to_owned),
            _subscriber: set_default(&SUBSCRIBER),
        }));
    }
}

/// The `tracing` subscriber that unwinds shuttle just before it would print.
struct UnwindingSubscriber;

impl Subscriber for UnwindingSubscriber {
    fn current_span(&self) -> Current {
        // There is no current task while shuttle's own code runs.
        if !panicking()
            && try_get_current_task().is_none()
            && LISTENER.get().is_some()
            && let Some((task, ending)) = unwinding()
        {
            drop(CleanupGuard);
            resume_unwind(Box::new(Interrupted(task, ending)));
        }
        Current::none()
    }

    fn max_level_hint(&self) -> Option<LevelFilter> {
        Some(LevelFilter::OFF)
    }

    fn enabled(&self, _: &Metadata<'_>) -> bool {
        false
    }

    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn event(&self, _: &Event<'_>) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}
