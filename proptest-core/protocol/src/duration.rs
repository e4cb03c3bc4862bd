//! Parses lengths of time as people write them: `500ms`, `1.5s`, `2 min`, `1h30m`. The macros'
//! options, `FORALL_TIME` and the tool's flags all use this parser.

use std::time::Duration;

/// What a length of time must look like, worded to follow "it takes" in an error message.
pub const EXPECTED: &str = "a time above 0 with its unit, such as 500ms, 30s, 5m or 1h30m";

/// One second, in nanoseconds.
const SECOND: u128 = 1_000_000_000;
/// Longer times are cut to this, about 136 years, so that adding one to an `Instant` cannot overflow.
const MAX_NANOS: u128 = u32::MAX as u128 * SECOND;
/// The names of each unit, and its length in nanoseconds. A year is 365.25 days, and a month 30.44.
const UNITS: [(&[&str], u128); 10] = [
    (&["ns", "nsec", "nanos"], 1),
    (&["us", "µs", "usec"], SECOND / 1_000_000),
    (&["ms", "msec", "millis"], SECOND / 1000),
    (&["s", "sec", "secs", "second", "seconds"], SECOND),
    (&["m", "min", "mins", "minute", "minutes"], 60 * SECOND),
    (&["h", "hr", "hrs", "hour", "hours"], 3600 * SECOND),
    (&["d", "day", "days"], 86_400 * SECOND),
    (&["w", "wk", "wks", "week", "weeks"], 7 * 86_400 * SECOND),
    (&["month", "months"], 2_630_016 * SECOND),
    (&["y", "yr", "yrs", "year", "years"], 31_557_600 * SECOND),
];

/// Parses a length of time. Returns `None` if the text is malformed, lacks a unit, or means zero.
///
/// This is a `const fn` so that a macro's option is checked at compile time. For that reason this
/// module cannot use iterators or `?`.
pub const fn parse(text: &str) -> Option<Duration> {
    let mut rest = text.as_bytes().trim_ascii();
    let mut nanos: u128 = 0;
    while !rest.is_empty() {
        let Some((billionths, after)) = number(rest) else { return None };
        let Some((unit, after)) = unit(after.trim_ascii()) else { return None };
        nanos = nanos.saturating_add(billionths * unit / SECOND);
        rest = after.trim_ascii();
    }
    match nanos {
        0 => None,
        1..MAX_NANOS => Some(Duration::from_nanos(nanos as u64)),
        _ => Some(Duration::from_nanos(MAX_NANOS as u64)),
    }
}

/// Parses the decimal number at the start of `text`. Returns it in billionths, with the rest of the
/// text.
const fn number(mut text: &[u8]) -> Option<(u128, &[u8])> {
    let mut value = 0;
    // The value of a 1 in the next decimal place, once the point has been passed.
    let mut place = None;
    let mut has_digit = false;
    while let [first, rest @ ..] = text {
        match (*first, place) {
            (b'0'..=b'9', None) => value = value * 10 + (*first - b'0') as u128 * SECOND,
            (b'0'..=b'9', Some(worth)) => {
                value += (*first - b'0') as u128 * worth;
                place = Some(worth / 10);
            }
            (b'.', None) => place = Some(SECOND / 10),
            (b'_', _) => {}
            _ => break,
        }
        if value > SECOND * SECOND * 1000 {
            return None;
        }
        text = rest;
        has_digit |= first.is_ascii_digit();
    }
    if has_digit { Some((value, text)) } else { None }
}

/// Parses the unit at the start of `text`. Returns its length in nanoseconds, with the rest of the
/// text.
const fn unit(text: &[u8]) -> Option<(u128, &[u8])> {
    let mut len = 0;
    while len < text.len() && (text[len].is_ascii_alphabetic() || !text[len].is_ascii()) {
        len += 1;
    }
    let (word, rest) = text.split_at(len);
    let mut units = UNITS.as_slice();
    while let [(names, nanos), others @ ..] = units {
        let mut names = *names;
        while let [name, others @ ..] = names {
            if word.eq_ignore_ascii_case(name.as_bytes()) {
                return Some((*nanos, rest));
            }
            names = others;
        }
        units = others;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read_as_meant() {
        let millis = |text| parse(text).map(|time| time.as_millis());
        assert_eq!(millis(" 1_500ms "), Some(1500));
        assert_eq!(millis("1.5S"), Some(1500));
        assert_eq!(millis(".25 min"), Some(15_000));
        assert_eq!(millis("1h 30m"), Some(5_400_000));
        assert_eq!(millis("1week"), Some(604_800_000));
        assert_eq!(millis("1000 years"), Some(u128::from(u32::MAX) * 1000));
        for wrong in
            ["", "30", "s", "0s", "-1s", "1.2.3s", "1 fortnight", "1m30", "99999999999999999999d"]
        {
            assert_eq!(millis(wrong), None, "{wrong}");
        }
    }
}
