//! The [`TestRunner`] type, and the methods that strategies call on it. The `run` module has the
//! methods that run a test.

use std::fmt::{self, Display};

use proptest_core::ext::{Chooser, Supply};
use proptest_core::Reject;

use super::config::{Config, RngSeed};
use super::reason::Reason;
use super::rng::{RngAlgorithm, TestRng};
use crate::strategy::Strategy;

/// Runs tests, and supplies strategies with randomness. Outside of [`run`](Self::run), values are
/// generated without bias towards edge cases, so a runner also serves as a source of test data.
#[derive(Clone, Debug)]
pub struct TestRunner {
    pub(super) config: Config,
    pub(super) rng: TestRng,
    /// True if the user supplied `rng`. The seed of each run is then drawn from it.
    pub(super) has_own_rng: bool,
    /// The number of values that hand-written strategies may still reject.
    pub(super) local_rejects: u32,
}

impl TestRunner {
    pub fn new(config: Config) -> Self {
        let seed = if let RngSeed::Fixed(seed) = config.rng_seed { Some(seed) } else { None };
        Self { has_own_rng: false, ..Self::new_with_rng(config, TestRng(Supply::new(seed))) }
    }

    pub fn deterministic() -> Self {
        Self::new_with_rng(Config::default(), TestRng::deterministic_rng(RngAlgorithm::default()))
    }

    pub fn new_with_rng(config: Config, rng: TestRng) -> Self {
        Self { local_rejects: config.max_local_rejects, config, rng, has_own_rng: true }
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    pub fn rng(&mut self) -> &mut TestRng {
        &mut self.rng
    }

    /// Returns an independent generator, seeded by one choice. Values made from it replay, but
    /// hardly shrink.
    pub fn new_rng(&mut self) -> TestRng {
        TestRng(Supply::new(Some(self.rng.0.uniform(u64::MAX))))
    }

    /// Records that a strategy rejected a value. Returns an error once too many have been rejected.
    pub fn reject_local(&mut self, whence: impl Into<Reason>) -> Result<(), Reason> {
        // The test case's bias may keep producing the rejected values, so make later choices
        // uniform.
        self.rng.0.even_out();
        let left = self.local_rejects.checked_sub(1);
        self.local_rejects =
            left.ok_or_else(|| format!("Too many local rejects: {}", whence.into()))?;
        Ok(())
    }

    pub fn flat_map_regen(&self) -> bool {
        true
    }

    /// Calls `new_tree`, and converts its error to the engine's type.
    #[inline(always)]
    pub(crate) fn tree<S: Strategy + ?Sized>(&mut self, strategy: &S) -> Result<S::Tree, Reject> {
        match strategy.new_tree(self) {
            Ok(tree) => Ok(tree),
            Err(reason) => Err(reason.into()),
        }
    }

    /// Generates the tree of one component of a larger value. Its choices form their own span, so
    /// that it shrinks independently.
    #[inline(always)]
    pub(crate) fn part_of<S: Strategy + ?Sized>(
        &mut self,
        strategy: &S,
    ) -> Result<S::Tree, Reason> {
        self.part(|runner| strategy.new_tree(runner))
    }
}

impl Default for TestRunner {
    fn default() -> Self {
        Self::new(Config::default())
    }
}

/// Prints nothing. Other crates' macros print the runner after a failure, but forall's report
/// already has the details.
impl Display for TestRunner {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}

impl Chooser for TestRunner {
    #[inline(always)]
    fn supply(&mut self) -> &mut Supply {
        &mut self.rng.0
    }
}
