//! Uses the layer as a suite that was written for proptest does.

extern crate forall_proptest as proptest;

mod domains;
mod forms;
mod hygiene;
mod running;
mod shrinking;

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestError, TestRunner};

fn runner() -> TestRunner {
    TestRunner::new(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })
}

/// The value that a test on which `is_bad` fails is shrunk to.
#[track_caller]
fn least<S: Strategy>(strategy: S, is_bad: impl Fn(&S::Value) -> bool) -> S::Value {
    let result = runner().run(&strategy, |value| {
        prop_assert!(!is_bad(&value));
        Ok(())
    });
    match result {
        Err(TestError::Fail(_, value)) => value,
        other => panic!("{other:?}"),
    }
}

#[track_caller]
fn always<S: Strategy>(strategy: S, holds: impl Fn(&S::Value) -> bool) {
    let result = runner().run(&strategy, |value| {
        prop_assert!(holds(&value));
        Ok(())
    });
    result.unwrap();
}
