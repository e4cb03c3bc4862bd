//! Tests of `target!`, which steers the search towards higher scores.

use proptest_core::FailureKind;
use proptest_core::prelude::*;

use crate::support::{SEEDS, assert_contains, failure, runner};

#[test]
fn a_run_climbs_to_a_value_that_chance_would_miss() {
    let goal = [123_456, -654_321, 777_000].map(|x: i64| x + 17);
    for seed in SEEDS {
        let passes = |is_steered| {
            let run = Runner::new().seed(seed).cases(3000).max_shrink_iters(0);
            let report = run.check([(); 3].map(|()| -1_000_000..1_000_000i64), |point| {
                let distance: i64 = point.iter().zip(goal).map(|(a, b)| (a - b).abs()).sum();
                if is_steered {
                    target!(-distance);
                }
                distance > 100
            });
            report.passed()
        };
        assert_eq!((passes(false), passes(true)), (true, false), "seed {seed}");
    }
}

#[test]
fn edited_cases_stay_in_the_domain() {
    let odd = (0..1000).prop_filter("odd", |n| n % 2 == 1);
    let report = runner().cases(3000).run(|| {
        forall!(xs in vec(&odd, 2..9), at in 0..xs.len(), x in -1.5..2.5, c in 'k'..'t' => {
            target!(xs.iter().sum::<i32>());
            target!(x);
            assert!((2..9).contains(&xs.len()) && at < xs.len());
            assert!(xs.iter().all(|n| n % 2 == 1 && *n < 1000));
            (-1.5..2.5).contains(&x) && ('k'..'t').contains(&c)
        });
    });
    report.assert_passed();
    assert_contains(&report.to_string(), "The highest `xs.iter().sum::<i32>()` was 7992");
    assert_contains(&report.to_string(), "The highest `x` was 2.49");
}

#[test]
fn a_steered_failure_shrinks_and_a_seed_fixes_the_run() {
    let run = || {
        runner().cases(5000).check(vec(0..100u32, 0..=20), |xs| {
            let steps_up = xs.windows(2).take_while(|pair| pair[0] < pair[1]).count();
            target!(steps_up);
            steps_up < 9
        })
    };
    let report = run();
    let shrunk = failure(&report, FailureKind::Falsified).shrunk();
    assert_eq!(shrunk[0].value(), "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]");
    assert_eq!(report.to_string(), run().to_string());
}

#[test]
fn a_nan_is_no_score_and_a_case_without_choices_is_no_start() {
    let report = runner().check(any::<u64>(), |_| target!(f64::NAN));
    assert_eq!(report.to_string(), "OK, passed 256 cases");
    runner().time(std::time::Duration::from_millis(5)).run(|| target!(1)).assert_passed();
}

#[test]
fn a_case_scores_the_highest_of_its_scores() {
    let report = runner()
        .exhaustive()
        .check(0..5, |n| [1, 10 * n, 2].iter().for_each(|score| target!(score)));
    assert_contains(&report.to_string(), "40");
}
