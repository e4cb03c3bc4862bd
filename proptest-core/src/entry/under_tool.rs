//! What a property does differently when `cargo forall` has started its test.

use std::cell::Cell;
use std::{env, fs};

use forall_protocol::results::PropertyResult;
use forall_protocol::trial::{FailedCase, TrialFailure};
use forall_protocol::variables::internal;
use forall_protocol::wire;

use crate::panics::Panic;
use crate::report::{Failure, FailureKind, Report};

/// Under `cargo forall mutate`, the seed for a `Runner` that was given none: 1 for the thread's first
/// run, 2 for its second, and so on. Runs with and without a mutant must try the same cases.
pub(super) fn seed() -> Option<u64> {
    thread_local!(static RUNS: Cell<u64> = const { Cell::new(0) });
    env::var_os(internal::RESULTS).map(|_| RUNS.replace(RUNS.get() + 1) + 1)
}

/// Whether `cargo forall mutate` has started this test.
pub(super) fn grades_mutants() -> bool {
    env::var_os(internal::RESULTS).is_some()
}

/// Whether the tool deals with crashes and hangs of this test itself, as it does for a mutant or a fuzz worker.
pub(super) fn is_supervised() -> bool {
    grades_mutants() || env::var_os(internal::JOB).is_some()
}

/// Whether the tool wants saved cases to be replayed, although it has turned saving off.
pub(super) fn replays() -> bool {
    env::var_os(internal::REPLAYS).is_some()
}

/// Under `cargo forall mutate`, tells the tool how a property ended. If the test `expects_failure`,
/// its counterexample is left out, since that does not kill a mutant.
pub(super) fn record(report: &Report, expects_failure: bool) {
    let Some(path) = env::var_os(internal::RESULTS) else { return };
    let failure = report.failures().iter().find(|failure| failure.kind() == FailureKind::Falsified);
    let result = match failure.filter(|_| !expects_failure) {
        Some(failure) => {
            let values = failure.values();
            let lines = values.lines().map(|line| line.strip_prefix("    ").unwrap_or(line));
            let bindings = Vec::from_iter(lines).join("\n");
            PropertyResult::Falsified { found: failure.when(), bindings }
        }
        None => PropertyResult::Ran,
    };
    let _ = result.append_to(path.as_ref());
}

/// Under `cargo forall write`, tells the tool of each failure of a property.
pub(super) fn record_trial(report: &Report) {
    let Some(path) = env::var_os(internal::TRIAL) else { return };
    let describe = |failure: &Failure| match failure.kind {
        FailureKind::GaveUp | FailureKind::Misuse => {
            let reasons = report.rejections.by_count().into_iter().map(|(reason, _)| reason);
            TrialFailure::NoValue(reasons.chain([failure.message()]).map(String::from).collect())
        }
        _ => {
            let Panic { location, caller, .. } = &failure.panic;
            TrialFailure::Case(FailedCase {
                text: Failure { original: Vec::new(), ..failure.clone() }.to_string(),
                places: location.iter().chain(caller).map(ToString::to_string).collect(),
                steps: failure.shrunk.iter().filter(|binding| binding.step.is_some()).count(),
            })
        }
    };
    let _ = fs::write(path, wire::encode(&Vec::from_iter(report.failures().iter().map(describe))));
}
