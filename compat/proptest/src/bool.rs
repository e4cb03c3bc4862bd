//! Strategies for `bool`. Values shrink towards `false`.

use proptest_core::ext::Chooser;

use crate::option::Probability;
use crate::strategy::{Leaf, NewTree, Strategy};
use crate::test_runner::TestRunner;

pub type BoolValueTree = Leaf<bool>;

#[derive(Clone, Copy, Debug)]
#[must_use = "strategies do nothing unless used"]
pub struct Any(());

pub const ANY: Any = Any(());

delegate_strategy!([] Any => bool, |_| proptest_core::any::<bool>());

#[derive(Clone, Copy, Debug)]
#[must_use = "strategies do nothing unless used"]
pub struct Weighted([u32; 2]);

/// Returns a strategy that generates `true` with the given probability.
pub fn weighted(probability: f64) -> Weighted {
    Weighted(Probability::new(probability).weights())
}

impl Strategy for Weighted {
    type Tree = BoolValueTree;
    type Value = bool;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        Ok(runner.one_of(&self.0, |_, at| Ok(Leaf(at == 1)))?)
    }
}
