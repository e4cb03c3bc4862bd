//! The [`Testable`] trait, its implementations for results and functions, and the code that runs
//! them on forall's engine.

use std::fmt::Debug;

use proptest_core::Report;
use proptest_core::ext::{self, Chooser, Harness, Trial};

use crate::arbitrary::Arbitrary;
use crate::generator::Gen;
use crate::result::TestResult;

/// The names of a property and its arguments, which only `quickcheck!` can supply.
#[derive(Clone, Copy)]
pub struct Names {
    /// The type name of the property's function, which includes its path.
    pub function: &'static str,
    pub arguments: &'static [&'static str],
}

impl Names {
    /// The placeholder names for a property that was not written with `quickcheck!`.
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

/// The maximum number of steps taken with a type's own `shrink`, which may otherwise loop forever.
const MAX_SHRINK_STEPS: usize = 10_000;

/// The report of a run, and the result of its failing test case if there is one.
type RunOutcome = (Report, Option<TestResult>);

pub trait Testable: 'static {
    fn result(&self, g: &mut Gen) -> TestResult;

    /// Not public API. Runs the whole search, and returns `None` if the engine gives no report.
    /// This default serves a user's own `Testable`, whose arguments are hidden, so the report shows
    /// only its result.
    #[doc(hidden)]
    #[track_caller]
    fn __search(&self, harness: Harness, g: &mut Gen, names: Names) -> Option<RunOutcome> {
        let mut failing = None;
        let report = harness.run(names.function, &mut |trial| {
            trial.judge(|| {
                let result = trial.bind("result", |source| {
                    let result = ext::catch(|| g.generate_from(source, |g| self.result(g)));
                    result.unwrap_or_else(|message| Ok(TestResult::error(message)))
                });
                let verdict = result.verdict();
                if result.is_failure() {
                    failing = Some(result);
                }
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
            .map_or_else(|error| TestResult::error(format!("{error:?}")), |value| value.result(g))
    }
}

/// A property function of any arity, with its arguments gathered in a tuple.
trait Function {
    type Arguments: Arbitrary;

    /// Generates each argument within the running test case, so that a report shows it by name.
    fn bind(g: &mut Gen, trial: Trial<'_>, names: Names) -> Self::Arguments;
    /// Returns the `Debug` text of each argument.
    fn texts(arguments: &Self::Arguments) -> Vec<String>;
    fn call(&self, arguments: Self::Arguments, g: &mut Gen) -> TestResult;

    /// Calls the function, turns a panic into an error, and adds the arguments' text to a failure.
    fn call_caught(&self, arguments: &Self::Arguments, g: &mut Gen) -> TestResult {
        let result =
            ext::catch(|| self.call(arguments.clone(), g)).unwrap_or_else(TestResult::error);
        if result.is_failure() {
            TestResult { arguments: Self::texts(arguments), ..result }
        } else {
            result
        }
    }

    /// Shrinks failing `arguments` with their own `shrink`, trying only the candidates that
    /// `should_try(current, candidate)` accepts. Returns the result of the simplest failure, or
    /// `None` if no candidate fails.
    fn shrink_failure(
        &self,
        mut arguments: Self::Arguments,
        g: &mut Gen,
        should_try: impl Fn(&Self::Arguments, &Self::Arguments) -> bool,
    ) -> Option<TestResult> {
        let mut best = None;
        for _ in 0..MAX_SHRINK_STEPS {
            let failure = arguments
                .shrink()
                .filter(|candidate| should_try(&arguments, candidate))
                .find_map(|candidate| {
                    let result = self.call_caught(&candidate, g);
                    result.is_failure().then_some((candidate, result))
                });
            let Some((simpler, result)) = failure else { break };
            arguments = simpler;
            best = Some(result);
        }
        best
    }

    /// Implements [`Testable::__search`] for a function.
    #[track_caller]
    fn search(&self, harness: Harness, g: &mut Gen, names: Names) -> Option<RunOutcome> {
        // The arguments of the most recent test case that failed, and its result unless it
        // panicked.
        let mut failing = None;
        let report = harness.run(names.function, &mut |trial| {
            let arguments = Self::bind(g, trial, names);
            trial.judge(|| {
                // quickcheck passes a clone, which has no spare capacity, and a property may rely
                // on that.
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
            // Try the type's own `shrink` too. If the choices replay to the same arguments, the
            // engine has shrunk them, and only a shorter result is an improvement. If not,
            // `arbitrary` has randomness of its own, and `shrink` is the only way to shrink.
            let replayed =
                g.replaying(failure, |g| ext::catch(|| Self::texts(&Arbitrary::arbitrary(g))).ok());
            let is_replayable = replayed.flatten().is_some_and(|texts| texts == result.arguments);
            let length = |arguments: &_| Self::texts(arguments).concat().len();
            self.shrink_failure(arguments, g, |old, new| {
                !is_replayable || length(new) <= length(old)
            })
            .filter(|smaller| {
                !is_replayable || smaller.arguments.concat().len() < result.arguments.concat().len()
            })
            .unwrap_or(result)
        });
        Some((report, result))
    }
}

/// Implements `Function` and `Testable` for function pointers with each list of arguments.
macro_rules! functions {
    ($([$($name:ident $index:tt)*])*) => {$(
        #[allow(unused_variables, clippy::unused_unit)]
        impl<T: Testable, $($name: Arbitrary + Debug),*> Function for fn($($name),*) -> T {
            type Arguments = ($($name,)*);

            #[inline(always)]
            fn bind(g: &mut Gen, trial: Trial<'_>, names: Names) -> Self::Arguments {
                ($(trial.bind(names.arguments[$index], |source| g.generate_from(source, $name::arbitrary)),)*)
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
                if result.is_failure() { self.shrink_failure(arguments, g, |_, _| true) } else { None }.unwrap_or(result)
            }

            fn __search(&self, harness: Harness, g: &mut Gen, names: Names) -> Option<RunOutcome> {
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
