//! Tests that the published companion crates of proptest and quickcheck work on the compatibility
//! layers, and that saved cases keep their values.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::path::Path;
use std::time::Duration;
use std::{fs, net};

use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use proptest::test_runner::{RngSeed, TestError, TestRunner};
use proptest_core::Runner;
use proptest_state_machine::{ReferenceStateMachine, StateMachineTest};

#[derive(Debug, PartialEq, proptest_derive::Arbitrary)]
enum Shape {
    Dot,
    Named(#[proptest(regex = "[a-z]+")] String, #[proptest(strategy = "1..100u8")] u8),
}

#[derive(Debug, test_strategy::Arbitrary)]
struct Span {
    #[strategy(0..9u8)]
    start: u8,
    #[strategy(#start..9)]
    end: u8,
}

fn runner() -> TestRunner {
    TestRunner::new(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })
}

#[test]
fn a_derived_type_shrinks() {
    let result = runner().run(&any::<Shape>(), |shape| {
        prop_assert!(!matches!(shape, Shape::Named(_, 50..)), "large");
        Ok(())
    });
    assert_eq!(result, Err(TestError::Fail("large".into(), Shape::Named("a".into(), 50))));
}

#[test_strategy::proptest]
fn test_strategy_runs(span: Span) {
    prop_assert!(span.start <= span.end);
}

#[proptest::property_test]
fn property_test_runs(#[strategy = "[0-9]{2}"] digits: String, n: u8) {
    assert!(digits.parse::<u32>().unwrap() + u32::from(n) < 355);
}

#[quickcheck_macros::quickcheck]
fn quickcheck_macros_runs(list: Vec<u8>) -> bool {
    list.len() < 100
}

/// A state machine whose counter may go down only while it is above 0. The test fails when the
/// counter reaches 3.
struct Counter;

impl ReferenceStateMachine for Counter {
    type State = i32;
    type Transition = i32;

    fn init_state() -> BoxedStrategy<i32> {
        Just(0).boxed()
    }

    fn transitions(_: &i32) -> BoxedStrategy<i32> {
        prop_oneof![Just(-1), Just(1)].boxed()
    }

    fn preconditions(state: &i32, step: &i32) -> bool {
        state + step >= 0
    }

    fn apply(state: i32, step: &i32) -> i32 {
        state + step
    }
}

impl StateMachineTest for Counter {
    type SystemUnderTest = ();
    type Reference = Self;

    fn init_test(_: &i32) {}

    fn apply((): (), state: &i32, _: i32) {
        assert!(*state < 3);
    }
}

#[test]
fn a_state_machine_shrinks_below_its_least_length() {
    let result = runner().run(&Counter::sequential_strategy(10..40), |(start, steps, seen)| {
        Counter::test_sequential(ProptestConfig::default(), start, steps, seen);
        Ok(())
    });
    assert!(
        matches!(&result, Err(TestError::Fail(_, (_, steps, _))) if *steps == [1, 1, 1]),
        "{result:?}"
    );
}

/// Asserts that the saved cases of `name` replay to the values recorded beside them. Neither file
/// may ever change. If they do not exist yet, records both and panics.
fn replays_as_recorded<T: Debug>(name: &str, strategy: impl proptest_core::Strategy<Value = T>) {
    const CASES: u64 = 6;
    let runner = || Runner::new().cases(1).persist(format!("format_1::{name}"));
    let path = Path::new("forall-regressions/format_1").join(name).with_extension("values");
    let mut values = Vec::new();
    if !path.exists() {
        for seed in 0..CASES {
            let mut known = values.clone();
            let report =
                runner().cases(100).seed(seed).max_shrink_iters(0).check(&strategy, |value| {
                    let text = format!("{value:?}");
                    if known.len() == values.len() && !known.contains(&text) && text.len() < 1500 {
                        known.push(text.clone());
                    }
                    known.get(values.len()) != Some(&text)
                });
            assert!(!report.passed());
            values = known;
        }
        fs::write(&path, values.join("\n")).unwrap();
        panic!("recorded {path:?} and its cases; commit them");
    }
    let report = runner().seed(1).check(&strategy, |value| values.push(format!("{value:?}")));
    assert!(report.passed() && !report.to_string().contains("stale"), "{report}");
    let expected = fs::read_to_string(path).unwrap();
    assert_eq!(
        BTreeSet::from_iter(values[..CASES as usize].iter().map(String::as_str)),
        expected.lines().collect()
    );
}

#[test]
fn saved_cases_of_proptests_strategies_keep_their_values() {
    let tree = (0..9).prop_map(|n| n.to_string()).prop_recursive(3, 9, 2, |inner| {
        prop::collection::vec(inner, 0..3).prop_map(|parts| format!("({})", parts.join(" ")))
    });
    let types = any::<(
        bool,
        char,
        f32,
        String,
        Option<i8>,
        Result<u8, u16>,
        [u8; 2],
        Index,
        Duration,
        net::SocketAddr,
    )>();
    let strategies = (
        (
            tree,
            select(vec![1, 2, 3]),
            subsequence(vec![1, 2, 3], 0..3),
            Just([1, 2, 3]).prop_shuffle(),
        ),
        (
            prop::bits::u8::ANY,
            prop::bits::u8::sampled(2, 0..8),
            proptest::range_subset::range_subset(0..9, 0..4),
        ),
        (
            prop::num::f64::SUBNORMAL | prop::num::f64::ZERO,
            prop::char::ranges(vec!['a'..='c', 'x'..='z'].into()),
        ),
        prop::collection::btree_map(0..9, "[ab]*", 2..4),
        (1..9)
            .prop_flat_map(|n| prop_oneof![0..n, Just(-1)])
            .prop_perturb(|n, mut rng| (n, rng.next_u32())),
    );
    replays_as_recorded("proptest", proptest::bridge::to_forall((types, strategies)));
}

#[test]
fn saved_cases_of_quickchecks_types_keep_their_values() {
    type Scalars =
        (bool, char, f32, std::num::NonZeroU8, Option<i8>, Result<u8, u16>, std::ops::Bound<u8>);
    type Others = (
        String,
        BTreeMap<u8, bool>,
        [u8; 2],
        std::time::SystemTime,
        net::SocketAddr,
        std::ffi::CString,
    );
    replays_as_recorded("quickcheck", quickcheck::bridge::to_forall::<(Scalars, Others)>());
}
