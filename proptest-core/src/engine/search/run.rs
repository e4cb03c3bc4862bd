//! The state of a run that the search loop shares with its explorers.

use super::high_scores::HighScores;
use super::plan::Plan;
use super::starts::Starts;
use crate::generate::{CaseSeed, ScheduleStats};
use crate::report::{Failure, Report};

/// A reason why a run cannot continue or pass, other than a counterexample: too many rejections,
/// say, or a misused option.
pub(crate) type Abort = Box<Failure>;

/// The plan of a run and its results so far.
pub(crate) struct Run {
    pub plan: Plan,
    /// The report, which is filled in as cases run.
    pub report: Report,
    pub(super) high_scores: HighScores,
    pub starts: Starts,
    /// The number of rejected cases that were edits. They say nothing about the strategies.
    pub(super) rejected_edits: u64,
    /// True once a valid case has been an edit.
    pub(super) has_counted_edit: bool,
    /// The index of the next random case.
    pub(super) index: u64,
    /// The number of tasks and steps in the schedules of the cases so far.
    pub(super) schedule_stats: ScheduleStats,
    /// An abort that takes effect only when the run ends, so that it cannot hide a counterexample.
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
            high_scores: HighScores::default(),
            starts: Starts::default(),
            rejected_edits: 0,
            has_counted_edit: false,
            index,
            schedule_stats: ScheduleStats::UNKNOWN,
            late_abort: None,
        }
    }

    /// Reports a stale saved case, as a warning or, if the plan says so, as a failure at the end of the run.
    /// `message` identifies the case, and tells the user what to do about it.
    pub(super) fn note_stale_case(&mut self, message: String) {
        if self.plan.fails_on_stale_case && self.late_abort.is_none() {
            self.late_abort = Some(Failure::stale_case(&message));
        } else {
            self.report.warn(message);
        }
    }

    /// Notes that an edit has used up one of the run's cases. It takes the place of a random case, so that
    /// sizes still grow to their largest by the end of the run.
    pub(super) fn count_edit(&mut self) {
        self.has_counted_edit = true;
        self.index = self.index.wrapping_add(self.plan.shard.count);
    }

    /// The seeds of the next `count` random cases.
    pub(super) fn upcoming_seeds(&self, count: u64) -> Vec<CaseSeed> {
        let indices =
            (0..count).map(|nth| self.index.wrapping_add(nth.wrapping_mul(self.plan.shard.count)));
        indices
            .map(|index| CaseSeed { schedule_stats: self.schedule_stats, ..self.plan.case(index) })
            .collect()
    }

    /// Returns the seed of the next random case, and moves on to the one after it.
    #[inline(always)]
    pub(super) fn next_seed(&mut self) -> CaseSeed {
        let seed = CaseSeed { schedule_stats: self.schedule_stats, ..self.plan.case(self.index) };
        self.index = self.index.wrapping_add(self.plan.shard.count);
        seed
    }
}
