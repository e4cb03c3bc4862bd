//! Shares the time of a fuzzing run among its properties, in favour of those that keep finding coverage.

use std::time::Duration;

use forall_protocol::fuzz::{Progress, TimeSlice};

use crate::report::fuzzing::{FuzzedProperty, State};

/// The shortest time slice that is worth starting a worker for.
const MIN_SLICE: Duration = Duration::from_millis(10);
/// The longest that a property's first time slice may be. Each slice starts by replaying the corpus,
/// so later ones are longer.
const MAX_FIRST_SLICE: Duration = Duration::from_secs(2);
/// The longest that any time slice may be.
const MAX_SLICE: Duration = Duration::from_secs(60);
/// A property that keeps finding new coverage gets up to this many times the time of one that has stalled.
const PROGRESS_BONUS: u32 = 8;

/// The progress of every property, from which the next time slice is chosen.
pub struct Schedule {
    pub entries: Vec<Entry>,
    /// The time of all jobs together in the current round, or `None` if it has no limit.
    pub budget: Option<Duration>,
}

/// The progress of one property.
#[derive(Default)]
pub struct Entry {
    pub results: FuzzedProperty,
    /// The number of time slices that the property has been given.
    slices: u64,
    /// The total length of the property's slices that are running now.
    pub running: Duration,
    /// The index of the slice whose worker is shrinking a failure of the property, if one is.
    pub shrinking_slice: Option<u64>,
}

/// A time slice, and the index of the property that gets it.
#[derive(Clone, Copy)]
pub struct ScheduledSlice {
    pub property: usize,
    pub slice: TimeSlice,
}

impl Entry {
    /// Whether the property may be given more time slices, because no failure of it has been found.
    pub fn is_open(&self) -> bool {
        self.results.state == State::Passing && self.shrinking_slice.is_none()
    }

    /// Adds what a worker has done between two progress events, which came `time` apart.
    pub fn add_progress(&mut self, old: Progress, new: Progress, time: Duration) {
        let results = &mut self.results;
        results.cases += new.cases - old.cases;
        results.valid += new.valid - old.valid;
        results.time += time;
        results.kept = new.corpus_size;
        if new.finds > old.finds {
            results.last_find = results.time;
        }
        if new.edges > results.edges() {
            results.growth.push((results.time, new.edges));
        }
    }

    /// The time that counts against the property; the one with the least goes next. Time since its last
    /// find counts in full, and earlier time in part, so that the other properties do not starve.
    fn charged_time(&self) -> Duration {
        let FuzzedProperty { time, last_find, .. } = self.results;
        time - last_find + last_find / PROGRESS_BONUS + self.running
    }
}

impl Schedule {
    pub fn new(properties: impl Iterator<Item = FuzzedProperty>) -> Self {
        let entries = properties.map(|results| Entry { results, ..Entry::default() }).collect();
        Self { entries, budget: None }
    }

    /// Chooses the next time slice for a job that has `time_left`, or returns `None` if the job is done.
    /// Every property gets a first slice, even when no time is left.
    pub fn next_slice(&mut self, time_left: Duration) -> Option<ScheduledSlice> {
        let open = || self.entries.iter().enumerate().filter(|(_, entry)| entry.is_open());
        let fair_share = self.budget.unwrap_or(Duration::MAX) / open().count().max(1) as u32;
        let (property, _) = open()
            .filter(|(_, entry)| entry.slices == 0 || time_left >= MIN_SLICE)
            .min_by_key(|(_, entry)| (entry.slices > 0, entry.charged_time()))?;
        let entry = &mut self.entries[property];
        let first_length = (fair_share / 4).clamp(MIN_SLICE, MAX_FIRST_SLICE);
        let wanted = (2 * entry.results.time).min(fair_share).clamp(first_length, MAX_SLICE);
        // Another test's slow start must not shorten this property's first slice.
        let available = if entry.slices == 0 { time_left.max(first_length) } else { time_left };
        let length = wanted.min(available).max(MIN_SLICE);
        let max_length = fair_share.min(available).max(length);
        let slice = TimeSlice { index: entry.slices, length, max_length };
        entry.slices += 1;
        entry.running += length;
        Some(ScheduledSlice { property, slice })
    }

    /// Notes that a time slice has ended, and returns the entry of its property.
    pub fn end_slice(&mut self, ScheduledSlice { property, slice }: ScheduledSlice) -> &mut Entry {
        let entry = &mut self.entries[property];
        entry.running -= slice.length;
        entry.shrinking_slice.take_if(|index| *index == slice.index);
        entry
    }
}

#[cfg(test)]
mod tests {
    use proptest_core::prelude::*;

    use super::*;

    /// The time that each property gets, if those that are `fruitful` find something in every slice.
    fn shares(fruitful: &[bool], budget: Duration) -> Vec<Duration> {
        let mut schedule = Schedule::new(fruitful.iter().map(|_| FuzzedProperty::default()));
        schedule.budget = Some(budget);
        let mut time_left = budget;
        while let Some(scheduled) = schedule.next_slice(time_left) {
            let progress =
                Progress { finds: fruitful[scheduled.property].into(), ..Progress::default() };
            let length = scheduled.slice.length;
            schedule.end_slice(scheduled).add_progress(Progress::default(), progress, length);
            time_left = time_left.saturating_sub(length);
        }
        schedule.entries.iter().map(|entry| entry.results.time).collect()
    }

    #[test]
    fn each_property_has_a_slice_and_the_budget_is_spent() {
        let inputs = (vec(any::<bool>(), 1..40), 1..600_000u64);
        let report = Runner::new().seed(1).check(inputs, |(fruitful, millis)| {
            let budget = Duration::from_millis(millis);
            let shares = shares(&fruitful, budget);
            assert!(shares.iter().all(|share| !share.is_zero()));
            shares.iter().sum::<Duration>().abs_diff(budget) <= MIN_SLICE * shares.len() as u32
        });
        report.assert_passed();
    }

    #[test]
    fn time_goes_to_those_that_make_progress() {
        let shares = shares(&[false, true, false, false], Duration::from_secs(600));
        assert!(shares[1] > 4 * shares[0] && shares[0] > Duration::from_secs(10), "{shares:?}");
    }
}
