//! Trees of a limited depth.

use std::cell::OnceCell;
use std::fmt::Debug;
use std::rc::Rc;

use super::{float_to_weight, BoxedStrategy, NewTree, Strategy, Union};
use crate::test_runner::TestRunner;

#[must_use = "strategies do nothing unless used"]
pub struct Recursive<T, F>(Rc<Levels<T, F>>);

struct Levels<T, F> {
    leaf: BoxedStrategy<T>,
    /// The depth, the size to aim at, and the children that a branch is expected to have.
    shape: [u32; 3],
    branch: F,
    root: OnceCell<BoxedStrategy<T>>,
}

impl<T, F> Recursive<T, F> {
    pub(super) fn new(leaf: BoxedStrategy<T>, shape: [u32; 3], branch: F) -> Self {
        Self(Rc::new(Levels { leaf, shape, branch, root: OnceCell::new() }))
    }
}

opaque!(Recursive [T, F] Recursive<T, F>);

impl<T, F> Clone for Recursive<T, F> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}

impl<T: Debug + 'static, R: Strategy<Value = T> + 'static, F: Fn(BoxedStrategy<T>) -> R>
    Levels<T, F>
{
    fn build(&self) -> BoxedStrategy<T> {
        let [depth, size, children] = self.shape.map(f64::from);
        let level = |branch, odds: f64| {
            let (more, less) = float_to_weight(odds.clamp(1e-9, 0.9));
            Union::new_weighted(vec![(less, self.leaf.clone()), (more, branch)]).boxed()
        };
        // The lowest level makes the same choice as the others, so that a value can shrink to a subtree.
        (0..depth as i32).rev().fold(level(self.leaf.clone(), 0.0), |below, above| {
            level((self.branch)(below).boxed(), size.max(1.0) / (2.0 * children).powi(above + 1))
        })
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
