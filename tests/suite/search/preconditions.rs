//! A run whose `assume!` or filter rejects much learns to make large valid values.

use std::collections::BTreeSet;

use proptest_core::FailureKind;
use proptest_core::prelude::*;

use crate::support::{SEEDS, assert_contains, failure, runner};

#[derive(Arbitrary, Debug)]
enum Tree {
    Leaf,
    Node(u64, Box<Tree>, Box<Tree>),
}

impl Tree {
    fn keys(&self) -> Vec<u64> {
        let Self::Node(key, left, right) = self else { return Vec::new() };
        [left.keys(), vec![*key], right.keys()].concat()
    }

    fn is_ordered(&self) -> bool {
        self.keys().is_sorted_by(|a, b| a < b)
    }
}

/// The text of each tree that a run with `seed` finds to be ordered, with its number of keys.
fn ordered_trees(seed: u64) -> Vec<(String, usize)> {
    let mut trees = Vec::new();
    let report = Runner::new().seed(seed).check(any::<Tree>(), |tree| {
        assume!(tree.is_ordered());
        trees.push((format!("{tree:?}"), tree.keys().len()));
    });
    assert!(report.passed() && report.cases() == 256 && report.rejected() < 6000, "{report}");
    trees
}

#[test]
fn valid_values_become_large_and_varied_and_a_seed_repeats_them() {
    let trees = ordered_trees(1);
    let large = BTreeSet::from_iter(trees.iter().filter(|(_, keys)| *keys >= 10));
    assert!(large.len() > 60, "{}", large.len());
    assert_eq!(trees, ordered_trees(1));
    assert!(ordered_trees(2).iter().all(|tree| !large.contains(tree)));
}

#[test]
fn a_filter_is_treated_alike_and_its_refusals_are_no_rejected_cases() {
    let mut large = 0;
    let ordered = any::<Tree>().prop_filter("ordered", Tree::is_ordered);
    let report = runner().check(ordered, |tree| {
        assert!(tree.is_ordered());
        large += usize::from(tree.keys().len() >= 10);
    });
    assert_eq!(report.to_string(), "OK, passed 256 cases");
    assert!(large > 60, "{large}");
}

#[test]
fn a_failure_among_the_edits_is_shrunk() {
    for seed in SEEDS.take(3) {
        let report = Runner::new().seed(seed).check(any::<Vec<i32>>(), |list| {
            assume!(list.is_sorted_by(|a, b| a < b) && list.iter().all(|n| n.abs_diff(0) < 1000));
            list.len() < 12
        });
        let shrunk = failure(&report, FailureKind::Falsified).shrunk()[0].value();
        assert_eq!(shrunk.split(',').count(), 12, "{report}");
    }
}

#[test]
fn cover_is_judged_on_random_cases_alone() {
    let report = runner().check(any::<Tree>(), |tree| {
        assume!(tree.is_ordered());
        cover!(20, tree.keys().len() >= 10, "large");
    });
    assert_contains(
        failure(&report, FailureKind::Uncovered).message(),
        "\"large\", and 0.0% of the random ones were",
    );

    let report = runner().check(any::<Tree>(), |tree| {
        assume!(tree.is_ordered());
        cover!(70, tree.keys().len() < 4, "small");
    });
    report.assert_passed();
    assert_contains(&report.to_string(), "small (needs 70% of the random cases, and has ");
}

#[test]
fn a_precondition_that_does_not_favour_small_values_leaves_every_case_random() {
    let mut lists = 0;
    let mut lengths = 0;
    let report = runner().check(any::<(Vec<u8>, u8)>(), |(list, n)| {
        assume!(n % 2 == 0);
        lists += 1;
        lengths += list.len();
    });
    // Edits are far shorter than the random lists are on average, and are rejected more often.
    assert!(report.rejected() < 400 && lengths / lists > 50, "{report}, {lengths}");
}
