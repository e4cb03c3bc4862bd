//! Runs a `#[property]` or an outermost `forall!` as a test.

use std::{panic, thread};

use super::Runner;
use super::case::Case;
use super::env::Environment;
use super::search::{Plan, search};
use super::subject::Subject;
use crate::choice::Literal;
use crate::report::{FailureKind, Report};

/// What a macro knows of where it was written.
pub struct Site {
    /// The path of an item that is declared in the enclosing function.
    pub item: &'static str,
    /// Whether that function is the test, as opposed to a helper that tests may call.
    pub is_test: bool,
    /// Those of the body.
    pub literals: &'static [Literal],
}

impl Site {
    /// The name by which `cargo test` knows the running test, or else that of the function.
    fn test_name(&self) -> String {
        match thread::current().name() {
            // libtest gives each test a thread of its name.
            Some(name) if !self.is_test && name != "main" => name.to_owned(),
            _ => {
                let mut path: Vec<_> =
                    self.item.split("::").filter(|part| *part != "{{closure}}").collect();
                path.pop();
                path[1..].join("::")
            }
        }
    }
}

/// The result with which a test passes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expectation {
    /// The property holds.
    Pass,
    /// `should_fail`.
    Counterexample,
    /// `#[should_panic]`: a counterexample, of which libtest learns by the panic.
    Panic,
}

/// A property with all that its macro says of it.
#[allow(missing_docs)]
pub struct Property {
    pub site: Site,
    pub options: Runner,
    pub expectation: Expectation,
    pub examples: usize,
}

impl Property {
    /// With the default options.
    pub fn new(site: Site) -> Self {
        Self { site, options: Runner::new(), expectation: Expectation::Pass, examples: 0 }
    }

    /// Runs the property, or takes one sample of it if a case is already running.
    /// `case` is given the index of the example to bind, if any.
    #[track_caller]
    pub fn run(self, case: &mut dyn FnMut(Option<usize>)) {
        if Case::current().is_some() {
            return case(None);
        }
        let name = self.site.test_name();
        let mut report = match Environment::read() {
            Ok(environment) => {
                let mut body = |running: &Case| case(running.example.get());
                let mut subject = Subject::new(&mut body, self.site.literals);
                subject.verbose = environment.is_verbose.then(|| name.clone());
                let (plan, examples) = (environment.plan(&self.options), self.examples);
                search(&mut subject, &Plan { examples, ..plan })
            }
            Err(message) => Report::misuse(message),
        };
        report.name = Some(name);
        self.conclude(&report);
    }

    #[track_caller]
    fn conclude(&self, report: &Report) {
        let failure = report.failure();
        match (self.expectation, failure.map(|failure| failure.kind())) {
            (Expectation::Pass, None) => println!("{report}"),
            (Expectation::Counterexample, Some(FailureKind::Falsified)) => {
                println!("OK, failed as expected. {report}");
            }
            (Expectation::Counterexample, None) => {
                panic!("`should_fail` expects a counterexample, but none was found: {report}");
            }
            // Not panicking is how such a test fails.
            (Expectation::Panic, kind) if kind != Some(FailureKind::Falsified) => {
                println!(
                    "`#[should_panic]` expects a counterexample, but none was found: {report}"
                );
            }
            // The panic hook would add a second backtrace, of the runner.
            _ if failure.is_some_and(|failure| failure.backtrace.is_some()) => {
                eprintln!("{report}");
                panic::resume_unwind(Box::new(report.to_string()));
            }
            _ => panic!("{report}"),
        }
    }
}
