//! Variants of `Map` and `Filter` that take a trait implementation instead of a closure, so that
//! the strategy's type can be written out.

use std::fmt::Debug;

use super::filter::FilterSite;
use super::{NewTree, Strategy, ValueTree};
use crate::test_runner::{Reason, TestRunner};

pub trait FilterFn<T> {
    fn apply(&self, t: &T) -> bool;
}

#[derive(Clone)]
#[must_use = "strategies do nothing unless used"]
pub struct Filter<S, F>(S, FilterSite, F);

opaque_debug!(Filter [S, F] Filter<S, F>);

impl<S, F> Filter<S, F> {
    #[track_caller]
    pub fn new(source: S, whence: Reason, filter: F) -> Self {
        Self(source, FilterSite::new(whence), filter)
    }
}

impl<S: Strategy, F: FilterFn<S::Value> + Clone> Strategy for Filter<S, F> {
    type Tree = Filter<S::Tree, F>;
    type Value = S::Value;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let Self(source, site, fun) = self;
        let tree =
            site.draw_accepted(source, runner, |tree| fun.apply(&tree.current()).then_some(tree))?;
        Ok(Filter(tree, site.clone(), fun.clone()))
    }
}

fixed_tree!([S: ValueTree, F] Filter<S, F> => S::Value, |tree| tree.0.current());

pub trait MapFn<T> {
    type Output: Debug;

    fn apply(&self, t: T) -> Self::Output;
}

impl<I, O: Debug> MapFn<I> for fn(I) -> O {
    type Output = O;

    fn apply(&self, input: I) -> O {
        self(input)
    }
}

#[derive(Clone)]
#[must_use = "strategies do nothing unless used"]
pub struct Map<S, F>(S, F);

opaque_debug!(Map [S, F] Map<S, F>);

impl<S, F> Map<S, F> {
    pub fn new(source: S, fun: F) -> Self {
        Self(source, fun)
    }
}

impl<S: Strategy, F: Clone + MapFn<S::Value>> Strategy for Map<S, F> {
    type Tree = Map<S::Tree, F>;
    type Value = F::Output;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        Ok(Map(self.0.new_tree(runner)?, self.1.clone()))
    }
}

mapped_tree!([S: ValueTree, F: MapFn<S::Value>] Map<S, F> => F::Output, 0, |map| map.1.apply(map.0.current()));
