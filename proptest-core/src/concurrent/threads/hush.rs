//! Keeps shuttle from printing a line each time that a panic ends a thread, as it has no setting for that.
//!
//! Between the end of a thread and that line, it asks `tracing` for the current span. And if it is unwound
//! itself, it cleans up in silence. So while a thread unwinds, a subscriber of ours is the default, which unwinds
//! when it is so asked. Should shuttle come to work otherwise, the line is back, and the verdict is the same.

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

/// The latest, until it is known to have been caught.
struct Unwinding {
    task: TaskId,
    /// There is none if the case is being left.
    message: Option<String>,
    _trap: DefaultGuard,
}

impl Unwinding {
    fn ending(&self) -> (Option<TaskId>, Ending) {
        (
            Some(self.task),
            self.message.clone().map_or(Ending::Left, |it| Ending::Unwound(Box::new(it))),
        )
    }
}

/// What the trap unwinds with.
struct Sprung(Option<TaskId>, Ending);

/// Runs an execution. If that fails, gives the thread that did, if it is known, and how.
pub(super) fn quietly(execution: impl FnOnce() -> usize) -> Result<(), (Option<TaskId>, Ending)> {
    LISTENER.set(Some(before_unwinding));
    let outcome = catch_unwind(AssertUnwindSafe(execution));
    let first = unwinding().filter(|_| panicking());
    drop((Lookout, PANIC.take()));
    if first.is_some() {
        note(format_args!(
            "A thread never got to the end of its destructors. While it waited in one, the others seemed to panic \
             too, which poisons their locks. If its panic was to be caught, shuttle cannot model this case."
        ));
    }
    outcome.map(drop).map_err(|payload| match payload.downcast::<Sprung>() {
        Ok(sprung) => (sprung.0, sprung.1),
        Err(payload) => first.unwrap_or((None, Ending::Unwound(payload))),
    })
}

/// The thread that is unwinding, and how the case ends if that is never caught.
pub(super) fn unwinding() -> Option<(Option<TaskId>, Ending)> {
    PANIC.with_borrow(|it| it.as_ref().map(Unwinding::ending))
}

/// A thread has come to its next step or to its end, so it may have caught its panic.
pub(super) fn check_in() {
    if !panicking() {
        drop(PANIC.take());
    }
}

/// Is dropped when shuttle begins to clean up, where no trap may be set.
pub(super) struct Lookout;

impl Drop for Lookout {
    fn drop(&mut self) {
        LISTENER.set(None);
    }
}

/// Is dropped by a thread that comes to its end, and not by one that unwinds to it.
struct Survivor;

impl Drop for Survivor {
    fn drop(&mut self) {
        check_in();
    }
}

shuttle::thread_local!(static SURVIVOR: Survivor = Survivor);

fn before_unwinding(message: Option<&str>) {
    if message.is_none() && !panicking() {
        super::leave_early();
    }
    // One that waits while it unwinds may make others panic, and it stays the cause.
    if unwinding().is_none_or(|(task, _)| task == try_get_current_task()) {
        set_trap(message);
    }
}

fn set_trap(message: Option<&str>) {
    static TRAP: LazyLock<Dispatch> = LazyLock::new(|| Dispatch::new(Trap));
    if let Some(task) = try_get_current_task().filter(|_| SURVIVOR.try_with(|_| ()).is_ok()) {
        drop(PANIC.take());
        PANIC.set(Some(Unwinding {
            task,
            message: message.map(str::to_owned),
            _trap: set_default(&TRAP),
        }));
    }
}

struct Trap;

impl Subscriber for Trap {
    fn current_span(&self) -> Current {
        // It gives no task while shuttle itself is at work.
        if !panicking()
            && try_get_current_task().is_none()
            && LISTENER.get().is_some()
            && let Some((task, ending)) = unwinding()
        {
            drop(Lookout);
            resume_unwind(Box::new(Sprung(task, ending)));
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
