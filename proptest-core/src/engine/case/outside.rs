//! Handles macros such as `classify!` and `note!` on a thread that is running no case.

use std::panic::Location;
use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use super::context::{ACTIVE_RUNS, CaseContext};
use crate::report::warn_once;

/// Returns the running case for the macro `what`, or `None` if this thread has none.
///
/// A helper with such a macro may serve plain tests too, so that is not an error. There is a
/// warning only if the call seems to come from a thread that a property spawned, or is a `cover!`,
/// whose requirement would be lost.
#[track_caller]
#[inline]
pub(super) fn case_for(what: &'static str) -> Option<Rc<CaseContext>> {
    let case = CaseContext::current();
    if case.is_none() {
        warn(what, Location::caller());
    }
    case
}

#[cold]
fn warn(what: &str, place: &Location<'_>) {
    if what == "cover!" || ACTIVE_RUNS.load(Relaxed) > 0 && running_test().is_none() {
        warn_once(&format!(
            "the `{what}` at {place} was ignored, as its thread runs no case. \
             Have that thread return the value, and use it in the body of the property"
        ));
    }
}

/// The name of the test that this thread runs, or `None` if it is not a test's own thread. libtest
/// names each test's thread after the test.
pub(crate) fn running_test() -> Option<String> {
    let is_path = |name: &&str| name.chars().all(|c| c.is_alphanumeric() || "_:#".contains(c));
    thread::current().name().filter(is_path).filter(|name| *name != "main").map(str::to_owned)
}
