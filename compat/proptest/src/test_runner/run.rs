//! Hands a test to the engine.

use std::any::type_name_of_val;
use std::fmt::Debug;
use std::time::Duration;

use proptest_core::ext::{self, Chooser, Harness, Trial, Verdict};
use proptest_core::{FailureKind, Report};

use super::config::{RngSeed, USUAL_CASES};
use super::errors::{TestCaseError, TestCaseResult, TestError};
use super::persistence;
use super::reason::Reason;
use super::runner::TestRunner;
use crate::strategy::{Strategy, ValueTree};

/// How many values hand-written strategies may refuse in one case. Those stay among its choices.
const LOCAL_REJECTS: u32 = 10_000;

/// A list of named strategies: `()`, or a name, a strategy and the rest.
#[doc(hidden)]
pub trait Arguments: Debug {
    type Trees;
    type Values: Debug;

    fn trees(&self, runner: &mut TestRunner) -> Result<Self::Trees, Reason>;
    fn values(trees: &Self::Trees) -> Self::Values;
    fn bind(&self, runner: &mut TestRunner, trial: Trial<'_>) -> (Self::Trees, Self::Values);
}

impl Arguments for () {
    type Trees = ();
    type Values = ();

    fn trees(&self, _: &mut TestRunner) -> Result<(), Reason> {
        Ok(())
    }

    fn values((): &()) {}

    #[inline(always)]
    fn bind(&self, _: &mut TestRunner, _: Trial<'_>) -> ((), ()) {
        ((), ())
    }
}

impl<S: Strategy, R: Arguments> Arguments for (&'static str, S, R) {
    type Trees = (S::Tree, R::Trees);
    type Values = (S::Value, R::Values);

    fn trees(&self, runner: &mut TestRunner) -> Result<Self::Trees, Reason> {
        Ok((runner.part_of(&self.1)?, self.2.trees(runner)?))
    }

    fn values((first, rest): &Self::Trees) -> Self::Values {
        (first.current(), R::values(rest))
    }

    #[inline]
    fn bind(&self, runner: &mut TestRunner, trial: Trial<'_>) -> (Self::Trees, Self::Values) {
        let mut tree = None;
        let value = trial.bind(self.0, |source| {
            runner.borrowing(source, |runner| Ok(tree.insert(runner.tree(&self.1)?).current()))
        });
        let (trees, values) = self.2.bind(runner, trial);
        ((tree.expect("a value has its tree"), trees), (value, values))
    }
}

/// A run that did not pass.
pub(crate) struct Failed<T> {
    pub report: Report,
    /// There is none if the strategies are at fault.
    pub error: Option<TestError<T>>,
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
        let Some(Failed { report, error }) = failed else { return Ok(()) };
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
        test: impl Fn(V::Value) -> TestCaseResult,
    ) -> Result<bool, TestError<V::Value>> {
        let judge = |case: &V| {
            ext::catch(|| test(case.current())).unwrap_or_else(|it| Err(TestCaseError::fail(it)))
        };
        let mut failure = match judge(&case) {
            Err(TestCaseError::Fail(reason)) => (reason, case.current()),
            other => return Ok(other.is_ok()),
        };
        let mut has_moved = case.simplify();
        for _ in 0..self.config.max_shrink_iters() {
            has_moved = match has_moved.then(|| judge(&case)) {
                None => break,
                Some(Err(TestCaseError::Fail(reason))) => {
                    failure = (reason, case.current());
                    case.simplify()
                }
                Some(_) => case.complicate(),
            };
        }
        Err(TestError::Fail(failure.0, failure.1))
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
        // Of the latest case that failed. Some trees give their value only before it is used.
        let (mut failing, mut has_discarded) = (None, false);
        let report = self.harness().run(body, &mut |trial| {
            self.local_rejects = self.config.max_local_rejects.min(LOCAL_REJECTS);
            let (trees, values) = arguments.bind(self, trial);
            trial.judge(|| {
                let spare = if trial.may_be_shown() { Some(A::values(&trees)) } else { None };
                let earlier = failing.replace((trees, spare));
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
        let failure = report.failure()?;
        let message = failure.message().to_owned();
        let error = match failure.kind() {
            FailureKind::Falsified | FailureKind::Flaky => {
                let values =
                    failing.map(|(trees, spare)| spare.unwrap_or_else(|| A::values(&trees)));
                // It has run in a child.
                let mut replayed =
                    || self.replaying(failure, |runner| arguments.trees(runner))?.ok();
                let values = values.or_else(|| replayed().as_ref().map(A::values));
                values.map(|values| TestError::Fail(message.into(), values))
            }
            FailureKind::GaveUp => {
                let kind = if has_discarded { "global" } else { "local" };
                Some(TestError::Abort(format!("Too many {kind} rejects: {message}").into()))
            }
            _ => None,
        };
        Some(Failed { report, error })
    }

    fn harness(&mut self) -> Harness {
        let (config, mut harness) = (&self.config, Harness::default());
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
