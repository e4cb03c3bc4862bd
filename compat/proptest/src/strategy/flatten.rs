//! Strategies that depend on an earlier value, as in `prop_flat_map`. Both values shrink, and the
//! second always comes from the strategy that the first produced.

use proptest_core::ext::Chooser;

use super::{Frozen, NewTree, Strategy, ValueTree};
use crate::test_runner::TestRunner;
use crate::tuple::TupleValueTree;

#[derive(Clone, Copy, Debug)]
#[must_use = "strategies do nothing unless used"]
pub struct Flatten<S>(S);

pub type FlattenValueTree<S> = <<S as ValueTree>::Value as Strategy>::Tree;

impl<S: Strategy> Flatten<S> {
    pub fn new(source: S) -> Self {
        Self(source)
    }
}

impl<S: Strategy<Value: Strategy>> Strategy for Flatten<S> {
    type Tree = FlattenValueTree<S::Tree>;
    type Value = <S::Value as Strategy>::Value;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let next = runner.part_of(&self.0)?.current();
        Ok(runner.deeper(|runner| runner.tree(&next))?)
    }
}

#[derive(Clone, Copy, Debug)]
#[must_use = "strategies do nothing unless used"]
pub struct IndFlatten<S>(pub(super) Flatten<S>);

impl<S: Strategy<Value: Strategy>> Strategy for IndFlatten<S> {
    type Tree = <S::Value as Strategy>::Tree;
    type Value = <S::Value as Strategy>::Value;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        self.0.new_tree(runner)
    }
}

adapter!(IndFlattenMap);

impl<S: Strategy, R: Strategy, F: Fn(S::Value) -> R> Strategy for IndFlattenMap<S, F> {
    type Tree = TupleValueTree<(Frozen<S::Tree>, R::Tree)>;
    type Value = (S::Value, R::Value);

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let first = runner.part_of(&self.source)?;
        let next = (self.fun)(first.current());
        Ok(TupleValueTree::new((Frozen(first), runner.deeper(|runner| runner.tree(&next))?)))
    }
}
