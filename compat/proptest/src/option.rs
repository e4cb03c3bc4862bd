//! Strategies for `Option`. Values shrink towards `None`.

use proptest_core::ext::Chooser;

use crate::strategy::{NewTree, Strategy, ValueTree};
use crate::test_runner::TestRunner;

/// A probability, from 0 to 1. The default is 0.5.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probability(f64);

pub fn prob(from: impl Into<Probability>) -> Probability {
    from.into()
}

impl Probability {
    pub fn new(prob: f64) -> Self {
        assert!((0.0..=1.0).contains(&prob), "a probability is from 0 to 1, and {prob} is not");
        Self(prob)
    }

    pub fn with<X>(self, and: X) -> (Self, X) {
        (self, and)
    }

    pub fn lift<X: Default>(self) -> (Self, X) {
        self.with(X::default())
    }

    /// Converts the probability to two integer weights: first for the event not happening, then for
    /// it happening.
    pub(crate) fn weights(self) -> [u32; 2] {
        [1.0 - self.0, self.0].map(|share| (share * f64::from(u32::MAX)).ceil() as u32)
    }
}

impl Default for Probability {
    fn default() -> Self {
        Self(0.5)
    }
}

impl From<f64> for Probability {
    fn from(prob: f64) -> Self {
        Self::new(prob)
    }
}

impl From<Probability> for f64 {
    fn from(prob: Probability) -> Self {
        prob.0
    }
}

#[derive(Clone, Debug)]
#[must_use = "strategies do nothing unless used"]
pub struct OptionStrategy<T: Strategy>([u32; 2], T);

pub fn of<T: Strategy>(t: T) -> OptionStrategy<T> {
    weighted(Probability::default(), t)
}

pub fn weighted<T: Strategy>(
    probability_of_some: impl Into<Probability>,
    t: T,
) -> OptionStrategy<T> {
    OptionStrategy(probability_of_some.into().weights(), t)
}

pub type OptionValueTree<T> = MaybeTree<<T as Strategy>::Tree>;

/// The value tree of an `Option`.
#[derive(Clone, Debug)]
pub struct MaybeTree<T>(Option<T>);

fixed_tree!([T: ValueTree] MaybeTree<T> => Option<T::Value>, |tree| tree.0.as_ref().map(T::current));

impl<T: Strategy> Strategy for OptionStrategy<T> {
    type Tree = OptionValueTree<T>;
    type Value = Option<T::Value>;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let arm = |runner: &mut TestRunner, at| (at == 1).then(|| runner.tree(&self.1)).transpose();
        Ok(MaybeTree(runner.one_of(&self.0, arm)?))
    }
}
