//! Tests of how a report explains a failure: the `// any value` mark on arguments that do not
//! matter, and the display of generated functions.

use proptest_core::prelude::*;
use proptest_core::{Binding, Fun, Outcome};

use crate::support::{SEEDS, assert_contains, assert_shrinks_to, runner};

/// Asserts that, from every seed, exactly the bindings named in `expected` are marked `// any
/// value`.
#[track_caller]
fn assert_free<T: Outcome>(expected: &[&str], mut case: impl FnMut() -> T) {
    for seed in SEEDS {
        let report = Runner::new().seed(seed).run(&mut case);
        let shrunk = report.failure().unwrap().shrunk();
        let free: Vec<_> =
            shrunk.iter().filter(|binding| binding.is_free()).map(Binding::name).collect();
        assert_eq!(free, expected, "{report}");
        assert_eq!(report.to_string().matches("  // any value").count(), expected.len());
    }
}

#[test]
fn only_values_that_do_not_matter_are_marked() {
    assert_free(&["_a", "_c"], || forall!(_a: Vec<u8>, b: i32, _c: Option<String> => b < 10));
    assert_free(&[], || forall!(a: i32, xs: Vec<u8> => a > 1000 || xs.len() > 20));
    assert_free(&["_inner"], || forall!(n: u8 => forall!(_inner: f64 => n < 3)));
}

#[test]
fn a_value_that_matters_only_at_a_middling_size_is_not_marked() {
    assert_free(&[], || forall!(size in sized(Just) => (40..60).contains(&size)));
}

#[test]
fn values_that_must_not_vary_at_once_are_not_both_marked() {
    assert_free(&["a"], || forall!(a: u8, b: u8 => a != 0 && b != 0));
}

#[test]
fn a_value_is_not_marked_if_it_cannot_vary_or_others_are_rejected() {
    assert_free(&[], || forall!(_a in Just(1), _b in 4..5 => false));
    assert_free(&[], || {
        forall!(n: u8 => {
            assume!(n < 100);
            false
        });
    });
}

#[test]
fn the_last_run_is_still_on_the_shrunk_case() {
    let mut last = (1, 1);
    let report = runner().run(|| {
        forall!(a: u64, b: u64 => {
            last = (a, b);
            b < 5
        });
    });
    assert_contains(&report.to_string(), "a = 0  // any value");
    assert_eq!(last, (0, 5));
}

#[property(seed = 1)]
fn a_function_is_pure(f: Fun<str, Vec<u8>>, texts: Vec<String>) -> bool {
    let first: Vec<_> = texts.iter().map(|text| f.call(text)).collect();
    let copy = f.clone();
    texts.iter().zip(first).rev().all(|(text, output)| copy.call(text) == output)
}

#[test]
fn a_function_shrinks_to_a_small_table() {
    assert_shrinks_to(&["keep = {1 => true, _ => false}", "xs = [0, 1]"], || {
        forall!(keep: Fun<u8, bool>, xs: Vec<u8> => {
            [0, xs.len()].contains(&xs.iter().filter(|x| keep.call(x)).count())
        });
    });
    type Binary = Fun<(u8, u8), u8>;
    assert_shrinks_to(&["pair = (0, [{(1, 0) => 1, _ => 0}])"], || {
        forall!(pair: (u8, Vec<Binary>) => {
            pair.1.iter().all(|f| f.call(&(pair.0, 1)) == f.call(&(1, pair.0)))
        });
    });
}

#[test]
fn a_function_prints_its_calls_outside_a_report_too() {
    let f = runner().find(any::<Fun<char, u8>>(), |f| f.call(&'x') < f.call(&'y')).unwrap();
    assert_eq!((f.call(&'x'), f.call(&'y')), (0, 1));
    assert_eq!(format!("{f:?}"), "{'y' => 1, _ => 0}");
}
