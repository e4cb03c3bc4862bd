//! What can be tested: a result, or a function that gives one.

use std::fmt::Debug;

use proptest_core::Report;
use proptest_core::ext::{self, Chooser, Harness, Trial};

use crate::arbitrary::Arbitrary;
use crate::generator::Gen;
use crate::result::TestResult;

/// What a macro knows of a property.
#[derive(Clone, Copy)]
pub struct Names {
    /// The name of its type.
    pub function: &'static str,
    pub arguments: &'static [&'static str],
}

impl Names {
    pub(crate) const UNKNOWN: Self = Self {
        function: "",
        arguments: &[
            "argument 1",
            "argument 2",
            "argument 3",
            "argument 4",
            "argument 5",
            "argument 6",
            "argument 7",
            "argument 8",
        ],
    };
}

/// How many steps of `shrink` are taken, since one may go round in a circle.
const MOST_STEPS: usize = 10_000;

/// A report, and the result of its failing case if it has one.
type Ending = (Report, Option<TestResult>);

pub trait Testable: 'static {
    fn result(&self, g: &mut Gen) -> TestResult;

    /// Not public API: a whole run. Of a type of the user's, we know only the result.
    #[doc(hidden)]
    #[track_caller]
    fn __search(&self, harness: Harness, g: &mut Gen, names: Names) -> Option<Ending> {
        let mut failing = None;
        let report = harness.run(names.function, &mut |trial| {
            trial.judge(|| {
                let result = trial.bind("result", |source| {
                    let result = ext::catch(|| g.within(source, |g| self.result(g)));
                    result.unwrap_or_else(|message| Ok(TestResult::error(message)))
                });
                let verdict = result.verdict();
                failing = Some(result).filter(TestResult::is_failure).or(failing.take());
                verdict
            });
        })?;
        Some((report, failing))
    }
}

impl Testable for () {
    fn result(&self, _: &mut Gen) -> TestResult {
        TestResult::passed()
    }
}

impl Testable for bool {
    #[inline(always)]
    fn result(&self, _: &mut Gen) -> TestResult {
        TestResult::from_bool(*self)
    }
}

impl Testable for TestResult {
    fn result(&self, _: &mut Gen) -> TestResult {
        self.clone()
    }
}

impl<A: Testable, E: Debug + 'static> Testable for Result<A, E> {
    fn result(&self, g: &mut Gen) -> TestResult {
        self.as_ref()
            .map_or_else(|error| TestResult::error(format!("{error:?}")), |it| it.result(g))
    }
}

/// A function, with its arguments as a tuple.
trait Function {
    type Arguments: Arbitrary;

    fn bind(g: &mut Gen, trial: Trial<'_>, names: Names) -> Self::Arguments;
    fn texts(arguments: &Self::Arguments) -> Vec<String>;
    fn call(&self, arguments: Self::Arguments, g: &mut Gen) -> TestResult;

    fn call_caught(&self, arguments: &Self::Arguments, g: &mut Gen) -> TestResult {
        let result =
            ext::catch(|| self.call(arguments.clone(), g)).unwrap_or_else(TestResult::error);
        if result.is_failure() {
            TestResult { arguments: Self::texts(arguments), ..result }
        } else {
            result
        }
    }

    /// The simplest failure that `shrink` leads to from `arguments`, by the steps that `is_worth`.
    fn shrunk(
        &self,
        mut arguments: Self::Arguments,
        g: &mut Gen,
        is_worth: impl Fn(&Self::Arguments, &Self::Arguments) -> bool,
    ) -> Option<TestResult> {
        let mut best = None;
        for _ in 0..MOST_STEPS {
            let failure =
                arguments.shrink().filter(|it| is_worth(&arguments, it)).find_map(|candidate| {
                    let result = self.call_caught(&candidate, g);
                    result.is_failure().then_some((candidate, result))
                });
            let Some((simpler, result)) = failure else { break };
            (arguments, best) = (simpler, Some(result));
        }
        best
    }

    #[track_caller]
    fn search(&self, harness: Harness, g: &mut Gen, names: Names) -> Option<Ending> {
        // The arguments of the latest case that failed, and its result unless it panicked.
        let mut failing = None;
        let report = harness.run(names.function, &mut |trial| {
            let arguments = Self::bind(g, trial, names);
            trial.judge(|| {
                // A property may count on getting a clone, which has no spare capacity.
                let copy = arguments.clone();
                let earlier = failing.replace((arguments, None));
                let result = self.call(copy, g);
                let verdict = result.verdict();
                match &mut failing {
                    Some((_, own)) if result.is_failure() => *own = Some(result),
                    _ => failing = earlier,
                }
                verdict
            });
        })?;
        let result = report.failures().last().zip(failing).map(|(failure, (arguments, result))| {
            let result = result.unwrap_or_else(|| TestResult::error(failure.message()));
            let result = TestResult { arguments: Self::texts(&arguments), ..result };
            // A `shrink` may know of shorter values, and is all that there is for an `arbitrary` with
            // randomness of its own.
            let again =
                g.replaying(failure, |g| ext::catch(|| Self::texts(&Arbitrary::arbitrary(g))).ok());
            let is_drawn = again.flatten().is_some_and(|texts| texts == result.arguments);
            let length = |arguments: &_| Self::texts(arguments).concat().len();
            self.shrunk(arguments, g, |old, new| !is_drawn || length(new) <= length(old))
                .filter(|it| {
                    !is_drawn || it.arguments.concat().len() < result.arguments.concat().len()
                })
                .unwrap_or(result)
        });
        Some((report, result))
    }
}

macro_rules! functions {
    ($([$($name:ident $index:tt)*])*) => {$(
        #[allow(unused_variables, clippy::unused_unit)]
        impl<T: Testable, $($name: Arbitrary + Debug),*> Function for fn($($name),*) -> T {
            type Arguments = ($($name,)*);

            #[inline(always)]
            fn bind(g: &mut Gen, trial: Trial<'_>, names: Names) -> Self::Arguments {
                ($(trial.bind(names.arguments[$index], |source| g.within(source, $name::arbitrary)),)*)
            }

            fn texts(arguments: &Self::Arguments) -> Vec<String> {
                vec![$(format!("{:?}", arguments.$index)),*]
            }

            #[inline(always)]
            fn call(&self, arguments: Self::Arguments, g: &mut Gen) -> TestResult {
                self($(arguments.$index),*).result(g)
            }
        }

        impl<T: Testable, $($name: Arbitrary + Debug),*> Testable for fn($($name),*) -> T {
            fn result(&self, g: &mut Gen) -> TestResult {
                let arguments = Arbitrary::arbitrary(g);
                let result = self.call_caught(&arguments, g);
                if result.is_failure() { self.shrunk(arguments, g, |_, _| true) } else { None }.unwrap_or(result)
            }

            fn __search(&self, harness: Harness, g: &mut Gen, names: Names) -> Option<Ending> {
                self.search(harness, g, names)
            }
        }
    )*};
}

functions! {
    []
    [A 0]
    [A 0 B 1]
    [A 0 B 1 C 2]
    [A 0 B 1 C 2 D 3]
    [A 0 B 1 C 2 D 3 E 4]
    [A 0 B 1 C 2 D 3 E 4 F 5]
    [A 0 B 1 C 2 D 3 E 4 F 5 G 6]
    [A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7]
}
