//! Strategies that always generate the same value. Each serves as its own value tree.

use std::fmt::Debug;

use super::{NewTree, Strategy, ValueTree};
use crate::test_runner::TestRunner;

#[derive(Clone, Copy, Debug)]
#[must_use = "strategies do nothing unless used"]
pub struct Just<T: Clone + Debug>(pub T);

#[must_use = "strategies do nothing unless used"]
pub struct LazyJust<T, F: Fn() -> T>(F);

pub type LazyJustFn<V> = LazyJust<V, fn() -> V>;

impl<T, F: Fn() -> T> LazyJust<T, F> {
    pub fn new(function: F) -> Self {
        Self(function)
    }
}

opaque_debug!(LazyJust [T, F: Fn() -> T] LazyJust<T, F>);

impl<T, F: Copy + Fn() -> T> Copy for LazyJust<T, F> {}

impl<T, F: Clone + Fn() -> T> Clone for LazyJust<T, F> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// Implements both `Strategy` and `ValueTree` for a type whose value is `$value`.
macro_rules! constant {
    ([$($generics:tt)*] $ty:ty, |$this:ident| $value:expr) => {
        impl<$($generics)*> Strategy for $ty {
            type Tree = Self;
            type Value = T;

            fn new_tree(&self, _: &mut TestRunner) -> NewTree<Self> {
                Ok(Clone::clone(self))
            }
        }

        impl<$($generics)*> ValueTree for $ty {
            type Value = T;

            fn current(&self) -> T {
                let $this = self;
                $value
            }

            fn simplify(&mut self) -> bool {
                false
            }

            fn complicate(&mut self) -> bool {
                false
            }
        }
    };
}

constant!([T: Clone + Debug] Just<T>, |just| just.0.clone());
constant!([T: Debug, F: Clone + Fn() -> T] LazyJust<T, F>, |lazy| (lazy.0)());
constant!([T: Debug] fn() -> T, |function| function());
