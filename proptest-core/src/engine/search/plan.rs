//! The options of a run, with nothing left open.

use std::time::Duration;

use forall_protocol::shard::Shard;

use crate::engine::triage::Policy;
use crate::generate::{CaseSeed, MAX_SIZE};
use crate::regressions::Store;
use crate::report::Cover;

pub(crate) struct Plan {
    /// That of its test.
    pub name: Option<String>,
    /// For the whole run, of which a shard does its part.
    pub cases: u64,
    /// Whether the user gave that number. Then it holds even if the whole domain is smaller.
    pub is_count_given: bool,
    /// If there is one, it ends the run, and `cases` only says how fast sizes grow.
    pub time: Option<Duration>,
    pub is_exhaustive: bool,
    pub preemptions: Option<usize>,
    /// So many cases may be rejected, however few are valid.
    pub rejections: u64,
    pub shard: Shard,
    pub seed: u64,
    pub examples: usize,
    pub covers: &'static [Cover],
    /// Those whose cases are replayed too, and that gain none, such as a fuzzer's.
    pub other_stores: Vec<Store>,
    pub triage: Policy,
}

impl Plan {
    /// Of an enumerated schedule.
    pub fn most_preemptions(&self) -> usize {
        self.preemptions.unwrap_or(2)
    }

    /// Sizes grow over the planned cases, and start again if the run goes on.
    #[inline(always)]
    pub fn case(&self, index: u64) -> CaseSeed {
        let step = if index < self.cases { index } else { index % self.cases };
        let size = match self.cases - 1 {
            0 => MAX_SIZE,
            last => (step.wrapping_mul(MAX_SIZE as u64) / last) as usize,
        };
        CaseSeed::new(self.seed, index, size)
    }
}
