//! The runner, as strategies see it.

use std::fmt::{self, Display};

use proptest_core::ext::{Chooser, Supply};
use proptest_core::Reject;

use super::config::{Config, RngSeed};
use super::reason::Reason;
use super::rng::{RngAlgorithm, TestRng};
use crate::strategy::Strategy;

/// Outside of [`run`](Self::run), it gives values with even odds, as a source of test data.
#[derive(Clone, Debug)]
pub struct TestRunner {
    pub(super) config: Config,
    pub(super) rng: TestRng,
    /// Whether `rng` was given, and so is to give the seed of a run.
    pub(super) has_own_rng: bool,
    /// How many more values a hand-written strategy may refuse.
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

    /// It is seeded by one choice, so what is made of it replays, but hardly shrinks.
    pub fn new_rng(&mut self) -> TestRng {
        TestRng(Supply::new(Some(self.rng.0.uniform(u64::MAX))))
    }

    /// Gives an error when it is time to stop trying.
    pub fn reject_local(&mut self, whence: impl Into<Reason>) -> Result<(), Reason> {
        // The biases of the case may keep to values that are refused.
        self.rng.0.even_out();
        let left = self.local_rejects.checked_sub(1);
        self.local_rejects =
            left.ok_or_else(|| format!("Too many local rejects: {}", whence.into()))?;
        Ok(())
    }

    pub fn flat_map_regen(&self) -> bool {
        true
    }

    /// `new_tree`, with an error that the engine takes.
    #[inline(always)]
    pub(crate) fn tree<S: Strategy + ?Sized>(&mut self, strategy: &S) -> Result<S::Tree, Reject> {
        match strategy.new_tree(self) {
            Ok(tree) => Ok(tree),
            Err(reason) => Err(reason.into()),
        }
    }

    /// A tree that is one of several, and shrinks on its own.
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

/// Macros print it after a failure, of which our report has said all.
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
