//! Tests of the proptest compatibility layer, written as a user of proptest would write them.

extern crate forall_proptest as proptest;

mod domains;
mod forms;
mod hygiene;
mod running;
mod shrinking;
mod stored;

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestError, TestRunner};

fn runner() -> TestRunner {
    TestRunner::new(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })
}

/// Runs a test that fails whenever `is_bad` returns true, and returns the shrunk value.
#[track_caller]
fn minimal_failure<S: Strategy>(strategy: S, is_bad: impl Fn(&S::Value) -> bool) -> S::Value {
    let result = runner().run(&strategy, |value| {
        prop_assert!(!is_bad(&value));
        Ok(())
    });
    match result {
        Err(TestError::Fail(_, value)) => value,
        other => panic!("{other:?}"),
    }
}

/// Asserts that `holds` returns true for every value in a seeded run.
#[track_caller]
fn assert_always<S: Strategy>(strategy: S, holds: impl Fn(&S::Value) -> bool) {
    let result = runner().run(&strategy, |value| {
        prop_assert!(holds(&value));
        Ok(())
    });
    result.unwrap();
}
