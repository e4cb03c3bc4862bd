//! Tests of `classify!`, `collect!`, `cover!`, and the sample values in a report.

use proptest_core::prelude::*;
use proptest_core::{FailureKind, Report};

use crate::project::Project;
use crate::support::{SEEDS, assert_contains, failure, runner};

fn counts(report: &Report) -> Vec<(Option<&str>, &str, u64)> {
    report.classes().map(|class| (class.table(), class.label(), class.count())).collect()
}

/// Runs a property in which about `percent` percent of the cases are in a class, for which `cover!`
/// requires `required` percent.
fn covered(seed: u64, percent: u32, required: f64) -> Report {
    let is_in = one_of![percent => Just(true), 100 - percent => Just(false)];
    Runner::new()
        .seed(seed)
        .check((is_in, any::<u64>()), |(is_in, _)| cover!(required, is_in, "in"))
}

#[test]
fn a_pass_shows_each_table_with_bars() {
    let report = runner().check(0..10, |n| {
        assume!(n < 8);
        classify!(n < 2, "small");
        classify!(n < 0, "negative");
        collect!(n % 3);
    });
    let expected = "\
OK, passed all 8 cases (2 rejected)

Classes:
    25.0%  2  █████                 small
     0.0%  0                        negative

n % 3:
    37.5%  3  ███████▌              0
    37.5%  3  ███████▌              1
    25.0%  2  █████                 2";
    assert_eq!(report.to_string(), expected);
}

#[test]
fn a_class_counts_once_for_a_valid_case() {
    let report = runner().check(0..4, |n| {
        (0..3).for_each(|_| classify!(true, "thrice"));
        classify!(n == 1, "is {n}");
        classify!(n == 2, n * 100);
        assume!(n > 0);
    });
    assert_eq!(counts(&report), [(None, "thrice", 3), (None, "200", 1), (None, "is 1", 1)]);
}

#[test]
fn a_failure_counts_the_search_and_not_the_shrinking() {
    let report = runner().check(any::<u64>(), |n| {
        classify!(true, "any");
        n % 16 != 11
    });
    assert_eq!(counts(&report), [(None, "any", report.cases())]);
    assert_contains(&report.to_string(), "Classes:\n   100.0%");
}

#[test]
fn labels_stay_few_short_and_on_one_line() {
    let report = runner().cases(20_000).check(0..20_000, |n| collect!(n));
    assert!(report.classes().count() <= 1001);
    assert_eq!(report.classes().map(|class| class.count()).sum::<u64>(), 20_000);
    assert!(report.to_string().lines().count() < 30);

    let report = runner().check(Just(()), |()| classify!(true, "a\n{}", "b".repeat(1000)));
    assert_eq!(counts(&report)[0].1, format!("a {}...", "b".repeat(198)));
}

#[test]
fn outside_a_case_nothing_is_counted() {
    let before = runner().check(any::<u64>(), |_| classify!(true, "inside"));
    cover!(100, false, "never");
    let after = runner().check(any::<u64>(), |_| classify!(true, "inside"));
    assert!(after.passed(), "{after}");
    assert_eq!([counts(&before), counts(&after)], [[(None, "inside", 256)]; 2]);
}

#[test]
fn a_class_that_is_just_common_enough_passes() {
    for seed in SEEDS {
        let report = covered(seed, 10, 10.0);
        assert!(report.passed() && report.cases() > 256, "{report}");
        assert_eq!(covered(seed, 90, 2.5).cases(), 256);
    }
}

#[test]
fn a_rare_class_fails_with_the_share_seen() {
    for seed in SEEDS {
        let report = covered(seed, 8, 10.0);
        let seen = report.classes().next().unwrap().percent();
        assert!((6.0..9.0).contains(&seen), "{report}");
        let message = format!("requires 10% of the cases to be \"in\", and {seen:.1}% were");
        assert_contains(failure(&report, FailureKind::Uncovered).message(), &message);
    }
    assert!(covered(1, 0, 10.0).cases() <= 256);
}

#[test]
fn an_enumeration_compares_the_exact_share() {
    let run = |required| runner().check(0..200, |n| cover!(required, n < 20, "low"));
    assert_eq!(run(10.0).cases(), 200);
    run(10.0).assert_passed();
    assert_contains(failure(&run(10.01), FailureKind::Uncovered).message(), "and 10.0% were");
}

#[test]
fn a_percentage_lies_between_0_and_100() {
    for wrong in [-1.0, 101.0, f64::NAN] {
        let report = covered(1, 50, wrong);
        assert_contains(failure(&report, FailureKind::Misuse).message(), "from 0 to 100");
    }
}

#[test]
fn samples_are_printed_past_the_capture() {
    let output = Project::new("samples", "coverage.rs").test("samples", &[]);
    assert_eq!(output.passes_with("1 passed").count("['x', 'x']\n"), 3);
}
