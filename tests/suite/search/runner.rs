//! Tests of `Runner`: its options, and when a run passes, fails or gives up.

use std::cell::RefCell;
use std::panic::catch_unwind;
use std::rc::Rc;

use proptest_core::FailureKind::{Falsified, Flaky, GaveUp, Misuse};
use proptest_core::prelude::*;

use crate::support::*;

#[test]
fn a_seed_fixes_every_case_and_no_seed_is_fresh() {
    let run = |runner: Runner| {
        let mut values = Vec::new();
        let report = runner.check(any::<(u64, String)>(), |value| values.push(value));
        (values, report.seed())
    };
    let (values, seed) = run(Runner::new());
    assert_eq!(values.len(), 256);
    assert_eq!(run(Runner::new().seed(seed)).0, values);
    assert_ne!(run(Runner::new()).0, values);
}

#[test]
fn zero_cases_is_an_error() {
    failure(&runner().cases(0).check(any::<u64>(), |_| ()), Misuse);
}

#[test]
fn rejected_cases_are_counted_apart() {
    let mut valid = 0;
    let mut all = 0;
    let report = runner().cases(500).check(any::<u64>(), |n| {
        all += 1;
        assume!(n % 2 == 0);
        valid += 1;
    });
    assert_eq!((report.cases(), report.rejected(), valid), (500, all - 500, 500));
    assert_eq!(report.to_string(), format!("OK, passed 500 cases ({} rejected)", all - 500));
}

#[test]
fn a_run_never_passes_on_nothing() {
    let report = runner().check(any::<u64>(), |n| assume!(n.count_ones() > 64));
    assert_contains(failure(&report, GaveUp).message(), "assume!(n.count_ones() > 64)");
}

#[test]
fn a_rejection_counts_even_if_the_body_catches_it() {
    let report =
        runner().check(any::<u64>(), |_| catch_unwind(|| assume!(false, "caught")).is_ok());
    assert_contains(failure(&report, GaveUp).message(), "caught");
}

#[test]
fn a_body_that_fails_only_once_is_flaky() {
    let mut values = Vec::new();
    let report = runner().check(any::<u64>(), |n| {
        values.push(n);
        assert!(values.len() != 10, "just this once");
    });
    let failure = failure(&report, Flaky);
    assert_eq!(failure.message(), "just this once");
    assert_eq!(failure.shrunk()[0].value(), values[9].to_string());
}

#[test]
fn the_last_run_is_on_the_shrunk_case() {
    let mut last = 0;
    let report = runner().check(any::<u32>(), |n| {
        last = n;
        n < 1000
    });
    assert_eq!((last, failure(&report, Falsified).shrunk()[0].name()), (1000, "value"));
}

#[test]
fn the_report_shows_a_value_as_it_was_generated() {
    let report =
        runner().check((5..9).prop_map(|n| Rc::new(RefCell::new(n))), |cell| cell.replace(99) == 0);
    assert_eq!(failure(&report, Falsified).shrunk()[0].value(), "RefCell { value: 5 }");
}

#[test]
fn a_runner_inside_a_property_has_cases_of_its_own() {
    assert_shrinks_to(&["limit = 20", "after = 0"], || {
        forall!(limit in 0..100u32 => {
            let least = runner().find(any::<u32>(), |&n| n > limit).unwrap();
            forall!(after in 0..5 => least + after <= 20 + after);
        })
    });
}

#[test]
fn find_gives_none_if_nothing_is_wanted_and_passes_on_a_panic() {
    assert_eq!(runner().find(0..1000, |&n| n < 0), None);
    assert_contains(&panic_message(|| runner().find(0..1000, |_| panic!("broken"))), "broken");
}

#[test]
fn assert_passed_panics_with_the_report() {
    let report = runner().check(any::<u64>(), |_| false);
    assert_eq!(panic_message(|| report.assert_passed()), report.to_string());
}

#[test]
fn a_draw_outside_a_case_or_inside_a_strategy_is_explained() {
    assert_contains(&panic_message(|| draw(0..1)), "`draw` needs a running case");
    assert_refused(Just(()).prop_map(|()| draw(0..1)), Misuse, "inside a strategy");
}
