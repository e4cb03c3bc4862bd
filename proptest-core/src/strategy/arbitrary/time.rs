//! `Arbitrary` for durations and points in time, and the sampling that the date crates share. A
//! value is a single choice, a number of nanoseconds. With separate choices for seconds and
//! nanoseconds, 1.0 s could not shrink to 0.9 s.

use std::ops::RangeInclusive;
use std::time::{Duration, SystemTime};

use super::Arbitrary;
use crate::choice::{Domain, Kind};
use crate::generate::Sampler;
use crate::source::{Reject, Source};

pub(super) const SECOND: i128 = 1_000_000_000;
pub(super) const DAY: i128 = 86_400 * SECOND;
const UNITS: [i128; 8] = [1, 1000, 1_000_000, SECOND, SECOND, 60 * SECOND, 3600 * SECOND, DAY];

/// The points in time where clocks and date formats end, in seconds since 1970: the years 0, 1,
/// 1601, 1900 and 10000, and the limits of 32-bit seconds and of 64-bit nanoseconds.
const LIMITS: [i128; 11] = [
    0,
    -62_167_219_200,
    -62_135_596_800,
    -11_644_473_600,
    -2_208_988_800,
    253_402_300_800,
    i32::MIN as i128,
    i32::MAX as i128,
    u32::MAX as i128,
    i64::MIN as i128 / SECOND,
    i64::MAX as i128 / SECOND,
];

/// Draws an integer within `range`. Most values come from the sampling function `usual`; the others
/// are an end of the range, or anywhere in it.
#[inline]
pub(super) fn number(
    source: &mut Source,
    range: RangeInclusive<i128>,
    usual: impl Fn(&mut Sampler<'_>) -> i128,
) -> i128 {
    let (min, max) = range.into_inner();
    source.choose_usually(&Domain { kind: Kind::Signed, min, max }, &|sampler| match sampler
        .below(32)
    {
        0 => Some(min),
        1 => Some(max),
        2..8 => None,
        _ => Some(usual(sampler)),
    })
}

/// Draws a length of time in nanoseconds. Most are up to a thousand of some unit, such as
/// milliseconds or days.
#[inline]
pub(super) fn length(source: &mut Source, range: RangeInclusive<i128>) -> i128 {
    let is_signed = *range.start() < 0;
    number(source, range, |sampler| {
        let unit = sampler.one_of(&UNITS);
        let fraction = if sampler.one_in(4) { sampler.within(0..=unit - 1) } else { 0 };
        let length = sampler.within(0..=1000) * unit + fraction;
        if is_signed && sampler.one_in(3) { -length } else { length }
    })
}

/// Draws a point in time within `range`, as a number of nanoseconds since 1970.
#[inline]
pub(super) fn moment(source: &mut Source, range: RangeInclusive<i128>) -> i128 {
    number(source, range, |sampler| {
        if sampler.one_in(8) {
            sampler.one_of(&LIMITS) * SECOND + sampler.one_of(&[0, 0, -1, 1, -SECOND, SECOND])
        } else {
            usual_day(sampler) * DAY + usual_time_of_day(sampler)
        }
    })
}

/// Samples a date of the years 1900 to 2099, as a number of days since 1970. The end of February
/// and the end of the year come up often.
#[inline]
pub(super) fn usual_day(sampler: &mut Sampler<'_>) -> i128 {
    let leap_days_before = |year: i128| (year - 1) / 4 - (year - 1) / 100 + (year - 1) / 400;
    let year =
        if sampler.one_in(4) { sampler.within(1900..=2099) } else { sampler.within(1970..=2040) };
    let day = if sampler.one_in(5) {
        sampler.one_of(&[-1, 0, 58, 59])
    } else {
        sampler.below(366) as i128
    };
    (year - 1970) * 365 + leap_days_before(year) - leap_days_before(1970) + day
}

/// Samples a time of day in nanoseconds since midnight, rounded to a whole number of some unit.
#[inline]
pub(super) fn usual_time_of_day(sampler: &mut Sampler<'_>) -> i128 {
    let unit = sampler.one_of(&UNITS);
    sampler.within(0..=DAY / unit - 1) * unit
}

#[inline]
fn duration(nanoseconds: i128) -> Duration {
    Duration::new((nanoseconds / SECOND) as u64, (nanoseconds % SECOND) as u32)
}

impl Arbitrary for Duration {
    #[inline]
    fn arbitrary(source: &mut Source) -> Result<Self, Reject> {
        Ok(duration(length(source, 0..=Self::MAX.as_nanos() as i128)))
    }
}

impl Arbitrary for SystemTime {
    #[inline]
    fn arbitrary(source: &mut Source) -> Result<Self, Reject> {
        // The choice has the range of a Unix `SystemTime`, which is the widest of any platform.
        let range = i64::MIN as i128 * SECOND..=(i64::MAX as i128 + 1) * SECOND - 1;
        let mut nanoseconds = moment(source, range);
        loop {
            let time = match nanoseconds {
                0.. => Self::UNIX_EPOCH.checked_add(duration(nanoseconds)),
                _ => Self::UNIX_EPOCH.checked_sub(duration(-nanoseconds)),
            };
            match time {
                Some(time) => return Ok(time),
                None => nanoseconds /= 2,
            }
        }
    }
}
