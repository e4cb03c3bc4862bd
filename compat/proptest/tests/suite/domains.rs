//! Generated values stay within the ranges that proptest's have, and reach the ends of those
//! ranges.

use std::collections::{BTreeMap, HashSet};
use std::num::NonZeroU8;
use std::ops::Range;
use std::path::PathBuf;

use proptest::collection::{btree_map, hash_set, vec};
use proptest::num::f64 as floats;
use proptest::prelude::*;
use proptest::range_subset::range_subset;
use proptest::sample::{subsequence, Index};
use proptest::strategy::ValueTree;
use proptest::string::{bytes_regex, string_regex, Error};
use proptest::test_runner::TestRunner;

use crate::{assert_always, minimal_failure};

#[test]
fn defaults_are_those_that_suites_rely_on() {
    assert_always(any::<(f32, f64)>(), |(a, b)| a.is_finite() && b.is_finite());
    assert_always(any::<String>(), |text| {
        text.chars().count() <= 32 && !text.contains(char::is_control)
    });
    assert_always(any::<(Vec<u8>, BTreeMap<u8, u8>)>(), |(list, map)| {
        list.len() < 100 && map.len() < 100
    });
    assert_always(any::<Range<i8>>(), |range| range.start <= range.end);
    assert_always(any::<PathBuf>(), |path| path.components().count() <= 8);
    assert_always(0.0f64.., |number| number.is_finite());
    assert_eq!(minimal_failure(any::<Vec<()>>(), |list| list.len() > 98).len(), 99);
    assert_eq!(minimal_failure(any::<NonZeroU8>(), |_| true).get(), 1);
}

#[test]
fn floats_keep_to_their_classes() {
    assert_always(floats::NORMAL, |float| float.is_normal() && *float > 0.0);
    assert_always(floats::NEGATIVE | floats::SUBNORMAL, |float| {
        float.is_subnormal() && *float < 0.0
    });
    assert_always(floats::QUIET_NAN | floats::INFINITE, |float| !float.is_finite());
    assert_always(floats::SIGNALING_NAN, |float| float.is_nan() && float.to_bits() & 1 << 51 == 0);
    assert!(minimal_failure(floats::ANY, |float| float.is_nan()).is_nan());
}

#[test]
fn repetitions_end_where_proptests_do() {
    assert_always(("a*", "b+", "c{3,}"), |(a, b, c)| {
        a.len() <= 32 && (1..=32).contains(&b.len()) && c.len() < 6
    });
    assert_eq!(minimal_failure("a*", |text| text.len() > 31).len(), 32);
    assert_eq!(
        minimal_failure(bytes_regex(r"(?-u)\xFF[\x80-\x90]").unwrap(), |_| true),
        [0xFF, 0x80]
    );
    assert!(matches!(string_regex("^a"), Err(Error::UnsupportedRegex(_))));
    assert!(matches!(string_regex("("), Err(Error::RegexSyntax(_))));
}

#[test]
fn sets_and_samples_have_their_sizes() {
    assert_always((hash_set(0..6, 5), btree_map(0..9, 0..2, 3..5)), |(set, map)| {
        set.len() == 5 && map.len() >= 3
    });
    assert_always(subsequence(vec![1, 2, 3, 4], 2..=3), |list| {
        list.is_sorted() && (2..=3).contains(&list.len())
    });
    assert_always(range_subset(0..5usize, 5), |list| HashSet::<_>::from_iter(list).len() == 5);
    assert_always(prop::bits::u8::sampled(2, 4..8), |bits| {
        bits.count_ones() == 2 && bits & 15 == 0
    });
    assert_always(prop::bits::u16::masked(0x0F0F), |bits| bits & 0xF0F0 == 0);
    assert_always(prop::char::ranges(vec!['a'..='c', 'x'..='z'].into()), |c| "abcxyz".contains(*c));
}

#[test]
fn what_has_no_weight_never_comes_up() {
    assert_always((prop_oneof![0 => Just(0), 1 => Just(1)], prop::bool::weighted(1.0)), |pair| {
        *pair == (1, true)
    });
    assert_eq!(minimal_failure(prop::option::weighted(1.0, 3..9), |_| true), Some(3));
}

#[test]
fn recursion_keeps_to_its_depth() {
    let depths = Just(0).prop_recursive(3, 1000, 2, |inner| {
        vec(inner, 1..3).prop_map(|depths| depths.into_iter().max().unwrap() + 1)
    });
    assert_always(&depths, |&depth| depth <= 3);
    assert_eq!(minimal_failure(&depths, |&depth| depth > 2), 3);
}

#[test]
fn outside_a_run_odds_are_even_and_a_copy_goes_on_alike() {
    let mut runner = TestRunner::deterministic();
    let strategy = (any::<u32>(), vec(Just(()), 0..1000), any::<Index>());
    let mut quarters = [[0; 4]; 3];
    for _ in 0..400 {
        let (number, list, index) = strategy.new_tree(&mut runner).unwrap().current();
        for (counts, at) in
            quarters.iter_mut().zip([number as usize >> 30, list.len() / 250, index.index(4)])
        {
            counts[at] += 1;
        }
    }
    assert!(quarters.as_flattened().iter().all(|count| (70..130).contains(count)), "{quarters:?}");
    assert_eq!(runner.clone().rng().next_u64(), runner.rng().next_u64());
}

#[test]
fn what_crosses_threads_in_proptest_does_here() {
    fn shared(_: impl Send + Sync) {}
    shared((
        TestRunner::default(),
        any::<(Vec<String>, Option<f64>)>().sboxed(),
        string_regex("a").unwrap(),
    ));
}

#[test]
fn a_pattern_may_require_a_long_text() {
    let tree = "[a-z]{200000}".new_tree(&mut crate::runner()).unwrap();
    assert_eq!(proptest::strategy::ValueTree::current(&tree).len(), 200_000);
}

#[test]
#[should_panic(expected = "the range `0..0` is empty")]
fn an_empty_range_fails_its_test() {
    assert_always((0..10usize).prop_flat_map(|end| 0..end), |_| true);
}

#[test]
#[should_panic(expected = "the size range `0..0` is empty")]
fn an_empty_size_fails_its_test() {
    assert_always((0..10usize).prop_flat_map(|end| prop::collection::vec(0..9, 0..end)), |_| true);
}
