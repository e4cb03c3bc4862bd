//! Tests of enumerating a whole domain, whether `exhaustive` asks for it or the domain is small.

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::time::Duration;

use proptest_core::FailureKind;
use proptest_core::prelude::*;
use proptest_core::sample::{shuffle, subsequence};

use crate::project::Project;
use crate::support::{SEEDS, assert_contains, failure, runner};

#[derive(Arbitrary, Debug)]
#[allow(dead_code)]
enum Light {
    Off,
    On(bool),
    Dimmed {
        #[strategy(1..4)]
        level: u8,
        #[strategy(0..level)]
        floor: u8,
    },
}

/// Returns the `Debug` text of each value that `runner` enumerates, in order.
#[track_caller]
fn enumerated(runner: &Runner, strategy: impl Strategy) -> Vec<String> {
    let mut values = Vec::new();
    let report = runner.check(strategy, |value| values.push(format!("{value:?}")));
    assert!(report.passed() && report.exhausted(), "{report}");
    assert_eq!(report.cases(), values.len() as u64);
    values
}

/// Asserts that both requested and automatic enumeration give the same `count` distinct values.
#[track_caller]
fn assert_has(count: usize, strategy: impl Strategy<Value: Debug>) {
    let asked = enumerated(&runner().exhaustive(), &strategy);
    assert_eq!((asked.len(), BTreeSet::from_iter(&asked).len()), (count, count), "{asked:?}");
    for seed in SEEDS {
        let unasked = enumerated(&Runner::new().seed(seed).cases(count as u64), &strategy);
        assert_eq!(unasked.len(), count);
        assert_eq!(BTreeSet::from_iter(&unasked), BTreeSet::from_iter(&asked));
    }
}

#[test]
fn each_value_comes_once() {
    assert_has(1, Just(()));
    assert_has(256, any::<i8>());
    assert_has(9, any::<Light>());
    assert_has(18, any::<(Light, bool)>());
    assert_has(5, any::<Result<Option<bool>, bool>>());
    assert_has(7, one_of![5 => 0..3, 1 => 10..14, 0 => 20..30]);
    assert_has(40, vec(0..3, 0..=3));
    assert_has(15, (1..=5).prop_flat_map(|n| (Just(n), 0..n)));
    assert_has(24, shuffle(vec![1, 2, 3, 4]));
    assert_has(16, subsequence(vec![1, 2, 3, 4], ..));
    assert_eq!(enumerated(&runner().exhaustive(), '\u{D7FE}'..='\u{E001}').len(), 4);
    assert_has(3, 1.0..=1.0 + 2.0 * f64::EPSILON);
    assert_has(13, proptest_core::string::string('a'..='c', ..=2));
    let short = vec(any::<bool>(), ..=2).prop_filter("short", |bits| bits.len() < 2);
    assert_eq!(enumerated(&runner().exhaustive(), short), ["[]", "[false]", "[true]"]);
}

#[test]
fn the_simplest_come_first() {
    let exhaustive = runner().exhaustive();
    assert_eq!(enumerated(&exhaustive, -2..=2), ["0", "1", "-1", "2", "-2"]);
    assert_eq!(enumerated(&exhaustive, vec(5..7, ..=1)), ["[]", "[5]", "[6]"]);
}

#[test]
fn what_a_filter_refuses_is_no_case() {
    let evens = (0..100).prop_filter("even", |n| n % 2 == 0);
    assert_eq!(enumerated(&runner().exhaustive(), &evens).len(), 50);
    assert_eq!(runner().check(&evens, |_| true).to_string(), "OK, passed all 50 cases");
    let sets = enumerated(&runner().exhaustive(), collection::btree_set(0..3, ..=3));
    assert_eq!(BTreeSet::from_iter(sets).len(), 8);

    let report = runner().exhaustive().check(0..10, |n| assume!(n < 7));
    assert_eq!(report.to_string(), "OK, passed all 7 cases (3 rejected)");
    for runner in [runner(), runner().exhaustive()] {
        let dead = one_of![0..5, (5..9).prop_filter("huge", |&n| n > 100)];
        assert_contains(
            failure(&runner.check(dead, |_| ()), FailureKind::GaveUp).message(),
            "huge",
        );
        failure(&runner.check(0..10, |_| assume!(false)), FailureKind::GaveUp);
    }
}

#[test]
fn draws_in_the_body_are_part_of_the_domain() {
    let shift = || {
        let start = draw(0..8);
        (start, draw(start + 1..=8))
    };
    let mut pairs = BTreeSet::new();
    let report = runner().exhaustive().run(|| pairs.insert((shift(), shift())));
    assert_eq!(report.to_string(), "OK, passed all 1296 cases");

    let report = runner().check(any::<bool>(), |deep| _ = deep.then(|| draw(any::<u64>())));
    assert_eq!((report.cases(), report.exhausted()), (256, false));
}

#[test]
fn the_one_bad_case_is_found_and_shrunk() {
    for seed in SEEDS {
        let report = Runner::new().seed(seed).check(any::<u8>(), |n| n.wrapping_mul(77) != 1);
        assert_eq!(failure(&report, FailureKind::Falsified).shrunk()[0].value(), "133");
        assert!(!report.exhausted());
    }
    let report = runner().exhaustive().check((0..300, 0..300), |(a, b)| a * b != 251 * 257);
    assert_eq!(failure(&report, FailureKind::Falsified).shrunk()[0].value(), "(251, 257)");
}

#[test]
fn a_larger_domain_keeps_its_whole_budget() {
    for seed in SEEDS {
        for end in [257, 300, 5000] {
            let report = Runner::new().seed(seed).check(0..end, |_| ());
            assert_eq!(report.to_string(), "OK, passed 256 cases");
        }
        let report = Runner::new().seed(seed).check(vec(any::<bool>(), ..=8), |_| ());
        assert_eq!(report.to_string(), "OK, passed 256 cases");
    }
}

#[test]
fn a_run_by_time_never_stops_early() {
    let timed = runner().time(Duration::from_millis(50));
    assert!(timed.check(any::<bool>(), |_| ()).cases() > 2);
    let report = timed.exhaustive().check(any::<bool>(), |_| ());
    assert_contains(&report.to_string(), "OK, passed all 2 cases, then ");
}

#[test]
fn an_endless_or_huge_domain_is_refused_by_the_name_of_its_draw() {
    #[derive(Arbitrary, Debug)]
    enum Nat {
        Zero,
        Next(#[allow(dead_code)] Box<Nat>),
    }
    let refused = |text: &str, case: &dyn Fn()| {
        let report = runner().exhaustive().run(case);
        assert_contains(failure(&report, FailureKind::Misuse).message(), text);
        assert!(report.cases() <= 1000 && !report.exhausted());
    };
    refused("`wide`: with it the domain passes", &|| forall!(_ok: bool, wide: u64 => _ = wide));
    refused("`list`", &|| forall!(list: Vec<bool> => drop(list)));
    refused("`b`", &|| forall!(a: u16, b: u16 => _ = (a, b)));
    refused("`list`", &|| forall!(list in vec(0..10, ..=20) => drop(list)));
    refused("`n`", &|| forall!(n: Nat => drop(n)));
    refused("size hint", &|| forall!(_size in sized(Just) => ()));
    refused("`draw at ", &|| while draw(any::<bool>()) {});
}

#[test]
fn draws_that_change_between_cases_claim_nothing() {
    let mut end = 3;
    let mut drifting = || {
        end += 1;
        draw(0..end);
    };
    let report = runner().exhaustive().run(&mut drifting);
    assert_contains(failure(&report, FailureKind::Misuse).message(), "the same draws");
    assert_eq!(runner().run(drifting).to_string(), "OK, passed 256 cases");
}

#[test]
fn shards_and_child_processes_enumerate_too() {
    let project = Project::new("enumerations", "coverage.rs");
    // With `exhaustive`, the shards divide the domain. An automatically enumerated domain is run by
    // the first shard alone.
    for (test, count, shards) in
        [("all_pairs", 820, &["1/3", "2/3", "3/3"][..]), ("few_pairs", 20, &["1/3"])]
    {
        let cases = |shards: &[&str]| {
            let run = |shard: &&str| {
                let output =
                    project.test(&format!("{test} --nocapture"), &[("FORALL_SHARD", shard)]);
                output.passes_with("OK, passed").text.clone()
            };
            let text: String = shards.iter().map(run).collect();
            let mut cases: Vec<_> =
                text.lines().filter(|line| line.starts_with("case: ")).collect();
            cases.sort_unstable();
            // Only `exhaustive` runs each case once.
            if test == "few_pairs" {
                cases.dedup();
            }
            cases.join("\n")
        };
        assert_eq!(cases(&[""]).lines().count(), count);
        assert_eq!(cases(shards), cases(&[""]));
    }
    project
        .test("isolated --show-output", &[])
        .passes_with("OK, passed all 300 cases")
        .passes_with("10.0%   30  ██                    round (needs 10%)");
}

#[test]
fn a_small_domain_is_repeated_until_the_budget_is_used() {
    let mut runs = 0;
    let report = Runner::new().seed(1).check(0..3, |_| runs += 1);
    assert_eq!((runs, report.to_string().as_str()), (256, "OK, passed all 3 cases"));

    let mut runs = 0;
    let report = Runner::new().seed(1).check(0..3, |_| {
        runs += 1;
        runs != 200
    });
    assert_eq!(report.failure().unwrap().kind(), proptest_core::FailureKind::Flaky);
}
