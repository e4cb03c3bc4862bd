//! Tests of the sizes of generated inputs, and of how many test cases are wasted.

use std::collections::HashSet;
use std::fmt::Debug;

use proptest_core::prelude::*;
use proptest_core::{FailureKind, stateful};

use crate::project::Project;
use crate::support::*;

#[test]
fn nested_defaults_share_one_budget() {
    let size = |nested: &Vec<Vec<Vec<Vec<String>>>>| -> usize {
        nested.iter().flatten().flatten().flatten().map(String::len).sum()
    };
    assert!(samples(any(), 2000).iter().map(size).all(|size| size < 200_000));
}

#[test]
fn a_huge_length_fails_at_once_and_names_the_draw() {
    let message = panic_message(|| forall!(xs in vec(any::<u8>(), 4_000_000_000) => xs.is_empty()));
    assert_contains(&message, "was asked for 4000000000 elements, and takes up to 100000000");
    assert_contains(&message, "in the draw of `xs`");
}

#[test]
fn a_boxed_array_stays_off_the_stack() {
    assert_eq!(samples(any::<Box<[u64; 262_144]>>(), 3).len(), 3);
}

#[test]
fn a_large_value_leaves_its_arm_before_it_is_polished() {
    let elements = |length: BoxedStrategy<usize>| {
        let mut elements = 0;
        let lists = length.prop_flat_map(|len| vec(any::<u32>(), len));
        let report = runner().check(lists, |xs| {
            elements += xs.len();
            xs.iter().filter(|&&x| x > 1000).count() < 10
        });
        let shrunk = failure(&report, FailureKind::Falsified).shrunk()[0].value().to_owned();
        assert_eq!(shrunk, format!("{:?}", [1001; 10]));
        elements
    };
    let second = one_of![1 => 0..=100_000usize, 1_000_000 => 50_000..=100_000usize];
    assert!(elements(second.boxed()) < 1_000_000);
}

#[test]
fn few_runs_shrink_and_explain_five_arguments() {
    let output = Project::new("five", "empty.rs").test("five_arguments --nocapture", &[]);
    assert_eq!(output.fails_with("a = 1000").count("any value"), 4);
    assert!((80..150).contains(&output.count("the body runs")), "{}", output.text);
}

#[derive(Default)]
struct Stack(Vec<u8>);

#[state_machine]
impl Stack {
    #[rule]
    fn push(&mut self, x: u8) {
        self.0.push(x);
    }

    #[rule]
    fn pop(&mut self, n: u8) {
        assume!(!n.is_multiple_of(4));
        self.0.pop();
    }
}

#[test]
fn an_assumption_that_opens_a_rule_leaves_out_only_its_step() {
    let report = runner().check(Just(()), |()| stateful::run(Stack::default()));
    assert_eq!((report.passed(), report.rejected()), (true, 0));
}

#[derive(Debug, Arbitrary)]
enum MostlyUnits {
    A,
    B,
    C,
    D,
    E,
    Number(#[allow(dead_code)] u32),
}

#[test]
fn few_cases_of_a_default_run_are_repeats() {
    fn assert_few<T: Arbitrary + Debug>() {
        for seed in SEEDS {
            let mut distinct = HashSet::new();
            let run = Runner::new().seed(seed);
            let report = run.check(any::<T>(), |value| _ = distinct.insert(format!("{value:?}")));
            assert!(distinct.len() as u64 * 100 > report.cases() * 95, "{distinct:?}");
        }
    }
    assert_few::<u64>();
    assert_few::<f64>();
    assert_few::<Option<i32>>();
    assert_few::<MostlyUnits>();
}
