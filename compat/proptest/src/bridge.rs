//! For a suite that moves over gradually. proptest has no such module.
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

/// A strategy of proptest's kind, for `#[property]` and `forall!`.
pub fn to_forall<S: Strategy>(strategy: S) -> ToForall<S> {
    ToForall(strategy)
}

/// See [`to_forall`].
#[derive(Clone, Debug)]
#[must_use]
pub struct ToForall<S>(S);

impl<S: Strategy> proptest_core::Strategy for ToForall<S> {
    type Value = S::Value;

    fn generate(&self, source: &mut Source) -> Result<S::Value, Reject> {
        TestRunner::deterministic().borrowing(source, |runner| Ok(runner.tree(&self.0)?.current()))
    }
}

/// One of forall's strategies, for `proptest!`. A tree gives its value many times, so that is `Clone`.
pub fn from_forall<S: proptest_core::Strategy<Value: Clone>>(strategy: S) -> FromForall<S> {
    FromForall(strategy)
}

/// See [`from_forall`].
#[derive(Clone)]
#[must_use]
pub struct FromForall<S>(S);

opaque!(FromForall [S] FromForall<S>);

impl<S: proptest_core::Strategy<Value: Clone>> Strategy for FromForall<S> {
    type Tree = Leaf<S::Value>;
    type Value = S::Value;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        Ok(Leaf(runner.draw(&self.0)?))
    }
}
