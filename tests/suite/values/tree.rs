//! Tests of `ShrinkTree`, which lists the values that a generated value can shrink to.

use std::cell::Cell;
use std::collections::BTreeSet;

use proptest_core::prelude::*;

use crate::support::*;

#[test]
fn a_seed_fixes_the_tree() {
    let lists = any::<Vec<u32>>();
    let values = || SEEDS.map(|seed| lists.tree(seed).unwrap().value().clone()).collect::<Vec<_>>();
    assert_eq!(values(), values());
    assert!(BTreeSet::from_iter(values()).len() > 5);
}

#[test]
fn children_are_distinct_strictly_simpler_and_in_the_domain() {
    let lists = vec(10..1000, 2..6);
    for seed in SEEDS {
        let tree = lists.tree(seed).unwrap();
        let mut seen = BTreeSet::new();
        for child in tree.children() {
            let value = child.value();
            let parent = tree.value();
            assert!((value.len(), value) < (parent.len(), parent));
            assert!(value.len() >= 2 && value.iter().all(|n| (10..1000).contains(n)));
            assert!(seen.insert(value.clone()));
        }
    }
}

#[test]
fn following_children_ends_at_the_minimum() {
    let numbers = 100..1_000_000;
    for seed in SEEDS {
        let mut tree = numbers.tree(seed).unwrap();
        let goal = 777.min(*tree.value());
        while let Some(child) = tree.children().find(|child| *child.value() >= goal) {
            tree = child;
        }
        assert_eq!(*tree.value(), goal);
    }
}

#[test]
fn children_are_generated_only_when_asked_for() {
    let made = Cell::new(0);
    let lists = vec(any::<u64>(), 100..200).prop_map(|_| made.set(made.get() + 1));
    let tree = lists.tree(1).unwrap();
    let mut children = tree.children();
    assert_eq!(made.get(), 1);
    assert!(children.next().is_some());
    assert!(made.get() <= 3);
}

#[test]
fn the_simplest_value_has_no_children() {
    let pairs = (5..9, any::<String>());
    let simplest = pairs.tree(1).unwrap().minimize(|_| true);
    assert_eq!(simplest.value(), &(5, String::new()));
    assert_eq!(simplest.children().count(), 0);
}

#[test]
fn minimize_keeps_what_the_predicate_needs() {
    let lists = vec(100..200u32, 10..20);
    let tree = lists.tree(3).unwrap();
    let largest = *tree.value().iter().max().unwrap();
    let mut expected = vec![100; 9];
    expected.push(largest);
    assert_eq!(tree.minimize(|xs| xs.contains(&largest)).value(), &expected);
    assert_eq!(tree.minimize(|_| false).value(), tree.value());
}

#[test]
fn a_strategy_without_values_has_no_tree() {
    assert_contains(&(5..5).tree(1).unwrap_err().to_string(), "`5..5`");
}
