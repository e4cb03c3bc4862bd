//! Hands a test to the engine.

use std::any::type_name_of_val;
use std::time::Duration;

use proptest_core::ext::{self, Chooser, Harness, Verdict};
use proptest_core::{FailureKind, Report};

use super::arguments::{Arguments, Trees};
use super::config::{RngSeed, USUAL_CASES};
use super::errors::{TestCaseError, TestCaseResult, TestError};
use super::persistence;
use super::reason::Reason;
use super::runner::TestRunner;
use crate::strategy::{Strategy, ValueTree};
use crate::tree;

/// How many values hand-written strategies may refuse in one case. Those stay among its choices.
const LOCAL_REJECTS: u32 = 10_000;

/// A run that did not pass.
pub(crate) struct Failed<T> {
    pub report: Report,
    /// There is none if the strategies are at fault.
    pub error: Option<TestError<T>>,
    /// Whether the report has the values of that.
    pub is_shown: bool,
}

/// Where the `simplify` of a failing tree has led.
enum Simplified {
    Not,
    To(Reason),
    /// To a value that passes, with no way back.
    TooFar,
}

impl TestRunner {
    /// A failure also has its report printed.
    #[track_caller]
    pub fn run<S: Strategy>(
        &mut self,
        strategy: &S,
        test: impl Fn(S::Value) -> TestCaseResult,
    ) -> Result<(), TestError<S::Value>> {
        let failed =
            self.search(&("value", strategy, ()), type_name_of_val(&test), |(value, ())| {
                test(value)
            });
        let Some(Failed { report, error, .. }) = failed else { return Ok(()) };
        let Some(error) = error else { panic!("{report}") };
        println!("{report}");
        Err(match error {
            TestError::Abort(reason) => TestError::Abort(reason),
            TestError::Fail(reason, (value, ())) => TestError::Fail(reason, value),
        })
    }

    /// Whether the case counts. If it fails, it is shrunk by the tree's own `simplify`.
    pub fn run_one<V: ValueTree>(
        &mut self,
        mut case: V,
        mut test: impl Fn(V::Value) -> TestCaseResult,
    ) -> Result<bool, TestError<V::Value>> {
        match judge(&case, &mut test) {
            Err(TestCaseError::Fail(reason)) => {
                let reason = match self.simplify(&mut case, &mut test) {
                    Simplified::To(simpler) => simpler,
                    Simplified::Not | Simplified::TooFar => reason,
                };
                Err(TestError::Fail(reason, case.current()))
            }
            other => Ok(other.is_ok()),
        }
    }

    /// Leads a tree that has failed to its simplest failure.
    /// No two of its values live at once, since one may hold a lock.
    fn simplify<V: ValueTree>(
        &self,
        case: &mut V,
        test: &mut impl FnMut(V::Value) -> TestCaseResult,
    ) -> Simplified {
        let length =
            |case: &V| ext::catch(|| format!("{:?}", case.current()).len()).unwrap_or(usize::MAX);
        let mut best = Simplified::Not;
        let mut shortest = length(case);
        let mut has_failed = true;
        for _ in 0..self.config.max_shrink_iters() {
            let has_moved = if has_failed { case.simplify() } else { case.complicate() };
            let now = length(case);
            // The tree of a state machine drops the steps that never ran, and may not say so.
            if !(has_moved || has_failed && now < shortest) {
                break;
            }
            has_failed = false;
            if let Err(TestCaseError::Fail(reason)) = judge(case, test) {
                (best, shortest, has_failed) = (Simplified::To(reason), now, true);
            }
        }
        if has_failed {
            return best;
        }
        while case.complicate() {}
        match judge(case, test) {
            Err(TestCaseError::Fail(reason)) => Simplified::To(reason),
            _ => Simplified::TooFar,
        }
    }

    /// `body` is the type name of the user's closure.
    #[track_caller]
    pub(crate) fn search<A: Arguments>(
        &mut self,
        arguments: &A,
        body: &'static str,
        mut test: impl FnMut(A::Values) -> TestCaseResult,
    ) -> Option<Failed<A::Values>> {
        if self.config.cases == 0 {
            ext::warn("`cases` is 0, so a property has tested nothing");
            return None;
        }
        // The trees of the latest case that failed.
        let mut failing = None;
        let mut has_discarded = false;
        let report = self.harness().run(body, &mut |trial| {
            self.local_rejects = self.config.max_local_rejects.min(LOCAL_REJECTS);
            let (trees, values) = arguments.bind(self, trial);
            trial.judge(|| {
                let earlier = failing.replace(trees);
                let verdict = match test(values) {
                    Ok(()) => Verdict::Pass,
                    Err(TestCaseError::Fail(reason)) => {
                        return Verdict::Fail(reason.to_string(), reason.place())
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
        let mut is_shown = failure.kind() != FailureKind::Flaky;
        let error = match failure.kind() {
            FailureKind::Falsified | FailureKind::Flaky => {
                let mut trees = failing.map(Trees::<A>::new);
                // A hand-written tree may reach values that its strategy never gives, such as a shorter trace.
                let mut reason = message.into();
                match trees.as_mut().map(|it| tree::quietly(|| self.simplify(it, &mut test))) {
                    Some(Simplified::To(simpler)) => (reason, is_shown) = (simpler, false),
                    Some(Simplified::TooFar) => trees = None,
                    Some(Simplified::Not) | None => {}
                }
                // There are none if it has run in a child, and some give no value once theirs has been used.
                let values = trees.and_then(|it| ext::catch(|| it.current()).ok()).or_else(|| {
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
        Some(Failed { report, error, is_shown })
    }

    fn harness(&mut self) -> Harness {
        let config = &self.config;
        let mut harness = Harness::default();
        let milliseconds = |count: u32| (count > 0).then(|| Duration::from_millis(count.into()));
        harness.usual_cases = Some(USUAL_CASES.into());
        if config.cases != USUAL_CASES {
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
        (harness.is_isolated, harness.timeout) = (config.fork, milliseconds(config.timeout));
        let store = config.failure_persistence.as_deref();
        harness.saves = store.is_some_and(|it| persistence::prepare(it, config.source_file));
        harness
    }
}

fn judge<V: ValueTree>(
    case: &V,
    test: &mut impl FnMut(V::Value) -> TestCaseResult,
) -> TestCaseResult {
    ext::catch(|| test(case.current())).unwrap_or_else(|message| Err(TestCaseError::fail(message)))
}
