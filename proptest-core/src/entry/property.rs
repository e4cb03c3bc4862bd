//! What the macros know about a property, and how its report passes or fails the test.

use std::panic;
use std::time::Duration;

use super::runner::{LayerOptions, Runner};
use super::site::Site;
use super::test_block::package_root;
use super::under_tool;
use crate::engine::case::sample_file::SampleFile;
use crate::engine::search::SampleSource;
use crate::platform::print_line;
use crate::report::{Failure, FailureKind, Report};

/// The result that a property must have for its test to pass.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expectation {
    /// The property must hold. This is the default.
    Pass,
    /// The property must have a counterexample, because it has the option `should_fail`.
    Counterexample,
    /// The property must have a counterexample, and must then panic, because its test is `#[should_panic]`.
    Panic,
}

impl Expectation {
    pub(super) fn is_met_by(self, report: &Report) -> bool {
        match self {
            Self::Pass => report.passed(),
            Self::Counterexample | Self::Panic => {
                report.failures().iter().any(|failure| failure.kind() == FailureKind::Falsified)
            }
        }
    }
}

/// Everything that a `#[property]` or an outermost `forall!` declares, apart from its arguments and body.
pub struct Property {
    /// Where the property is written.
    pub site: Site,
    /// The options that a [`Runner`] has too, such as `cases` and `seed`.
    pub options: Runner,
    /// The options that only a compatibility layer sets.
    pub layer: LayerOptions,
    /// The result that the property must have for its test to pass.
    pub expectation: Expectation,
    /// The number of `#[example]`s.
    pub examples: usize,
    /// The name of each argument in a `#[samples]`, with the path of its file or folder.
    pub samples: &'static [(&'static str, &'static str)],
    /// True for a `#[property]`, whose function does nothing else. A `forall!` may have other code around it.
    pub is_function: bool,
    /// True if the option `isolate` is given, so that cases run in a child process.
    pub is_isolated: bool,
    /// The time limit of each case. Setting one also makes cases run in a child process.
    pub timeout: Option<Duration>,
}

impl Property {
    /// The files and folders that the property's `#[samples]` name.
    pub(super) fn sample_sources(&self) -> Vec<SampleSource> {
        let source = |&(argument, path)| SampleSource {
            argument,
            package: package_root(&self.site, true),
            path,
        };
        self.samples.iter().map(source).collect()
    }

    /// The files of the property's `#[samples]`. There are none if a path is wrong, which the search reports.
    pub(super) fn sample_files(&self) -> Vec<SampleFile> {
        SampleSource::files(&self.sample_sources()).unwrap_or_default()
    }

    /// A property at `site` with the default options.
    pub fn new(site: Site) -> Self {
        Self {
            site,
            options: Runner::default(),
            layer: LayerOptions::default(),
            expectation: Expectation::Pass,
            examples: 0,
            samples: &[],
            is_function: false,
            is_isolated: false,
            timeout: None,
        }
    }

    /// Whether the property's cases run in a child process.
    pub(super) fn isolates(&self) -> bool {
        self.is_isolated || self.timeout.is_some()
    }

    /// Prints `report`, or panics with it, so that the test passes or fails as its expectation demands.
    #[track_caller]
    pub(super) fn conclude(&self, mut report: Report) {
        under_tool::record(&report, !matches!(self.expectation, Expectation::Pass));
        under_tool::record_trial(&report);
        let kinds = || report.failures().iter().map(Failure::kind);
        match (
            self.expectation,
            kinds().find(|&kind| kind == FailureKind::Falsified).or(kinds().next()),
        ) {
            (Expectation::Pass, None) => {
                // A runtime may have swallowed the panic of a task. In other code, a caught panic is
                // usually intended.
                if self.site.is_async {
                    report.promote_caught_warning();
                }
                report.print_warnings();
                print_line(format_args!("{report}"));
            }
            (Expectation::Counterexample, Some(FailureKind::Falsified)) => {
                print_line(format_args!("OK, failed as expected. {report}"));
            }
            (Expectation::Counterexample, None) => {
                panic!("`should_fail` expects a counterexample, but none was found: {report}");
            }
            // A `#[should_panic]` test fails by returning normally.
            (Expectation::Panic, kind) if kind != Some(FailureKind::Falsified) => {
                print_line(format_args!(
                    "`#[should_panic]` expects a counterexample, but none was found: {report}"
                ));
            }
            // The panic hook would add a second backtrace, which shows only the engine.
            _ if report.failures().iter().any(|failure| failure.panic.backtrace.is_some()) => {
                eprintln!("{report}");
                panic::resume_unwind(Box::new(report.to_string()));
            }
            _ => panic!("{report}"),
        }
    }
}
