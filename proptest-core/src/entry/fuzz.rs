//! Runs properties on the bytes of a coverage-guided fuzzer.

use std::cell::{Cell, RefCell};

use super::site;
use crate::engine::case::Verdict;
use crate::engine::execute::{Execution, Purpose, Request};
use crate::report::{Origin, Way};
use crate::source::{Cause, Guide, Keep};

pub(super) const ORIGIN: Origin = Origin::Generated(Way::Fuzzed);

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

/// The case of the fuzzer's bytes, if this thread is within [`fuzz`].
pub(super) fn request() -> Option<Request> {
    let bytes = BYTES.with_borrow(Clone::clone).inspect(|_| WERE_USED.set(true))?;
    Some(Request::new(Guide::Bytes(bytes), Keep::Log, Purpose::Search(ORIGIN)))
}

pub(super) fn needs_report(execution: &Execution) -> bool {
    match &execution.verdict {
        Verdict::Rejected(reject) => reject.cause() == Cause::Misuse,
        verdict => matches!(verdict, Verdict::Failed(_)),
    }
}
