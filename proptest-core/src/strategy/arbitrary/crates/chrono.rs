//! `Arbitrary` for the dates, times and durations of the `chrono` crate.

use chrono::{DateTime, Datelike, Days, FixedOffset, IsoWeek, Month, Months, NaiveDate};
use chrono::{NaiveDateTime, NaiveTime, TimeDelta, TimeZone, Utc, Weekday};

use super::calendar;
use crate::generate::Odds;
use crate::source::{Reject, Source};
use crate::strategy::arbitrary::time::{self, DAY, SECOND};
use crate::strategy::arbitrary::{Arbitrary, by_conversion, by_strategy};
use crate::strategy::{Just, Strategy, select};

/// The day number of 1970-01-01 in chrono's count, where 0001-01-01 is day 1.
const EPOCH: i32 = 719_163;

fn day_of(date: NaiveDate) -> i128 {
    (date.num_days_from_ce() - EPOCH).into()
}

fn date(day: i128) -> NaiveDate {
    NaiveDate::from_num_days_from_ce_opt(day as i32 + EPOCH).expect("the day is in range")
}

/// Converts `nanoseconds` since midnight to a time of day. Now and then it gives the leap second of
/// that minute instead.
fn time_or_leap(source: &mut Source, nanoseconds: i128) -> Result<NaiveTime, Reject> {
    let second = (nanoseconds / SECOND) as u32;
    let fraction = (nanoseconds % SECOND) as u32;
    source.alternative(Odds::Weighted(&[31, 1]), |_, index| {
        let (second, fraction) = match index {
            0 => (second, fraction),
            _ => (second / 60 * 60 + 59, fraction + SECOND as u32),
        };
        let time = NaiveTime::from_num_seconds_from_midnight_opt(second, fraction);
        Ok(time.expect("the time is within a day"))
    })
}

impl Arbitrary for NaiveDate {
    fn arbitrary(source: &mut Source) -> Result<Self, Reject> {
        Ok(date(calendar::day(source, day_of(Self::MIN)..=day_of(Self::MAX))))
    }
}

impl Arbitrary for NaiveTime {
    fn arbitrary(source: &mut Source) -> Result<Self, Reject> {
        let nanoseconds = calendar::time_of_day(source);
        time_or_leap(source, nanoseconds)
    }
}

impl Arbitrary for NaiveDateTime {
    fn arbitrary(source: &mut Source) -> Result<Self, Reject> {
        let range = day_of(NaiveDate::MIN) * DAY..=(day_of(NaiveDate::MAX) + 1) * DAY - 1;
        let moment = time::moment(source, range);
        Ok(date(moment.div_euclid(DAY)).and_time(time_or_leap(source, moment.rem_euclid(DAY))?))
    }
}

impl Arbitrary for FixedOffset {
    fn arbitrary(source: &mut Source) -> Result<Self, Reject> {
        Ok(Self::east_opt(calendar::offset(source, 86_399)).expect("the offset is under a day"))
    }
}

impl Arbitrary for TimeDelta {
    fn arbitrary(source: &mut Source) -> Result<Self, Reject> {
        let limit = i128::from(Self::MAX.num_milliseconds()) * 1_000_000;
        let length = time::length(source, -limit..=limit);
        let delta = Self::new(length.div_euclid(SECOND) as i64, length.rem_euclid(SECOND) as u32);
        Ok(delta.expect("the length is in range"))
    }
}

by_conversion! {
    [Z: Arbitrary + TimeZone] DateTime<Z>: (NaiveDateTime, Z) =>
        |(utc, zone)| zone.from_utc_datetime(&utc);
    [] IsoWeek: NaiveDate => |date| date.iso_week();
    [] Days: u64 => Self::new;
    [] Months: u32 => Self::new;
}

by_strategy! {
    [] Utc => Just(Utc);
    [] Weekday =>
        select([Self::Mon, Self::Tue, Self::Wed, Self::Thu, Self::Fri, Self::Sat, Self::Sun]);
    [] Month => (1..=12u8).prop_map(|month| Self::try_from(month).expect("there are 12 months"));
}
