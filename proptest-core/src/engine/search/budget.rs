//! Decides how many cases a run has, and which cases count towards that number.

use std::time::Duration;

use super::plan::Plan;
use crate::engine::case::Repeats;
use crate::generate::ScheduleStats;
use crate::platform::Instant;

/// After this many repeated cases in a row, the domain is taken to have no new cases left, and
/// repeats count like any other case.
const MAX_REPEATS_IN_A_ROW: u64 = 200;
/// Some repeated cases run the body without counting. Once there have been this many of them for each
/// case in the budget, repeats count, so that the run's time stays bounded.
const UNCOUNTED_RUNS_PER_CASE: u64 = 4;
/// If some filter or draw has yet to give a value when the budget ends, the run is extended by this
/// many cases at a time, to tell a rare value from an impossible one.
const EXTENSION_STEP: u64 = 32;
/// An extended run stops at this multiple of its budget, or at [`MIN_EXTENDED_CASES`] if that is more.
const MAX_EXTENSION_FACTOR: u64 = 8;
/// An extended run may always go on up to this many cases, however small its budget.
const MIN_EXTENDED_CASES: u64 = 2000;
/// Short executions of scheduled threads are cheap, so their default budget is multiplied by this
/// number divided by their steps, and by at most [`MAX_SCHEDULE_FACTOR`].
const SCHEDULE_STEPS_PER_CASE: u64 = 2048;
/// The largest factor by which scheduled threads multiply the default number of cases.
const MAX_SCHEDULE_FACTOR: u64 = 8;

/// The number of cases, or the time, after which random generation ends.
pub(super) struct Budget {
    /// The number of valid cases that the run must have.
    cases: u64,
    /// The larger number of cases that a run with scheduled threads gets, or 0 for other runs.
    cases_with_threads: u64,
    /// The number of cases past which the run is not extended.
    max_cases: u64,
    /// When the run began and how long it is to last, if it has a time budget.
    time: Option<(Instant, Duration)>,
    /// Whether repeated cases count. They do under a time budget, and when `cover!` needs to see how
    /// common each kind of case is.
    pub repeats: Repeats,
    /// The number of repeated cases that have been left out of the count.
    pub repeat_count: u64,
    /// The number of uncounted repeats that ran the body.
    uncounted_runs: u64,
    /// The number of repeats since the last case that counted.
    repeats_in_a_row: u64,
    /// The run's number of cases at the time of the latest repeat.
    cases_at_last_repeat: u64,
}

impl Budget {
    pub fn new(plan: &Plan) -> Self {
        let cases = if plan.time.is_some() { 1 } else { plan.shard.share(plan.cases) };
        let skips_repeats = plan.time.is_none() && plan.covers.is_empty();
        Self {
            cases,
            cases_with_threads: 0,
            max_cases: cases.saturating_mul(MAX_EXTENSION_FACTOR).max(MIN_EXTENDED_CASES),
            time: plan.time.map(|time| (Instant::now(), time)),
            repeats: if skips_repeats { Repeats::Skip } else { Repeats::Run },
            repeat_count: 0,
            uncounted_runs: 0,
            repeats_in_a_row: 0,
            cases_at_last_repeat: 0,
        }
    }

    /// Whether a run that has had `cases` valid cases is long enough.
    #[inline(always)]
    pub fn is_spent(&self, cases: u64) -> bool {
        cases >= self.cases
            && cases >= self.cases_with_threads
            && !matches!(self.time, Some((start, time)) if start.elapsed() < time)
    }

    /// The number of further cases that a run with `cases` valid ones is sure to want, unless its time is up first.
    pub fn cases_left(&self, cases: u64) -> u64 {
        if self.time.is_some() { u64::MAX } else { self.cases.saturating_sub(cases) }
    }

    /// Notes a repeated case, which came after `cases` valid ones. `has_run` is true if its body ran.
    pub fn count_repeat(&mut self, cases: u64, has_run: bool) {
        self.repeat_count += 1;
        self.uncounted_runs += u64::from(has_run);
        if self.cases_at_last_repeat != cases {
            self.cases_at_last_repeat = cases;
            self.repeats_in_a_row = 0;
        }
        self.repeats_in_a_row += 1;
        if self.repeats_in_a_row == MAX_REPEATS_IN_A_ROW
            || self.uncounted_runs / UNCOUNTED_RUNS_PER_CASE >= self.cases
        {
            self.repeats = Repeats::Run;
        }
    }

    /// Raises the default budget for a property with scheduled threads. A race needs the right
    /// schedule as well as the right values, and most schedules are cheap to run.
    pub fn allow_for_threads(&mut self, plan: &Plan, schedule_stats: &ScheduleStats) {
        if !plan.is_count_given && plan.time.is_none() {
            let steps: u64 = schedule_stats.steps.into_iter().map(u64::from).sum();
            let factor = (SCHEDULE_STEPS_PER_CASE / steps.max(1)).clamp(1, MAX_SCHEDULE_FACTOR);
            self.cases_with_threads = plan.shard.share(plan.cases).saturating_mul(factor);
        }
    }

    /// Notes that every case of the domain has run. The run then ends, unless the user asked for a
    /// number of cases: repeats can still expose what is not a choice, such as a hash map's order.
    pub fn exhaust(&mut self, plan: &Plan) {
        self.repeats = Repeats::Run;
        self.max_cases = 0;
        if plan.is_exhaustive || !plan.is_count_given {
            self.cases = 0;
            self.cases_with_threads = 0;
        }
    }

    /// Extends the budget a little past the `cases` that have run. Returns false if the run has been
    /// extended as far as it may be.
    pub fn extend(&mut self, cases: u64) -> bool {
        self.cases = cases + EXTENSION_STEP;
        cases < self.max_cases
    }
}
