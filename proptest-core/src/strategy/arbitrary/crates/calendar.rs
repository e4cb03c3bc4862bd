//! The choices behind dates, times of day and offsets, which are the same for every crate.

use std::ops::RangeInclusive;

use crate::source::Source;
use crate::strategy::arbitrary::time::{DAY, number, usual_day, usual_time_of_day};

/// Days since 1970.
pub(super) fn day(source: &mut Source, range: RangeInclusive<i128>) -> i128 {
    number(source, range, usual_day)
}

/// Nanoseconds since midnight.
pub(super) fn time_of_day(source: &mut Source) -> i128 {
    number(source, 0..=DAY - 1, usual_time_of_day)
}

/// Seconds east of UTC, up to `limit` either way: mostly whole hours, or else quarters.
pub(super) fn offset(source: &mut Source, limit: i32) -> i32 {
    let seconds =
        number(source, (-limit).into()..=limit.into(), |sampler| match sampler.below(6) {
            0 => 0,
            1 => sampler.within(-48..=56) * 900,
            _ => sampler.within(-12..=14) * 3600,
        });
    seconds as i32
}
