//! What explorers know of the run that they serve.

use super::corpus::Corpus;
use super::plan::Plan;
use crate::generate::{CaseSeed, Pace};
use crate::report::{Failure, Report};

/// Why a run cannot go on, or cannot pass. A counterexample is none: it is a finding.
pub(crate) type Abort = Box<Failure>;

pub(crate) struct Run {
    pub plan: Plan,
    /// So far.
    pub report: Report,
    pub(super) corpus: Corpus,
    /// That of the next random case.
    pub(super) index: u64,
    pub(super) pace: Pace,
    /// One that waits for the end, so that it hides no counterexample.
    pub(super) late_abort: Option<Abort>,
}

impl Run {
    pub(super) fn new(plan: Plan) -> Self {
        let mut report = Report::new(plan.seed);
        let index = plan.shard.first;
        report.classes.unreached = plan.covers.to_vec();
        report.name = plan.name.clone();
        Self {
            plan,
            report,
            corpus: Corpus::default(),
            index,
            pace: Pace::UNKNOWN,
            late_abort: None,
        }
    }

    /// That of the next random case.
    #[inline(always)]
    pub(super) fn seed(&self) -> CaseSeed {
        CaseSeed { pace: self.pace, ..self.plan.case(self.index) }
    }

    #[inline(always)]
    pub(super) fn next_seed(&mut self) -> CaseSeed {
        let seed = self.seed();
        self.index = self.index.wrapping_add(self.plan.shard.count);
        seed
    }
}
