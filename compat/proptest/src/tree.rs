//! Trees. Ours hold one value each, since the engine shrinks by generating again.

use std::cell::Cell;
use std::fmt::Debug;

use proptest_core::ext;

/// A generated value. `simplify` and `complicate` are tried once the engine has shrunk a failure.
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
macro_rules! frozen {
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

/// Implements `Debug` for a type whose fields may have none.
macro_rules! opaque {
    ($name:ident [$($generics:tt)*] $ty:ty) => {
        impl<$($generics)*> std::fmt::Debug for $ty {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    };
}

thread_local! {
    /// Whether the engine has shrunk the trees that are now asked to simplify.
    static ARE_SHRUNK: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work`, in which our trees refuse to simplify with no warning.
pub(crate) fn quietly<T>(work: impl FnOnce() -> T) -> T {
    let before = ARE_SHRUNK.replace(true);
    let value = work();
    ARE_SHRUNK.set(before);
    value
}

pub(crate) fn refuse_to_simplify() -> bool {
    if !ARE_SHRUNK.get() {
        ext::warn(
            "`simplify` does nothing to the trees of forall-proptest. To shrink a value, have it fail \
             in `TestRunner::run`",
        );
    }
    false
}

/// The tree of a plain value.
#[derive(Clone, Copy, Debug)]
pub struct Leaf<T>(pub(crate) T);

frozen!([T: Clone + Debug] Leaf<T> => T, |leaf| leaf.0.clone());

impl<T> Leaf<T> {
    pub fn new(value: T) -> Self {
        Self(value)
    }

    pub fn new_above(_least: T, value: T) -> Self {
        Self(value)
    }

    /// An iterator would cost more than the values do, in a build without optimisation.
    pub(crate) fn each(values: Vec<T>) -> Vec<Self>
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

/// Another tree, which must stay as it is.
#[derive(Clone, Copy, Debug)]
pub struct Frozen<T>(pub(crate) T);

frozen!([T: ValueTree] Frozen<T> => T::Value, |tree| tree.0.current());

/// Implements `Strategy` for a type whose values are those of one of forall's own strategies.
macro_rules! native {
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
                Ok($crate::tree::Leaf::each(proptest_core::ext::Chooser::draw(runner, &list)?))
            }
        }
    };
}
