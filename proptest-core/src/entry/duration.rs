//! Lengths of time as people write them: `500ms`, `1.5s`, `2 min`, `1h30m`.

use std::time::Duration;

pub(super) const TAKES: &str = "a time above 0 with its unit, such as 500ms, 30s, 5m or 1h30m";

const SECOND: u128 = 1_000_000_000;
const UNITS: [(&[&str], u128); 6] = [
    (&["us", "µs"], SECOND / 1_000_000),
    (&["ms"], SECOND / 1000),
    (&["s", "sec", "secs", "second", "seconds"], SECOND),
    (&["m", "min", "mins", "minute", "minutes"], 60 * SECOND),
    (&["h", "hr", "hrs", "hour", "hours"], 3600 * SECOND),
    (&["d", "day", "days"], 86_400 * SECOND),
];

/// A `const fn`, so that the options of a macro are checked as it is compiled.
pub const fn duration(text: &str) -> Option<Duration> {
    let mut rest = text.as_bytes().trim_ascii();
    let mut nanos = 0;
    while !rest.is_empty() {
        let Some((billionths, after)) = number(rest) else { return None };
        let Some((unit, after)) = unit(after.trim_ascii()) else { return None };
        nanos += billionths * unit / SECOND;
        rest = after.trim_ascii();
    }
    if nanos == 0 || nanos > u64::MAX as u128 {
        return None;
    }
    Some(Duration::from_nanos(nanos as u64))
}

/// The number that `text` starts with, in billionths, and the rest.
const fn number(mut text: &[u8]) -> Option<(u128, &[u8])> {
    let mut value = 0;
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
        (text, has_digit) = (rest, has_digit || first.is_ascii_digit());
    }
    if has_digit { Some((value, text)) } else { None }
}

/// The unit that `text` starts with, in nanoseconds, and the rest.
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
        let millis = |text| duration(text).map(|time| time.as_millis());
        assert_eq!(millis(" 1_500ms "), Some(1500));
        assert_eq!(millis("1.5S"), Some(1500));
        assert_eq!(millis(".25 min"), Some(15_000));
        assert_eq!(millis("1h 30m"), Some(5_400_000));
        for wrong in
            ["", "30", "s", "0s", "-1s", "1.2.3s", "1 week", "1m30", "99999999999999999999d"]
        {
            assert_eq!(millis(wrong), None, "{wrong}");
        }
    }
}
