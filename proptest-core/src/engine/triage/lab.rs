//! Where the cases of triage run, and what they happen to show on the way.

use std::time::Duration;

use crate::engine::case::marks::{Marks, Threads};
use crate::engine::case::{Fault, Verdict};
use crate::engine::execute::isolate::{Assignment, Isolated};
use crate::engine::execute::{Execution, Executor, Purpose, Request};
use crate::generate::Pace;
use crate::regressions::Store;
use crate::report::{Origin, Report, Way};
use crate::shrink::Goal;
use crate::source::{Guide, Input, Keep};

/// What is done with failures.
#[derive(Clone)]
pub(crate) struct Policy {
    pub max_failures: usize,
    pub shrink_budget: u64,
    pub shrink_time: Option<Duration>,
    /// Whether to look for the values that do not matter.
    pub explains: bool,
    pub store: Option<Store>,
    /// How to reach the property in a new process, which no earlier case has touched.
    pub fresh: Option<Assignment>,
}

/// A failure that is being looked into.
pub(super) struct Suspect {
    pub fault: Fault,
    pub origin: Origin,
    /// Whether it ran threads. A race is a failure though it does not always show.
    pub is_race: bool,
    pub pace: Pace,
}

impl Suspect {
    pub fn new(fault: Fault, origin: Origin, marks: &Marks) -> Self {
        Self { fault, origin, is_race: marks.is_race(), pace: marks.pace }
    }

    pub fn request(&self, input: impl Into<Input>, purpose: Purpose) -> Request {
        Request { example: self.origin.example(), ..Request::new(input, Keep::Tree, purpose) }
    }
}

#[derive(Default)]
pub(super) struct Clues {
    /// The faults that are findings, and the first case of each other one.
    pub known: Vec<Fault>,
    pub met: Vec<(Execution, Origin)>,
    /// A case that has passed.
    pub control: Option<Request>,
    /// Whether one has passed since the last that failed as its suspect does.
    pub has_passed: bool,
    /// Whether each case needs a process of its own, for what scheduled threads leave behind.
    pub is_entangled: bool,
}

impl Clues {
    pub fn knows(&self, fault: &Fault) -> bool {
        self.known.iter().any(|known| known.is_like(fault))
    }
}

pub(super) struct Lab<'a> {
    pub executor: &'a mut dyn Executor,
    pub report: &'a mut Report,
    pub policy: &'a Policy,
    pub clues: &'a mut Clues,
}

impl Lab<'_> {
    pub fn run(&mut self, request: Request) -> Execution {
        let execution = match self.policy.fresh.as_ref().filter(|_| self.clues.is_entangled) {
            Some(assignment) => Isolated::once(assignment, request),
            None => self.executor.run(request),
        };
        self.clues.is_entangled |= execution.marks.threads == Threads::Entangled;
        execution
    }

    /// Runs a case near a suspect, and keeps it if it fails in a new way.
    pub fn try_near(
        &mut self,
        suspect: &Suspect,
        input: impl Into<Input>,
        purpose: Purpose,
    ) -> Execution {
        let is_probe = matches!(&purpose, Purpose::Shrink(bar, _) if bar.goal == Goal::Probe);
        let execution = self.run(suspect.request(input, purpose));
        let clues = &mut *self.clues;
        let is_met = |fault| {
            clues.met.iter().any(|(met, _)| met.fault().is_some_and(|it| it.is_like(fault)))
        };
        match &execution.verdict {
            Verdict::Passed => {
                clues.has_passed = true;
                let nodes = || Guide::Tree(execution.recording.nodes.clone());
                clues.control.get_or_insert_with(|| suspect.request(nodes(), Purpose::Confirm));
            }
            Verdict::Failed(fault) if fault.is_like(&suspect.fault) => clues.has_passed &= is_probe,
            Verdict::Failed(fault) if !clues.knows(fault) && !is_met(fault) => {
                let origin =
                    suspect.origin.example().map_or(Origin::Generated(Way::Met), Origin::Example);
                clues.met.push((execution.clone(), origin));
            }
            _ => {}
        }
        execution
    }

    /// Whether a case that has passed fails now, if any has passed.
    pub fn control_fails(&mut self) -> Option<bool> {
        let control = Request { purpose: Purpose::Confirm, ..self.clues.control.clone()? };
        Some(self.run(control).fault().is_some())
    }

    /// Whether a case fails in a new process too, if one can tell.
    pub fn recurs_afresh(&self, suspect: &Suspect, guide: Guide) -> Option<bool> {
        match self.afresh(suspect.request(guide, Purpose::Confirm))?.verdict {
            Verdict::Failed(fault) => Some(fault.is_like(&suspect.fault)),
            Verdict::Passed | Verdict::Rejected(_) => Some(false),
            _ => None,
        }
    }

    /// Runs a case in a new process, if the test can have one.
    pub fn afresh(&self, request: Request) -> Option<Execution> {
        Some(Isolated::once(self.policy.fresh.as_ref()?, request))
    }
}
