//! Each layer must give every kind of value that its original often gives, and no kind that the
//! original does not. A function names the kinds to which a value belongs.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::ffi::{CString, OsString};
use std::fmt::Debug;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, Shutdown, SocketAddr};
use std::num::{FpCategory, NonZero};
use std::ops::{Bound, Range};
use std::time::{Duration, SystemTime};

/// The number of values that are taken from each strategy.
const CASES: u32 = 3000;
/// A kind is common if the original gives it this many times, which is about once in a usual run.
const OFTEN: usize = 15;

type Kinds = Vec<String>;

#[track_caller]
fn compare<T>(name: &str, original: &[T], layer: &[T], kinds: impl Fn(&T) -> Kinds) {
    let count = |values: &[T]| {
        let mut counts = BTreeMap::<String, usize>::new();
        for kind in values.iter().flat_map(&kinds) {
            *counts.entry(kind).or_default() += 1;
        }
        counts
    };
    let (original, layer) = (count(original), count(layer));
    let is_rare = |kind: &String| layer.get(kind).is_none_or(|&count| count < 3);
    let lost =
        Vec::from_iter(original.iter().filter(|&(kind, &count)| count >= OFTEN && is_rare(kind)));
    let added = Vec::from_iter(layer.iter().filter(|(kind, _)| !original.contains_key(*kind)));
    assert!(lost.is_empty() && added.is_empty(), "{name}: lost {lost:?}, added {added:?}");
}

/// Collects the values of a seeded run. The extra `u64` keeps a small domain from being enumerated.
macro_rules! proptest_values {
    ($library:ident, $strategy:expr) => {{
        use $library::prelude::*;
        use $library::test_runner::{RngSeed, TestRunner};
        let rng_seed = RngSeed::Fixed(1);
        let config = ProptestConfig {
            cases: CASES,
            rng_seed,
            failure_persistence: None,
            ..Default::default()
        };
        let values = RefCell::new(Vec::new());
        let run = TestRunner::new(config).run(&($strategy, any::<u64>()), |(value, _)| {
            values.borrow_mut().push(value);
            Ok(())
        });
        run.unwrap();
        values.into_inner()
    }};
}

macro_rules! compare_proptest {
    ($($strategy:expr => $kinds:expr;)*) => {$(
        let original = proptest_values!(proptest, $strategy);
        compare(stringify!($strategy), &original, &proptest_values!(forall_proptest, $strategy), $kinds);
    )*};
}

macro_rules! quickcheck_values {
    ($library:ident, $ty:ty) => {{
        thread_local!(static VALUES: RefCell<Vec<$ty>> = RefCell::default());
        let keep: fn($ty, u64) = |value, _| VALUES.with_borrow_mut(|values| values.push(value));
        let generator = $library::Gen::from_size_and_seed(100, 1);
        $library::QuickCheck::new().rng(generator).tests(CASES.into()).quicktest(keep).unwrap();
        VALUES.take()
    }};
}

macro_rules! compare_quickcheck {
    ($($ty:ty => $kinds:expr;)*) => {$(
        let original = quickcheck_values!(quickcheck, $ty);
        compare(stringify!($ty), &original, &quickcheck_values!(forall_quickcheck, $ty), $kinds);
    )*};
}

/// Names the kinds whose condition holds.
fn named<const N: usize>(kinds: [(&str, bool); N]) -> Kinds {
    kinds.iter().filter(|(_, holds)| *holds).map(|(name, _)| name.to_string()).collect()
}

/// Names the variants and signs in the `Debug` text of `value`.
fn variants(value: &impl Debug) -> Kinds {
    let text = format!("{value:?}");
    let words = text.split(|c: char| !c.is_alphabetic() && c != '-');
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

fn length(length: usize) -> Kinds {
    named([
        ("empty", length == 0),
        ("single", length == 1),
        ("long", length > 50),
        ("too long", length >= 100),
    ])
}

macro_rules! float_kinds {
    ($name:ident, $ty:ty) => {
        fn $name(&x: &$ty) -> Kinds {
            let quiet_bit = 1 << (<$ty>::MANTISSA_DIGITS - 2);
            let sign = if x.is_sign_negative() { '-' } else { '+' };
            let mut kinds = named([
                ("below 1", x != 0.0 && x.abs() < 1.0),
                ("payload", x.is_nan() && x.to_bits() & (quiet_bit - 1) != 0),
                ("signaling", x.is_nan() && x.to_bits() & quiet_bit == 0),
            ]);
            kinds.push(format!("{sign}{:?}", x.classify()));
            kinds
        }
    };
}

float_kinds!(single, f32);
float_kinds!(double, f64);

fn is_negative_zero(x: &f64) -> Kinds {
    named([("-0.0", *x == 0.0 && x.is_sign_negative())])
}

fn character(c: char) -> Kinds {
    let special = "\0\t\r\n\x0B\x1B\x7F/\\$.*{'\"`:?%=&<¥ѨȺ\u{FEFF}\u{FFFD}\u{202E}";
    vec![if special.contains(c) { format!("{c:?}") } else { format!("{} bytes", c.len_utf8()) }]
}

fn text(text: &str) -> Kinds {
    let pairs = ["${", "..", "\\\\", "%&"].into_iter().filter(|pair| text.contains(pair));
    let kinds = text.chars().flat_map(character).chain(pairs.map(str::to_owned));
    BTreeSet::from_iter(kinds.chain(length(text.chars().count()))).into_iter().collect()
}

fn address(address: IpAddr) -> Kinds {
    let v4 = address.to_canonical();
    named([
        ("v6", address.is_ipv6()),
        ("mapped", address != v4),
        ("localhost", v4 == Ipv4Addr::LOCALHOST),
        ("0.0.0.0", v4 == Ipv4Addr::UNSPECIFIED),
    ])
}

#[test]
fn proptest_numbers() {
    compare_proptest! {
        any::<(bool, i8, i32, i128, isize, u8, u64, NonZero<i16>)>() => variants;
        any::<f32>() => single;
        any::<f64>() => double;
        prop::num::f32::ANY => single;
        prop::num::f64::ANY => double;
        -1.0..=0.0f64 => is_negative_zero;
        -1.0..1.0f64 => is_negative_zero;
        any::<Range<u8>>() => |range| named([("reversed", range.start > range.end)]);
    }
}

#[test]
fn proptest_text() {
    compare_proptest! {
        any::<char>() => |&c| character(c);
        any::<String>() => |string| text(string);
        ".*" => |string| text(string);
        any::<OsString>() => |string| named([("text", string.to_str().is_some())]);
        any::<CString>() => |string| length(string.count_bytes());
    }
}

#[test]
fn proptest_containers() {
    compare_proptest! {
        any::<(Option<u8>, Result<u8, u8>, Bound<u8>, Box<bool>)>() => variants;
        any::<Vec<u8>>() => |list| length(list.len());
        any::<VecDeque<u8>>() => |list| length(list.len());
        any::<BTreeSet<u32>>() => |set| length(set.len());
        any::<HashMap<u32, bool>>() => |map| length(map.len());
    }
}

#[test]
fn proptest_system_types() {
    compare_proptest! {
        any::<Ipv4Addr>() => |&ip| address(ip.into());
        any::<Ipv6Addr>() => |&ip| address(ip.into());
        any::<IpAddr>() => |&ip| address(ip);
        any::<SocketAddr>() => |socket| address(socket.ip());
        any::<SystemTime>() => |time| named([("before 1970", *time < SystemTime::UNIX_EPOCH)]);
        any::<(Shutdown, FpCategory, std::cmp::Ordering, std::io::SeekFrom)>() => variants;
        any::<(std::io::ErrorKind, std::sync::atomic::Ordering)>() => variants;
        any::<std::str::Utf8Error>() => |error| vec![format!("{:?}", error.error_len())];
    }
}

/// proptest has this strategy only with an unstable feature, and there the text is never Unicode.
#[test]
fn a_variable_that_is_not_unicode_holds_no_text() {
    use std::env::VarError;
    let errors = proptest_values!(forall_proptest, any::<VarError>());
    let is_text = |error: &VarError| match error {
        VarError::NotPresent => None,
        VarError::NotUnicode(value) => Some(value.to_str().is_some()),
    };
    assert_eq!(BTreeSet::from_iter(errors.iter().map(is_text)), [None, Some(false)].into());
}

#[test]
fn proptest_special_characters() {
    let ours = BTreeSet::from_iter(forall_proptest::char::DEFAULT_SPECIAL_CHARS);
    assert_eq!(ours, BTreeSet::from_iter(proptest::char::DEFAULT_SPECIAL_CHARS));
}

#[test]
fn quickcheck_types() {
    compare_quickcheck! {
        (bool, i8, i64, u8, u128, NonZero<u8>) => variants;
        (Option<u8>, Result<u8, u8>, Bound<u8>) => variants;
        f32 => single;
        f64 => double;
        Vec<f64> => |list| list.iter().flat_map(double).collect();
        Vec<u8> => |list| length(list.len());
        String => |string| length(string.chars().count());
        char => |c| vec![format!("{} bytes", c.len_utf8())];
        IpAddr => |ip| named([("v4", ip.is_ipv4()), ("v6", ip.is_ipv6())]);
        Duration => |time| named([("too long", time.as_secs() >= 100 || time.subsec_millis() > 0)]);
        CString => |string| named([
            ("long text", string.to_str().is_ok_and(|text| !text.is_ascii() && text.len() > 8)),
            ("bytes", string.to_str().is_err()),
        ]);
    }
}
