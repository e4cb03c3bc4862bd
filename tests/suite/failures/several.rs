//! Tests of `max_failures`, with which one run reports several distinct failures.

use proptest_core::prelude::*;
use proptest_core::{Failure, FailureKind, Report};

use crate::project::Project;
use crate::support::*;

/// Returns `message: shrunk value` for each failure of the report.
fn shrunk(report: &Report) -> Vec<String> {
    let line =
        |failure: &Failure| format!("{}: {}", failure.message(), failure.shrunk()[0].value());
    report.failures().iter().map(line).collect()
}

fn has_three_bugs(xs: Vec<i32>) {
    assert!(xs.iter().all(|&x| x > -50), "low");
    assert!(xs.len() < 3, "long");
    assert!(xs.iter().all(|&x| x < 1000), "high");
}

#[test]
fn each_failure_is_shrunk_apart_and_the_simplest_comes_first() {
    for seed in SEEDS {
        let report = Runner::new().seed(seed).max_failures(9).check(any(), has_three_bugs);
        assert_eq!(shrunk(&report), ["low: [-50]", "high: [1000]", "long: [0, 0, 0]"]);
        assert_eq!((report.failure().unwrap().message(), report.cases()), ("low", 256));
        assert_contains(&report.to_string(), "has 3 distinct failures");
    }
}

#[test]
fn the_search_ends_once_it_has_enough() {
    let report = runner().cases(1_000_000).max_failures(2).check(any(), has_three_bugs);
    assert!(report.failures().len() == 2 && report.cases() < 100, "{report}");
    assert_eq!(runner().check(any(), has_three_bugs).failures().len(), 1);
    assert!(runner().max_failures(2).check(any::<u8>(), |_| ()).failures().is_empty());
    failure(&runner().max_failures(0).check(any::<u8>(), |_| ()), FailureKind::Misuse);
}

#[test]
fn an_enumeration_goes_on_past_a_failure() {
    let report = runner().exhaustive().max_failures(3).check(0..5000, |n| {
        assert!(n != 17, "early");
        assert!(n != 4321, "late");
    });
    assert_eq!(shrunk(&report), ["early: 17", "late: 4321"]);
    assert!(report.exhausted());
}

#[test]
fn a_failure_that_only_shrinking_meets_is_mentioned_or_taken() {
    let body = |n: u64| {
        assert!(n != 1_000_000_002, "rare");
        assert!(n < 1_000_000_050, "common");
    };
    let runner = runner().cases(1);
    let report = runner.check(1_000_000_000..u64::MAX / 3, body);
    assert_eq!(shrunk(&report), ["common: 1000000050"]);
    assert_contains(&report.to_string(), "Shrinking met 1 other failure.");
    assert_contains(&report.to_string(), "    rare\n      at ");

    let report = runner.max_failures(2).check(1_000_000_000..u64::MAX / 3, body);
    assert_eq!(shrunk(&report), ["rare: 1000000002", "common: 1000000050"]);
}

#[test]
fn a_poisoned_lock_is_no_second_failure() {
    let lock = std::sync::Mutex::new(());
    let report = runner().max_failures(5).check(any::<u32>(), |n| {
        let _held = lock.lock().unwrap();
        assert!(n < 1000, "the real bug");
    });
    assert_eq!(Vec::from_iter(report.failures().iter().map(Failure::message)), ["the real bug"]);
}

#[test]
fn each_has_its_own_saved_line_and_token() {
    let project = Project::new("several", "several.rs");
    let output = project.test("by_option", &[]);
    output.fails_with("    n = -10\n").fails_with("    n = 1000\n");
    let saved = project.read("forall-regressions/it/by_option.txt");
    assert!(
        saved.ends_with("version 1\ncase 1: -10  # n = -10\ncase 1: 1000  # n = 1000\n"),
        "{saved}"
    );
    let tokens =
        output.text.split("FORALL_REPLAY=").skip(1).map(|rest| rest.split(' ').next().unwrap());
    for (token, message) in tokens.zip(["too small", "too large"]) {
        let output = project.test("by_option", &[("FORALL_REPLAY", token)]);
        assert_eq!(output.fails_with(message).count("too "), 1);
    }
    assert_eq!(project.test("by_option", &[]).count("on the case saved at"), 2);
    assert_eq!(project.test("by_option", &[("FIXED", "small")]).count("Counterexample"), 1);

    let run =
        |test, most| project.test(test, &[("FORALL_MAX_FAILURES", most), ("FORALL_PERSIST", "0")]);
    assert_eq!(run("by_variable", "").count("Counterexample"), 1);
    assert_eq!(run("by_variable", "5").count("Counterexample"), 2);
    run("by_variable", "0").fails_with("FORALL_MAX_FAILURES is set to `0`");
    run("isolated", "").fails_with("n = 1000\n\ntoo large").fails_with("exited with status 7");
}
