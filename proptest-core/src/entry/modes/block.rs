//! What the modes have in common: the plan of a block's run, its executor, and the labels on its report.

use std::time::Duration;

use crate::engine::execute::isolate::{Isolated, SavedCrashesIsolated};
use crate::engine::execute::{Executor, InProcess};
use crate::engine::search::Plan;
use crate::entry::env::Environment;
use crate::entry::monitor::Monitor;
use crate::entry::observe::Observer;
use crate::entry::progress::{Progress, ShrinkNotice};
use crate::entry::property::{Expectation, Property};
use crate::entry::site::UNKNOWN_ITEM;
use crate::entry::test_block::{TestBlock, package_root};
use crate::entry::watchdog::{Watched, WatchedTest};
use crate::entry::{dictionary, orphans, under_tool};
use crate::generate::Dictionary;
use crate::platform;
use crate::regressions::{Choices, Store, Token};
use crate::report::{Failure, Origin, Report};
use forall_protocol::regressions::FUZZED;

/// A replay token longer than this is not printed. Linux limits one environment variable to 128 KiB.
const MAX_TOKEN_BYTES: usize = 100_000;

/// One run of a `#[property]` or an outermost `forall!`, within the test that has reached it.
pub(super) struct Block<'a> {
    pub property: &'a Property,
    pub test: TestBlock,
    /// The number of the block, from 1, among those that its own function has run.
    pub number_in_function: u64,
}

/// Where a block's cases run.
#[derive(Clone, Copy)]
pub(super) enum Isolation {
    /// In this process.
    None,
    /// In a child process, with this time limit for each case, if any.
    Child(Option<Duration>),
}

impl Block<'_> {
    /// Whether the block is a `#[property]` that is itself the running test, and so all that it does.
    pub fn is_whole_test(&self) -> bool {
        let site = &self.property.site;
        self.property.is_function
            && (site.item == UNKNOWN_ITEM || site.function() == self.test.name)
    }

    /// Whether a second copy of the test may run while this one does. A child process runs the test from its
    /// start, so the test must do nothing but this block.
    fn is_rerunnable(&self) -> bool {
        self.is_whole_test() && self.is_under_libtest()
    }

    /// Whether the block belongs to a test of libtest, in a program that can start itself again.
    pub fn is_under_libtest(&self) -> bool {
        self.property.site.is_test && self.test.is_libtest && platform::HAS_PROCESSES
    }

    /// The constants in the source of the package under test. Miri would take far too long to scan for them.
    pub fn dictionary(&self) -> &'static Dictionary {
        if platform::IS_INTERPRETED || !platform::can_read_files() {
            return Dictionary::EMPTY;
        }
        let site = &self.property.site;
        dictionary::for_file(&self.test.root, if site.is_law() { "" } else { site.file })
    }

    /// The isolation that the property's own options ask for.
    pub fn isolation(&self) -> Isolation {
        if self.property.isolates() {
            Isolation::Child(self.property.timeout)
        } else {
            Isolation::None
        }
    }

    /// The store for failures that libFuzzer finds. A fuzz target and a test have only the property's
    /// function in common, so the path of that function names the file.
    pub fn libfuzzer_store(&self) -> Store {
        let site = &self.property.site;
        let name = format!("{FUZZED}::{}", site.path().join("::"));
        Store::new(&package_root(site, !site.is_law()), &name, self.number_in_function)
    }

    /// Whether the block replays saved cases. One that is expected to fail never does.
    pub fn replays_saved_cases(&self, environment: &Environment) -> bool {
        self.property.expectation == Expectation::Pass
            && (environment.persists || under_tool::replays())
    }

    /// The plan of the block's run within a test.
    pub fn plan(&self, environment: &Environment) -> Plan {
        let mut plan = self.plan_saving_to(self.test.store(), environment);
        if self.replays_saved_cases(environment) {
            plan.replay_only_stores.insert(0, self.libfuzzer_store());
            plan.replay_only_stores.extend(self.test.store_of_thread());
            plan.recorded.clone_from(&self.property.layer.recorded);
            if self.is_under_libtest() {
                plan.replay_only_stores.extend(orphans::former_stores(&self.test));
            }
            // A mutant that only makes a saved case stale is not killed by that, in CI as elsewhere.
            plan.fails_on_stale_case = environment.is_ci && !under_tool::is_supervised();
        }
        plan.triage.case_timeout = self.property.timeout;
        if self.is_rerunnable()
            && !self.property.isolates()
            && self.property.expectation == Expectation::Pass
        {
            plan.triage.child_target = Some(self.test.child_target());
        }
        plan
    }

    /// A plan that replays the cases in `store` and saves failures there, as far as `environment` allows.
    pub fn plan_saving_to(&self, store: Store, environment: &Environment) -> Plan {
        let Property { options, layer, examples, site, .. } = self.property;
        let mut plan = Plan {
            name: Some(self.test.name.clone()),
            examples: *examples,
            samples: self.property.sample_sources(),
            dictionary: self.dictionary(),
            covers: site.covers,
            ..environment.plan(options, layer)
        };
        if self.replays_saved_cases(environment) {
            if environment.persists {
                plan.triage.store = Some(store);
            } else {
                plan.replay_only_stores.push(store);
            }
        }
        plan
    }

    /// Calls `search` with `plan` and the executor for the block's cases, which also tells the watchdog of them, and
    /// prints and observes them as `environment` asks. Returns the report of `search`.
    pub fn with_executor(
        &self,
        environment: &Environment,
        isolation: Isolation,
        mut in_process: InProcess<'_>,
        plan: Plan,
        search: impl FnOnce(&mut dyn Executor, Plan) -> Report,
    ) -> Report {
        let test = &self.test;
        if matches!(isolation, Isolation::Child(_)) && !platform::HAS_PROCESSES {
            let options = "`isolate` or `timeout` (in proptest, `fork` or `timeout`)";
            return Report::misuse(platform::refusal(options, "child processes"));
        }
        if environment.observations.is_some() && !platform::CAN_WRITE_FILES {
            return Report::misuse(platform::refusal("FORALL_OBSERVE", "files to write"));
        }
        let observer = environment.observations.as_ref().map(|folder| Observer::open(folder, test));
        let observer = match observer.transpose() {
            Ok(observer) => observer,
            Err(message) => return Report::misuse(message),
        };
        let executor: &mut dyn Executor = match isolation {
            Isolation::None if !platform::HAS_PROCESSES => &mut in_process,
            Isolation::None => &mut SavedCrashesIsolated::new(&mut in_process, test.child_target()),
            Isolation::Child(timeout) => &mut Isolated::new(test.child_target(), timeout),
        };
        let watched_test =
            WatchedTest { target: test.child_target(), is_only_block: self.is_rerunnable() };
        let mut monitor = Monitor {
            executor: &mut Watched::new(executor, plan.seed, Some(watched_test)),
            shrink_notice: ShrinkNotice::new(&test.name, &plan.triage),
            verbose_name: environment.is_verbose.then_some(&test.name),
            progress: Progress::on_terminal(&test.name).filter(|_| !environment.is_verbose),
            observer,
            cases: 0,
        };
        let mut report = search(&mut monitor, plan);
        let passes = self.property.expectation.is_met_by(&report);
        if let Some(Err(problem)) =
            monitor.observer.map(|observer| observer.finish(&report, passes))
        {
            if report.passed() {
                report.abort(*Failure::misuse(problem));
            } else {
                report.warn(problem);
            }
        }
        report
    }

    /// Adds the name of the test to `report`, and to each failure the command that replays it and the name of any
    /// sample that ran as a further example.
    pub fn label(&self, report: &mut Report) {
        report.name = Some(self.test.name.clone());
        report.instance = self.property.site.instance();
        report.is_async = self.property.site.is_async;
        for failure in &mut report.failures {
            failure.replay_hint = self.replay_hint(failure);
            if let Origin::Example(index) | Origin::DrawnExample(index) = failure.origin
                && let Some(nth) = index.checked_sub(self.property.examples)
                && let Some(file) = self.property.sample_files().get(nth)
            {
                failure.origin = Origin::WrittenSample(file.name.clone());
            }
        }
    }

    fn replay_hint(&self, failure: &Failure) -> Option<String> {
        let recording =
            failure.recording.as_ref().filter(|_| failure.origin.example().is_none())?;
        let test = &self.test;
        let token = Token { test: test.hash(), block: test.block, choices: Choices::of(recording) }
            .text(MAX_TOKEN_BYTES);
        let Some(token) = token else {
            return Some("The case is too large for a replay token".to_owned());
        };
        Some(match test.command() {
            Some(command) => format!(
                "Replay with FORALL_REPLAY={token} {command}\n  and the same features, if you chose any"
            ),
            None => format!("Replay with the same command and FORALL_REPLAY={token}"),
        })
    }
}
