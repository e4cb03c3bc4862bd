//! [`Biased`], which makes a default strategy give the values that proptest favours, such as 127.0.0.1.

use proptest_core::ext::Chooser;

use crate::strategy::{NewTree, Strategy};
use crate::test_runner::TestRunner;

/// A function for [`Supply::suggest`](proptest_core::ext::Supply::suggest).
type Suggest = fn(&mut dyn FnMut(usize) -> usize) -> Vec<i128>;

/// A strategy with the same choices as `S`, whose random results a function may decide.
#[derive(Clone, Debug)]
#[must_use = "strategies do nothing unless used"]
pub struct Biased<S>(pub(super) S, pub(super) Suggest);

impl<S: Strategy> Strategy for Biased<S> {
    type Tree = S::Tree;
    type Value = S::Value;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        runner.supply().suggest(self.1);
        self.0.new_tree(runner)
    }
}
