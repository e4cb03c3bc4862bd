//! Reruns cases for triage, and keeps track of what those reruns reveal along the way.

use std::time::Duration;

use crate::engine::case::annotations::{Annotations, Threads};
use crate::engine::case::{Fault, Status};
use crate::engine::execute::isolate::{ChildTarget, Isolated};
use crate::engine::execute::{Execution, Executor, Purpose, Request};
use crate::generate::ScheduleStats;
use crate::regressions::Store;
use crate::report::{Origin, Report, SearchMethod};
use crate::shrink::Goal;
use crate::source::{Guide, Input, Keep};

/// The options that say how a run handles its failures.
#[derive(Clone)]
pub(crate) struct TriageOptions {
    /// The search stops once it has found this many distinct failures.
    pub max_failures: usize,
    /// The number of candidates that the shrinker may try for each failure.
    pub shrink_budget: u64,
    /// How long each failure may be shrunk.
    pub shrink_time: Duration,
    /// Whether a saved case that has been shrunk before is shrunk again, rather than reported as it is.
    pub shrinks_saved_cases: bool,
    /// The time limit of each case, which is saved with a case that exceeds it. It is `None` if there is no limit.
    pub case_timeout: Option<Duration>,
    /// Whether to look for the values of a shrunk case that do not matter to its failure.
    pub explains: bool,
    /// Whether to look also within values, at their fields and at the arguments of steps.
    pub explains_fields: bool,
    /// Where failures are saved, or `None` if they are not.
    pub store: Option<Store>,
    /// Whether a sandbox limits where the cases can write, as it does under `cargo forall fuzz`.
    pub is_sandboxed: bool,
    /// How to run the property in a new process, which no earlier case has affected. It is `None`
    /// if the test cannot safely be started again.
    pub child_target: Option<ChildTarget>,
}

/// What is known about a failure from its first run. Reruns and shrink candidates are compared with
/// it.
pub(super) struct OriginalFailure {
    pub fault: Fault,
    pub origin: Origin,
    /// True if the case used real threads. Such a failure counts even if reruns pass.
    pub is_race: bool,
    /// The number of tasks and steps in the case's schedules, for generating similar schedules.
    pub schedule_stats: ScheduleStats,
}

impl OriginalFailure {
    pub fn new(fault: Fault, origin: Origin, annotations: &Annotations) -> Self {
        Self {
            fault,
            origin,
            is_race: annotations.is_race(),
            schedule_stats: annotations.schedule_stats,
        }
    }

    /// A request for a recorded case of `input`. If the failure came from an `#[example]`, the
    /// request binds the same example.
    pub fn request(&self, input: impl Into<Input>, purpose: Purpose) -> Request {
        Request { example: self.origin.example(), ..Request::new(input, Keep::Tree, purpose) }
    }
}

/// What triage has learnt so far, over all the failures of a run.
#[derive(Default)]
pub(super) struct TriageState {
    /// The distinct failures that will be reported.
    pub known: Vec<Fault>,
    /// The first case of each other distinct failure that turned up while shrinking.
    pub side_failures: Vec<(Execution, Origin)>,
    /// A case that has passed. If it fails when it is rerun, state has leaked from a failing case.
    pub passing_case: Option<Request>,
    /// True if some case has passed since the last shrink candidate that failed like the original.
    pub has_passed: bool,
    /// True once scheduled threads have left this process unfit for more cases, so that each rerun
    /// needs a new process.
    pub needs_new_process: bool,
}

impl TriageState {
    /// Whether `fault` is the same bug as one of the failures that will be reported.
    pub fn knows(&self, fault: &Fault) -> bool {
        self.known.iter().any(|known| known.is_like(fault))
    }
}

/// The executor and the state that every step of triage needs.
pub(super) struct Rerunner<'a> {
    pub executor: &'a mut dyn Executor,
    pub report: &'a mut Report,
    pub options: &'a TriageOptions,
    pub state: &'a mut TriageState,
}

impl Rerunner<'_> {
    pub fn run(&mut self, request: Request) -> Execution {
        let execution =
            match self.options.child_target.as_ref().filter(|_| self.state.needs_new_process) {
                Some(child_target) => Isolated::once(child_target, request),
                None => self.executor.run(request),
            };
        self.state.needs_new_process |= execution.annotations.threads == Threads::Entangled;
        execution
    }

    /// Runs a shrink candidate or another variation of the `original` failure. If it fails in a new
    /// way, it is kept as a side failure.
    pub fn run_variant(
        &mut self,
        original: &OriginalFailure,
        input: impl Into<Input>,
        purpose: Purpose,
    ) -> Execution {
        let is_probe = matches!(&purpose, Purpose::Shrink(bound, ..) if bound.goal == Goal::Probe);
        let execution = self.run(original.request(input, purpose));
        let state = &mut *self.state;
        let is_side_failure = |fault| {
            state.side_failures.iter().any(|(side_failures, _)| {
                side_failures.fault().is_some_and(|known| known.is_like(fault))
            })
        };
        match &execution.status {
            Status::Passed => {
                state.has_passed = true;
                let nodes = || Guide::Tree(execution.recording.nodes.clone());
                state
                    .passing_case
                    .get_or_insert_with(|| original.request(nodes(), Purpose::Confirm));
            }
            Status::Failed(fault) if fault.is_like(&original.fault) => state.has_passed &= is_probe,
            Status::Failed(fault) if !state.knows(fault) && !is_side_failure(fault) => {
                let origin = original
                    .origin
                    .example()
                    .map_or(Origin::Generated(SearchMethod::WhileShrinking), Origin::Example);
                state.side_failures.push((execution.clone(), origin));
            }
            _ => {}
        }
        execution
    }

    /// Reruns a case that passed earlier, and returns whether it fails now. Returns `None` if no
    /// case has passed.
    pub fn passing_case_now_fails(&mut self) -> Option<bool> {
        let passing_case =
            Request { purpose: Purpose::Confirm, ..self.state.passing_case.clone()? };
        Some(self.run(passing_case).fault().is_some())
    }

    /// Whether the case of `guide` fails like `original` in a new process. Returns `None` if no new
    /// process can be used.
    pub fn recurs_in_new_process(&self, original: &OriginalFailure, guide: Guide) -> Option<bool> {
        match self.run_in_new_process(original.request(guide, Purpose::Confirm))?.status {
            Status::Failed(fault) => Some(fault.is_like(&original.fault)),
            Status::Passed | Status::Rejected(_) => Some(false),
            _ => None,
        }
    }

    /// Runs a case in a new process. Returns `None` if the test cannot safely be started again.
    pub fn run_in_new_process(&self, request: Request) -> Option<Execution> {
        Some(Isolated::once(self.options.child_target.as_ref()?, request))
    }
}
