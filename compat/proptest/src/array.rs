//! Strategies for arrays: `uniform` uses one strategy for every element, and an array of strategies
//! uses one for each.

use std::marker::PhantomData;

use crate::strategy::{NewTree, Strategy, ValueTree};
use crate::test_runner::{Reason, TestRunner};

#[derive(Clone, Copy, Debug)]
#[must_use = "strategies do nothing unless used"]
pub struct UniformArrayStrategy<S, T>(S, PhantomData<fn() -> T>);

impl<S, T> UniformArrayStrategy<S, T> {
    pub fn new(strategy: S) -> Self {
        Self(strategy, PhantomData)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ArrayValueTree<T>(T);

fixed_tree!([T: ValueTree, const N: usize] ArrayValueTree<[T; N]> => [T::Value; N], |trees| {
    std::array::from_fn(|at| trees.0[at].current())
});

/// Turns the trees of exactly `N` elements into the tree of an array, or passes on the error.
fn array_tree<T, const N: usize>(
    trees: Result<Vec<T>, Reason>,
) -> Result<ArrayValueTree<[T; N]>, Reason> {
    Ok(ArrayValueTree(trees?.try_into().unwrap_or_else(|_| unreachable!("there are N"))))
}

impl<S: Strategy, const N: usize> Strategy for [S; N] {
    type Tree = ArrayValueTree<[S::Tree; N]>;
    type Value = [S::Value; N];

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        array_tree(self.iter().map(|element| runner.part_of(element)).collect())
    }
}

impl<S: Strategy, const N: usize> Strategy for UniformArrayStrategy<S, [S::Value; N]> {
    type Tree = ArrayValueTree<[S::Tree; N]>;
    type Value = [S::Value; N];

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        array_tree(self.0.__trees(N..=N, runner))
    }
}

pub fn uniform<S: Strategy, const N: usize>(strategy: S) -> UniformArrayStrategy<S, [S::Value; N]> {
    UniformArrayStrategy::new(strategy)
}

/// Defines `uniform1` to `uniform32`, the forms of [`uniform`] with a fixed length.
macro_rules! fixed_length_functions {
    ($($name:ident $len:literal)*) => {$(
        pub fn $name<S: Strategy>(strategy: S) -> UniformArrayStrategy<S, [S::Value; $len]> {
            uniform(strategy)
        }
    )*};
}

fixed_length_functions! {
    uniform1 1 uniform2 2 uniform3 3 uniform4 4 uniform5 5 uniform6 6 uniform7 7
    uniform8 8 uniform9 9 uniform10 10 uniform11 11 uniform12 12 uniform13 13 uniform14 14
    uniform15 15 uniform16 16 uniform17 17 uniform18 18 uniform19 19 uniform20 20 uniform21 21
    uniform22 22 uniform23 23 uniform24 24 uniform25 25 uniform26 26 uniform27 27 uniform28 28
    uniform29 29 uniform30 30 uniform31 31 uniform32 32
}
