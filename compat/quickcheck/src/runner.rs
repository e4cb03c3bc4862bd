//! [`QuickCheck`], which holds the options of a run and starts it, and the `QUICKCHECK_*`
//! environment variables.

use std::env;
use std::str::FromStr;

use proptest_core::ext::{self, Harness};
use proptest_core::{FailureKind, Report};

use crate::generator::Gen;
use crate::result::TestResult;
use crate::testable::{Names, Testable};

/// quickcheck's default number of test cases.
const DEFAULT_TESTS: u64 = 100;
/// quickcheck's default generator size.
pub(crate) const DEFAULT_SIZE: usize = 100;

pub struct QuickCheck {
    /// The number of test cases, or `None` if the user has not set it.
    tests: Option<u64>,
    max_tests: u64,
    /// The fewest test cases that must pass, or `None` if the user has not set it.
    min_tests_passed: Option<u64>,
    rng: Gen,
}

impl Default for QuickCheck {
    fn default() -> Self {
        Self::new()
    }
}

impl QuickCheck {
    pub fn new() -> Self {
        let tests = number_from_env("QUICKCHECK_TESTS");
        Self {
            tests,
            max_tests: number_from_env("QUICKCHECK_MAX_TESTS")
                .unwrap_or(10_000)
                .max(tests.unwrap_or(DEFAULT_TESTS)),
            min_tests_passed: number_from_env("QUICKCHECK_MIN_TESTS_PASSED"),
            rng: Gen::new(number_from_env("QUICKCHECK_GENERATOR_SIZE").unwrap_or(DEFAULT_SIZE)),
        }
    }

    /// Sets the generator, from which a run takes its size and its seed.
    pub fn rng(self, rng: Gen) -> Self {
        Self { rng, ..self }
    }

    pub fn r#gen(self, rng: Gen) -> Self {
        self.rng(rng)
    }

    pub fn tests(self, tests: u64) -> Self {
        Self { tests: Some(tests), ..self }
    }

    /// Caps the number of passing test cases at `max_tests`, and allows at least that many to be
    /// discarded.
    pub fn max_tests(self, max_tests: u64) -> Self {
        Self { max_tests, ..self }
    }

    /// Sets the fewest test cases that must pass. The default is 1.
    pub fn min_tests_passed(self, min_tests_passed: u64) -> Self {
        Self { min_tests_passed: Some(min_tests_passed), ..self }
    }

    /// Runs the property, and returns the number of test cases that passed, or the result of the
    /// simplest failing one. Failures are not saved.
    #[track_caller]
    pub fn quicktest<A: Testable>(&mut self, f: A) -> Result<u64, TestResult> {
        self.search(f, Names::UNKNOWN, Harness::default()).map_err(|failed| failed.1)
    }

    /// Runs the property, and panics with the report if a test case fails.
    #[track_caller]
    pub fn quickcheck<A: Testable>(&mut self, f: A) {
        self.__check(f, Names::UNKNOWN, "");
    }

    /// Not public API. Runs a test of `quickcheck!`. `attributes` is the source text of the test's
    /// attributes; a test with `#[should_panic]` saves no failures.
    #[doc(hidden)]
    #[track_caller]
    pub fn __check<A: Testable>(&mut self, f: A, names: Names, attributes: &str) {
        let mut harness = Harness::default();
        harness.saves = !attributes.contains("should_panic");
        harness.is_function =
            !names.function.is_empty() || ext::is_called_by_attribute("quickcheck");
        let required = self.min_tests_passed.unwrap_or(self.cases().min(1));
        match self.search(f, names, harness) {
            Ok(passed) => assert!(
                passed >= required,
                "(Unable to generate enough tests, {passed} not discarded.)"
            ),
            Err(failed) => panic!("{}\n\n{}", failed.0, failed.1.failure_message()),
        }
    }

    /// The number of test cases that a run is to pass.
    fn cases(&self) -> u64 {
        self.tests.unwrap_or(DEFAULT_TESTS).min(self.max_tests)
    }

    /// Runs the property. Returns the number of test cases that passed, or the report and the
    /// result of the shrunk failure.
    #[track_caller]
    fn search<A: Testable>(
        &mut self,
        f: A,
        names: Names,
        mut harness: Harness,
    ) -> Result<u64, Box<(Report, TestResult)>> {
        let cases = self.cases();
        if cases == 0 {
            ext::warn("`tests` is 0, so a property has tested nothing but its saved cases");
            harness.only_replays = true;
        }
        harness.usual_cases = Some(cases.max(1));
        harness.discards = self.max_tests;
        if self.tests.is_some() {
            harness.options = harness.options.cases(cases.max(1));
        }
        if let Some(seed) = self.rng.seed {
            harness.options = harness.options.seed(seed);
        }
        let Some((report, result)) = f.__search(harness, &mut self.rng, names) else {
            return Ok(cases);
        };
        match (report.failure().map(|failure| failure.kind()), result) {
            (None, _) => Ok(report.cases()),
            // As in quickcheck, `min_tests_passed` decides whether a run with too many discards passes.
            (Some(FailureKind::GaveUp), _) if !self.rng.has_given_up => {
                ext::warn(&report.to_string());
                Ok(report.cases())
            }
            (_, Some(result)) => Err(Box::new((report, result))),
            (_, None) => panic!("{report}"),
        }
    }
}

#[track_caller]
pub fn quickcheck<A: Testable>(f: A) {
    QuickCheck::new().quickcheck(f);
}

/// Reads a number from the environment variable `name`. Returns `None` if the variable is unset,
/// and also, with a warning, if it is invalid.
fn number_from_env<T: FromStr>(name: &str) -> Option<T> {
    let text = env::var_os(name)?.to_string_lossy().into_owned();
    let number = text.trim().replace('_', "").parse().ok();
    if number.is_none() {
        ext::warn(&format!("{name} is set to `{text}`, and ignored: it takes a whole number"));
    }
    number
}
