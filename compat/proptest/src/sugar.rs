//! What macros call, ours and those of other crates. None of it is public API.

use std::any::type_name_of_val;
use std::fmt::{self, Debug};

use proptest_core::ext;

use crate::strategy::{NewTree, Strategy};
use crate::test_runner::{
    contextualize_config, Arguments, Config, Failed, TestCaseResult, TestError, TestRunner, Trees,
};

/// How `proptest!` was written.
#[derive(Clone, Copy)]
pub enum Form {
    /// With its path, and the text of its attributes.
    Function {
        name: &'static str,
        attributes: &'static str,
    },
    Closure,
}

/// What `proptest!` does.
#[track_caller]
pub fn check<A: Arguments>(
    config: Config,
    form: Form,
    arguments: &A,
    test: impl FnMut(A::Values) -> TestCaseResult,
) {
    let mut config = contextualize_config(config);
    let mut may_be_expected = true;
    match form {
        Form::Function { name, attributes } => {
            (config.test_name, may_be_expected) = (Some(name), attributes.contains("should_panic"));
            config.failure_persistence.take_if(|_| may_be_expected);
        }
        Form::Closure if config.fork() => {
            ext::warn(
                "as in proptest, `fork` and `timeout` do not apply to `proptest!` with a closure",
            );
            (config.fork, config.timeout) = (false, 0);
        }
        Form::Closure => {}
    }
    let failed = TestRunner::new(config).search(arguments, type_name_of_val(&test), test);
    let Some(Failed { report, error, is_shown }) = failed else { return };
    // A test with `#[should_panic]` may look for proptest's words.
    match error.filter(|_| may_be_expected || !is_shown) {
        Some(TestError::Fail(reason, values)) => {
            let values = arguments.texts(&values).join(", ");
            panic!("{report}\n\n{}", TestError::Fail(reason, format_args!("{values}")))
        }
        Some(abort) => panic!("{report}\n\n{abort}"),
        None => panic!("{report}"),
    }
}

/// The arguments of `prop_compose!`, as one strategy.
#[derive(Clone, Debug)]
pub struct All<A>(pub A);

impl<A: Arguments> Strategy for All<A> {
    type Tree = Trees<A>;
    type Value = A::Values;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        self.0.trees(runner).map(Trees::new)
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
