//! Catches the panics of a test case without printing them, and makes sure that none is lost.
//!
//! One panic hook is chained in front of whichever hook was installed before. It holds back the
//! panics that happen on this thread within [`watch`], and passes all others on.

mod caller;
mod panic;
pub(crate) mod std_text;
mod unreported;

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, PanicHookInfo, set_hook, take_hook};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};
use std::thread;

use crate::platform::{self, catch_unwind, resume_unwind};
pub(crate) use panic::{Panic, SourceLocation};
pub(crate) use unreported::Unreported;

/// The number of panics that one [`watch`] holds: its first, and the latest ones.
const MAX_HELD: usize = 6;

thread_local! {
    /// The number of panics in `HELD` that belong to the innermost [`watch`], or `None` outside
    /// any.
    static COUNT: Cell<Option<usize>> = const { Cell::new(None) };
    /// The panics that the hook is holding back, for all the nested calls of [`watch`].
    static HELD: RefCell<Vec<Panic>> = const { RefCell::new(Vec::new()) };
    /// The reason that was given to [`unwind`], while that unwinding is in progress.
    static REASON: Cell<Option<Panic>> = const { Cell::new(None) };
    static HAS_PANICKED: Cell<bool> = const { Cell::new(false) };
    static WANTS_BACKTRACE: Cell<bool> = const { Cell::new(false) };
    pub(crate) static LISTENER: Cell<Option<Listener>> = const { Cell::new(None) };
}

/// A function that is called just before this thread unwinds. It gets the message of a held panic,
/// or `None` if the cause is [`unwind`].
type Listener = fn(Option<&str>);

/// Set in a child process to a function that sends the held panics to the parent. It replaces
/// [`Unreported`] there.
pub(crate) static PARENT: OnceLock<fn(&[Panic])> = OnceLock::new();

static IS_INSTALLED: AtomicBool = AtomicBool::new(false);
/// A lock that is held while the panic hook is being replaced.
static LOCK: Mutex<()> = Mutex::new(());

/// A value that our panic hook owns. It is dropped when the user's `set_hook` replaces that hook,
/// which tells us to install it again.
struct Sentinel;

impl Drop for Sentinel {
    fn drop(&mut self) {
        IS_INSTALLED.store(false, Ordering::Release);
    }
}

/// Installs our panic hook, unless it is installed. Without it, [`watch`] could neither keep a
/// panic quiet nor learn its location.
pub(crate) fn install() {
    if IS_INSTALLED.load(Ordering::Acquire) || thread::panicking() {
        return;
    }
    let _lock = LOCK.lock();
    if !IS_INSTALLED.load(Ordering::Acquire) {
        chain(take_hook());
    }
}

/// Runs `f`, and then removes any panic hook that `f` has installed.
#[cfg(feature = "shuttle")]
pub(crate) fn keeping_hooks(f: impl FnOnce()) {
    let _lock = LOCK.lock();
    let previous = std::sync::Arc::new(take_hook());
    let meanwhile = previous.clone();
    set_hook(Box::new(move |info| meanwhile(info)));
    f();
    chain(Box::new(move |info| previous(info)));
}

fn chain(previous: Box<dyn Fn(&PanicHookInfo<'_>) + Send + Sync>) {
    let sentinel = Sentinel;
    set_hook(Box::new(move |info| {
        let _owned = &sentinel;
        if !COUNT.get().is_some_and(|count| hold_back(count, info)) {
            HAS_PANICKED.set(true);
            previous(info);
        }
    }));
    IS_INSTALLED.store(true, Ordering::Release);
}

/// Records a panic that happened within [`watch`], and returns whether to keep it from the previous
/// hook. A panic that is about to abort the process is passed on, so that libtest shows what the
/// test has printed.
fn hold_back(count: usize, info: &PanicHookInfo<'_>) -> bool {
    let aborts =
        !platform::can_catch_panics() || platform::CAN_UNWIND && !std_text::can_unwind(info);
    let mut panic =
        Panic::new(panic::message(info.payload()), info.location().map(SourceLocation::from));
    platform::note_panic(&panic.message);
    // Printing a backtrace asks for the working folder.
    if WANTS_BACKTRACE.get() && platform::HAS_PROCESSES {
        panic.backtrace = std_text::case_backtrace();
        panic.caller = info.location().and_then(|location| caller::users_caller(location.file()));
    }
    LISTENER.get().into_iter().for_each(|tell| tell(Some(&panic.message)));
    HELD.with_borrow_mut(|held| {
        let start = held.len() - count;
        if count >= MAX_HELD {
            held.remove(start + 1);
        }
        held.push(panic);
        COUNT.set(Some(held.len() - start));
        let reason = if aborts { REASON.take() } else { None };
        let all = [reason.as_slice(), &held[start..]].concat();
        match PARENT.get() {
            Some(tell) => tell(&all),
            None if aborts => unreported::print_now(&all[..all.len() - 1]),
            None => unreported::hold(&all),
        }
    });
    !aborts || PARENT.get().is_some()
}

/// Whether this thread has panicked outside any case, which usually means that its test has failed.
pub(crate) fn has_panicked() -> bool {
    HAS_PANICKED.get()
}

/// The panics that happened during one call of [`watch`].
#[derive(Default)]
pub(crate) struct Panics {
    /// The panic that ended the call, if one did.
    pub uncaught: Option<Panic>,
    /// The first panic that the user's code caught itself, as an async runtime does for its tasks.
    pub caught: Option<Panic>,
}

/// Runs `f` and catches its panics. Returns `None` if nothing in it panicked or was
/// [unwound](unwind).
#[inline(always)]
pub(crate) fn watch(f: impl FnOnce()) -> Option<Box<Panics>> {
    COUNT.with(|count| {
        let outer = count.replace(Some(0));
        let ending = catch_unwind(AssertUnwindSafe(f));
        match (count.replace(outer), ending) {
            (Some(0), Ok(())) => None,
            (count, ending) => Some(release(count.unwrap_or(0), ending.err())),
        }
    })
}

/// Takes the `count` panics of the innermost [`watch`] off the list, and matches `payload`, if `f`
/// ended in one, with its panic.
#[cold]
fn release(count: usize, payload: Option<Box<dyn Any + Send>>) -> Box<Panics> {
    REASON.set(None);
    let mut held = HELD.with_borrow_mut(|held| held.split_off(held.len() - count));
    if count > 0 && PARENT.get().is_none() {
        HELD.with_borrow(|outer| unreported::hold(outer));
    }
    // A payload that was raised with `resume_unwind`, or came from another thread, did not pass
    // through the hook.
    let uncaught = payload.filter(|payload| !payload.is::<Unwinding>()).map(|payload| {
        let message = panic::message(&*payload);
        let at = held.iter().rposition(|panic| panic.message == message);
        let has_unknown_location = !IS_INSTALLED.load(Ordering::Acquire);
        at.map_or_else(
            || Panic { has_unknown_location, ..Panic::new(message, None) },
            |at| held.remove(at),
        )
    });
    Box::new(Panics { uncaught, caught: held.into_iter().next() })
}

/// Runs `f`, and returns its value or the panic that ended it. The panic is not printed.
pub(crate) fn catch<T>(f: impl FnOnce() -> T) -> Result<T, Panic> {
    let mut value = None;
    let panics = watch(|| value = Some(f()));
    value.ok_or_else(|| {
        panics.and_then(|panics| panics.uncaught).unwrap_or_else(|| Panic::new(UNWOUND, None))
    })
}

const UNWOUND: &str = "its case was rejected, or has failed";

/// The payload of [`unwind`], by which [`watch`] tells it from a panic.
struct Unwinding;

/// Unwinds to the innermost [`watch`] without calling the panic hook. `reason` is printed if the
/// unwinding aborts the process.
pub(crate) fn unwind(reason: Panic) -> ! {
    REASON.set(Some(reason));
    LISTENER.get().into_iter().for_each(|tell| tell(None));
    resume_unwind(Box::new(Unwinding))
}

/// Ends the [unwinding](unwind) whose `payload` has been caught. The payload of any other panic is
/// thrown again.
#[cold]
pub(crate) fn stop_unwinding(payload: Box<dyn Any + Send>) {
    if !payload.is::<Unwinding>() {
        resume_unwind(payload);
    }
    REASON.take();
}

/// Runs `f`. If `wanted` is true, the panics that are held meanwhile get their caller in the user's code, and also
/// a backtrace if `RUST_BACKTRACE` is set.
pub(crate) fn with_backtraces<T>(wanted: bool, f: impl FnOnce() -> T) -> T {
    let wanted = WANTS_BACKTRACE.replace(wanted);
    let value = f();
    WANTS_BACKTRACE.set(wanted);
    value
}
