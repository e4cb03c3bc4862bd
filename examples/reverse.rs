//! A first example: how reversing a list relates to concatenation. Shows a false law, the true law,
//! and the true law written with nested `forall!` blocks.

use proptest_core::Report;
use proptest_core::prelude::*;

fn reversed(xs: &[i32]) -> Vec<i32> {
    xs.iter().rev().copied().collect()
}

fn concat(xs: &[i32], ys: &[i32]) -> Vec<i32> {
    [xs, ys].concat()
}

fn false_law(runner: &Runner) -> Report {
    runner.run(|| {
        forall!(xs: Vec<i32>, ys: Vec<i32> => {
            assert_eq!(reversed(&concat(&xs, &ys)), concat(&reversed(&xs), &reversed(&ys)));
        })
    })
}

fn true_law(runner: &Runner) -> Report {
    runner.run(|| {
        forall!(xs: Vec<i32>, ys: Vec<i32> => {
            assert_eq!(reversed(&concat(&xs, &ys)), concat(&reversed(&ys), &reversed(&xs)));
        })
    })
}

/// The inner strategy depends on the outer value, and the two shrink together.
fn nested_law(runner: &Runner) -> Report {
    runner.run(|| {
        forall!(xs: Vec<i32> => {
            forall!(at in 0..=xs.len() => {
                let (left, right) = xs.split_at(at);
                reversed(&xs) == concat(&reversed(right), &reversed(left))
            })
        })
    })
}

fn main() {
    let runner = Runner::new();
    println!("# rev(xs ++ ys) == rev(xs) ++ rev(ys)\n\n{}\n", false_law(&runner));
    println!("# rev(xs ++ ys) == rev(ys) ++ rev(xs)\n\n{}\n", true_law(&runner));
    println!("# The same, at every split of one list\n\n{}", nested_law(&runner));
}

#[test]
fn the_false_law_shrinks_to_zero_and_one_for_every_seed() {
    for seed in 0..100 {
        let report = false_law(&Runner::new().seed(seed));
        let shrunk: Vec<_> =
            report.failure().unwrap().shrunk().iter().map(ToString::to_string).collect();
        assert_eq!(shrunk, ["xs = [0]", "ys = [1]"], "{report}");
    }
}

#[test]
fn the_true_law_passes_in_both_forms() {
    true_law(&Runner::new().seed(1)).assert_passed();
    nested_law(&Runner::new().seed(1)).assert_passed();
}
