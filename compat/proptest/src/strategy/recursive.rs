//! The strategy of `prop_recursive`, which generates recursive structures of a limited depth.

use std::cell::OnceCell;
use std::fmt::Debug;
use std::rc::Rc;

use super::{float_to_weight, BoxedStrategy, NewTree, Strategy, Union};
use crate::test_runner::TestRunner;

#[must_use = "strategies do nothing unless used"]
pub struct Recursive<T, F>(Rc<Levels<T, F>>);

/// The size arguments of `prop_recursive`.
pub(super) struct Shape {
    /// The maximum number of branches between the root and a leaf.
    pub depth: u32,
    /// The total number of nodes to aim for.
    pub desired_size: u32,
    /// The number of children that a branch is expected to have.
    pub expected_branch_size: u32,
}

/// The state that all clones of a [`Recursive`] share.
struct Levels<T, F> {
    leaf: BoxedStrategy<T>,
    shape: Shape,
    /// Makes the strategy for a branch from the strategy for its children.
    branch: F,
    /// The strategy for the whole structure, built on first use.
    root: OnceCell<BoxedStrategy<T>>,
}

impl<T, F> Recursive<T, F> {
    pub(super) fn new(leaf: BoxedStrategy<T>, shape: Shape, branch: F) -> Self {
        Self(Rc::new(Levels { leaf, shape, branch, root: OnceCell::new() }))
    }
}

opaque_debug!(Recursive [T, F] Recursive<T, F>);

impl<T, F> Clone for Recursive<T, F> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}

impl<T: Debug + 'static, R: Strategy<Value = T> + 'static, F: Fn(BoxedStrategy<T>) -> R>
    Levels<T, F>
{
    /// Builds the strategy from the deepest level up. Each level chooses between a leaf and a
    /// branch, and deeper levels choose a branch less often.
    fn build(&self) -> BoxedStrategy<T> {
        let size = f64::from(self.shape.desired_size);
        let children = f64::from(self.shape.expected_branch_size);
        let level = |branch, odds: f64| {
            let (branch_weight, leaf_weight) = float_to_weight(odds.clamp(1e-9, 0.9));
            Union::new_weighted(vec![(leaf_weight, self.leaf.clone()), (branch_weight, branch)])
                .boxed()
        };
        // The lowest level makes the same choice as the others, so that a value can shrink to a subtree.
        (0..i32::try_from(self.shape.depth).unwrap_or(i32::MAX)).rev().fold(
            level(self.leaf.clone(), 0.0),
            |below, levels_above| {
                level(
                    (self.branch)(below).boxed(),
                    size.max(1.0) / (2.0 * children).powi(levels_above + 1),
                )
            },
        )
    }
}

impl<T, R, F> Strategy for Recursive<T, F>
where
    T: Debug + 'static,
    R: Strategy<Value = T> + 'static,
    F: Fn(BoxedStrategy<T>) -> R,
{
    type Tree = <BoxedStrategy<T> as Strategy>::Tree;
    type Value = T;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        self.0.root.get_or_init(|| self.0.build()).new_tree(runner)
    }
}
