//! What macros call, ours and those of other crates. None of it is public API.

use std::any::type_name_of_val;
use std::fmt::{self, Debug};

use crate::strategy::{Frozen, NewTree, Strategy};
use crate::test_runner::{
    contextualize_config, Arguments, Config, Failed, TestCaseResult, TestError, TestRunner, Trees,
};

/// What `proptest!` does. `attributes` is the text of those of its function.
#[track_caller]
pub fn check<A: Arguments>(
    config: Config,
    attributes: &str,
    arguments: &A,
    test: impl FnMut(A::Values) -> TestCaseResult,
) {
    let (mut config, should_panic) =
        (contextualize_config(config), attributes.contains("should_panic"));
    config.failure_persistence.take_if(|_| should_panic);
    let failed = TestRunner::new(config).search(arguments, type_name_of_val(&test), test);
    let Some(Failed { report, error, is_shown }) = failed else { return };
    match error {
        Some(error) if should_panic => panic!("{report}\n{error}"),
        Some(TestError::Fail(reason, values)) if !is_shown => {
            panic!(
                "{report}\n\nThe simplest arguments that failed:\n{}{reason}",
                A::lines(arguments, &values)
            )
        }
        _ => panic!("{report}"),
    }
}

/// The arguments of `prop_compose!`, as one strategy.
#[derive(Clone, Debug)]
pub struct All<A>(pub A);

impl<A: Arguments> Strategy for All<A> {
    type Tree = Frozen<Trees<A>>;
    type Value = A::Values;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        Ok(Frozen(Trees::new(self.0.trees(runner)?)))
    }
}

/// `#[property_test]` puts the name of a struct beside it, which its `Debug` shows anyway.
#[derive(Clone, Copy)]
pub struct NamedArguments<N, V>(pub N, pub V);

impl<N, V: Debug> Debug for NamedArguments<N, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1.fmt(f)
    }
}
