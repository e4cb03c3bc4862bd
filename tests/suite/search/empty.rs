//! A run that checked nothing is never reported as a pass.

use proptest_core::FailureKind;
use proptest_core::prelude::*;

use crate::project::Project;
use crate::support::{assert_contains, assert_refused, failure, panic_message, runner};

#[test]
fn what_was_never_tested_fails_the_test() {
    let project = Project::new("empty", "empty.rs");
    let run = |test: &str| project.test(&format!("{test} --exact"), &[("FORALL_SEED", "1")]);
    for (test, cause) in [
        ("cover_unreached", "requires 50% of the cases to be \"long\", and 0% were"),
        ("cover_on_a_thread", "no valid case reached it on its own thread"),
        ("dead_block", "never gave a value: the range `5..5` is empty"),
        ("dead_arm", "never gave a value: the range `9..9` is empty"),
        ("dead_helper", "above 5000"),
        ("example_rejected", "example 1 of `example_rejected` was rejected by: assume!(x != 0)"),
        ("hash_order", "Some(7)"),
    ] {
        run(test).fails_with(cause);
    }
    for shard in ["1/2", "2/2"] {
        project.test("empty_shards", &[("FORALL_SHARD", shard)]).fails_with("gave up");
    }
    assert_eq!(run("sometimes_empty").passes_with("1 passed").count("warning"), 0);
    assert_eq!(run("labels_on_a_thread").passes_with("1 passed").count("was ignored"), 1);
}

#[test]
fn an_arm_that_never_gives_a_value_fails_a_random_run() {
    let none = || any::<u64>().prop_filter("is none", |_| false);
    assert_refused(one_of![any::<u64>(), none()], FailureKind::GaveUp, "is none");

    #[derive(Arbitrary, Debug)]
    #[expect(dead_code)]
    enum Shape {
        Alive(u64),
        Dead(#[strategy(9..9)] u8),
    }
    assert_refused(any::<Shape>(), FailureKind::GaveUp, "the range `9..9` is empty");
}

#[test]
fn an_arm_that_is_empty_only_in_some_cases_is_no_fault() {
    let below = (0..4u64).prop_flat_map(|n| one_of![any::<u64>(), 0..n]);
    let report = runner().check(below, |_| ());
    assert!(report.passed() && !report.to_string().contains("warning"), "{report}");
}

#[test]
fn an_unreached_cover_fails_however_many_others_are_met() {
    #[property(seed = 1)]
    fn covers<T: Arbitrary>(_: T) {
        let share = 30;
        cover!(50, true, "met");
        if std::hint::black_box(false) {
            cover!(share, true, "unreached");
        }
    }
    for sampled_or_enumerated in [covers::<u64>, covers::<bool>] {
        let message = panic_message(sampled_or_enumerated);
        assert_contains(&message, "requires a share of the cases to be \"unreached\", and 0% were");
        assert_eq!(message.matches("requires").count(), 1, "{message}");
    }
}

#[property(seed = 1)]
fn a_cover_that_is_not_compiled_is_not_required(_: u64) {
    #[cfg(any())]
    cover!(50, true, "absent");
    if cfg!(any()) {
        cover!(50, true, "not in this build");
    }
}

#[test]
fn a_cover_after_a_block_that_is_not_compiled_is_required() {
    #[property(seed = 1)]
    fn covers<const N: u64>(cfg: u64) {
        #[cfg(any())]
        {}
        if std::hint::black_box(false) {
            cover!(50, cfg > N, "unreached");
        }
    }
    assert_contains(&panic_message(covers::<0>), "\"unreached\", and 0% were");
}

#[test]
fn a_machine_that_takes_no_step_fails() {
    struct Stuck;
    #[state_machine]
    impl Stuck {
        #[rule]
        fn never(&mut self, n: u8) {
            assume!(u32::from(n) > 1000);
        }
    }
    #[property(seed = 1)]
    fn runs<const N: usize>() {
        proptest_core::stateful::run(Stuck);
    }
    assert_contains(&panic_message(runs::<0>), "`Stuck` took no step");
}

#[test]
fn whatever_never_gives_a_value_fails_the_run() {
    let none = || any::<u64>().prop_filter("is none", |_| false);
    assert_refused(
        (any::<u64>(), proptest_core::option::of(none())),
        FailureKind::GaveUp,
        "is none",
    );

    let [three, empty] = [3, 0].map(|end| 0..end);
    let enumerated = runner().exhaustive().check(one_of![three, empty.clone()], |_| ());
    assert_contains(failure(&enumerated, FailureKind::GaveUp).message(), "`0..0` is empty");

    let drawn = runner().check(any::<(bool, u64)>(), |(draws, _)| {
        if draws {
            draw(empty.clone());
        }
    });
    assert_contains(failure(&drawn, FailureKind::GaveUp).message(), "`0..0` is empty");
}

#[test]
fn a_run_that_gives_up_names_the_commonest_reason() {
    let report = runner().check(any::<u64>(), |n| {
        assume!(n % 16 != 1);
        assume!(n % 16 == 1);
    });
    assert_contains(
        failure(&report, FailureKind::GaveUp).message(),
        "most often by: assume!(n % 16 == 1)",
    );
}

#[test]
fn an_option_that_would_test_nothing_is_named() {
    for (runner, option) in
        [(runner().cases(0), "`cases` is 0"), (runner().max_failures(0), "`max_failures` is 0")]
    {
        assert_contains(
            failure(&runner.check(0..9, |_| ()), FailureKind::Misuse).message(),
            option,
        );
    }
}

#[test]
fn a_machine_whose_only_rule_never_gets_through_fails_a_runner() {
    struct Stuck;
    #[state_machine(max_steps = 2)]
    impl Stuck {
        #[rule]
        fn never(&mut self, n: u64) {
            assume!(n.count_ones() > 64);
        }
    }
    let report = runner().cases(150).run(|| proptest_core::stateful::run(Stuck));
    assert_contains(failure(&report, FailureKind::GaveUp).message(), "`Stuck` took no step");
}
