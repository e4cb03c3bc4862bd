//! Catches panics without printing them, on this thread only.
//!
//! One hook is chained in front of whichever was there, and passes on every panic that happens
//! outside [`catch`].

use std::any::Any;
use std::backtrace::{Backtrace, BacktraceStatus};
use std::cell::Cell;
use std::fmt;
use std::panic::{self, AssertUnwindSafe, Location};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

/// A place in source code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Place(pub String);

impl From<&Location<'_>> for Place {
    fn from(location: &Location<'_>) -> Self {
        Self(location.to_string())
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub(crate) struct Panic {
    pub payload: Box<dyn Any + Send>,
    pub place: Option<Place>,
    pub backtrace: Option<Backtrace>,
}

impl Panic {
    pub fn message(&self) -> &str {
        let owned = self.payload.downcast_ref::<String>().map(String::as_str);
        let text = owned.or_else(|| self.payload.downcast_ref::<&str>().copied());
        text.unwrap_or("panicked with a value that is not text")
    }

    /// The frames from the panic up to the runner. Each has a line of its name, and may have one of its place.
    pub fn frames(&self) -> Option<String> {
        let text = self.backtrace.as_ref()?.to_string();
        let lines: Vec<_> = text.lines().collect();
        let hook = lines.iter().position(|line| line.contains("__rust_end_short_backtrace"));
        let below = lines[hook.map_or(0, |at| at + 1)..].iter().copied();
        let frames = below
            .skip_while(|line| line.trim_start().starts_with("at "))
            .take_while(|line| !line.contains("proptest_core::execute::in_process"));
        Some(frames.collect::<Vec<_>>().join("\n"))
    }
}

thread_local! {
    static IS_QUIET: Cell<bool> = const { Cell::new(false) };
    static WANTS_BACKTRACE: Cell<bool> = const { Cell::new(false) };
    static LAST: Cell<(Option<Place>, Option<Backtrace>)> = const { Cell::new((None, None)) };
}

static IS_INSTALLED: AtomicBool = AtomicBool::new(false);

/// Owned by the hook, so that we learn when the user's `set_hook` has replaced it.
struct Sentinel;

impl Drop for Sentinel {
    fn drop(&mut self) {
        IS_INSTALLED.store(false, Ordering::Release);
    }
}

/// Puts the hook in place, unless it is. [`catch`] needs it to be quiet, and to know the place.
pub(crate) fn install() {
    static LOCK: Mutex<()> = Mutex::new(());
    if IS_INSTALLED.load(Ordering::Acquire) || thread::panicking() {
        return;
    }
    let _lock = LOCK.lock();
    if IS_INSTALLED.load(Ordering::Acquire) {
        return;
    }
    let (previous, sentinel) = (panic::take_hook(), Sentinel);
    panic::set_hook(Box::new(move |info| {
        let _owned = &sentinel;
        if !IS_QUIET.get() {
            return previous(info);
        }
        let backtrace = WANTS_BACKTRACE.get().then(Backtrace::capture);
        let backtrace = backtrace.filter(|it| it.status() == BacktraceStatus::Captured);
        LAST.set((info.location().map(Place::from), backtrace));
    }));
    IS_INSTALLED.store(true, Ordering::Release);
}

#[inline(always)]
pub(crate) fn catch<T>(f: impl FnOnce() -> T) -> Result<T, Box<Panic>> {
    let was_quiet = IS_QUIET.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(f));
    IS_QUIET.set(was_quiet);
    match result {
        Ok(value) => Ok(value),
        Err(payload) => Err(caught(payload)),
    }
}

#[cold]
fn caught(payload: Box<dyn Any + Send>) -> Box<Panic> {
    let (place, backtrace) = LAST.take();
    Box::new(Panic { payload, place, backtrace })
}

/// Runs `f`, during which caught panics have a backtrace if it is `wanted`, and `RUST_BACKTRACE` is set.
pub(crate) fn with_backtraces<T>(wanted: bool, f: impl FnOnce() -> T) -> T {
    let wanted = WANTS_BACKTRACE.replace(wanted);
    let value = f();
    WANTS_BACKTRACE.set(wanted);
    value
}
