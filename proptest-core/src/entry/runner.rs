//! [`Runner`], which runs a property from code and returns its report.

use std::cell::Cell;
use std::panic::Location;
use std::path::PathBuf;
use std::time::Duration;

use forall_protocol::shard::Shard;

use super::under_tool;
use super::watchdog::Watched;
use crate::engine::case::{CaseContext, Name, Outcome};
use crate::engine::execute::InProcess;
use crate::engine::search::{Plan, RecordedCase, Search};
use crate::engine::triage::TriageOptions;
use crate::generate::Dictionary;
use crate::platform;
use crate::regressions::Store;
use crate::report::{FailureKind, Report};
use crate::shrink;
use crate::source::Guide;
use crate::strategy::{ShrinkTree, Strategy};

/// The number of cases that must pass if neither the code nor the environment gives one.
pub(super) const DEFAULT_CASES: u64 = if platform::IS_INTERPRETED { 16 } else { 256 };
/// How long each failure may be shrunk if neither the code nor the environment says.
const DEFAULT_SHRINK_TIME: Duration = Duration::from_secs(30);

/// Runs properties from code, and gives the result as a [`Report`].
///
/// A runner prints nothing, reads no `FORALL_*` variable and does not panic on a failing case. It
/// may be used inside another property. The last run of a failing body is on the shrunk case.
///
/// ```
/// use proptest_core::prelude::*;
///
/// let report = Runner::new().cases(10_000).seed(7).check(any::<u32>(), |n| n < 1000);
/// assert_eq!(report.failure().unwrap().shrunk()[0].value(), "1000");
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Runner {
    pub(super) cases: Option<u64>,
    pub(super) seed: Option<u64>,
    pub(super) time: Option<Duration>,
    pub(super) is_exhaustive: bool,
    pub(super) preemptions: Option<usize>,
    pub(super) max_shrink_iters: Option<u64>,
    pub(super) max_shrink_time: Option<Duration>,
    pub(super) max_failures: Option<usize>,
    pub(super) marks_fields: Option<bool>,
    pub(super) persist: Option<String>,
}

/// The options of a run that only a compatibility layer sets, from its own library's configuration.
#[derive(Default)]
pub struct LayerOptions {
    /// The number of cases to run if neither the test's options nor `FORALL_CASES` gives one.
    pub(super) default_cases: Option<u64>,
    /// The number of cases that may be rejected, however few are valid.
    pub(super) rejections: u64,
    /// Whether to run the saved cases alone.
    pub(super) only_replays: bool,
    /// The failures that the other library has recorded.
    pub(super) recorded: Vec<RecordedCase>,
}

impl Runner {
    /// A runner for 256 cases (16 under Miri), with a fresh seed for each run.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the number of cases that must pass. Rejected cases and repeats of an earlier case do
    /// not count. A domain with no more cases than this is enumerated first, and then sampled for
    /// the rest.
    pub fn cases(mut self, cases: u64) -> Self {
        self.cases = Some(cases);
        self
    }

    /// Runs cases for this long, instead of for a number of cases. At least one case runs, and a
    /// case that has started is never cut off.
    pub fn time(mut self, time: Duration) -> Self {
        self.time = Some(time);
        self
    }

    /// Runs every case of the domain once, simplest first. If the domain is endless, or has over
    /// 100 million cases and more than [`cases`](Self::cases), the run fails and names the draw
    /// that is to blame.
    ///
    /// ```
    /// use proptest_core::prelude::*;
    ///
    /// let report = Runner::new().exhaustive().run(|| forall!(a: u8, b in 0..=a => a >= b));
    /// assert_eq!(report.to_string(), "OK, passed all 32896 cases");
    /// ```
    pub fn exhaustive(mut self) -> Self {
        self.is_exhaustive = true;
        self
    }

    /// Sets the most preemptions that each [schedule](crate::concurrent) may have under
    /// [`exhaustive`](Self::exhaustive). The default is 2. Using this without `exhaustive` is an
    /// error.
    pub fn preemptions(mut self, most: usize) -> Self {
        self.preemptions = Some(most);
        self
    }

    /// Saves a failure to `forall-regressions/<name>.txt`, and replays saved ones first. The folder
    /// is beside the manifest of the crate that cargo is running, or else in the working folder.
    pub fn persist(mut self, name: impl Into<String>) -> Self {
        self.persist = Some(name.into());
        self
    }

    /// Sets the seed, which fixes every case of the run and therefore how a failure shrinks. A
    /// later release may generate other cases from the same seed.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = Some(seed);
        self
    }

    /// Sets the number of simpler candidates that are tried after a failure. The default is
    /// 100,000, and 0 turns shrinking off. A huge candidate counts as several. The report says if
    /// the limit was reached.
    pub fn max_shrink_iters(mut self, candidates: u64) -> Self {
        self.max_shrink_iters = Some(candidates);
        self
    }

    /// Sets how long each failure may be shrunk. The default is 30 seconds. A case that has started is never
    /// cut off, and the report says if the limit was reached.
    pub fn max_shrink_time(mut self, time: Duration) -> Self {
        self.max_shrink_time = Some(time);
        self
    }

    /// Sets whether a report marks the fields that do not matter. The benchmarks turn that off, to
    /// count only the runs of shrinking. It is not part of the public API.
    #[doc(hidden)]
    pub fn mark_fields(mut self, marks: bool) -> Self {
        self.marks_fields = Some(marks);
        self
    }

    /// Keeps searching, within the budget, until this many distinct failures are found. The default
    /// is 1. Two failures are distinct if they happen at different places in the source.
    ///
    /// ```
    /// use proptest_core::prelude::*;
    ///
    /// let report = Runner::new().seed(1).max_failures(5).check(any::<i32>(), |n| {
    ///     assert!(n < 1000, "too large");
    ///     assert!(n > -10, "too small");
    /// });
    /// let shrunk: Vec<_> = report.failures().iter().map(|failure| failure.shrunk()[0].value()).collect();
    /// assert_eq!(shrunk, ["-10", "1000"]);
    /// ```
    pub fn max_failures(mut self, failures: usize) -> Self {
        self.max_failures = Some(failures);
        self
    }

    /// Checks `property` on values of `strategy`. A failure has one binding, named `value`.
    #[track_caller]
    pub fn check<S: Strategy, T: Outcome>(
        &self,
        strategy: S,
        property: impl FnMut(S::Value) -> T,
    ) -> Report {
        check(self.plan(&LayerOptions::default()), strategy, property)
    }

    /// Runs `case` once for each case. It draws its values with [`forall!`](crate::forall) or [`draw`](crate::draw).
    ///
    /// ```
    /// use proptest_core::prelude::*;
    ///
    /// let report = Runner::new().run(|| forall!(a: u8, b in 0..=a => a - b < 10));
    /// let shrunk = report.failure().unwrap().shrunk();
    /// assert_eq!((shrunk[0].name(), shrunk[0].value()), ("a", "10"));
    /// ```
    #[track_caller]
    pub fn run<T: Outcome>(&self, mut case: impl FnMut() -> T) -> Report {
        let place = Location::caller();
        search(self.plan(&LayerOptions::default()), &mut |running| {
            if running.should_run_body() {
                running.judge(case(), place);
            }
        })
    }

    /// Searches for a value of `strategy` that `wanted` accepts, and returns it shrunk. Returns
    /// `None` if no case has such a value.
    #[track_caller]
    pub fn find<S: Strategy>(
        &self,
        strategy: S,
        mut wanted: impl FnMut(&S::Value) -> bool,
    ) -> Option<S::Value> {
        // This stays false if `wanted` panics, which tells a panic from a value that was found.
        let was_wanted = Cell::new(false);
        let mut plan = self.plan(&LayerOptions::default());
        plan.triage.explains = false;
        plan.triage.max_failures = 1;
        let report = check(plan, &strategy, |value| {
            was_wanted.set(false);
            was_wanted.set(wanted(&value));
            !was_wanted.get()
        });
        let failure = report.failure()?;
        match (failure.kind(), &failure.recording) {
            (FailureKind::GaveUp, _) => None,
            (FailureKind::Falsified, Some(recording)) if was_wanted.get() => {
                ShrinkTree::grow(&strategy, Guide::Tree(recording.nodes.clone()))
                    .ok()
                    .map(ShrinkTree::into_value)
            }
            _ => panic!("{report}"),
        }
    }

    /// The plan of a run with these options, and with those of a compatibility `layer` where they
    /// leave something open.
    pub(super) fn plan(&self, layer: &LayerOptions) -> Plan {
        let root = || PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
        Plan {
            name: None,
            cases: self.cases.or(layer.default_cases).unwrap_or(DEFAULT_CASES),
            seed: self.seed.unwrap_or_else(fresh_seed),
            is_count_given: self.cases.or(layer.default_cases).is_some(),
            examples: 0,
            samples: Vec::new(),
            dictionary: Dictionary::EMPTY,
            covers: &[],
            only_replays: layer.only_replays,
            time: self.time,
            is_exhaustive: self.is_exhaustive,
            preemptions: self.preemptions,
            rejections: layer.rejections,
            shard: Shard::WHOLE,
            replay_only_stores: Vec::new(),
            recorded: Vec::new(),
            fails_on_stale_case: false,
            triage: TriageOptions {
                is_sandboxed: false,
                shrink_budget: self.max_shrink_iters.unwrap_or(shrink::BUDGET),
                shrink_time: self.max_shrink_time.unwrap_or(DEFAULT_SHRINK_TIME),
                shrinks_saved_cases: false,
                case_timeout: None,
                max_failures: self.max_failures.unwrap_or(1),
                // The trials that find the values which do not matter would each run an endless mutant to its limit.
                explains: !under_tool::grades_mutants(),
                explains_fields: self.marks_fields.unwrap_or(true),
                child_target: None,
                store: self.persist.as_ref().map(|name| Store::new(&root(), name, 1)),
            },
        }
    }
}

#[track_caller]
fn check<S: Strategy, T: Outcome>(
    plan: Plan,
    strategy: S,
    mut property: impl FnMut(S::Value) -> T,
) -> Report {
    let place = Location::caller();
    search(plan, &mut |case| {
        let Some(value) = case.bind_argument(Name::Pattern("value"), &strategy) else { return };
        case.run_body(|| property(value), place);
    })
}

/// A seed for a run that was given none. It is random, except under `cargo forall mutate`.
pub(crate) fn fresh_seed() -> u64 {
    under_tool::seed().unwrap_or_else(platform::random_seed)
}

/// Runs `body` by `plan` in this process, with no dictionary, printing or observation.
pub(super) fn search(plan: Plan, body: &mut dyn FnMut(&CaseContext)) -> Report {
    let mut executor = InProcess::new(body, &[]);
    Search::new(&mut Watched::new(&mut executor, plan.seed, None), plan).run_all()
}
