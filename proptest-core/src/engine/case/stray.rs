//! Annotations on a thread that has no case.

use std::panic::Location;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use super::Case;
use crate::report::warn_once;

/// How many are under way, on any thread.
pub(super) static RUNS: AtomicUsize = AtomicUsize::new(0);

/// The case for the annotation `what`. A helper that annotates serves plain tests too, so having none
/// is suspect only on some other thread while a property runs, or where a requirement is lost.
#[track_caller]
#[inline]
pub(super) fn case_for(what: &'static str) -> Option<Rc<Case>> {
    let case = Case::current();
    if case.is_none() {
        warn(what, Location::caller());
    }
    case
}

#[cold]
fn warn(what: &str, place: &Location<'_>) {
    if what == "cover!" || RUNS.load(Relaxed) > 0 && running_test().is_none() {
        warn_once(&format!(
            "the `{what}` at {place} was ignored, as its thread runs no case. \
             Have that thread return the value, and use it in the body of the property"
        ));
    }
}

/// libtest gives each test a thread of its name.
pub(crate) fn running_test() -> Option<String> {
    let is_path = |name: &&str| name.chars().all(|c| c.is_alphanumeric() || "_:#".contains(c));
    thread::current().name().filter(is_path).filter(|name| *name != "main").map(str::to_owned)
}
