//! Conversions between proptest's strategies and forall's, for a test suite that migrates
//! gradually. proptest itself has no such module.
//!
//! ```
//! use forall_proptest::bridge::{from_forall, to_forall};
//!
//! proptest_core::forall!(pin in to_forall("[0-9]{4}") => pin.len() == 4);
//! forall_proptest::proptest!(|(letter in from_forall('a'..='z'))| assert!(letter.is_lowercase()));
//! ```

use proptest_core::ext::Chooser;
use proptest_core::{Reject, Source};

use crate::strategy::{Leaf, NewTree, Strategy, ValueTree};
use crate::test_runner::TestRunner;

/// Converts a proptest strategy for use in `#[property]` and `forall!`.
pub fn to_forall<S: Strategy>(strategy: S) -> ToForall<S> {
    ToForall(strategy)
}

/// The strategy that [`to_forall`] returns.
#[derive(Clone, Debug)]
#[must_use]
pub struct ToForall<S>(S);

impl<S: Strategy> proptest_core::Strategy for ToForall<S> {
    type Value = S::Value;

    fn generate(&self, source: &mut Source) -> Result<S::Value, Reject> {
        TestRunner::deterministic().borrowing(source, |runner| Ok(runner.tree(&self.0)?.current()))
    }
}

/// Converts one of forall's strategies for use in `proptest!`. The value must be `Clone`, because a
/// value tree can be asked for its value many times.
pub fn from_forall<S: proptest_core::Strategy<Value: Clone>>(strategy: S) -> FromForall<S> {
    FromForall(strategy)
}

/// The strategy that [`from_forall`] returns.
#[derive(Clone)]
#[must_use]
pub struct FromForall<S>(S);

opaque_debug!(FromForall [S] FromForall<S>);

impl<S: proptest_core::Strategy<Value: Clone>> Strategy for FromForall<S> {
    type Tree = Leaf<S::Value>;
    type Value = S::Value;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        Ok(Leaf(runner.draw(&self.0)?))
    }
}
