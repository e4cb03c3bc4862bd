//! Strategies that transform the values of another strategy, as in `prop_map` and `prop_perturb`.

use std::fmt::Debug;
use std::marker::PhantomData;
use std::sync::Arc;

use super::{NewTree, Strategy, ValueTree};
use crate::test_runner::{TestRng, TestRunner};

adapter!(Map);

impl<S: Strategy, O: Debug, F: Fn(S::Value) -> O> Strategy for Map<S, F> {
    type Tree = Map<S::Tree, F>;
    type Value = O;

    #[inline]
    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        Ok(Map { source: self.source.new_tree(runner)?, fun: Arc::clone(&self.fun) })
    }
}

mapped_tree!([S: ValueTree, O: Debug, F: Fn(S::Value) -> O] Map<S, F> => O, source, |map| (map.fun)(map.source.current()));

#[must_use = "strategies do nothing unless used"]
pub struct MapInto<S, O>(pub(super) S, pub(super) PhantomData<fn() -> O>);

opaque_debug!(MapInto [S, O] MapInto<S, O>);

impl<S: Clone, O> Clone for MapInto<S, O> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<S: Strategy<Value: Into<O>>, O: Debug> Strategy for MapInto<S, O> {
    type Tree = MapInto<S::Tree, O>;
    type Value = O;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        Ok(MapInto(self.0.new_tree(runner)?, PhantomData))
    }
}

mapped_tree!([S: ValueTree<Value: Into<O>>, O: Debug] MapInto<S, O> => O, 0, |map| map.0.current().into());

adapter!(Perturb);
adapter!(PerturbValueTree, rng: TestRng);

impl<S: Strategy, O: Debug, F: Fn(S::Value, TestRng) -> O> Strategy for Perturb<S, F> {
    type Tree = PerturbValueTree<S::Tree, F>;
    type Value = O;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let source = runner.part_of(&self.source)?;
        Ok(PerturbValueTree { source, fun: Arc::clone(&self.fun), rng: runner.new_rng() })
    }
}

mapped_tree!(
    [S: ValueTree, O: Debug, F: Fn(S::Value, TestRng) -> O] PerturbValueTree<S, F> => O,
    source,
    |tree| (tree.fun)(tree.source.current(), tree.rng.clone())
);
