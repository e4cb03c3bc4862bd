//! Runs a `#[property]` or an outermost `forall!` as a test.

use std::sync::Once;
use std::time::Duration;
use std::{mem, panic};

use super::env::{self, Environment};
use super::narrator::Narrator;
use super::observe::Observer;
use super::orphans;
use super::progress::Progress;
use super::runner::Runner;
use super::site::{Identity, Site};
use super::{fuzz, graded};
use crate::engine::case::Case;
use crate::engine::case::body::{Call, Role};
use crate::engine::execute::isolate::{self, Isolated};
use crate::engine::execute::{Execution, Executor, InProcess, Request};
use crate::engine::search::explore::replay::Named;
use crate::engine::search::{Plan, Search};
use crate::regressions::{Choices, Token};
use crate::report::{Failure, FailureKind, Report, print_uncaptured};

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

impl Expectation {
    fn is_met_by(self, report: &Report) -> bool {
        match self {
            Self::Pass => report.passed(),
            _ => report.failures().iter().any(|it| it.kind() == FailureKind::Falsified),
        }
    }
}

/// The case of a fuzzer's bytes.
enum Fuzzed {
    Waiting(Request),
    Ran(Box<Execution>),
}

/// A property with all that its macro says of it.
#[allow(missing_docs)]
pub struct Property {
    pub site: Site,
    pub options: Runner,
    pub expectation: Expectation,
    pub examples: usize,
    /// Whether it is an attribute, and so has no code of the user's around it.
    pub is_function: bool,
    pub is_isolated: bool,
    pub timeout: Option<Duration>,
}

impl Property {
    /// With the default options.
    pub fn new(site: Site) -> Self {
        let (options, examples, is_function, is_isolated, timeout) = Default::default();
        Self {
            site,
            options,
            expectation: Expectation::Pass,
            examples,
            is_function,
            is_isolated,
            timeout,
        }
    }

    /// Runs a `forall!` that is not written inside another. In a helper it may still be nested.
    #[track_caller]
    #[inline(always)]
    pub fn block(site: fn() -> Site, case: &mut dyn FnMut(Call<'_>)) {
        match &Case::current() {
            Some(running) => case(Call::part_of(running)),
            None => Self::new(site()).run(case),
        }
    }

    /// Runs the property, or takes one sample of it if a case is already running.
    #[track_caller]
    pub fn run(self, case: &mut dyn FnMut(Call<'_>)) {
        if let Some(running) = Case::current() {
            case(Call::part_of(&running));
        } else if let Some(report) = self.report(case) {
            self.conclude(report);
        }
    }

    /// There is none if this process has another block to run, or a fuzzer's one case has passed.
    #[track_caller]
    pub(super) fn report(&self, case: &mut dyn FnMut(Call<'_>)) -> Option<Report> {
        let mut body = |it: &Case| case(Call { example: it.example.get(), role: Role::Whole(it) });
        let mut executor = InProcess::new(&mut body, self.site.literals);
        let in_function = self.site.next_in_function();
        let fuzzed = match fuzz::request() {
            Some(request) if self.isolates() || env::may_be_verbose() => {
                Some(Fuzzed::Waiting(request))
            }
            // Most pass, at far less than the cost of a whole search.
            Some(request) => match executor.run(request) {
                execution if fuzz::needs_report(&execution) => Some(Fuzzed::Ran(execution.into())),
                _ => return None,
            },
            None => None,
        };
        let test = Identity::next(&self.site);
        let is_fuzzed = fuzzed.is_some();
        if !cfg!(miri) {
            executor.use_dictionary(self.site.dictionary(&test));
        }
        #[cfg(forall_fuzz = "1")]
        let executor = super::worker::take_over(self, &test, in_function, executor)?;
        match test.assignment().given_block() {
            Some(block) if block == test.block => isolate::serve(executor),
            Some(_) => return None,
            None => {}
        }
        let name = if is_fuzzed { self.site.path()[1..].join("::") } else { test.name.clone() };
        let mut report = match Environment::read() {
            Ok(Environment { replay: Some(token), .. })
                if token.test == test.hash() && token.block != test.block =>
            {
                let block = token.block;
                print_uncaptured(&format!(
                    "note: block {} of `{name}` is skipped, as FORALL_REPLAY names block {block}\n",
                    test.block
                ));
                return None;
            }
            Ok(environment) => {
                let plan = self.plan(&environment, &test, in_function, is_fuzzed);
                self.search(
                    executor,
                    Plan { name: Some(name.clone()), ..plan },
                    &environment,
                    &test,
                    fuzzed,
                )
            }
            Err(message) => Report::misuse(message),
        };
        if is_fuzzed {
            (report.name, report.instance) = (Some(name), self.site.instance());
            report.assert_passed();
            return None;
        }
        self.sign(&mut report, &test);
        #[cfg(forall_fuzz = "1")]
        super::worker::ran(&report);
        Some(report)
    }

    /// Says whose report it is, and how to replay its failures.
    pub(super) fn sign(&self, report: &mut Report, test: &Identity) {
        (report.name, report.instance) = (Some(test.name.clone()), self.site.instance());
        for failure in &mut report.failures {
            failure.replay_hint = self.replay_hint(failure, test);
        }
    }

    /// Whether it is all that the test does.
    pub(super) fn is_whole(&self, test: &Identity) -> bool {
        self.is_function && self.site.path()[1..].join("::") == test.name
    }

    pub(super) fn isolates(&self) -> bool {
        self.is_isolated || self.timeout.is_some()
    }

    pub(super) fn plan(
        &self,
        environment: &Environment,
        test: &Identity,
        in_function: u64,
        is_fuzzed: bool,
    ) -> Plan {
        let mut plan = Plan {
            examples: self.examples,
            covers: self.site.covers,
            ..environment.plan(&self.options)
        };
        if self.expectation == Expectation::Pass && (environment.persists || graded::replays()) {
            plan.other_stores.push(self.site.fuzzed_store(in_function));
            plan.other_stores.extend((!is_fuzzed).then(|| test.store()));
            plan.triage.store = plan.other_stores.pop_if(|_| environment.persists);
        }
        // A child runs the test from its start, which must do nothing else.
        let is_whole_test = self.is_whole(test);
        let is_rerunnable =
            is_whole_test && self.site.is_test && test.is_libtest && !is_fuzzed && !cfg!(miri);
        if is_rerunnable && !self.isolates() && self.expectation == Expectation::Pass {
            plan.triage.fresh = Some(test.assignment());
        }
        plan
    }

    fn search(
        &self,
        mut in_process: InProcess<'_>,
        plan: Plan,
        environment: &Environment,
        test: &Identity,
        fuzzed: Option<Fuzzed>,
    ) -> Report {
        let mut isolated = Isolated::new(test.assignment(), self.timeout);
        let observer = environment.observations.as_ref().map(|folder| Observer::open(folder, test));
        let mut narrator = Narrator {
            executor: if self.isolates() { &mut isolated } else { &mut in_process },
            verbose: environment.is_verbose.then_some(&test.name),
            progress: Progress::on_terminal(&test.name).filter(|_| !environment.is_verbose),
            observer: match observer.transpose() {
                Ok(observer) => observer,
                Err(message) => return Report::misuse(message),
            },
            cases: 0,
        };
        let fuzzed = fuzzed.map(|fuzzed| match fuzzed {
            Fuzzed::Waiting(request) => narrator.run(request),
            Fuzzed::Ran(execution) => *execution,
        });
        let search = Search::new(&mut narrator, plan);
        let mut report = if let Some(execution) = fuzzed {
            search.after(execution, fuzz::ORIGIN)
        } else if let Some(choices) =
            environment.replay.as_ref().and_then(|it| choices_for(test, it))
        {
            search.only(&mut Named::new(choices))
        } else {
            search.whole()
        };
        if self.site.is_test && test.is_libtest && environment.persists && !cfg!(miri) {
            let is_usual = report.passed() && environment.replay.is_none();
            orphans::after_block(is_usual.then(|| test.store()), mem::take(&mut report.adopted));
            orphans::check_files(test);
        }
        let passes = self.expectation.is_met_by(&report);
        if let Some(Err(problem)) = narrator.observer.map(|it| it.finish(&report, passes)) {
            if report.passed() {
                report.abort(*Failure::misuse(problem))
            } else {
                report.warn(problem)
            }
        }
        report
    }

    fn replay_hint(&self, failure: &Failure, test: &Identity) -> Option<String> {
        let choices =
            Choices::of(failure.recording.as_ref().filter(|_| failure.origin.example().is_none())?);
        let token = Token { test: test.hash(), block: test.block, choices }.text();
        Some(match test.command() {
            _ if token.len() > LONGEST_TOKEN => {
                "The case is too large for a replay token".to_owned()
            }
            Some(command) => format!(
                "Replay with FORALL_REPLAY={token} {command}\n  and the same features, if you chose any"
            ),
            None => format!("Replay with the same command and FORALL_REPLAY={token}"),
        })
    }

    #[track_caller]
    pub(super) fn conclude(&self, mut report: Report) {
        graded::record(&report, !matches!(self.expectation, Expectation::Pass));
        let kinds = || report.failures().iter().map(Failure::kind);
        match (
            self.expectation,
            kinds().find(|&kind| kind == FailureKind::Falsified).or(kinds().next()),
        ) {
            (Expectation::Pass, None) => {
                // Elsewhere it is most often the test itself that has caught them.
                if self.site.is_async {
                    report.stress_caught();
                }
                report.print_warnings();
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
            _ if report.failures().iter().any(|failure| failure.panic.backtrace.is_some()) => {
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
