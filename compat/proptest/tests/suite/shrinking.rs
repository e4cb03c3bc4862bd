//! Failures shrink to the expected minimal values.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::strategy::{NewTree, ValueTree};
use proptest::test_runner::{TestError, TestRunner};

use crate::{minimal_failure, runner};

#[test]
fn dependent_filtered_and_shuffled_values_reach_their_minimum() {
    let counted = (1..50usize).prop_flat_map(|len| vec(0..1000, len));
    assert_eq!(minimal_failure(counted, |list| list.iter().any(|&n| n > 900)), [901]);
    assert_eq!(minimal_failure((0..1000).prop_filter("odd", |n| n % 2 == 1), |&n| n > 10), 11);
    assert_eq!(
        minimal_failure(Just(vec![1, 2, 3, 4]).prop_shuffle(), |list| list[2] > list[3]),
        [1, 2, 4, 3]
    );
}

#[test]
fn no_shrink_keeps_the_first_value() {
    let first = std::cell::OnceCell::new();
    let (kept, other) =
        minimal_failure((vec(any::<u32>(), 0..9).no_shrink(), 0..100), |(list, n)| {
            list.len() > 3 && *n > 5 && !first.get_or_init(|| list.clone()).is_empty()
        });
    assert_eq!((Some(&kept), other), (first.get(), 6));
}

/// A hand-written strategy that draws a number of at least 10 from `rng`. Its tree simplifies 10
/// step by step to 5, and cannot undo a step.
#[derive(Debug)]
struct Countdown(u32);

impl Strategy for Countdown {
    type Tree = Self;
    type Value = u32;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        Ok(Self(runner.rng().random_range(10..1_000_000)))
    }
}

impl ValueTree for Countdown {
    type Value = u32;

    fn current(&self) -> u32 {
        self.0
    }

    fn simplify(&mut self) -> bool {
        let can_simplify = (6..=10).contains(&self.0);
        self.0 -= u32::from(can_simplify);
        can_simplify
    }

    fn complicate(&mut self) -> bool {
        false
    }
}

#[test]
fn a_hand_written_strategy_shrinks_by_its_choices_and_then_by_its_tree() {
    assert_eq!(minimal_failure(Countdown(0), |&n| n >= 1234), 1234);
    assert_eq!(minimal_failure(Countdown(0), |_| true), 5);
    assert_eq!(minimal_failure(Countdown(0), |&n| n > 6), 10);
    assert_eq!(minimal_failure((0..9, prop_oneof![Countdown(0), Countdown(0)]), |_| true), (0, 5));
    let result = runner().run_one(Countdown(9), |n| Err(TestCaseError::fail(n.to_string())));
    assert_eq!(result, Err(TestError::Fail("5".into(), 5)));
}

#[test]
fn shrinking_keeps_to_the_assertion_that_failed() {
    let first = std::cell::Cell::new(None);
    let result = runner().run(&any::<u32>(), |n| {
        if n < 1000 && first.get().is_none() {
            return Ok(());
        }
        first.set(Some(n));
        prop_assert!(n < 1000, "large");
        prop_assert!(n != 0, "zero");
        Ok(())
    });
    assert_eq!(result, Err(TestError::Fail("large".into(), 1000)));
}

#[test]
fn a_strategy_with_randomness_of_its_own_still_gives_a_value_that_failed() {
    let count = std::cell::Cell::new(0);
    // A case this long is never skipped as a repeat, so every serial number reaches the body.
    let serial = any::<[u64; 32]>().prop_map(|_| count.replace(count.get() + 1));
    let failed = minimal_failure(serial.prop_flat_map(Just), |&n| n == 20);
    assert_eq!(failed, 20);
}

#[test]
fn a_clone_of_the_generator_gives_new_values_in_each_case() {
    #[derive(Debug)]
    struct Cloning;
    impl Strategy for Cloning {
        type Tree = Just<u8>;
        type Value = u8;

        fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
            Ok(Just(runner.rng().clone().random()))
        }
    }
    assert!(
        minimal_failure(Cloning, |&n| n < 20) < 20 && minimal_failure(Cloning, |&n| n > 235) > 235
    );
}

#[test]
fn values_and_the_sides_of_an_assertion_may_hold_a_lock() {
    let lock = std::sync::Mutex::new(());
    let other = std::sync::Mutex::new(0);
    let held = (0..1000).prop_map(|n| (n, lock.try_lock().unwrap()));
    let result = runner().run(&held, |(n, _guard)| {
        prop_assert_eq!(*other.try_lock().unwrap(), *other.try_lock().unwrap());
        prop_assert!(n < 500);
        Ok(())
    });
    assert!(matches!(result, Err(TestError::Fail(_, (500, _)))));
}
