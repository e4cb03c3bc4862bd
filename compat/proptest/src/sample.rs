//! Strategies that pick from existing collections.

use std::borrow::Cow;
use std::fmt::Debug;
use std::sync::Arc;

use proptest_core::ext::Chooser;

pub use crate::collection::{size_range, SizeRange};
use crate::strategy::{Leaf, NewTree, Strategy};
use crate::test_runner::TestRunner;

#[derive(Clone, Debug)]
#[must_use = "strategies do nothing unless used"]
pub struct Subsequence<T: Clone + 'static>(Arc<Cow<'static, [T]>>, SizeRange);

pub type SubsequenceValueTree<T> = Leaf<Vec<T>>;

pub fn subsequence<T: Clone + 'static>(
    values: impl Into<Cow<'static, [T]>>,
    size: impl Into<SizeRange>,
) -> Subsequence<T> {
    Subsequence(Arc::new(values.into()), size.into())
}

impl<T: Clone + Debug + 'static> Strategy for Subsequence<T> {
    type Tree = Leaf<Vec<T>>;
    type Value = Vec<T>;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let values =
            proptest_core::sample::subsequence(Vec::from_iter(self.0.iter()), self.1.inclusive());
        Ok(Leaf(runner.draw(&values)?.into_iter().cloned().collect()))
    }
}

#[derive(Clone, Debug)]
#[must_use = "strategies do nothing unless used"]
pub struct Select<T: Clone + Debug + 'static>(Arc<Cow<'static, [T]>>);

pub type SelectValueTree<T> = Leaf<T>;

pub fn select<T: Clone + Debug + 'static>(values: impl Into<Cow<'static, [T]>>) -> Select<T> {
    Select(Arc::new(values.into()))
}

impl<T: Clone + Debug + 'static> Strategy for Select<T> {
    type Tree = Leaf<T>;
    type Value = T;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        match self.0.len() {
            0 => Err("`select` was given no values".into()),
            count => Ok(Leaf(self.0[runner.supply().index(count)].clone())),
        }
    }
}

/// A relative position in a collection whose length is not known when the value is generated.
#[derive(Clone, Copy, Debug)]
pub struct Index(u64);

impl Index {
    pub fn index(&self, size: usize) -> usize {
        assert!(size > 0, "an `Index` cannot point into an empty collection");
        ((u128::from(self.0) * size as u128) >> u64::BITS) as usize
    }

    pub fn get<'a, T>(&self, slice: &'a [T]) -> &'a T {
        &slice[self.index(slice.len())]
    }

    pub fn get_mut<'a, T>(&self, slice: &'a mut [T]) -> &'a mut T {
        &mut slice[self.index(slice.len())]
    }
}

impl AsRef<Index> for Index {
    fn as_ref(&self) -> &Self {
        self
    }
}

/// Like an [`Index`], but picks an item from any iterator.
#[derive(Clone, Debug)]
pub struct Selector(Index);

impl Selector {
    pub fn select<T: IntoIterator>(&self, iterable: T) -> T::Item {
        self.try_select(iterable).expect("a `Selector` cannot take from an empty iterator")
    }

    pub fn try_select<T: IntoIterator>(&self, iterable: T) -> Option<T::Item> {
        let mut items = Vec::from_iter(iterable);
        (!items.is_empty()).then(|| items.swap_remove(self.0.index(items.len())))
    }
}

/// Defines a strategy that draws an [`Index`] uniformly, and converts it with `$make`.
macro_rules! index_strategies {
    ($($strategy:ident $tree:ident: $ty:ident, $make:expr;)*) => {$(
        #[derive(Clone, Debug)]
        #[must_use = "strategies do nothing unless used"]
        pub struct $strategy(pub(crate) ());

        pub type $tree = Leaf<$ty>;

        impl Strategy for $strategy {
            type Tree = $tree;
            type Value = $ty;

            fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
                Ok(Leaf($make(Index(runner.supply().uniform(u64::MAX)))))
            }
        }
    )*};
}

index_strategies! {
    IndexStrategy IndexValueTree: Index, std::convert::identity;
    SelectorStrategy SelectorValueTree: Selector, Selector;
}
