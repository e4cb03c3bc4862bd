//! Catches panics without printing them, on this thread only, and loses none by that.
//!
//! One hook is chained in front of whichever was there. It holds back the panics that happen within
//! [`watch`], and passes on all others.

mod last_words;
mod panic;
mod witness;

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic::{
    AssertUnwindSafe, PanicHookInfo, catch_unwind, resume_unwind, set_hook, take_hook,
};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};
use std::thread;

pub(crate) use last_words::LastWords;
pub(crate) use panic::{Panic, Place};

/// How many panics one [`watch`] holds: its first, and the latest.
const MOST_HELD: usize = 6;

thread_local! {
    /// How many of those that are held are of the innermost [`watch`]. There is none outside one.
    static COUNT: Cell<Option<usize>> = const { Cell::new(None) };
    static HELD: RefCell<Vec<Panic>> = const { RefCell::new(Vec::new()) };
    /// Why we ourselves are unwinding, if we are.
    static REASON: Cell<Option<Panic>> = const { Cell::new(None) };
    static HAS_PANICKED: Cell<bool> = const { Cell::new(false) };
    static WANTS_BACKTRACE: Cell<bool> = const { Cell::new(false) };
    pub(crate) static LISTENER: Cell<Option<Listener>> = const { Cell::new(None) };
}

/// Is told before this thread unwinds: of a panic that is held, or of none if that is our own doing.
type Listener = fn(Option<&str>);

/// In a child process: tells the parent of the panics that are held, in place of any last words.
pub(crate) static PARENT: OnceLock<fn(&[Panic])> = OnceLock::new();

static IS_INSTALLED: AtomicBool = AtomicBool::new(false);
/// Is held while the hook is changed.
static LOCK: Mutex<()> = Mutex::new(());

/// Owned by the hook, so that we learn when the user's `set_hook` has replaced it.
struct Sentinel;

impl Drop for Sentinel {
    fn drop(&mut self) {
        IS_INSTALLED.store(false, Ordering::Release);
    }
}

/// Puts the hook in place, unless it is. [`watch`] needs it to be quiet, and to know the place.
pub(crate) fn install() {
    if IS_INSTALLED.load(Ordering::Acquire) || thread::panicking() {
        return;
    }
    let _lock = LOCK.lock();
    if !IS_INSTALLED.load(Ordering::Acquire) {
        chain(take_hook());
    }
}

/// Runs `f`, and discards any hook that it chains.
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
        if !COUNT.get().is_some_and(|count| holds(count, info)) {
            HAS_PANICKED.set(true);
            previous(info);
        }
    }));
    IS_INSTALLED.store(true, Ordering::Release);
}

/// Says whether the panic stays with us. One that aborts must reach libtest, which then shows what
/// the test has printed.
fn holds(count: usize, info: &PanicHookInfo<'_>) -> bool {
    // Stable Rust has no accessor for this.
    let aborts = cfg!(panic = "abort") || format!("{info:?}").contains("can_unwind: false");
    let mut panic = Panic::new(panic::message(info.payload()), info.location().map(Place::from));
    panic.backtrace = WANTS_BACKTRACE.get().then(panic::frames).flatten();
    LISTENER.get().into_iter().for_each(|tell| tell(Some(&panic.message)));
    HELD.with_borrow_mut(|held| {
        let start = held.len() - count;
        if count >= MOST_HELD {
            held.remove(start + 1);
        }
        held.push(panic);
        COUNT.set(Some(held.len() - start));
        let reason = if aborts { REASON.take() } else { None };
        let all = [reason.as_slice(), &held[start..]].concat();
        match PARENT.get() {
            Some(tell) => tell(&all),
            None if aborts => last_words::say(&all[..all.len() - 1]),
            None => last_words::hold(&all),
        }
    });
    !aborts || PARENT.get().is_some()
}

/// Whether a panic of this thread has been passed on, which most often fails its test.
pub(crate) fn has_panicked() -> bool {
    HAS_PANICKED.get()
}

/// The panics of one [`watch`].
#[derive(Default)]
pub(crate) struct Panics {
    /// The one that ended it.
    pub uncaught: Option<Panic>,
    /// The first that the user's code caught, as a runtime does for its tasks.
    pub caught: Option<Panic>,
}

/// Runs `f`, and gives nothing if it neither panicked nor was [unwound](unwind).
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

#[cold]
fn release(count: usize, payload: Option<Box<dyn Any + Send>>) -> Box<Panics> {
    REASON.set(None);
    let mut held = HELD.with_borrow_mut(|held| held.split_off(held.len() - count));
    if count > 0 && PARENT.get().is_none() {
        HELD.with_borrow(|outer| last_words::hold(outer));
    }
    // A payload that is raised again, or comes from another thread, does not pass the hook.
    let uncaught = payload.filter(|payload| !payload.is::<Unwinding>()).map(|payload| {
        let message = panic::message(&*payload);
        let at = held.iter().rposition(|panic| panic.message == message);
        let is_unseen = !IS_INSTALLED.load(Ordering::Acquire);
        at.map_or_else(|| Panic { is_unseen, ..Panic::new(message, None) }, |at| held.remove(at))
    });
    Box::new(Panics { uncaught, caught: held.into_iter().next() })
}

pub(crate) fn catch<T>(f: impl FnOnce() -> T) -> Result<T, Panic> {
    let mut value = None;
    let panics = watch(|| value = Some(f()));
    value.ok_or_else(|| {
        panics.and_then(|it| it.uncaught).unwrap_or_else(|| Panic::new(UNWOUND, None))
    })
}

const UNWOUND: &str = "its case was rejected, or has failed";

struct Unwinding;

/// Unwinds to the nearest [`watch`] without a panic. The `reason` is told if the process dies of that.
pub(crate) fn unwind(reason: Panic) -> ! {
    REASON.set(Some(reason));
    LISTENER.get().into_iter().for_each(|tell| tell(None));
    resume_unwind(Box::new(Unwinding))
}

/// Runs `f`, during which caught panics have a backtrace if it is `wanted`, and `RUST_BACKTRACE` is set.
pub(crate) fn with_backtraces<T>(wanted: bool, f: impl FnOnce() -> T) -> T {
    let wanted = WANTS_BACKTRACE.replace(wanted);
    let value = f();
    WANTS_BACKTRACE.set(wanted);
    value
}
