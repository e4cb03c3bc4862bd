//! Runs a `#[property]` or an outermost `forall!` as a test.

use std::panic;
use std::sync::Once;
use std::time::Duration;

use super::Runner;
use super::case::Case;
use super::env::{self, Environment};
use super::fuzz;
use super::isolate::{self, Isolation};
use super::observe::Observer;
use super::plan::{Only, Plan};
use super::progress::Progress;
use super::search::Search;
use super::site::{Identity, Site};
use super::subject::Subject;
use super::watch::print_uncaptured;
use crate::report::{FailureKind, Report};
use crate::saved::{Choices, Token};

/// Linux takes 128 KiB in one variable.
const LONGEST_TOKEN: usize = 100_000;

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
    pub is_isolated: bool,
    pub timeout: Option<Duration>,
}

impl Property {
    /// With the default options.
    pub fn new(site: Site) -> Self {
        let (options, examples, is_isolated, timeout) = Default::default();
        Self { site, options, expectation: Expectation::Pass, examples, is_isolated, timeout }
    }

    /// Runs a `forall!` that is not written inside another. In a helper it may still be nested.
    #[track_caller]
    #[inline(always)]
    pub fn block(site: fn() -> Site, case: &mut dyn FnMut(Option<usize>)) {
        if Case::is_running() { case(None) } else { Self::new(site()).run(case) }
    }

    /// Runs the property, or takes one sample of it if a case is already running.
    /// `case` is given the index of the example to bind, if any.
    #[track_caller]
    pub fn run(self, case: &mut dyn FnMut(Option<usize>)) {
        if Case::is_running() {
            return case(None);
        }
        let mut body = |running: &Case| case(running.example.get());
        let mut subject = Subject::new(&mut body, self.site.literals);
        let in_function = self.site.next_in_function();
        let fuzzed = match fuzz::bytes() {
            Some(bytes) if self.isolates() || env::may_be_verbose() => {
                Some(Only::Bytes(bytes, None))
            }
            Some(bytes) => match fuzz::eventful_run(&mut subject, &bytes) {
                None => return,
                run => Some(Only::Bytes(bytes, run)),
            },
            None => None,
        };
        let (test, is_fuzzed) = (Identity::next(&self.site), fuzzed.is_some());
        match isolate::assigned_block(&test) {
            Some(block) if block == test.block => isolate::serve(subject),
            Some(_) => return,
            None => {}
        }
        let mut report = match Environment::read() {
            Ok(Environment { replay: Some(token), .. })
                if token.test == test.hash() && token.block != test.block =>
            {
                return println!(
                    "Skipped, as FORALL_REPLAY names block {} of this test",
                    token.block
                );
            }
            Ok(environment) => {
                let plan = self.plan(&environment, &test, in_function, fuzzed);
                self.search(subject, plan, &environment, &test)
            }
            Err(message) => Report::misuse(message),
        };
        if is_fuzzed {
            report.name = Some(self.site.path()[1..].join("::"));
            return report.assert_passed();
        }
        report.name = Some(test.name.clone());
        report.replay_hint = self.replay_hint(&report, &test);
        self.conclude(report);
    }

    fn isolates(&self) -> bool {
        self.is_isolated || self.timeout.is_some()
    }

    fn plan(
        &self,
        environment: &Environment,
        test: &Identity,
        in_function: u64,
        fuzzed: Option<Only>,
    ) -> Plan {
        let persists = environment.persists && self.expectation == Expectation::Pass;
        let plan = Plan { examples: self.examples, ..environment.plan(&self.options) };
        let of_fuzzer = persists.then(|| self.site.fuzzed_store(in_function));
        if fuzzed.is_some() {
            return Plan { store: of_fuzzer, only: fuzzed, ..plan };
        }
        let token = environment.replay.as_ref().and_then(|token| choices_for(test, token));
        Plan {
            store: persists.then(|| test.store()),
            fuzzed: of_fuzzer,
            only: token.map(Only::Token),
            ..plan
        }
    }

    fn search(
        &self,
        mut subject: Subject<'_>,
        plan: Plan,
        environment: &Environment,
        test: &Identity,
    ) -> Report {
        let is_verbose = environment.is_verbose;
        subject.verbose = is_verbose.then(|| test.name.clone());
        if self.isolates() {
            subject.isolation = Some(Isolation::new(test, self.timeout, is_verbose));
        }
        let progress = Progress::on_terminal(&test.name).filter(|_| !is_verbose);
        let observer = environment.observations.as_ref().map(|folder| Observer::open(folder, test));
        match observer.transpose() {
            Ok(observer) => Search { progress, observer, ..Search::new(subject, plan) }.run(),
            Err(message) => Report::misuse(message),
        }
    }

    fn replay_hint(&self, report: &Report, test: &Identity) -> Option<String> {
        let failure = report.failure().filter(|failure| failure.origin.example().is_none())?;
        let choices = Choices::of(failure.recording.as_ref()?);
        let token = Token { test: test.hash(), block: test.block, choices }.text();
        Some(match test.command() {
            _ if token.len() > LONGEST_TOKEN => {
                "The case is too large for a replay token".to_owned()
            }
            Some(command) => format!("Replay with FORALL_REPLAY={token} {command}"),
            None => format!("Replay with the same command and FORALL_REPLAY={token}"),
        })
    }

    #[track_caller]
    fn conclude(&self, mut report: Report) {
        let failure = report.failure();
        match (self.expectation, failure.map(|failure| failure.kind())) {
            (Expectation::Pass, None) => {
                print_uncaptured(&report.take_warnings());
                println!("{report}");
            }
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

/// A token for another test is mentioned, lest a pass be taken for that of its case.
fn choices_for(test: &Identity, token: &Token) -> Option<Choices> {
    static NOTE: Once = Once::new();
    if token.test == test.hash() {
        return Some(token.choices.clone());
    }
    NOTE.call_once(|| {
        print_uncaptured(&format!(
            "note: FORALL_REPLAY is not for `{}`, so that test runs as usual\n",
            test.name
        ));
    });
    None
}
