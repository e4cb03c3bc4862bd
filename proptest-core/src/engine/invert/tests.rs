//! Checks that the choices behind random values are found again from their text alone.

use std::net::Ipv4Addr;

use super::Inversion;
use crate::engine::case::{CaseContext, Name};
use crate::engine::execute::{Executor, InProcess, Purpose, Request};
use crate::generate::CaseSeed;
use crate::prelude::*;
use crate::regressions::comment::Comment;
use crate::source::{Guide, Keep};

/// Asserts that each of 30 random values of `strategy` is found.
#[track_caller]
fn assert_inverts(strategy: impl Strategy) {
    let mut body = |case: &CaseContext| drop(case.bind(Name::Pattern("x"), &strategy));
    let mut executor = InProcess::new(&mut body, &[]);
    for index in 0..30 {
        let original = executor
            .run(Request::new(CaseSeed::new(1, index, 20), Keep::Log, Purpose::Probe).described());
        let text = original.description.bindings[0].to_string();
        let mut inversion = Inversion::new(Comment::parse(&text), None, 20_000);
        while let Some(nodes) = inversion.next() {
            inversion.learn(
                &executor
                    .run(Request::new(Guide::Tree(nodes), Keep::Tree, Purpose::Probe).described()),
            );
        }
        assert!(inversion.has_succeeded(), "{text}");
    }
}

#[test]
fn standard_types_are_found() {
    assert_inverts(any::<(u128, i8, f32, f64, char, bool)>());
    assert_inverts(vec(any::<Option<String>>(), ..5));
    assert_inverts((
        collection::btree_map(any::<u16>(), any::<Result<i8, bool>>(), ..9),
        any::<[u8; 3]>(),
    ));
    assert_inverts(collection::hash_set(any::<i64>(), ..9));
    assert_inverts(any::<Ipv4Addr>());
}

#[test]
fn combinators_are_found() {
    assert_inverts((0..1_000_000i64).prop_map(|n| 7 - 3 * n));
    assert_inverts((0..100_000u64).prop_map(|n| n * n));
    assert_inverts(any::<u32>().prop_map(|n| n.to_string()));
    assert_inverts(any::<u32>().prop_filter("odd", |n| n % 2 == 1));
    assert_inverts((select(["red", "green", "blue"]), one_of![Just(0), 10..20, 1000..2000]));
    assert_inverts((1..9usize).prop_flat_map(|len| (vec(any::<u8>(), len), 0..len)));
}

#[test]
#[cfg(feature = "regex")]
fn matches_of_a_pattern_are_found() {
    assert_inverts(crate::string::regex(r"[a-z]{1,5}@[a-z]{1,5}\.(com|org)"));
}

#[test]
fn recursive_values_are_found() {
    #[derive(Debug)]
    #[expect(dead_code, reason = "the fields are read by `Debug`")]
    enum Tree {
        Leaf(u8),
        Node { label: char, children: Vec<Tree> },
    }
    let node = |tree| {
        ('a'..='z', vec(tree, 0..3)).prop_map(|(label, children)| Tree::Node { label, children })
    };
    assert_inverts(recursive(any().prop_map(Tree::Leaf), node));
}
