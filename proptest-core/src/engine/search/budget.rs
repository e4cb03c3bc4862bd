//! How many cases a run is to have, and which of them count.

use std::time::{Duration, Instant};

use super::plan::Plan;
use crate::engine::execute::Repeats;
use crate::generate::Pace;

/// After so many repeats in a row, the domain is taken to have nothing new.
const MOST_REPEATS: u64 = 200;
/// For each case of the budget, how many repeats may take the time of the body without counting.
const RERUNS_PER_CASE: u64 = 4;
/// A run that is in doubt goes on by steps of so many cases, up to so many times its own or so many.
const STEP: u64 = 32;
const OVERTIME: (u64, u64) = (8, 2000);
/// Scheduled threads get up to so many times the default number of cases, if that makes no more steps than
/// so many in each case of the default number would.
const SCHEDULES: (u64, u64) = (8, 2048);

pub(super) struct Budget {
    cases: u64,
    /// If that is more.
    for_threads: u64,
    most_cases: u64,
    time: Option<(Instant, Duration)>,
    /// They do not count, unless `cover!` needs to see how common each case is.
    pub repeats: Repeats,
    pub repeat_count: u64,
    /// How many of those ran the body.
    reruns: u64,
    /// How many came in a row, and after how many cases.
    streak: (u64, u64),
}

impl Budget {
    pub fn new(plan: &Plan) -> Self {
        let cases = if plan.time.is_some() { 1 } else { plan.shard.share(plan.cases) };
        let is_distinct = plan.time.is_none() && plan.covers.is_empty();
        Self {
            cases,
            for_threads: 0,
            most_cases: cases.saturating_mul(OVERTIME.0).max(OVERTIME.1),
            time: plan.time.map(|time| (Instant::now(), time)),
            repeats: if is_distinct { Repeats::Skip } else { Repeats::Run },
            repeat_count: 0,
            reruns: 0,
            streak: (0, 0),
        }
    }

    #[inline(always)]
    pub fn is_spent(&self, cases: u64) -> bool {
        cases >= self.cases
            && cases >= self.for_threads
            && !matches!(self.time, Some((start, time)) if start.elapsed() < time)
    }

    pub fn count_repeat(&mut self, cases: u64, has_run: bool) {
        self.repeat_count += 1;
        self.reruns += has_run as u64;
        self.streak = (if self.streak.1 == cases { self.streak.0 + 1 } else { 1 }, cases);
        if self.streak.0 == MOST_REPEATS || self.reruns / RERUNS_PER_CASE >= self.cases {
            self.repeats = Repeats::Run;
        }
    }

    /// A schedule is one more thing that must be right in a case, and most are cheap.
    pub fn allow_for_threads(&mut self, plan: &Plan, pace: &Pace) {
        if !plan.is_count_given && plan.time.is_none() {
            let steps: u64 = pace.steps.into_iter().map(u64::from).sum();
            let factor = (SCHEDULES.1 / steps.max(1)).clamp(1, SCHEDULES.0);
            self.for_threads = plan.shard.share(plan.cases).saturating_mul(factor);
        }
    }

    /// Every case has run. More can only tell of what is no choice, such as the order of a hash map.
    pub fn exhaust(&mut self, plan: &Plan) {
        (self.repeats, self.most_cases) = (Repeats::Run, 0);
        if plan.is_exhaustive || !plan.is_count_given {
            (self.cases, self.for_threads) = (0, 0);
        }
    }

    /// Adds some cases to the `cases` that have run, and says whether it may.
    pub fn extend(&mut self, cases: u64) -> bool {
        self.cases = cases + STEP;
        cases < self.most_cases
    }
}
