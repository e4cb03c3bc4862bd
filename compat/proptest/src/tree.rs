//! The [`ValueTree`] trait, and the macros with which the other modules define trees and
//! strategies.
//!
//! The trees of this crate each hold one fixed value, because the engine shrinks by editing choices
//! and generating again.

use std::cell::Cell;
use std::fmt::Debug;

use proptest_core::ext;

/// A generated value. The runner calls `simplify` and `complicate` only after the engine has shrunk
/// a failure.
pub trait ValueTree {
    type Value: Debug;

    fn current(&self) -> Self::Value;
    fn simplify(&mut self) -> bool;
    fn complicate(&mut self) -> bool;
}

impl<T: ValueTree + ?Sized> ValueTree for Box<T> {
    type Value = T::Value;

    fn current(&self) -> T::Value {
        (**self).current()
    }

    fn simplify(&mut self) -> bool {
        (**self).simplify()
    }

    fn complicate(&mut self) -> bool {
        (**self).complicate()
    }
}

/// Implements `ValueTree` for a type that cannot be simplified.
macro_rules! fixed_tree {
    ([$($generics:tt)*] $tree:ty => $value:ty, |$this:ident| $current:expr) => {
        impl<$($generics)*> $crate::tree::ValueTree for $tree {
            type Value = $value;

            #[inline(always)]
            fn current(&self) -> $value {
                let $this = self;
                $current
            }

            fn simplify(&mut self) -> bool {
                $crate::tree::refuse_to_simplify()
            }

            fn complicate(&mut self) -> bool {
                false
            }
        }
    };
}

/// Implements `Debug` by printing only the type's name, for a type whose fields may not implement
/// `Debug`.
macro_rules! opaque_debug {
    ($name:ident [$($generics:tt)*] $ty:ty) => {
        impl<$($generics)*> std::fmt::Debug for $ty {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    };
}

thread_local! {
    /// True while the runner simplifies trees that the engine has already shrunk. A call of
    /// `simplify` is then expected, and prints no warning.
    static IS_WARNING_SUPPRESSED: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work` with the warning of [`refuse_to_simplify`] turned off.
pub(crate) fn without_simplify_warning<T>(work: impl FnOnce() -> T) -> T {
    /// Puts back the earlier value of the flag, even if `work` panics.
    struct Restore(bool);

    impl Drop for Restore {
        fn drop(&mut self) {
            IS_WARNING_SUPPRESSED.set(self.0);
        }
    }

    let _restore = Restore(IS_WARNING_SUPPRESSED.replace(true));
    work()
}

/// Implements `simplify` for a tree with a fixed value: returns false, which means that nothing
/// changed. Also warns, since a user who calls `simplify` expects it to shrink.
pub(crate) fn refuse_to_simplify() -> bool {
    if !IS_WARNING_SUPPRESSED.get() {
        ext::warn(
            "`simplify` does nothing to the trees of forall-proptest. To shrink a value, have it fail \
             in `TestRunner::run`",
        );
    }
    false
}

/// A value tree that holds one plain value, and cannot be simplified.
#[derive(Clone, Copy, Debug)]
pub struct Leaf<T>(pub(crate) T);

fixed_tree!([T: Clone + Debug] Leaf<T> => T, |leaf| leaf.0.clone());

impl<T> Leaf<T> {
    pub fn new(value: T) -> Self {
        Self(value)
    }

    pub fn new_above(_min: T, value: T) -> Self {
        Self(value)
    }

    /// Wraps each value in a `Leaf`. The loop is written by hand because it runs for every passing
    /// case, and in an unoptimised build an iterator would cost more than generating the values.
    pub(crate) fn wrap_all(values: Vec<T>) -> Vec<Self>
    where
        T: Copy,
    {
        let mut leaves = Vec::with_capacity(values.len());
        let values = &*values;
        let mut at = 0;
        while at < values.len() {
            leaves.push(Self(values[at]));
            at += 1;
        }
        leaves
    }
}

/// Wraps another value tree, and keeps it from being simplified.
#[derive(Clone, Copy, Debug)]
pub struct Frozen<T>(pub(crate) T);

fixed_tree!([T: ValueTree] Frozen<T> => T::Value, |tree| tree.0.current());

/// Implements proptest's `Strategy` for a type by drawing from the forall strategy that `$native`
/// evaluates to.
macro_rules! delegate_strategy {
    ([$($generics:tt)*] $ty:ty => $value:ty, |$this:pat_param| $native:expr) => {
        impl<$($generics)*> $crate::strategy::Strategy for $ty {
            type Tree = $crate::tree::Leaf<$value>;
            type Value = $value;

            #[inline]
            fn new_tree(&self, runner: &mut $crate::test_runner::TestRunner) -> $crate::strategy::NewTree<Self> {
                let $this = self;
                match proptest_core::ext::Chooser::draw(runner, &$native) {
                    Ok(value) => Ok($crate::tree::Leaf(value)),
                    Err(reject) => Err(reject.into()),
                }
            }

            fn __trees(
                &self,
                size: std::ops::RangeInclusive<usize>,
                runner: &mut $crate::test_runner::TestRunner,
            ) -> Result<Vec<Self::Tree>, $crate::test_runner::Reason> {
                let $this = self;
                let list = proptest_core::collection::vec($native, size);
                Ok($crate::tree::Leaf::wrap_all(proptest_core::ext::Chooser::draw(runner, &list)?))
            }
        }
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_does_not_leave_the_warning_off() {
        ext::catch(|| without_simplify_warning(|| panic!("in a user's tree"))).unwrap_err();
        assert!(!IS_WARNING_SUPPRESSED.get());
    }
}
