//! Runs a test on forall's engine, and converts the engine's report to proptest's errors.

use std::any::type_name_of_val;
use std::time::Duration;

use proptest_core::ext::{self, Chooser, Harness, Verdict};
use proptest_core::{FailureKind, Report};

use super::arguments::{Arguments, Trees};
use super::config::{RngSeed, DEFAULT_CASES};
use super::errors::{TestCaseError, TestCaseResult, TestError};
use super::persistence;
use super::reason::Reason;
use super::runner::TestRunner;
use crate::strategy::{Strategy, ValueTree};
use crate::tree;

/// The maximum number of values that hand-written strategies may reject in one test case. The limit
/// is needed because the rejected values stay in the case's recording.
const MAX_LOCAL_REJECTS: u32 = 10_000;

/// The result of a run that did not pass.
pub(crate) struct Failed<T> {
    pub report: Report,
    /// The error that proptest would return. `None` if proptest has no equivalent, as when a
    /// strategy itself is faulty, or if the failing values cannot be recovered.
    pub error: Option<TestError<T>>,
    /// True if `report` already shows the values in `error`.
    pub is_in_report: bool,
}

/// The result of simplifying a failing value tree with its own `simplify` and `complicate`.
enum Simplified {
    /// No simpler value fails.
    Unchanged,
    /// The tree holds a value that fails for this reason, and may be simpler than the original.
    To(Reason),
    /// The tree holds a value that passes, and cannot return to one that fails.
    TooFar,
}

impl TestRunner {
    /// Runs `test` on values of `strategy`. On a failure, prints forall's report and returns the
    /// shrunk value.
    #[track_caller]
    pub fn run<S: Strategy>(
        &mut self,
        strategy: &S,
        test: impl Fn(S::Value) -> TestCaseResult,
    ) -> Result<(), TestError<S::Value>> {
        let is_function =
            self.config.test_name.is_some() && ext::is_called_by_attribute("property_test");
        let failed = self.search(
            &("value", strategy, ()),
            type_name_of_val(&test),
            is_function,
            |(value, ())| test(value),
        );
        let Some(Failed { report, error, .. }) = failed else { return Ok(()) };
        let Some(error) = error else { panic!("{report}") };
        println!("{report}");
        Err(match error {
            TestError::Abort(reason) => TestError::Abort(reason),
            TestError::Fail(reason, (value, ())) => TestError::Fail(reason, value),
        })
    }

    /// Runs `test` on one value. Returns `Ok(true)` if it passes, and `Ok(false)` if it is
    /// rejected. A failure is shrunk by the tree's own `simplify`.
    pub fn run_one<V: ValueTree>(
        &mut self,
        mut case: V,
        mut test: impl Fn(V::Value) -> TestCaseResult,
    ) -> Result<bool, TestError<V::Value>> {
        match run_current(&case, &mut test) {
            Err(TestCaseError::Fail(reason)) => {
                let reason = match self.simplify(&mut case, &mut test) {
                    Simplified::To(simpler) => simpler,
                    Simplified::Unchanged | Simplified::TooFar => reason,
                };
                Err(TestError::Fail(reason, case.current()))
            }
            other => Ok(other.is_ok()),
        }
    }

    /// Moves a failing tree to its simplest failing value, by the tree's own `simplify` and
    /// `complicate`. Never keeps two values of the tree alive at once, since a value may hold a
    /// lock.
    fn simplify<V: ValueTree>(
        &self,
        case: &mut V,
        test: &mut impl FnMut(V::Value) -> TestCaseResult,
    ) -> Simplified {
        let length =
            |case: &V| ext::catch(|| format!("{:?}", case.current()).len()).unwrap_or(usize::MAX);
        let mut best = Simplified::Unchanged;
        let mut shortest = length(case);
        let mut has_failed = true;
        for _ in 0..self.config.max_shrink_iters() {
            let has_moved = if has_failed { case.simplify() } else { case.complicate() };
            let new_length = length(case);
            // A state machine's tree drops the steps that never ran, but `simplify` may still
            // return false. A shorter `Debug` text reveals that change.
            if !(has_moved || has_failed && new_length < shortest) {
                break;
            }
            has_failed = false;
            if let Err(TestCaseError::Fail(reason)) = run_current(case, test) {
                best = Simplified::To(reason);
                shortest = new_length;
                has_failed = true;
            }
        }
        if has_failed {
            return best;
        }
        while case.complicate() {}
        match run_current(case, test) {
            Err(TestCaseError::Fail(reason)) => Simplified::To(reason),
            _ => Simplified::TooFar,
        }
    }

    /// Searches for a failure of `test`, and shrinks it. `body` is the type name of the user's
    /// closure, and `is_function` says that the test does nothing else. Returns `None` if no failure
    /// was found, or the test was not run.
    #[track_caller]
    pub(crate) fn search<A: Arguments>(
        &mut self,
        arguments: &A,
        body: &'static str,
        is_function: bool,
        mut test: impl FnMut(A::Values) -> TestCaseResult,
    ) -> Option<Failed<A::Values>> {
        if self.config.cases == 0 {
            ext::warn("`cases` is 0, so a property has tested nothing but its saved cases");
        }
        // The value trees of the most recent test case that failed.
        let mut failing = None;
        let mut has_discarded = false;
        let mut harness = self.harness();
        harness.is_function = is_function;
        let report = harness.run(body, &mut |trial| {
            self.local_rejects = self.config.max_local_rejects.min(MAX_LOCAL_REJECTS);
            let Some((trees, values)) = arguments.bind(self, trial) else { return };
            trial.judge(|| {
                // Store the trees before the test runs, so that they are kept if it panics.
                let earlier = failing.replace(trees);
                let verdict = match test(values) {
                    Ok(()) => Verdict::Pass,
                    Err(TestCaseError::Fail(reason)) => {
                        return Verdict::Fail(reason.to_string(), reason.location())
                    }
                    Err(TestCaseError::Reject(reason)) => {
                        has_discarded = true;
                        Verdict::Discard(reason.to_string())
                    }
                };
                failing = earlier;
                verdict
            });
        })?;
        let failure = report.failures().last()?;
        let message = failure.message().to_owned();
        let mut is_in_report = failure.kind() != FailureKind::Flaky;
        let error = match failure.kind() {
            FailureKind::Falsified | FailureKind::Flaky => {
                let mut trees = failing.map(Trees::<A>::new);
                // A hand-written tree may reach values that its strategy never gives, such as a shorter trace.
                let mut reason = message.into();
                match trees
                    .as_mut()
                    .map(|trees| tree::without_simplify_warning(|| self.simplify(trees, &mut test)))
                {
                    Some(Simplified::To(simpler)) => {
                        reason = simpler;
                        is_in_report = false;
                    }
                    Some(Simplified::TooFar) => trees = None,
                    Some(Simplified::Unchanged) | None => {}
                }
                // Generate the values again if the trees are missing (the test ran in a child
                // process), or if a tree panics when it is asked for its value a second time.
                let values =
                    trees.and_then(|trees| ext::catch(|| trees.current()).ok()).or_else(|| {
                        Some(A::values(
                            &self.replaying(failure, |runner| arguments.trees(runner))?.ok()?,
                        ))
                    });
                values.map(|values| TestError::Fail(reason, values))
            }
            FailureKind::GaveUp => {
                let kind = if has_discarded { "global" } else { "local" };
                Some(TestError::Abort(format!("Too many {kind} rejects: {message}").into()))
            }
            _ => None,
        };
        Some(Failed { report, error, is_in_report })
    }

    /// Translates this runner's configuration to the engine's options.
    fn harness(&mut self) -> Harness {
        let config = &self.config;
        let mut harness = Harness::default();
        let milliseconds = |count: u32| (count > 0).then(|| Duration::from_millis(count.into()));
        harness.usual_cases = Some(DEFAULT_CASES.into());
        harness.only_replays = config.cases == 0;
        if config.cases != DEFAULT_CASES && !harness.only_replays {
            harness.options = harness.options.cases(config.cases.into());
        }
        if config.max_shrink_iters != u32::MAX {
            harness.options = harness.options.max_shrink_iters(config.max_shrink_iters.into());
        }
        match config.rng_seed {
            RngSeed::Fixed(seed) if !self.has_own_rng => {
                harness.options = harness.options.seed(seed)
            }
            _ if self.has_own_rng => {
                harness.options = harness.options.seed(self.rng.0.uniform(u64::MAX))
            }
            _ => {}
        }
        if config.verbose > 1 {
            ext::warn("to see each case, set FORALL_VERBOSE=1. A `verbose` of over 1 does not do that here");
        }
        harness.discards = config.max_global_rejects.into();
        harness.shrink_time = milliseconds(config.max_shrink_time);
        harness.is_isolated = config.fork;
        harness.timeout = milliseconds(config.timeout);
        let store = config.failure_persistence.as_deref();
        if let Some(store) = store {
            persistence::prepare(&mut harness, store, config.source_file);
        }
        harness
    }
}

/// Runs `test` on the tree's current value, and turns a panic into a failure.
fn run_current<V: ValueTree>(
    case: &V,
    test: &mut impl FnMut(V::Value) -> TestCaseResult,
) -> TestCaseResult {
    ext::catch(|| test(case.current())).unwrap_or_else(|message| Err(TestCaseError::fail(message)))
}
