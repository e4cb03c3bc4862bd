//! Support code for the expansions of this crate's macros and of other crates' macros. Nothing here
//! is public API.

use std::any::type_name_of_val;
use std::fmt::{self, Debug};

use proptest_core::ext;

use crate::strategy::{NewTree, Strategy};
use crate::test_runner::{
    contextualize_config, Arguments, Config, Failed, TestCaseResult, TestError, TestRunner, Trees,
};

/// The syntax in which a test was given to `proptest!`.
#[derive(Clone, Copy)]
pub enum Form {
    /// A test function, with its full path and the source text of its attributes.
    Function {
        name: &'static str,
        attributes: &'static str,
    },
    Closure,
    /// A body that another crate's macro has given to `proptest_helper!`.
    Body,
}

/// Runs one test of `proptest!`, and panics with the report if it fails.
#[track_caller]
pub fn check<A: Arguments>(
    config: Config,
    form: Form,
    arguments: &A,
    test: impl FnMut(A::Values) -> TestCaseResult,
) {
    let mut config = contextualize_config(config);
    // The attributes of the test around a closure are unknown, and may include `#[should_panic]`.
    let mut may_expect_panic = true;
    match form {
        Form::Function { name, attributes } => {
            config.test_name = Some(name);
            may_expect_panic = attributes.contains("should_panic");
            if may_expect_panic {
                config.failure_persistence = None;
            }
        }
        Form::Closure if config.fork() => {
            ext::warn(
                "as in proptest, `fork` and `timeout` do not apply to `proptest!` with a closure",
            );
            config.fork = false;
            config.timeout = 0;
        }
        Form::Closure | Form::Body => {}
    }
    let is_function = matches!(form, Form::Function { .. });
    let failed =
        TestRunner::new(config).search(arguments, type_name_of_val(&test), is_function, test);
    let Some(Failed { report, error, is_in_report }) = failed else { return };
    // Append proptest's own message if `#[should_panic]` may look for it, or if the report lacks
    // the final values.
    match error.filter(|_| may_expect_panic || !is_in_report) {
        Some(TestError::Fail(reason, values)) => {
            let values = arguments.texts(&values).join(", ");
            panic!("{report}\n\n{}", TestError::Fail(reason, format_args!("{values}")))
        }
        Some(abort) => panic!("{report}\n\n{abort}"),
        None => panic!("{report}"),
    }
}

/// Combines the arguments of `prop_compose!` into one strategy.
#[derive(Clone, Debug)]
pub struct All<A>(pub A);

impl<A: Arguments> Strategy for All<A> {
    type Tree = Trees<A>;
    type Value = A::Values;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        self.0.trees(runner).map(Trees::new)
    }
}

/// A value and its name, as `#[property_test]` wraps its struct of arguments. `Debug` prints only
/// the value, which already shows the struct's name.
#[derive(Clone, Copy)]
pub struct NamedArguments<N, V>(pub N, pub V);

impl<N, V: Debug> Debug for NamedArguments<N, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1.fmt(f)
    }
}
