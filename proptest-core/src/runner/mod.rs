//! Runs a property: the case in progress, the search for a failure, and what follows one.

mod body;
mod case;
mod climb;
mod cover;
mod duration;
mod enumerate;
mod env;
mod explain;
mod fault;
mod frontier;
mod fuzz;
mod investigate;
mod isolate;
mod job;
mod marks;
mod memo;
mod minimize;
#[cfg_attr(not(feature = "observe"), path = "unobserved.rs")]
mod observe;
mod odometer;
mod outcome;
mod plan;
mod progress;
mod property;
mod replay;
mod search;
mod site;
mod subject;
mod trace;
mod vary;
mod watch;

use std::cell::Cell;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::Duration;

use crate::choice::Input;
use crate::report::{FailureKind, Report};
use crate::saved::Store;
use crate::{ShrinkTree, Strategy, shrink};
use case::{Case, Name};
use plan::{Plan, Shard};
use search::Search;
use subject::Subject;

pub use body::{assume, bind, bind_any, block, draw, enter, enter_async, given, judge, note};
pub(crate) use body::{begin_race, fail_at, reject};
pub use duration::duration;
pub use fuzz::fuzz;
pub use marks::{classify, collect, cover, target};
pub use outcome::Outcome;
pub use property::{Expectation, Property};
pub use site::Site;
pub use trace::{Trace, argument, argument_any};

const DEFAULT_CASES: u64 = 256;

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
    cases: Option<u64>,
    seed: Option<u64>,
    time: Option<Duration>,
    is_exhaustive: bool,
    max_shrink_iters: Option<u64>,
    persist: Option<String>,
}

impl Runner {
    /// A runner for 256 cases, with a fresh seed for each run.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many cases must pass. Rejected ones do not count. A domain with no more cases than
    /// that is enumerated instead.
    pub fn cases(mut self, cases: u64) -> Self {
        self.cases = Some(cases);
        self
    }

    /// Runs cases for this long, instead of a number of them. At least one runs, and none is cut off.
    pub fn time(mut self, time: Duration) -> Self {
        self.time = Some(time);
        self
    }

    /// Runs every case of the domain once, simplest first. One that is endless, or has over
    /// 100 million cases and more than [`cases`](Self::cases), fails the run and names the draw.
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

    /// Saves a failure to `forall-regressions/<name>.txt`, and replays saved ones first. The folder
    /// is beside the manifest of the crate that cargo is running, or else in the working folder.
    pub fn persist(mut self, name: impl Into<String>) -> Self {
        self.persist = Some(name.into());
        self
    }

    /// Fixes every case of the run, and so how it shrinks. A later release may generate other
    /// cases from the same seed.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = Some(seed);
        self
    }

    /// How many simpler candidates are tried after a failure: 100,000 by default, and 0 to turn
    /// shrinking off. A huge candidate counts as several. The report says when they ran out.
    pub fn max_shrink_iters(mut self, candidates: u64) -> Self {
        self.max_shrink_iters = Some(candidates);
        self
    }

    /// Checks `property` on values of `strategy`. A failure has one binding, named `value`.
    #[track_caller]
    pub fn check<S: Strategy, T: Outcome>(
        &self,
        strategy: S,
        property: impl FnMut(S::Value) -> T,
    ) -> Report {
        check(self.plan(), strategy, property)
    }

    /// Runs `case` once for each case. It draws its values with [`forall!`](crate::forall) or [`draw`].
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
        let place = std::panic::Location::caller();
        search(self.plan(), &mut |running| running.judge(case(), place))
    }

    /// The simplest value found that `wanted` accepts, or `None` if no case has one.
    ///
    /// # Panics
    ///
    /// With the report, if the strategy is misused, or if it or `wanted` panics.
    #[track_caller]
    pub fn find<S: Strategy>(
        &self,
        strategy: S,
        mut wanted: impl FnMut(&S::Value) -> bool,
    ) -> Option<S::Value> {
        // False too if `wanted` panics.
        let was_wanted = Cell::new(false);
        let report = check(Plan { explains: false, ..self.plan() }, &strategy, |value| {
            was_wanted.set(false);
            was_wanted.set(wanted(&value));
            !was_wanted.get()
        });
        let failure = report.failure()?;
        match (failure.kind(), &failure.recording) {
            (FailureKind::GaveUp, _) => None,
            (FailureKind::Falsified, Some(recording)) if was_wanted.get() => {
                let input = Input::Script(recording.nodes.clone());
                ShrinkTree::grow(&strategy, input).ok().map(ShrinkTree::into_value)
            }
            _ => panic!("{report}"),
        }
    }

    fn plan(&self) -> Plan {
        let root = || PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
        Plan {
            cases: self.cases.unwrap_or(DEFAULT_CASES),
            seed: self.seed.unwrap_or_else(|| RandomState::new().hash_one(())),
            shrink_budget: self.max_shrink_iters.unwrap_or(shrink::BUDGET),
            explains: true,
            examples: 0,
            time: self.time,
            is_exhaustive: self.is_exhaustive,
            shard: Shard::WHOLE,
            store: self.persist.as_ref().map(|name| Store::new(&root(), name, 1)),
            fuzzed: None,
            only: None,
        }
    }
}

#[track_caller]
fn check<S: Strategy, T: Outcome>(
    plan: Plan,
    strategy: S,
    mut property: impl FnMut(S::Value) -> T,
) -> Report {
    let place = std::panic::Location::caller();
    search(plan, &mut |case| {
        let value = case.bind(Name::Pattern("value"), &strategy);
        case.enter();
        case.judge(property(value), place);
    })
}

fn search(plan: Plan, body: &mut dyn FnMut(&Case)) -> Report {
    Search::new(Subject::new(body, &[]), plan).run()
}
