//! Tests of cases that do not count towards a run's total: duplicates, rejected steps, and parts
//! for which no value can be generated.

use std::sync::Mutex;

use proptest_core::prelude::*;
use proptest_core::{result, stateful};

use crate::support::*;

#[test]
fn an_assumption_with_few_valid_values_passes() {
    runner().check(any::<char>(), |c| assume!(c.is_ascii_digit())).assert_passed();
    runner().check(any::<f64>(), |x| assume!(!x.is_finite())).assert_passed();
    runner().check(any::<f32>(), |x| assume!(x == 0.0)).assert_passed();
    runner().check(any::<Vec<u8>>(), |xs| assume!(xs.is_empty())).assert_passed();
}

#[test]
fn repeats_that_run_the_body_cost_a_bounded_time() {
    let mut runs = 0;
    let report = runner().cases(100).run(|| {
        runs += 1;
        draw(one_of![50 => Just(0), 1 => any::<u64>()]);
    });
    report.assert_passed();
    assert!((400..=600).contains(&runs), "{runs}");
}

#[derive(Default)]
struct Queue(Mutex<Vec<u8>>);

#[state_machine]
impl Queue {
    #[rule]
    fn push(&mut self, x: u8) {
        self.0.lock().unwrap().push(x);
    }

    #[rule]
    fn pop(&mut self) {
        assume!(!self.0.lock().unwrap().is_empty());
        self.0.lock().unwrap().pop().unwrap();
    }
}

#[test]
fn an_assumption_does_not_poison_the_lock_that_it_looks_through() {
    runner().run(|| stateful::run(Queue::default())).assert_passed();
}

#[test]
fn a_dead_side_of_a_result_or_of_a_recursion_fails_the_test() {
    let report = runner().check(result::maybe_ok(0..1000u32, 5..5u32), |_| ());
    assert_contains(&report.to_string(), "the `Err` of the result at");
    let trees = recursive(0..1000u32, |inner| (inner, 5..5u32).prop_map(|(a, b)| a + b));
    assert_contains(&runner().check(trees, |_| ()).to_string(), "the branch of `recursive` at");
}
