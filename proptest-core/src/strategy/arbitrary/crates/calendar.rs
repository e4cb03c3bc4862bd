//! Draws dates, times of day and UTC offsets as plain numbers. The `Arbitrary` impls for `chrono`
//! and `jiff` both build on these, so they make the same choices.

use std::ops::RangeInclusive;

use crate::source::Source;
use crate::strategy::arbitrary::time::{DAY, number, usual_day, usual_time_of_day};

/// Draws a date within `range`, as a number of days since 1970-01-01.
pub(super) fn day(source: &mut Source, range: RangeInclusive<i128>) -> i128 {
    number(source, range, usual_day)
}

/// Draws a time of day, as a number of nanoseconds since midnight.
pub(super) fn time_of_day(source: &mut Source) -> i128 {
    number(source, 0..=DAY - 1, usual_time_of_day)
}

/// Draws a UTC offset in seconds east, of at most `limit` in either direction. Most offsets are
/// whole hours, and most others are quarters of an hour.
pub(super) fn offset(source: &mut Source, limit: i32) -> i32 {
    let seconds =
        number(source, (-limit).into()..=limit.into(), |sampler| match sampler.below(6) {
            0 => 0,
            1 => sampler.within(-48..=56) * 900,
            _ => sampler.within(-12..=14) * 3600,
        });
    seconds as i32
}
