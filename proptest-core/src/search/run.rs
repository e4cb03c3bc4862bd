//! What explorers know of the run that they serve.

use super::corpus::Corpus;
use super::plan::Plan;
use crate::random::CaseSeed;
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
    /// One that waits for the end, so that it hides no counterexample.
    pub(super) late_abort: Option<Abort>,
}

impl Run {
    pub(super) fn new(plan: Plan) -> Self {
        let (mut report, index) = (Report::new(plan.seed), plan.shard.first);
        report.classes.unreached = plan.covers.to_vec();
        report.name = plan.name.clone();
        Self { plan, report, corpus: Corpus::default(), index, late_abort: None }
    }

    #[inline(always)]
    pub(super) fn next_seed(&mut self) -> CaseSeed {
        let seed = self.plan.case(self.index);
        self.index = self.index.wrapping_add(self.plan.shard.count);
        seed
    }
}
