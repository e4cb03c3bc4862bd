//! Decides whether a run needs the search for valid cases. It sees only the random cases that were not
//! simply valid, so a run that rejects nothing never calls it.

use super::ValidSearch;
use super::pool::Pool;
use crate::engine::case::Status;
use crate::engine::execute::Execution;

/// Nothing is measured until this many cases have been rejected, or have had a large value refused.
const MIN_SETBACKS: u64 = 12;
/// The number of random cases whose sizes are measured.
const MEASURED_CASES: u32 = 32;
/// With this many rejected cases for each valid one, edits are tried whatever the sizes are.
const HOPELESS_REJECTIONS: u64 = 30;
/// Edits are tried if a filter has refused a far larger value than it accepted in one of this many cases.
const FILTERED_ONE_IN: u64 = 8;

/// The numbers of a run's cases so far that were valid and that were rejected.
#[derive(Clone, Copy, Default)]
pub(in crate::engine::search::explore) struct CaseCounts {
    pub valid: u64,
    pub rejected: u64,
}

/// Watches how often random cases are rejected, and whether the valid ones are much the smaller.
#[derive(Default)]
pub(in crate::engine::search::explore) struct RejectionWatch {
    /// The number of cases in which a filter refused a far larger value than it accepted.
    filtered: u64,
    /// The number of setbacks at which the next measurement may begin.
    next_look: u64,
    measurement: Option<Measurement>,
}

#[derive(Default)]
struct Measurement {
    pool: Pool,
    valid: Sizes,
    rejected: Sizes,
}

/// The sizes of some cases, on a logarithmic scale so that a few huge ones do not decide their mean.
#[derive(Default)]
struct Sizes {
    count: u32,
    sum_of_logs: f64,
}

impl Sizes {
    fn mean_log(&self) -> f64 {
        self.sum_of_logs / f64::from(self.count)
    }
}

impl RejectionWatch {
    /// Whether the next random case is to be measured, and so needs a recording.
    pub fn is_measuring(&self) -> bool {
        self.measurement.is_some()
    }

    /// Takes the result of a random case that `counts` does not include yet. Returns the search for valid
    /// cases if that is to begin now.
    pub fn learn(&mut self, execution: &Execution, counts: CaseCounts) -> Option<ValidSearch> {
        self.filtered += u64::from(execution.annotations.has_refused_larger);
        let setbacks = counts.rejected + self.filtered;
        let is_filtered = FILTERED_ONE_IN * self.filtered >= counts.valid.max(1);
        let Some(Measurement { pool, valid, rejected }) = &mut self.measurement else {
            let is_common = is_filtered || 4 * setbacks >= counts.valid + counts.rejected;
            if is_common && setbacks >= self.next_look.max(MIN_SETBACKS) {
                self.measurement = Some(Measurement::default());
            }
            return None;
        };
        pool.add_random(execution);
        let sizes = if matches!(execution.status, Status::Rejected(_)) {
            &mut *rejected
        } else {
            &mut *valid
        };
        sizes.count += 1;
        sizes.sum_of_logs += (execution.recording.len() as f64).log2();
        if valid.count + rejected.count < MEASURED_CASES {
            return None;
        }
        let is_needed = rejected.count >= MEASURED_CASES / 8
            && rejected.mean_log() >= valid.mean_log() + 1.0
            || is_filtered
            || counts.rejected >= HOPELESS_REJECTIONS * (counts.valid + 1);
        self.next_look = 3 * setbacks;
        self.measurement
            .take()
            .filter(|_| is_needed)
            .map(|measured| ValidSearch::new(measured.pool))
    }
}
