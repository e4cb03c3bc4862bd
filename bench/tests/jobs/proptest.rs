//! Jobs that are written for proptest's API. Each library shrinks for as long as it does by default.

use std::cell::Cell;
use std::hint::black_box;

use super::api::collection::{btree_map, btree_set, hash_set, vec};
use super::api::prelude::*;
use super::api::string::string_regex;
use super::api::test_runner::{Config, RngSeed, TestError, TestRunner};
use crate::SIZE;

fn config() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Finds and shrinks a value that `fails`. Prints the runs of the body, and the length of the result's `Debug` text.
fn shrink<S: Strategy>(strategy: S, fails: impl Fn(&S::Value) -> bool) {
    let runs = Cell::new(0);
    let result = TestRunner::new(config()).run(&strategy, |value| {
        runs.set(runs.get() + 1);
        if fails(&value) { Err(TestCaseError::fail("too large")) } else { Ok(()) }
    });
    let Err(TestError::Fail(_, value)) = result else { panic!("no value fails") };
    println!("\nresult: {} / {}", runs.get(), format!("{value:?}").len());
}

#[test]
fn set() {
    shrink(hash_set(any::<u32>(), 0..2 * *SIZE), |set| set.len() >= *SIZE);
}

#[test]
fn words() {
    shrink(btree_set("[a-z]{0,12}", 0..2 * *SIZE), |set| set.len() >= *SIZE);
}

#[test]
fn map() {
    shrink(btree_map(any::<u32>(), any::<i64>(), 0..2 * *SIZE), |map| map.len() >= *SIZE);
}

#[test]
fn text() {
    let texts = string_regex(&format!(".{{0,{}}}", 2 * *SIZE)).unwrap();
    shrink(texts, |text| text.chars().count() >= *SIZE);
}

#[test]
fn numbers() {
    let large = |list: &Vec<u32>| list.iter().filter(|&&number| number > 1000).count();
    shrink(vec(any::<u32>(), 4 * *SIZE..8 * *SIZE), |list| large(list) >= *SIZE);
}

#[test]
fn hashed() {
    let hash = |bytes: &Vec<u8>| {
        bytes.iter().fold(7u32, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
    };
    shrink(vec(any::<u8>(), *SIZE..2 * *SIZE), |bytes| hash(bytes) >> 28 == 3);
}

#[test]
fn records() {
    shrink(vec((".{0,20}", any::<u32>()), 0..200), |lines| format!("{lines:?}").len() >= *SIZE);
}

#[derive(Clone, Debug)]
enum Json {
    Number(#[expect(dead_code, reason = "it is only shrunk")] i64),
    List(Vec<Json>),
}

impl Json {
    fn nodes(&self) -> usize {
        match self {
            Self::Number(_) => 1,
            Self::List(items) => 1 + items.iter().map(Self::nodes).sum::<usize>(),
        }
    }
}

#[test]
fn tree() {
    let trees = any::<i64>()
        .prop_map(Json::Number)
        .prop_recursive(5, 256, 8, |inner| vec(inner, 0..8).prop_map(Json::List));
    shrink(trees, |tree| tree.nodes() >= *SIZE);
}

#[test]
fn patterns() {
    let texts = (1..1_000_000u32)
        .prop_flat_map(|id| string_regex(&format!(r"user-{id}-[a-z]{{1,8}}\.\w{{2,4}}")).unwrap());
    let config = Config { cases: *SIZE as u32, ..config() };
    let passes = |text| {
        black_box(text);
        Ok(())
    };
    TestRunner::new(config).run(&texts, passes).unwrap();
}
