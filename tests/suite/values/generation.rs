//! Checks that each kind of value that finds bugs gets its share of the random cases.
//!
//! Each row gives a share in percent as it was once measured. A test allows it to differ by an
//! eighth, plus three standard deviations of sampling error. After tuning the distributions, copy
//! the new shares from the failure message.

use std::collections::BTreeSet;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use proptest_core::prelude::*;

use crate::support::*;

/// A kind of value: its name, its expected share in percent, and a test for it.
type Kind<T> = (&'static str, f64, fn(&T) -> bool);

/// Asserts that each of `kinds` has about its expected share of `values`.
#[track_caller]
fn assert_shares<T>(values: &[T], kinds: &[Kind<T>]) {
    let moved = kinds.iter().filter_map(|&(name, expected, is_of_kind)| {
        let found = values.iter().filter(|value| is_of_kind(value)).count();
        let share = 100.0 * found as f64 / values.len() as f64;
        let deviation = (expected * (100.0 - expected) / values.len() as f64).sqrt();
        let has_moved = (share - expected).abs() > expected / 8.0 + 3.0 * deviation;
        has_moved.then(|| format!("{name}: {share:.2}"))
    });
    let moved: Vec<_> = moved.collect();
    assert!(moved.is_empty(), "these shares have moved:\n{}", moved.join("\n"));
}

const SAMPLE_SIZE: u64 = 20_000;

#[test]
fn wide_integers_take_many_shapes() {
    fn is_near(n: i64, is_wanted: fn(u64) -> bool) -> bool {
        let n = n.unsigned_abs();
        n > 1000 && !is_wanted(n) && (is_wanted(n - 1) || is_wanted(n + 1))
    }
    fn significant_bits(n: i64) -> u32 {
        (n.unsigned_abs() >> (n.trailing_zeros() % 64)).checked_ilog2().map_or(0, |log| log + 1)
    }
    assert_shares(
        &samples(any::<i64>(), SAMPLE_SIZE),
        &[
            ("zero", 2.0, |&n| n == 0),
            ("one", 1.6, |&n| n == 1),
            ("minus one", 1.4, |&n| n == -1),
            ("small", 9.7, |n| (2..32).contains(&n.unsigned_abs())),
            ("negative", 48.9, |&n| n < 0),
            ("least", 1.9, |&n| n == i64::MIN),
            ("greatest", 2.1, |&n| n == i64::MAX),
            ("next to the least", 0.69, |&n| n == i64::MIN + 1),
            ("next to the greatest", 0.54, |&n| n == i64::MAX - 1),
            ("of middling width", 33.0, |n| (1 << 16..1 << 48).contains(&n.unsigned_abs())),
            ("wide and irregular", 8.2, |&n| {
                significant_bits(n) > 60 && (20..44).contains(&n.count_ones())
            }),
            ("a power of two", 1.9, |&n| n > 1000 && n.count_ones() == 1),
            ("next to a power of two", 9.4, |&n| is_near(n, u64::is_power_of_two)),
            ("round", 15.3, |&n| n != 0 && n % 1000 == 0),
            ("round, with many digits", 0.94, |&n| {
                n % 1000 == 0 && n % 1_000_000 != 0 && n > 1 << 30
            }),
            ("next to a round one", 0.86, |&n| is_near(n, |n| n % 100_000 == 0)),
            ("aligned", 11.9, |&n| n.trailing_zeros() > 12 && significant_bits(n) > 1),
            ("halfway between two f32", 2.8, |&n| significant_bits(n) == 25),
            ("halfway between two f64", 2.65, |&n| significant_bits(n) == 54),
            ("with a run of ones", 4.1, |n| {
                format!("{:b}", n.unsigned_abs()).contains("01111111111111111")
            }),
        ],
    );
    assert_shares(
        &samples(any::<u128>(), SAMPLE_SIZE),
        &[
            ("with both halves irregular", 12.3, |&n| {
                [n >> 64, n << 64].iter().all(|half| (24..40).contains(&half.count_ones()))
            }),
            ("at the end of a u64", 0.43, |n| n.abs_diff(1 << 64) < 2),
            ("a wide power of ten", 1.2, |&n| n > 1 << 64 && n == 10u128.pow(n.ilog10())),
        ],
    );
}

#[test]
fn an_integer_is_often_related_to_an_earlier_one() {
    let mut pairs = samples(any::<(i64, i64)>(), SAMPLE_SIZE);
    pairs.retain(|pair| (1000..1 << 62).contains(&pair.0.unsigned_abs()));
    assert_shares(
        &pairs,
        &[
            ("equal", 9.1, |(a, b)| a == b),
            ("negated", 1.6, |&(a, b)| -a == b),
            ("one more", 1.4, |&(a, b)| a + 1 == b),
            ("one less", 1.6, |&(a, b)| a - 1 == b),
            ("a little more", 0.56, |&(a, b)| (a + 3..a + 9).contains(&b)),
            ("a little less", 0.95, |&(a, b)| (a - 8..a - 2).contains(&b)),
        ],
    );
}

#[test]
fn a_written_range_is_covered_and_its_ends_are_favoured() {
    assert_shares(
        &samples(1000..=9000, SAMPLE_SIZE),
        &[
            ("least", 2.8, |&n| n == 1000),
            ("greatest", 1.2, |&n| n == 9000),
            ("near the least", 8.5, |n| (1002..1032).contains(n)),
            ("in the upper half", 36.3, |n| (5000..9000).contains(n)),
            ("round", 7.3, |&n| n % 100 == 0),
        ],
    );
    assert_shares(
        &samples(0..100, SAMPLE_SIZE),
        &[
            ("least of few", 3.0, |&n| n == 0),
            ("greatest of few", 1.6, |&n| n == 99),
            ("in the middle of few", 17.8, |n| (40..60).contains(n)),
        ],
    );
    assert_shares(
        &samples(-3.0..=5.0, SAMPLE_SIZE),
        &[
            ("least float", 0.78, |&x| x == -3.0),
            ("greatest float", 0.59, |&x| x == 5.0),
            ("in the first quarter", 18.6, |&x| -3.0 < x && x < -1.0),
            ("in the last quarter", 17.7, |&x| 3.0 < x && x < 5.0),
        ],
    );
    assert_shares(
        &samples(..=-1.0f64, SAMPLE_SIZE),
        &[("a modest whole number", 9.6, |&x| (-256.0..-1.0).contains(&x) && x.fract() == 0.0)],
    );
}

#[test]
fn floats_take_many_shapes() {
    fn is_power_of_two(x: f64) -> bool {
        x.is_normal()
            && x.to_bits() << 12 == 0
            && !(1e-3..1e3).contains(&x.abs())
            && x.abs() > 1e-30
    }
    fn is_power_of_ten(x: f64) -> bool {
        format!("{:e}", x.abs()).starts_with("1e") && !(1e-3..1e3).contains(&x.abs())
    }
    assert_shares(
        &samples(any::<f64>(), SAMPLE_SIZE),
        &[
            ("zero", 4.2, |&x| x == 0.0),
            ("negative", 45.7, |&x| x < 0.0),
            ("NaN", 5.4, |x| x.is_nan()),
            ("infinite", 1.9, |x| x.is_infinite()),
            ("greatest", 2.0, |x| x.abs() == f64::MAX),
            ("least normal", 0.96, |x| x.abs() == f64::MIN_POSITIVE),
            ("least subnormal", 1.1, |x| x.abs().to_bits() == 1),
            ("subnormal", 7.9, |x| x.is_subnormal()),
            ("epsilon", 0.86, |x| x.abs() == f64::EPSILON),
            ("huge", 9.6, |x| (1e100..f64::MAX).contains(&x.abs())),
            ("small and whole", 9.6, |x| (2.0..256.0).contains(&x.abs()) && x.fract() == 0.0),
            ("large and whole", 5.3, |x| (1e3..1e15).contains(&x.abs()) && x.fract() == 0.0),
            ("in sixteenths", 4.2, |x| x.fract().abs() > 0.0 && (x * 16.0).fract() == 0.0),
            ("in hundredths", 4.5, |x| {
                (x * 16.0).fract().abs() > 0.0 && format!("{x:.2}").parse() == Ok(*x)
            }),
            ("an irregular fraction", 1.1, |x| {
                (0.01..1.0).contains(&x.abs()) && x.to_string().len() > 12
            }),
            ("irregular and over 1", 12.8, |x| {
                (1.0..1e9).contains(&x.abs()) && x.to_string().len() > 15
            }),
            ("a power of two", 3.4, |&x| is_power_of_two(x)),
            ("a tiny power of ten", 0.94, |&x| is_power_of_ten(x) && x.abs() < 1.0),
            ("a large power of ten", 1.2, |&x| is_power_of_ten(x) && x.abs() > 1.0),
            ("just over a power", 0.41, |x| is_power_of_ten(x.abs().next_down())),
            ("just under a power", 1.5, |x| is_power_of_ten(x.abs().next_up())),
        ],
    );
    let mut pairs = samples(any::<(f64, f64)>(), SAMPLE_SIZE);
    pairs.retain(|pair| pair.0.is_normal());
    assert_shares(
        &pairs,
        &[
            ("equal", 14.0, |(x, y)| x == y),
            ("negated", 1.8, |&(x, y)| -x == y),
            ("adjacent", 2.5, |&(x, y)| x.next_up() == y || x.next_down() == y),
        ],
    );
}

#[test]
fn characters_come_from_many_classes() {
    assert_shares(
        &samples(any::<char>(), SAMPLE_SIZE),
        &[
            ("lower case", 17.2, char::is_ascii_lowercase),
            ("the last letter", 0.54, |&c| c == 'z'),
            ("upper case", 5.2, char::is_ascii_uppercase),
            ("a digit", 4.3, char::is_ascii_digit),
            ("punctuation", 8.5, char::is_ascii_punctuation),
            ("a blank", 5.9, char::is_ascii_whitespace),
            ("a control", 4.4, |c| c.is_control() && !c.is_whitespace()),
            ("longer in upper case", 1.3, |c| c.to_uppercase().len() > 1),
            ("combining", 2.8, |c| ('\u{300}'..='\u{36F}').contains(c)),
            ("an emoji", 3.5, |c| ('\u{1F300}'..='\u{1F64F}').contains(c)),
            ("of three bytes", 9.9, |c| c.len_utf8() == 3),
            ("greatest", 1.1, |&c| c == char::MAX),
        ],
    );
}

#[test]
fn text_often_looks_like_what_parsers_read() {
    fn numbers(text: &str, separator: char) -> usize {
        let parts = text.split(separator);
        if parts.clone().all(|part| part.parse::<i64>().is_ok()) { parts.count() } else { 0 }
    }
    fn is_word(text: &str) -> bool {
        text.len() > 1 && text.chars().all(|c| c.is_ascii_alphabetic())
    }
    assert_shares(
        &samples(any::<String>(), SAMPLE_SIZE / 2),
        &[
            ("empty", 2.8, String::is_empty),
            ("a number", 4.2, |text| numbers(text, '.') == 1),
            ("a ratio", 1.5, |text| numbers(text, '/') == 2),
            ("a version", 0.45, |text| numbers(text, '.') > 2),
            ("negative", 3.4, |text| text.starts_with('-')),
            ("with a plus", 1.9, |text| text.starts_with('+')),
            ("with a leading zero", 2.0, |text| matches!(text.as_bytes(), [b'0', b'2'..=b'9', ..])),
            ("with a huge number", 6.9, |text| {
                text.split(|c| !char::is_ascii_digit(&c)).any(|digits| digits.len() > 20)
            }),
            ("two words", 0.72, |text| {
                text.split_once(['.', '/', '-', ' ']).is_some_and(|(a, b)| is_word(a) && is_word(b))
            }),
            ("with a Windows line end", 2.3, |text| text.contains("\r\n")),
            ("long", 16.6, |text| text.chars().count() > 100),
        ],
    );
}

#[test]
fn lists_have_lengths_orders_and_repeats_of_all_sorts() {
    fn distinct(list: &[i32]) -> usize {
        BTreeSet::from_iter(list).len()
    }
    assert_shares(
        &samples(any::<Vec<()>>(), SAMPLE_SIZE / 4),
        &[
            ("empty", 5.1, Vec::is_empty),
            ("of one", 7.7, |list| list.len() == 1),
            ("short", 28.3, |list| (2..10).contains(&list.len())),
            ("middling", 32.9, |list| (10..100).contains(&list.len())),
            ("long", 31.9, |list| list.len() >= 100),
        ],
    );
    assert_shares(
        &samples(vec(Just(()), 10..=1000), SAMPLE_SIZE / 10),
        &[
            ("shortest", 5.2, |list| list.len() == 10),
            ("longest", 3.2, |list| list.len() == 1000),
            ("in the upper half", 20.5, |list| (500..1000).contains(&list.len())),
        ],
    );
    assert_shares(
        &samples(vec(any::<i32>(), 30), SAMPLE_SIZE / 2),
        &[
            ("all equal", 3.3, |list| distinct(list) == 1),
            ("of a few values", 14.4, |list| (2..8).contains(&distinct(list))),
            ("all distinct", 60.3, |list| distinct(list) == 30),
            ("rising", 1.8, |list| distinct(list) > 10 && list.is_sorted()),
            ("falling", 1.2, |list| distinct(list) > 10 && list.iter().rev().is_sorted()),
            ("mostly near zero", 17.5, |list| {
                list.iter().filter(|n| (-500..500).contains(*n)).count() > 20
            }),
            ("with an extreme", 9.5, |list| list.contains(&i32::MIN)),
        ],
    );
}

#[test]
fn a_value_is_often_a_copy_or_a_near_copy_of_an_earlier_one() {
    fn differences((a, b): &(Vec<u64>, Vec<u64>)) -> Option<usize> {
        (a.len() == b.len()).then(|| a.iter().zip(b).filter(|(x, y)| x != y).count())
    }
    let mut pairs = samples(any::<(Vec<u64>, Vec<u64>)>(), SAMPLE_SIZE);
    pairs.retain(|pair| BTreeSet::from_iter(&pair.0).len() > 3);
    assert_shares(
        &pairs,
        &[
            ("as long", 20.9, |(a, b)| a.len() == b.len()),
            ("equal", 4.2, |pair| differences(pair) == Some(0)),
            ("one value apart", 0.14, |pair| differences(pair) == Some(1)),
            ("longer", 0.68, |(a, b)| b.len() > a.len() && b.starts_with(a)),
        ],
    );
}

#[property(seed = 1)]
fn the_literals_of_a_property_are_tried(n: i32, x: f64, text: String) {
    let above = n.wrapping_sub(48_271);
    let is_float = x == 6.174;
    let has_text = text.contains("needle");
    cover!(0.3, above == 0, "the integer");
    cover!(0.15, above == 1, "one more");
    cover!(0.08, n == -48_271, "negated");
    cover!(0.3, is_float, "the float");
    cover!(6, has_text, "the text");
}

#[test]
fn addresses_and_times_are_mostly_ordinary_and_vary() {
    fn year(time: &SystemTime) -> f64 {
        let seconds = time.duration_since(UNIX_EPOCH).map(|after| after.as_secs_f64());
        1970.0 + seconds.unwrap_or_else(|before| -before.duration().as_secs_f64()) / 31_556_952.0
    }
    let is_irregular =
        |ip: &Ipv6Addr| !ip.segments().iter().any(|&segment| segment == 0 || segment == u16::MAX);
    assert_shares(
        &samples(any::<Ipv4Addr>(), SAMPLE_SIZE / 4),
        &[
            ("loopback", 9.0, Ipv4Addr::is_loopback),
            ("private", 13.7, Ipv4Addr::is_private),
            ("private and irregular", 8.0, |ip| {
                ip.is_private() && (2..255).contains(&ip.octets()[2])
            }),
            ("link-local", 3.8, Ipv4Addr::is_link_local),
        ],
    );
    assert_shares(
        &samples(any::<Ipv6Addr>(), SAMPLE_SIZE / 4),
        &[
            ("mapped", 14.2, |ip| ip.to_ipv4_mapped().is_some()),
            ("multicast", 5.8, Ipv6Addr::is_multicast),
            ("irregular", 28.3, is_irregular),
        ],
    );
    assert_shares(
        &samples(any::<Duration>(), SAMPLE_SIZE / 4),
        &[
            ("under a second", 30.0, |duration| !duration.is_zero() && duration.as_secs() == 0),
            ("whole seconds, under a day", 21.0, |duration| {
                duration.subsec_nanos() == 0 && (1..86_400).contains(&duration.as_secs())
            }),
            ("over a century", 17.2, |duration| duration.as_secs() > 1 << 32),
        ],
    );
    assert_shares(
        &samples(any::<SystemTime>(), SAMPLE_SIZE / 4),
        &[
            ("1900 to 1969", 7.9, |time| (1900.0..1969.0).contains(&year(time))),
            ("2000 to 2099", 34.4, |time| (2000.0..2099.0).contains(&year(time))),
            ("far off", 20.7, |time| year(time).abs() > 10_000.0),
        ],
    );
}
