//! `Arbitrary` for the dates, times, zones and durations of the `jiff` crate.

use jiff::civil::{Date, DateTime, ISOWeekDate, Time, Weekday};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Span, Timestamp, Zoned};

use super::calendar;
use crate::choice::{Domain, Kind};
use crate::generate::Odds;
use crate::source::{Reject, Source};
use crate::strategy::Strategy;
use crate::strategy::arbitrary::time::{self, DAY, SECOND};
use crate::strategy::arbitrary::{Arbitrary, by_conversion, by_strategy};

const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);

/// Time zones with daylight saving time, written as POSIX rules so that they need no database.
/// Their clocks change by an hour (one zone in the west, one in the east), by half an hour, and at
/// midnight. Saved cases hold an index into this list, so only append to it.
const RULES: [&str; 4] = [
    "EST5EDT,M3.2.0,M11.1.0",
    "CET-1CEST,M3.5.0,M10.5.0/3",
    "<+1030>-10:30<+11>-11,M10.1.0,M4.1.0",
    "CST5CDT,M3.2.0/0,M11.1.0/1",
];

type SetUnit = fn(Span, i64) -> Span;

/// Each unit of jiff's `Span`, with the greatest amount of that unit that a span may hold.
const UNITS: [(SetUnit, i64); 10] = [
    (Span::years, 19_998),
    (Span::months, 239_976),
    (Span::weeks, 1_043_497),
    (Span::days, 7_304_484),
    (Span::hours, 175_307_616),
    (Span::minutes, 10_518_456_960),
    (Span::seconds, 631_107_417_600),
    (Span::milliseconds, 631_107_417_600_000),
    (Span::microseconds, 631_107_417_600_000_000),
    (Span::nanoseconds, i64::MAX),
];

fn duration(nanoseconds: i128) -> SignedDuration {
    SignedDuration::new((nanoseconds / SECOND) as i64, (nanoseconds % SECOND) as i32)
}

fn moment_of(civil: DateTime) -> i128 {
    civil.duration_since(EPOCH).as_nanos()
}

fn civil(moment: i128) -> DateTime {
    EPOCH.checked_add(duration(moment)).expect("the moment is in range")
}

impl Arbitrary for Timestamp {
    fn arbitrary(source: &mut Source) -> Result<Self, Reject> {
        let moment = time::moment(source, Self::MIN.as_nanosecond()..=Self::MAX.as_nanosecond());
        Ok(Self::from_nanosecond(moment).expect("the moment is in range"))
    }
}

impl Arbitrary for DateTime {
    fn arbitrary(source: &mut Source) -> Result<Self, Reject> {
        Ok(civil(time::moment(source, moment_of(Self::MIN)..=moment_of(Self::MAX))))
    }
}

impl Arbitrary for Date {
    fn arbitrary(source: &mut Source) -> Result<Self, Reject> {
        let days = moment_of(DateTime::MIN) / DAY..=moment_of(DateTime::MAX) / DAY;
        Ok(civil(calendar::day(source, days) * DAY).date())
    }
}

impl Arbitrary for Time {
    fn arbitrary(source: &mut Source) -> Result<Self, Reject> {
        Ok(civil(calendar::time_of_day(source)).time())
    }
}

impl Arbitrary for SignedDuration {
    fn arbitrary(source: &mut Source) -> Result<Self, Reject> {
        Ok(duration(time::length(source, Self::MIN.as_nanos()..=Self::MAX.as_nanos())))
    }
}

impl Arbitrary for Span {
    fn arbitrary(source: &mut Source) -> Result<Self, Reject> {
        let mut span = Self::new();
        for (set, limit) in UNITS {
            let counts = Domain { kind: Kind::Unsigned, min: 0, max: limit.into() };
            let count = source.choose_usually(&counts, &|sampler| match sampler.below(32) {
                0 => None,
                1..9 => Some(sampler.within(1..=100)),
                _ => Some(0),
            });
            span = set(span, count as i64);
        }
        Ok(if bool::arbitrary(source)? { span.negate() } else { span })
    }
}

impl Arbitrary for Offset {
    fn arbitrary(source: &mut Source) -> Result<Self, Reject> {
        let seconds = calendar::offset(source, Self::MAX.seconds());
        Ok(Self::from_seconds(seconds).expect("the offset is in range"))
    }
}

impl Arbitrary for TimeZone {
    fn arbitrary(source: &mut Source) -> Result<Self, Reject> {
        source.alternative(Odds::Weighted(&[2, 1]), |source, index| match index {
            0 => Offset::arbitrary(source).map(Self::fixed),
            _ => Ok(Self::posix(RULES[source.index(RULES.len())]).expect("the rule is valid")),
        })
    }
}

by_conversion! {
    [] Zoned: (Timestamp, TimeZone) => |(timestamp, zone)| Self::new(timestamp, zone);
    [] ISOWeekDate: Date => Date::iso_week_date;
}

by_strategy! {
    [] Weekday => (0..7).prop_map(|days: i64| Self::Monday.wrapping_add(days));
}
