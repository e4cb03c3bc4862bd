//! Checks that `target!` reaches goals of several kinds within a limited number of cases.

use std::collections::BTreeSet;

use proptest_core::prelude::*;

/// Asserts that each of five seeds brings `distance` down to 0, and that together they take at most
/// `most` cases.
#[track_caller]
fn assert_reached<S: Strategy>(most: u64, strategy: S, distance: impl Fn(&S::Value) -> f64) {
    let cases = (0..5).map(|seed| {
        let runner = Runner::new().seed(seed).cases(10_000).max_shrink_iters(0);
        let report = runner.check(&strategy, |value| {
            target!(-distance(&value));
            distance(&value) > 0.0
        });
        assert!(!report.passed(), "seed {seed}: {report}");
        report.cases()
    });
    let cases: u64 = cases.sum();
    assert!(cases <= most, "it took {cases} cases");
}

#[test]
fn an_exact_integer() {
    let distance = |n: &i64| n.abs_diff(-7_654_321_987) as f64;
    assert_reached(5000, any::<i64>(), distance);
}

#[test]
fn a_point_among_floats() {
    let distance = |&(x, y): &(f64, f64)| (x - 312.57).abs() + (y + 0.0731).abs() - 0.001;
    assert_reached(12_000, (-1e6..1e6, -1e6..1e6), distance);
}

#[test]
fn a_long_rising_run() {
    let rise = |xs: &[u8]| xs.windows(2).take_while(|pair| pair[0] < pair[1]).count();
    assert_reached(4400, vec(0..100u8, 0..=20), |xs| 9.0 - rise(xs) as f64);
}

#[test]
fn many_values_that_each_occur_twice() {
    let pairs = |xs: &[Option<u32>]| {
        let twice = xs.iter().filter(|x| xs.iter().filter(|y| y == x).count() == 2);
        BTreeSet::from_iter(twice).len()
    };
    assert_reached(6100, vec(any(), 0..=30), |xs| 9.0 - pairs(xs) as f64);
}
