//! Strategies for `Result`. `maybe_ok` shrinks towards `Err`, and `maybe_err` towards `Ok`.

use proptest_core::ext::Chooser;

pub use crate::option::{prob, Probability};
use crate::strategy::{NewTree, Strategy, ValueTree};
use crate::test_runner::TestRunner;

/// The value tree of a `Result`.
#[derive(Clone, Debug)]
pub struct ResultTree<T, E>(Result<T, E>);

fixed_tree!([T: ValueTree, E: ValueTree] ResultTree<T, E> => Result<T::Value, E::Value>, |tree| {
    tree.0.as_ref().map(T::current).map_err(E::current)
});

/// Defines a `Result` strategy and its two constructors. `ok at` gives the index of the alternative
/// that generates `Ok`; values shrink towards index 0.
macro_rules! result_strategies {
    ($($even:ident $weighted:ident $strategy:ident $tree:ident, ok at $ok:literal;)*) => {$(
        #[derive(Clone, Debug)]
        #[must_use = "strategies do nothing unless used"]
        pub struct $strategy<T: Strategy, E: Strategy>([u32; 2], T, E);

        pub type $tree<T, E> = ResultTree<<T as Strategy>::Tree, <E as Strategy>::Tree>;

        pub fn $even<T: Strategy, E: Strategy>(t: T, e: E) -> $strategy<T, E> {
            $weighted(Probability::default(), t, e)
        }

        pub fn $weighted<T: Strategy, E: Strategy>(probability: impl Into<Probability>, t: T, e: E) -> $strategy<T, E> {
            $strategy(probability.into().weights(), t, e)
        }

        impl<T: Strategy, E: Strategy> Strategy for $strategy<T, E> {
            type Tree = $tree<T, E>;
            type Value = Result<T::Value, E::Value>;

            fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
                Ok(ResultTree(runner.one_of(&self.0, |runner, at| match at {
                    $ok => runner.tree(&self.1).map(Ok),
                    _ => runner.tree(&self.2).map(Err),
                })?))
            }
        }
    )*};
}

result_strategies! {
    maybe_ok maybe_ok_weighted MaybeOk MaybeOkValueTree, ok at 1;
    maybe_err maybe_err_weighted MaybeErr MaybeErrValueTree, ok at 0;
}
