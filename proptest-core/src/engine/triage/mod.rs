//! From failing cases to those that are shown: save, confirm, shrink, explain, and run once more.

mod explain;
mod finding;
mod lab;
mod minimize;

use crate::engine::case::marks::Threads;
use crate::engine::execute::{Execution, Executor, Request};
use crate::panics::LastWords;
use crate::report::{Origin, Report};
use crate::source::Guide;
use finding::Finding;
pub(crate) use lab::Policy;
use lab::{Clues, Lab, Suspect};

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
        self.all.len() >= self.policy.max_failures
            || self.clues.is_entangled
            || self.all.iter().any(Finding::has_leaked)
    }

    /// Takes a case that has passed, to tell later whether anything still does.
    #[inline(always)]
    pub fn offer_pass(&mut self, request: impl FnOnce() -> Request) {
        if let control @ None = &mut self.clues.control {
            *control = Some(request());
        }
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
        let suspect = Suspect::new(fault, origin, &first.marks);
        self.clues.is_entangled |= first.marks.threads == Threads::Entangled;
        let lab = &mut Lab { executor, report, policy: &self.policy, clues: &mut self.clues };
        if let Some(last) = self.all.last_mut().filter(|_| !suspect.is_race && !first.is_blank()) {
            let is_own = lab.recurs_afresh(&suspect, Guide::Values(first.values.clone()));
            if is_own.map(|is_own| !is_own).or_else(|| lab.control_fails()) == Some(true) {
                return last.blame();
            }
        }
        self.last_words.add(&suspect.fault.panic);
        lab.clues.known.push(suspect.fault.clone());
        self.all.push(Finding::confirm(lab, suspect, first));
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
        let lab = &mut Lab { executor, report, policy: &self.policy, clues: &mut self.clues };
        self.all.sort_by(|a, b| a.simplest().simplicity(b.simplest()));
        let count = self.all.len();
        for (nth, finding) in (1..).zip(self.all) {
            let failure = finding.show(lab, (count > 1).then_some(nth));
            lab.report.failures.push(failure);
        }
        // The others may come of what a failing case left behind, which a new process can tell.
        let has_leaked = lab.report.failures.iter().any(|failure| failure.leak.is_some());
        for (case, origin) in std::mem::take(&mut lab.clues.met) {
            let Some(fault) = case.fault().cloned() else { continue };
            let suspect = Suspect::new(fault, origin, &case.marks);
            if lab.recurs_afresh(&suspect, Guide::Values(case.values)).unwrap_or(!has_leaked) {
                lab.report.unshrunk.push(suspect.fault.panic);
            }
        }
    }
}
