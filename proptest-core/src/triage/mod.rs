//! From a failing case to the one that is shown: save, confirm, shrink, explain, and run once more.

mod explain;
mod finding;
mod minimize;

use crate::case::Fault;
use crate::execute::{Execution, Executor, Purpose, Request};
use crate::report::{Origin, Report};
use crate::saved::Store;
use crate::source::{Input, Keep};
use finding::Finding;

/// What is done with failures.
pub(crate) struct Policy {
    pub shrink_budget: u64,
    /// Whether to look for the values that do not matter.
    pub explains: bool,
    pub store: Option<Store>,
}

/// The counterexamples of a run.
#[derive(Default)]
pub(crate) struct Findings(Vec<Finding>);

/// What the steps of triage work with.
pub(crate) struct Triage<'a> {
    pub executor: &'a mut dyn Executor,
    pub policy: &'a Policy,
    pub report: &'a mut Report,
}

/// A failure that is being looked into.
struct Suspect {
    fault: Fault,
    origin: Origin,
    /// Whether it ran threads. A race is a failure though it does not always show.
    is_race: bool,
}

impl Suspect {
    fn request(&self, input: impl Into<Input>, purpose: Purpose) -> Request {
        Request { example: self.origin.example(), ..Request::new(input, Keep::Tree, purpose) }
    }
}

impl Findings {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, triage: &mut Triage<'_>, first: Execution, origin: Origin) {
        self.0.push(Finding::confirm(triage, first, origin));
    }

    pub fn conclude(self, triage: &mut Triage<'_>) {
        for mut finding in self.0 {
            finding.shrink(triage);
            triage.report.failure = Some(finding.show(triage));
        }
    }
}
