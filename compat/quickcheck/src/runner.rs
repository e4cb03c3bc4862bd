//! The options of a run, and the `QUICKCHECK_*` variables.

use std::env;
use std::str::FromStr;

use proptest_core::ext::{self, Harness};
use proptest_core::{FailureKind, Report};

use crate::generator::Gen;
use crate::result::TestResult;
use crate::testable::{Names, Testable};

const USUAL_TESTS: u64 = 100;
pub(crate) const USUAL_SIZE: usize = 100;

pub struct QuickCheck {
    tests: Option<u64>,
    max_tests: u64,
    min_tests_passed: u64,
    rng: Gen,
}

impl Default for QuickCheck {
    fn default() -> Self {
        Self::new()
    }
}

impl QuickCheck {
    pub fn new() -> Self {
        let tests = variable("QUICKCHECK_TESTS");
        Self {
            tests,
            max_tests: variable("QUICKCHECK_MAX_TESTS")
                .unwrap_or(10_000)
                .max(tests.unwrap_or(USUAL_TESTS)),
            min_tests_passed: variable("QUICKCHECK_MIN_TESTS_PASSED").unwrap_or(0),
            rng: Gen::new(variable("QUICKCHECK_GENERATOR_SIZE").unwrap_or(USUAL_SIZE)),
        }
    }

    /// A run takes its size and its seed from this.
    pub fn rng(self, rng: Gen) -> Self {
        Self { rng, ..self }
    }

    pub fn r#gen(self, rng: Gen) -> Self {
        self.rng(rng)
    }

    pub fn tests(self, tests: u64) -> Self {
        Self { tests: Some(tests), ..self }
    }

    /// No more than so many cases pass, and at least so many may be discarded.
    pub fn max_tests(self, max_tests: u64) -> Self {
        Self { max_tests, ..self }
    }

    pub fn min_tests_passed(self, min_tests_passed: u64) -> Self {
        Self { min_tests_passed, ..self }
    }

    /// How many cases passed, or the result of the simplest that failed. Nothing is saved.
    #[track_caller]
    pub fn quicktest<A: Testable>(&mut self, f: A) -> Result<u64, TestResult> {
        self.search(f, Names::UNKNOWN, Harness::default()).map_err(|failed| failed.1)
    }

    /// Panics with the report, if a case fails.
    #[track_caller]
    pub fn quickcheck<A: Testable>(&mut self, f: A) {
        self.__check(f, Names::UNKNOWN, "");
    }

    /// Not public API. `attributes` is the text of those of the test.
    #[doc(hidden)]
    #[track_caller]
    pub fn __check<A: Testable>(&mut self, f: A, names: Names, attributes: &str) {
        let mut harness = Harness::default();
        harness.saves = !attributes.contains("should_panic");
        match self.search(f, names, harness) {
            Ok(passed) => assert!(
                passed >= self.min_tests_passed,
                "(Unable to generate enough tests, {passed} not discarded.)"
            ),
            Err(failed) => panic!("{}\n\n{}", failed.0, failed.1.headline()),
        }
    }

    #[track_caller]
    fn search<A: Testable>(
        &mut self,
        f: A,
        names: Names,
        mut harness: Harness,
    ) -> Result<u64, Box<(Report, TestResult)>> {
        let cases = self.tests.unwrap_or(USUAL_TESTS).min(self.max_tests);
        if cases == 0 {
            ext::warn("`tests` is 0, so a property has tested nothing");
            return Ok(0);
        }
        (harness.usual_cases, harness.discards) = (Some(cases), self.max_tests);
        if self.tests.is_some() {
            harness.options = harness.options.cases(cases);
        }
        if let Some(seed) = self.rng.seed {
            harness.options = harness.options.seed(seed);
        }
        let Some((report, result)) = f.__search(harness, &mut self.rng, names) else {
            return Ok(cases);
        };
        match (report.failure().map(|it| it.kind()), result) {
            (None, _) => Ok(report.cases()),
            // It passes in quickcheck, unless `min_tests_passed` says otherwise.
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

fn variable<T: FromStr>(name: &str) -> Option<T> {
    let text = env::var_os(name)?.to_string_lossy().into_owned();
    let number = text.trim().replace('_', "").parse().ok();
    if number.is_none() {
        ext::warn(&format!("{name} is set to `{text}`, and ignored: it takes a whole number"));
    }
    number
}
