//! Runs properties on the bytes of a coverage-guided fuzzer.

use std::cell::{Cell, RefCell};

use super::fault::Stop;
use super::job::{Detail, Job, Run};
use super::search::{Search, Step};
use super::site;
use super::subject::Subject;
use crate::choice::{Cause, Input};
use crate::report::{Origin, Way};

thread_local! {
    static BYTES: RefCell<Option<Vec<u8>>> = const { RefCell::new(None) };
    static WERE_USED: Cell<bool> = const { Cell::new(false) };
}

/// Calls `property`, in which a `#[property]` or an outermost [`forall!`](crate::forall) then runs
/// one case, made from a fuzzer's `bytes`. A small change to them makes a small change to the values.
///
/// A failure is shrunk, and saved under `forall-regressions/fuzz/` in the property's own crate, where
/// `cargo test` replays it. Which values given bytes make may change between releases.
///
/// ```
/// use proptest_core::prelude::*;
///
/// pub fn round_trip() {
///     forall!(n: i64 => n.to_string().parse() == Ok(n));
/// }
///
/// // In a target of `cargo fuzz`, this is the body of `fuzz_target!(|bytes: &[u8]| ..)`.
/// # let bytes = b"from the fuzzer";
/// proptest_core::fuzz(bytes, round_trip);
/// ```
///
/// # Panics
///
/// With the report if the case fails, and if `property` runs no property.
#[track_caller]
pub fn fuzz(bytes: &[u8], property: impl FnOnce()) {
    let _fuzzing = Fuzzing::begin(bytes);
    property();
    assert!(
        WERE_USED.get(),
        "`fuzz` was given a function that ran no `#[property]` and no outermost `forall!`. \
         Call it outside any property, and draw the values with one of those."
    );
}

struct Fuzzing;

impl Fuzzing {
    fn begin(bytes: &[u8]) -> Self {
        BYTES.set(Some(bytes.to_vec()));
        WERE_USED.set(false);
        site::count_functions_afresh();
        Self
    }
}

impl Drop for Fuzzing {
    fn drop(&mut self) {
        BYTES.set(None);
    }
}

/// The fuzzer's, if this thread is within [`fuzz`].
pub(super) fn bytes() -> Option<Vec<u8>> {
    BYTES.with_borrow(Clone::clone).inspect(|_| WERE_USED.set(true))
}

/// Runs the case at far less than the cost of a whole search, and gives it if it needs a report.
pub(super) fn eventful_run(subject: &mut Subject<'_>, bytes: &[u8]) -> Option<Box<Run>> {
    let run = subject.run_here(Job::new(Input::Bytes(bytes.to_vec()), Detail::Values));
    match &run.result {
        Ok(()) => None,
        Err(Stop::Rejected(reject)) if reject.cause() == Cause::Invalid => None,
        Err(_) => Some(Box::new(run)),
    }
}

impl Search<'_> {
    pub(super) fn fuzzed_case(&mut self, bytes: Vec<u8>, run: Option<Box<Run>>) -> Step {
        let run = match run {
            Some(run) => *run,
            None => self.run_case(Job::new(Input::Bytes(bytes), Detail::Values)),
        };
        self.count(run, Origin::Generated(Way::Fuzzed))
    }
}
