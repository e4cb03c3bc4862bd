//! The mode that runs one case from the bytes of libFuzzer, or of another fuzzer that supplies bytes.

use std::cell::{Cell, RefCell};

use super::block::Block;
use crate::engine::case::Status;
use crate::engine::execute::{Execution, Executor, InProcess, Purpose, Request};
use crate::engine::search::{Plan, Search};
use crate::entry::env::{self, Environment};
use crate::entry::property::Property;
use crate::entry::site;
use crate::report::{Origin, Report, SearchMethod};
use crate::source::{Cause, Guide, Keep};

const ORIGIN: Origin = Origin::Generated(SearchMethod::Fuzzed);

thread_local! {
    /// The fuzzer's bytes, while this thread is within [`fuzz`].
    static BYTES: RefCell<Option<Vec<u8>>> = const { RefCell::new(None) };
    /// True once some property has made a case from the current bytes.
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

/// A guard that offers a fuzzer's bytes to the properties of this thread, until it is dropped.
struct Fuzzing;

impl Fuzzing {
    fn begin(bytes: &[u8]) -> Self {
        BYTES.set(Some(bytes.to_vec()));
        WERE_USED.set(false);
        site::reset_block_numbers();
        Self
    }
}

impl Drop for Fuzzing {
    fn drop(&mut self) {
        BYTES.set(None);
    }
}

/// The case that a property makes from the fuzzer's bytes.
pub(super) enum FuzzerCase {
    /// The case has run, and there is nothing to report.
    Passed,
    /// The case has run, and failed or revealed a misuse.
    Failed(Box<Execution>),
    /// The case has not run yet, because it is to be isolated or printed.
    Pending(Request),
}

impl FuzzerCase {
    /// Makes the case for `property`, and runs it at once if that needs no set-up. Returns `None` unless
    /// this thread is within [`fuzz`].
    pub fn start(property: &Property, executor: &mut InProcess<'_>) -> Option<Self> {
        let bytes = BYTES.with_borrow(Clone::clone)?;
        WERE_USED.set(true);
        let request = Request::new(Guide::Bytes(bytes), Keep::Log, Purpose::Search(ORIGIN));
        if property.isolates() || env::may_be_verbose() {
            return Some(Self::Pending(request));
        }
        let execution = executor.run(request);
        let needs_report = match &execution.status {
            Status::Rejected(reject) => reject.cause() == Cause::Misuse,
            status => matches!(status, Status::Failed(_)),
        };
        Some(if needs_report { Self::Failed(execution.into()) } else { Self::Passed })
    }

    /// Runs the case if it is pending. If it fails, shrinks and saves it, and panics with the report,
    /// which the fuzzer sees as a crash.
    #[track_caller]
    pub fn assert_passes(self, block: &Block<'_>, executor: InProcess<'_>) {
        let site = &block.property.site;
        let name = Some(site.function());
        let mut report = Environment::read().map_or_else(Report::misuse, |environment| {
            let plan = block.plan_saving_to(block.libfuzzer_store(), &environment);
            block.with_executor(
                &environment,
                block.isolation(),
                executor,
                plan,
                |executor, plan| {
                    let execution = match self {
                        Self::Passed => Execution::default(),
                        Self::Failed(execution) => *execution,
                        Self::Pending(request) => executor.run(request),
                    };
                    Search::new(executor, Plan { name: name.clone(), ..plan })
                        .finish_with(execution, ORIGIN)
                },
            )
        });
        report.name = name;
        report.instance = site.instance();
        report.assert_passed();
    }
}
