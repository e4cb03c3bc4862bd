//! Type-erased strategies, as returned by `boxed` and `sboxed`.

use std::fmt::Debug;
use std::sync::Arc;

use super::{NewTree, Strategy, ValueTree};
use crate::test_runner::TestRunner;

type BoxedTree<T> = Box<dyn ValueTree<Value = T>>;

/// Wraps a strategy so that its value trees are boxed.
#[derive(Debug)]
struct Boxing<S>(S);

impl<S: Strategy + 'static> Strategy for Boxing<S> {
    type Tree = BoxedTree<S::Value>;
    type Value = S::Value;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        Ok(Box::new(self.0.new_tree(runner)?))
    }
}

macro_rules! boxed {
    ($name:ident $($bound:ident)*) => {
        /// A type-erased strategy for `T`. Cloning it is cheap.
        #[derive(Debug)]
        #[must_use = "strategies do nothing unless used"]
        pub struct $name<T>(Arc<dyn Strategy<Value = T, Tree = BoxedTree<T>> $(+ $bound)*>);

        impl<T> $name<T> {
            #[allow(clippy::arc_with_non_send_sync)]
            pub(super) fn new(strategy: impl Strategy<Value = T> $(+ $bound)* + 'static) -> Self {
                Self(Arc::new(Boxing(strategy)))
            }
        }

        impl<T> Clone for $name<T> {
            fn clone(&self) -> Self {
                Self(Arc::clone(&self.0))
            }
        }

        impl<T: Debug> Strategy for $name<T> {
            type Tree = BoxedTree<T>;
            type Value = T;

            #[inline(always)]
            fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
                self.0.new_tree(runner)
            }

            fn boxed(self) -> BoxedStrategy<T>
            where
                Self: 'static,
            {
                BoxedStrategy(self.0)
            }
        }
    };
}

boxed!(BoxedStrategy);
boxed!(SBoxedStrategy Send Sync);
