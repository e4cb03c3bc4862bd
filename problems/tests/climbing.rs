//! `target!` reaches goals of several kinds. The cases that it takes are pinned exactly, so that a
//! change to the search shows what it costs or saves.

use std::collections::BTreeSet;

use proptest_core::prelude::*;

/// The cases that five seeds take together to bring `distance` down to 0.
fn cases_to_reach<S: Strategy>(strategy: S, distance: impl Fn(&S::Value) -> f64) -> u64 {
    let cases = (0..5).map(|seed| {
        let runner = Runner::new().seed(seed).cases(10_000).max_shrink_iters(0);
        let report = runner.check(&strategy, |value| {
            target!(-distance(&value));
            distance(&value) > 0.0
        });
        assert!(!report.passed(), "seed {seed}: {report}");
        report.cases()
    });
    cases.sum()
}

#[test]
fn an_exact_integer() {
    let distance = |n: &i64| n.abs_diff(-7_654_321_987) as f64;
    assert_eq!(cases_to_reach(any::<i64>(), distance), 4007);
}

#[test]
fn a_point_among_floats() {
    let distance = |&(x, y): &(f64, f64)| (x - 312.57).abs() + (y + 0.0731).abs() - 0.001;
    assert_eq!(cases_to_reach((-1e6..1e6, -1e6..1e6), distance), 9621);
}

#[test]
fn a_long_rising_run() {
    let rise = |xs: &[u8]| xs.windows(2).take_while(|pair| pair[0] < pair[1]).count();
    assert_eq!(cases_to_reach(vec(0..100u8, 0..=20), |xs| 9.0 - rise(xs) as f64), 3498);
}

#[test]
fn many_values_that_each_occur_twice() {
    let twins = |xs: &[Option<u32>]| {
        let twice = xs.iter().filter(|x| xs.iter().filter(|y| y == x).count() == 2);
        BTreeSet::from_iter(twice).len()
    };
    assert_eq!(cases_to_reach(vec(any(), 0..=30), |xs| 9.0 - twins(xs) as f64), 3448);
}
