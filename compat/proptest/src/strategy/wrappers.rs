//! Wrappers that restrict how a strategy shrinks, without changing what it generates.

use proptest_core::ext::Chooser;

use super::{NewTree, Strategy, ValueTree};
use crate::test_runner::TestRunner;

#[derive(Clone, Copy, Debug)]
#[must_use = "strategies do nothing unless used"]
pub struct NoShrink<T>(pub(super) T);

impl<T: Strategy> Strategy for NoShrink<T> {
    type Tree = NoShrink<T::Tree>;
    type Value = T::Value;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        runner.pinned(|runner| self.0.new_tree(runner)).map(NoShrink)
    }
}

impl<T: ValueTree> ValueTree for NoShrink<T> {
    type Value = T::Value;

    fn current(&self) -> T::Value {
        self.0.current()
    }

    fn simplify(&mut self) -> bool {
        false
    }

    fn complicate(&mut self) -> bool {
        false
    }
}

/// Wraps a value tree, and ignores calls of `simplify` and `complicate` that the `ValueTree`
/// contract forbids in its current state.
#[derive(Clone, Copy, Debug)]
#[must_use = "strategies do nothing unless used"]
pub struct Fuse<T> {
    inner: T,
    may_simplify: bool,
    may_complicate: bool,
}

impl<T> Fuse<T> {
    pub fn new(inner: T) -> Self {
        Self { inner, may_simplify: true, may_complicate: false }
    }
}

impl<T: ValueTree> Fuse<T> {
    pub fn may_simplify(&self) -> bool {
        self.may_simplify
    }

    pub fn may_complicate(&self) -> bool {
        self.may_complicate
    }

    pub fn disallow_simplify(&mut self) {
        self.may_simplify = false;
    }

    pub fn disallow_complicate(&mut self) {
        self.may_complicate = false;
    }

    pub fn freeze(&mut self) {
        self.may_simplify = false;
        self.may_complicate = false;
    }
}

impl<T: Strategy> Strategy for Fuse<T> {
    type Tree = Fuse<T::Tree>;
    type Value = T::Value;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        self.inner.new_tree(runner).map(Fuse::new)
    }
}

impl<T: ValueTree> ValueTree for Fuse<T> {
    type Value = T::Value;

    fn current(&self) -> T::Value {
        self.inner.current()
    }

    fn simplify(&mut self) -> bool {
        self.may_simplify = self.may_simplify && self.inner.simplify();
        self.may_complicate |= self.may_simplify;
        self.may_simplify
    }

    fn complicate(&mut self) -> bool {
        self.may_complicate = self.may_complicate && self.inner.complicate();
        self.may_simplify |= self.may_complicate;
        self.may_complicate
    }
}
