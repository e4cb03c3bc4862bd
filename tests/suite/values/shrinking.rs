//! Shrinking works through every combinator, stays within the strategy's domain, and does not
//! switch to a different failure.

use std::cell::Cell;

use proptest_core::FailureKind::{Falsified, GeneratorPanicked};
use proptest_core::prelude::*;

use crate::support::*;

#[test]
fn integers_shrink_towards_zero_or_the_nearest_end() {
    assert_minimum(any::<i8>(), |&n| n == i8::MIN, "-128");
    assert_minimum(any::<i64>(), |n| n.unsigned_abs() > 1000, "1001");
    assert_minimum(-900..-5, |_| true, "-6");
    assert_minimum(any::<u128>(), |&n| n > 1 << 127, "170141183460469231731687303715884105729");
    assert_minimum(any::<u32>(), |&n| n > 5000 && n % 7 == 3, "5001");
}

#[test]
fn floats_shrink_to_whole_numbers_and_then_to_few_digits() {
    assert_minimum(any::<f64>(), |&x| x > 1.5, "2.0");
    assert_minimum(any::<f64>(), |&x| x < -1e20, "-1.0000000000000002e20");
    assert_minimum(any::<f32>(), |&x| x > 0.1 && x < 0.2, "0.125");
    assert_minimum(any::<f64>(), |x| x.fract() != 0.0 && x.is_finite(), "0.5");
    assert_minimum(any::<f64>(), |x| !x.is_finite(), "inf");
    assert_minimum(0.1..0.9, |_| true, "0.5");
}

#[test]
fn text_shrinks_to_the_first_letter_of_its_class() {
    assert_minimum(any::<String>(), |text| text.chars().count() > 2, r#""aaa""#);
    assert_minimum(any::<String>(), |text| text.contains(char::is_uppercase), r#""A""#);
    assert_minimum(any::<String>(), |text| !text.is_ascii(), r#""\u{80}""#);
}

#[test]
fn shrinking_goes_through_combinators() {
    assert_minimum((0..1000).prop_map(|n| n * 3), |&n| n > 100, "102");
    assert_minimum((0..1000).prop_filter("odd", |n| n % 2 == 1), |&n| n > 500, "501");
    assert_minimum((1..50usize).prop_flat_map(|len| vec(0..9, len)), |xs| xs.contains(&7), "[7]");
    assert_minimum(sized(|size| vec(0..9, size)), |xs| xs.contains(&7), "[7]");
}

#[test]
fn the_dimensions_of_a_grid_shrink_too() {
    assert_shrinks_to(&["rows = 1", "cols = 1", "cells = [90]"], || {
        forall!(rows in 1..9usize, cols in 1..9usize, cells in vec(0..100, rows * cols) => {
            cells.iter().all(|&cell| cell < 90)
        })
    });
}

#[test]
fn no_shrink_leaves_a_dependent_range() {
    let left = Cell::new(false);
    assert_shrinks_to(&["low = 0", "high = 40"], || {
        forall!(low in 0..500, high in low + 1..=low + 50 => {
            left.set(left.get() || high <= low || high > low + 50);
            high - low < 40
        })
    });
    assert!(!left.get());
}

#[test]
fn a_rare_bug_does_not_slip_into_a_common_one() {
    let mut seen_rare = 0;
    for seed in 0..40 {
        let report = Runner::new().seed(seed).check(0..10_000, |n| {
            assert!(n < 9000, "rare");
            assert!(n > 5000, "common");
        });
        let failure = failure(&report, Falsified);
        let is_rare = failure.original()[0].value().parse::<i32>().unwrap() >= 9000;
        let expected = if is_rare { ("rare", "9000") } else { ("common", "0") };
        assert_eq!((failure.message(), failure.shrunk()[0].value()), expected);
        seen_rare += usize::from(is_rare);
    }
    assert!(seen_rare > 0);
}

#[test]
fn a_panic_while_generating_is_the_fault_of_the_generator() {
    let report = runner().check((0..10).prop_map(|n| 100 / (n - 5)), |_| ());
    assert_contains(failure(&report, GeneratorPanicked).message(), "divide by zero");
    assert_contains(&report.to_string(), "a strategy panicked");
}

#[test]
fn a_panic_while_shrinking_drops_that_candidate() {
    let has_failed = Cell::new(false);
    let fragile = (0..1000).prop_map(|n| {
        assert!(n >= 300 || !has_failed.get());
        n
    });
    let report = runner().check(fragile, |n| {
        has_failed.set(has_failed.get() || n > 500);
        n <= 500
    });
    assert_eq!(failure(&report, Falsified).shrunk()[0].value(), "501");
}

#[test]
fn the_report_says_when_the_budget_ran_out() {
    let run = |runner: Runner| runner.check(any::<u64>(), |n| n < 123_456_789).to_string();
    assert_contains(&run(runner().max_shrink_iters(5)), "Shrinking was cut short");
    assert!(!run(runner()).contains("cut short"));
}

/// The property fails on an arbitrary third of all values, so the shrinker has no structure to
/// exploit.
#[test]
fn every_result_still_fails_is_in_the_domain_and_is_no_larger() {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    type Value = (Vec<(i16, Option<String>)>, usize);

    let strategy = vec((-50..500i16, any::<Option<String>>()), 1..8)
        .prop_filter("starts even", |list| list[0].0 % 2 == 0)
        .prop_flat_map(|list| (0..list.len(), Just(list)).prop_map(|(at, list)| (list, at)));
    let is_valid = |(list, at): &Value| {
        *at < list.len()
            && list[0].0 % 2 == 0
            && list.iter().all(|item| (-50..500).contains(&item.0))
    };
    let size = |(list, _): &Value| {
        let text = |item: &(i16, Option<String>)| {
            item.1.as_ref().map_or(0, |text| 1 + 2 * text.chars().count())
        };
        list.iter().map(|item| 3 + text(item)).sum::<usize>()
    };
    let report = runner().cases(60).run(|| {
        forall!(seed: u64, salt: u8 => {
            let fails = |value: &Value| BuildHasherDefault::<DefaultHasher>::new().hash_one((salt, value)).is_multiple_of(3);
            let shrink = || {
                let mut failing = Vec::new();
                let found = Runner::new().seed(seed).find(&strategy, |value| {
                    assert!(is_valid(value));
                    failing.extend(fails(value).then(|| size(value)));
                    fails(value)
                });
                (found.unwrap(), failing)
            };
            let (found, failing) = shrink();
            assert!(fails(&found) && is_valid(&found));
            assert!(failing.is_sorted_by(|a, b| a >= b));
            assert_eq!(shrink(), (found, failing));
        })
    });
    report.assert_passed();
}

#[test]
fn a_loop_that_draws_until_it_is_content_ends() {
    runner().cases(500).run(|| while draw(any::<bool>()) {}).assert_passed();
    runner().cases(100).run(|| while draw(0..300) != 170 {}).assert_passed();
    let tries = from_fn(|source| {
        let mut tries = 1;
        while !source.draw(&any::<bool>())? {
            tries += 1;
        }
        Ok(tries)
    });
    assert_minimum(tries, |&tries| tries > 2, "3");
    assert_eq!(tries.tree(1).unwrap().minimize(|_| true).value(), &1);
}
