//! Why one property is not enough. This sort drops duplicates, so its result is ordered but is not
//! a permutation of its input.

use std::collections::BTreeSet;

use proptest_core::Report;
use proptest_core::prelude::*;

fn sort(xs: &[i32]) -> Vec<i32> {
    BTreeSet::from_iter(xs).into_iter().copied().collect()
}

fn is_ordered(runner: &Runner) -> Report {
    runner.run(|| forall!(xs: Vec<i32> => sort(&xs).is_sorted()))
}

fn is_a_permutation(runner: &Runner) -> Report {
    runner.run(|| {
        forall!(xs: Vec<i32> => {
            let sorted = sort(&xs);
            note!("sorted to {sorted:?}");
            let count = |list: &[i32], x| list.iter().filter(|&y| y == x).count();
            sorted.len() == xs.len() && xs.iter().all(|x| count(&xs, x) == count(&sorted, x))
        })
    })
}

fn main() {
    let runner = Runner::new();
    println!("# The result is ordered\n\n{}\n", is_ordered(&runner));
    println!("# The result is a permutation\n\n{}", is_a_permutation(&runner));
}

#[test]
fn order_alone_misses_the_bug() {
    is_ordered(&Runner::new().seed(1)).assert_passed();
}

#[test]
fn the_permutation_check_finds_two_zeros() {
    for seed in 0..100 {
        let report = is_a_permutation(&Runner::new().seed(seed));
        assert_eq!(report.failure().unwrap().shrunk()[0].value(), "[0, 0]", "{report}");
    }
}
