//! [`check_strategy_sanity`], with which users test a hand-written strategy.

use std::fmt::Debug;

use super::{Strategy, ValueTree};
use crate::test_runner::TestRunner;

/// The number of value trees that one check generates.
const TREES_PER_CHECK: usize = 1024;

#[derive(Clone, Copy, Debug)]
pub struct CheckStrategySanityOptions {
    pub strict_complicate_after_simplify: bool,
    pub error_on_local_rejects: bool,
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

impl Default for CheckStrategySanityOptions {
    fn default() -> Self {
        Self {
            strict_complicate_after_simplify: true,
            error_on_local_rejects: false,
            _non_exhaustive: (),
        }
    }
}

/// Checks that a tree returns the same value twice, and that `complicate` succeeds after a
/// successful `simplify`. Panics otherwise.
pub fn check_strategy_sanity<S: Strategy>(strategy: S, options: Option<CheckStrategySanityOptions>)
where
    S::Tree: Clone + Debug,
    S::Value: PartialEq,
{
    let options = options.unwrap_or_default();
    let mut runner = TestRunner::default();
    for _ in 0..TREES_PER_CHECK {
        let Ok(mut tree) = strategy.new_tree(&mut runner) else {
            assert!(!options.error_on_local_rejects, "the strategy gave no value");
            continue;
        };
        let value = tree.current();
        assert_eq!(value, tree.current(), "the value of a tree changed by itself");
        if tree.simplify() && options.strict_complicate_after_simplify {
            assert!(
                tree.complicate(),
                "a tree of {value:?} was simplified, and cannot be complicated"
            );
        }
    }
}
