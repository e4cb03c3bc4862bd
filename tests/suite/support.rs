//! Helpers that many tests share: seeded runs, assertions on reports, and temporary regressions
//! files.

use std::ops::Range;
use std::path::PathBuf;
use std::{fs, process};

use proptest_core::prelude::*;
use proptest_core::{Failure, FailureKind, Outcome, Report};

/// The seeds with which a test repeats a run whose result must not depend on the seed.
pub const SEEDS: Range<u64> = 0..10;

pub fn runner() -> Runner {
    Runner::new().seed(1)
}

/// Returns the values that `strategy` generates in a run of `cases` random cases. An extra `u64` is
/// drawn, so that a small domain is not enumerated instead.
pub fn samples<S: Strategy>(strategy: S, cases: u64) -> Vec<S::Value> {
    let mut values = Vec::new();
    let run = runner().cases(cases);
    run.check((strategy, any::<u64>()), |(value, _)| values.push(value)).assert_passed();
    values
}

/// Returns the fraction of 10,000 generated values for which `counts` returns true.
pub fn share<S: Strategy>(strategy: S, counts: impl Fn(&S::Value) -> bool) -> f64 {
    let values = samples(strategy, 10_000);
    values.iter().filter(|value| counts(value)).count() as f64 / values.len() as f64
}

/// Asserts that, from every seed, the shrunk value for which `fails` returns true has the `Debug`
/// text `expected`.
#[track_caller]
pub fn assert_minimum<S: Strategy>(strategy: S, fails: impl Fn(&S::Value) -> bool, expected: &str) {
    for seed in SEEDS {
        let found = Runner::new().seed(seed).cases(10_000).find(&strategy, &fails);
        assert_eq!(format!("{:?}", found.expect("a failing value")), expected, "seed {seed}");
    }
}

/// Asserts that, from every seed, `case` shrinks to the `name = value` lines `expected`.
#[track_caller]
pub fn assert_shrinks_to<T: Outcome>(expected: &[&str], mut case: impl FnMut() -> T) {
    for seed in SEEDS {
        let report = Runner::new().seed(seed).cases(10_000).run(&mut case);
        let shrunk = failure(&report, FailureKind::Falsified).shrunk();
        assert_eq!(
            shrunk.iter().map(ToString::to_string).collect::<Vec<_>>(),
            expected,
            "{report}"
        );
    }
}

/// Returns the report's failure, and asserts that it is of the given kind.
#[track_caller]
pub fn failure(report: &Report, kind: FailureKind) -> &Failure {
    let failure = report.failure().unwrap_or_else(|| panic!("expected a failure: {report}"));
    assert_eq!(failure.kind(), kind, "{report}");
    failure
}

/// Asserts that a run of `strategy` fails with the failure kind `kind`, and with `text` in its
/// message.
#[track_caller]
pub fn assert_refused(strategy: impl Strategy, kind: FailureKind, text: &str) {
    let report = runner().check(strategy, |_| ());
    assert_contains(failure(&report, kind).message(), text);
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

/// Runs `f`, which must panic, and returns the panic's message.
pub fn panic_message<T>(f: impl FnOnce() -> T) -> String {
    let payload = std::panic::catch_unwind(std::panic::AssertUnwindSafe(f)).err().expect("a panic");
    let literal = payload.downcast_ref::<&str>().map(ToString::to_string);
    literal.unwrap_or_else(|| *payload.downcast().expect("a message"))
}

/// Runs `future` on a single-threaded tokio runtime whose clock is paused.
pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    builder.enable_time().start_paused(true).build().unwrap().block_on(future)
}

/// A temporary file in `forall-regressions/` that belongs to this process, and is deleted on drop.
pub struct Scratch {
    /// The name to pass to `Runner::persist`.
    pub name: String,
    path: PathBuf,
}

impl Scratch {
    pub fn new(stem: &str, text: &str) -> Self {
        let stem = format!("{stem}_{}", process::id());
        let path = format!("forall-regressions/scratch/{stem}.txt").into();
        fs::create_dir_all("forall-regressions/scratch").unwrap();
        fs::write(&path, text).unwrap();
        Self { name: format!("scratch::{stem}"), path }
    }

    /// Copies a committed regressions file, so that a failing run cannot add cases to the original.
    pub fn copy_of(path: &str) -> Self {
        Self::new(
            &path.replace('/', "_"),
            &fs::read_to_string(format!("forall-regressions/{path}.txt")).unwrap(),
        )
    }

    pub fn text(&self) -> String {
        fs::read_to_string(&self.path).unwrap()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
