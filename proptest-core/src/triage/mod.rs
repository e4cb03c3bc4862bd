//! From failing cases to those that are shown: save, confirm, shrink, explain, and run once more.

mod explain;
mod finding;
mod lab;
mod minimize;

use crate::execute::{Execution, Executor, Request};
use crate::panics::LastWords;
use crate::report::{Origin, Report};
use crate::sort::sort_by;
use finding::Finding;
pub(crate) use lab::Policy;
use lab::{Clues, Lab};

/// The distinct counterexamples of a run.
pub(crate) struct Findings {
    policy: Policy,
    all: Vec<Finding>,
    clues: Clues,
    last_words: LastWords,
}

impl Findings {
    pub fn new(policy: Policy, report: &Report) -> Self {
        let last_words = LastWords::begin(report.name.clone(), report.seed);
        Self { policy, all: Vec::new(), clues: Clues::default(), last_words }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Whether to look no further. Once state has outlived a case, what fails next says nothing.
    pub fn are_enough(&self) -> bool {
        self.all.len() >= self.policy.max_failures || self.all.iter().any(Finding::has_leaked)
    }

    /// A case that has passed, to tell later whether anything still does.
    #[inline(always)]
    pub fn control(&mut self) -> &mut Option<Request> {
        &mut self.clues.control
    }

    /// Takes a case that has failed, unless an earlier one has failed alike.
    pub fn offer(
        &mut self,
        executor: &mut dyn Executor,
        report: &mut Report,
        first: Execution,
        origin: Origin,
    ) {
        let Some(fault) = first.fault().filter(|fault| !self.clues.knows(fault)).cloned() else {
            return;
        };
        self.last_words.add(&fault.panic);
        self.clues.known.push(fault.clone());
        let lab = &mut Lab { executor, report, policy: &self.policy, clues: &mut self.clues };
        self.all.push(Finding::confirm(lab, fault, first, origin));
    }

    /// Shrinks each, takes those that it meets on the way while there is room, and reports them all.
    pub fn conclude(mut self, executor: &mut dyn Executor, report: &mut Report) {
        let mut shrunk = 0;
        while let Some(finding) = self.all.get_mut(shrunk) {
            finding.shrink(&mut Lab {
                executor,
                report,
                policy: &self.policy,
                clues: &mut self.clues,
            });
            shrunk += 1;
            while !self.are_enough() && !self.clues.met.is_empty() {
                let (execution, origin) = self.clues.met.remove(0);
                self.offer(executor, report, execution, origin);
            }
        }
        sort_by(&mut self.all, |a, b| a.simplest().simplicity(b.simplest()));
        let (lab, count) = (
            &mut Lab { executor, report, policy: &self.policy, clues: &mut self.clues },
            self.all.len(),
        );
        for (nth, finding) in (1..).zip(self.all) {
            let failure = finding.show(lab, (count > 1).then_some(nth));
            lab.report.failures.push(failure);
        }
        let met = self.clues.met.iter().filter_map(|(execution, _)| execution.fault());
        report.unshrunk = met.map(|fault| fault.panic.clone()).collect();
    }
}
