//! Tests of the default strategies for other crates' types.

#[cfg(feature = "bytes")]
mod bytes {
    use bytes::{Bytes, BytesMut};
    use proptest_core::prelude::*;

    use crate::support::*;

    #[test]
    fn buffers_shrink_as_lists_of_bytes() {
        assert_minimum(any::<Bytes>(), |bytes| bytes.len() > 1, r#"b"\0\0""#);
        assert_minimum(any::<BytesMut>(), |bytes| bytes.iter().any(|&byte| byte > 64), r#"b"A""#);
    }
}

#[cfg(feature = "chrono")]
mod chrono {
    use chrono::{DateTime, Datelike, Days, FixedOffset, IsoWeek, Month, Months, NaiveDate};
    use chrono::{NaiveDateTime, NaiveTime, TimeDelta, Timelike, Utc, Weekday};
    use proptest_core::prelude::*;

    use crate::support::*;
    use crate::values::types::{assert_often, assert_reaches, assert_simplest};

    #[test]
    fn values_reach_the_ends_of_their_types() {
        assert_reaches(&[NaiveDate::MIN, NaiveDate::MAX]);
        assert_reaches(&[NaiveDateTime::MIN, NaiveDateTime::MAX]);
        assert_reaches(&[DateTime::<Utc>::MIN_UTC, DateTime::<Utc>::MAX_UTC]);
        assert_reaches(&[TimeDelta::MIN, TimeDelta::zero(), TimeDelta::MAX]);
        assert_reaches(
            &[-86_399, 0, 3600, 86_399].map(|seconds| FixedOffset::east_opt(seconds).unwrap()),
        );
        assert_reaches(&[Weekday::Mon, Weekday::Sun]);
        assert_reaches(&[Month::January, Month::December]);
    }

    #[test]
    fn dates_are_mostly_recent_with_leap_days_and_leap_seconds() {
        assert_often::<NaiveDate>(60, |date| (1900..2100).contains(&date.year()));
        assert_often::<NaiveDate>(2, |date| (date.month(), date.day()) == (2, 28));
        assert!(share(any::<NaiveDate>(), |date| (date.month(), date.day()) == (2, 29)) > 0.005);
        assert_often::<DateTime<FixedOffset>>(55, |time| (1900..2100).contains(&time.year()));
        assert_often::<NaiveTime>(1, |time| time.nanosecond() >= 1_000_000_000);
    }

    #[test]
    fn values_shrink_towards_the_epoch() {
        assert_simplest::<(DateTime<Utc>, DateTime<FixedOffset>)>(
            "(1970-01-01T00:00:00Z, 1970-01-01T00:00:00+00:00)",
        );
        assert_simplest::<(NaiveTime, IsoWeek, Weekday, Month, Days, Months)>(
            "(00:00:00, 1970-W01, Mon, January, Days(0), Months(0))",
        );
        assert_minimum(any::<NaiveDate>(), |date| date.year() >= 2000, "2000-01-01");
        assert_minimum(any::<NaiveDateTime>(), |time| time.year() > 2037, "2038-01-01T00:00:00");
        assert_minimum(any::<NaiveTime>(), |time| time.nanosecond() > 999_999_999, "00:00:60");
    }
}

#[cfg(feature = "indexmap")]
mod indexmap {
    use indexmap::{IndexMap, IndexSet};
    use proptest_core::prelude::*;

    use crate::support::*;

    #[test]
    fn the_order_of_entries_varies_and_shrinks() {
        assert_minimum(any::<IndexSet<u8>>(), |set| !set.iter().is_sorted(), "{1, 0}");
        assert_minimum(any::<IndexMap<u8, bool>>(), |map| map.len() > 1, "{0: false, 1: false}");
    }
}

#[cfg(feature = "jiff")]
mod jiff {
    use jiff::civil::{Date, DateTime, ISOWeekDate, Time, Weekday};
    use jiff::tz::Offset;
    use jiff::{SignedDuration, Span, Timestamp, Zoned};
    use proptest_core::prelude::*;

    use crate::support::*;
    use crate::values::types::{assert_often, assert_reaches, assert_simplest};

    #[test]
    fn values_reach_the_ends_of_their_types() {
        assert_reaches(&[Timestamp::MIN, Timestamp::MAX]);
        assert_reaches(&[DateTime::MIN, DateTime::MAX]);
        assert_reaches(&[Date::MIN, Date::MAX]);
        assert_reaches(&[ISOWeekDate::MIN, ISOWeekDate::MAX]);
        assert_reaches(&[Time::MIN, Time::MAX]);
        assert_reaches(&[SignedDuration::MIN, SignedDuration::ZERO, SignedDuration::MAX]);
        assert_reaches(&[Offset::MIN, Offset::UTC, Offset::MAX]);
        assert_reaches(&[Weekday::Monday, Weekday::Sunday]);
    }

    #[test]
    fn zoned_times_are_mostly_recent_and_some_are_in_summer_time() {
        assert_often::<Zoned>(55, |time| (1900..2100).contains(&time.year()));
        assert_often::<Zoned>(5, |time| {
            time.time_zone().to_offset_info(time.timestamp()).dst().is_dst()
        });
    }

    #[test]
    fn spans_have_either_sign_and_reach_their_limits() {
        let spans = samples(any::<Span>(), 30_000);
        assert!(spans.iter().any(|span| span.get_years() == -19_998));
        assert!(spans.iter().any(|span| span.get_nanoseconds() == i64::MAX));
        assert_minimum(any::<Span>(), |span| span.get_days() < -2, "3d ago");
    }

    #[test]
    fn values_shrink_towards_the_epoch() {
        assert_simplest::<(Timestamp, Zoned, Time, Weekday)>(
            "(1970-01-01T00:00:00Z, 1970-01-01T00:00:00+00:00[UTC], 00:00:00, Monday)",
        );
        assert_minimum(any::<Date>(), |date| date.year() < 1900, "1899-12-31");
        assert_minimum(any::<DateTime>(), |time| time.year() > 2037, "2038-01-01T00:00:00");
    }
}

#[cfg(feature = "serde_json")]
mod serde_json {
    use proptest_core::prelude::*;
    use serde_json::{Map, Number, Value};

    use crate::support::*;
    use crate::values::types::{assert_often, assert_reaches};

    fn depth(value: &Value) -> usize {
        match value {
            Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
            Value::Object(map) => 1 + map.values().map(depth).max().unwrap_or(0),
            _ => 0,
        }
    }

    #[test]
    fn values_nest_but_stay_small_enough_to_parse() {
        let values = samples(any::<Value>(), 1000);
        assert!(values.iter().any(|value| depth(value) > 4));
        for text in values.iter().map(Value::to_string) {
            assert!(text.len() < 1 << 20 && serde_json::from_str::<Value>(&text).is_ok());
        }
    }

    #[test]
    fn numbers_are_of_all_three_kinds() {
        assert_reaches(&[i64::MIN.into(), u64::MAX.into(), Number::from_f64(f64::MAX).unwrap()]);
        assert_often(25, Number::is_f64);
    }

    #[test]
    fn values_shrink_to_the_smallest_document() {
        let minimum = |fails: fn(&Value) -> bool| runner().find(any(), fails).unwrap().to_string();
        assert_eq!(minimum(|_| true), "null");
        assert_eq!(minimum(Value::is_number), "0");
        assert_eq!(minimum(|value| depth(value) > 2), "[[[]]]");
        assert_minimum(any::<Map<_, _>>(), |map| map.len() > 1, r#"{"": Null, "a": Null}"#);
    }
}

#[cfg(feature = "uuid")]
mod uuid {
    use uuid::{Uuid, Variant};

    use crate::values::types::{assert_often, assert_reaches, assert_simplest};

    #[test]
    fn uuids_are_mostly_standard_and_shrink_to_nil() {
        assert_reaches(&[Uuid::nil(), Uuid::max()]);
        assert_often::<Uuid>(20, |uuid| uuid.get_version_num() == 4);
        assert_often::<Uuid>(8, |uuid| uuid.get_version_num() == 7);
        assert_often::<Uuid>(60, |uuid| uuid.get_variant() == Variant::RFC4122);
        assert_often::<Uuid>(5, |uuid| !uuid.is_nil() && uuid.get_variant() == Variant::NCS);
        assert_simplest::<Uuid>("00000000-0000-0000-0000-000000000000");
    }
}
