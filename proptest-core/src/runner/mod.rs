//! Runs a property: the case in progress, the search for a failure, and what follows one.

mod body;
mod case;
mod env;
mod investigate;
mod memo;
mod outcome;
mod property;
mod search;
mod subject;

use std::hash::{BuildHasher, RandomState};

use crate::choice::Input;
use crate::report::{FailureKind, Report};
use crate::{ShrinkTree, Strategy, shrink};
use case::{Case, Name};
use search::{Plan, search};
use subject::Subject;

pub use body::{assume, bind, bind_any, block, draw, given, note};
pub use outcome::Outcome;
pub use property::{Expectation, Property, Site};

const DEFAULT_CASES: u64 = 256;

/// Runs properties from code, and gives the result as a [`Report`].
///
/// A runner prints nothing, reads no environment variable and does not panic on a failing case. It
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
    max_shrink_iters: Option<u64>,
}

impl Runner {
    /// A runner for 256 cases, with a fresh seed for each run.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many cases must pass. Rejected ones do not count.
    pub fn cases(mut self, cases: u64) -> Self {
        self.cases = Some(cases);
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
        mut property: impl FnMut(S::Value) -> T,
    ) -> Report {
        let place = std::panic::Location::caller();
        self.search(&mut |case| {
            let value = case.bind(Name::Pattern("value"), &strategy);
            case.enter();
            case.judge(property(value), place);
        })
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
        self.search(&mut |running| running.judge(case(), place))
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
        let mut was_wanted = false;
        let report = self.check(&strategy, |value| {
            was_wanted = false;
            was_wanted = wanted(&value);
            !was_wanted
        });
        let failure = report.failure()?;
        match (failure.kind(), &failure.recording) {
            (FailureKind::GaveUp, _) => None,
            (FailureKind::Falsified, Some(recording)) if was_wanted => {
                let input = Input::Script(recording.nodes.clone());
                ShrinkTree::grow(&strategy, input).ok().map(ShrinkTree::into_value)
            }
            _ => panic!("{report}"),
        }
    }

    fn search(&self, body: &mut dyn FnMut(&Case)) -> Report {
        search(&mut Subject::new(body, &[]), &self.plan())
    }

    fn plan(&self) -> Plan {
        Plan {
            cases: self.cases.unwrap_or(DEFAULT_CASES),
            seed: self.seed.unwrap_or_else(|| RandomState::new().hash_one(())),
            shrink_budget: self.max_shrink_iters.unwrap_or(shrink::BUDGET),
            examples: 0,
        }
    }
}
