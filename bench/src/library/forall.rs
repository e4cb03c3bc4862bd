//! The benchmark problems, written for forall. Its strategies for the shrinking and discovery
//! problems are in `forall-problems`.

use forall_problems::discovery::real;
use forall_problems::scale::Scale;
use forall_problems::shrinking::calculator::{DEPTH, layered};
use forall_problems::shrinking::ours;
use proptest_core::prelude::*;
use proptest_core::string::string;

use super::Library;
use crate::shapes::{Record, Shapes, consume};

pub const LIBRARY: Library = Library {
    name: "forall",
    shrinking: ours::compared,
    scale: Scale::drive,
    bugs: real::rows,
    speed: &[("forall, check", CHECK), ("forall, run", RUN)],
    one_test: (
        concat!("proptest-core = { path = '", env!("CARGO_MANIFEST_DIR"), "/../proptest-core' }"),
        "#[proptest_core::property] fn halves(x: u8) { assert!(x / 2 <= x); }",
    ),
};

/// The timed shapes, run through `Runner::check`.
const CHECK: Shapes = [
    |run| run.check(any::<(u64, u64)>(), consume),
    |run| run.check(vec(any::<i32>(), 0..=100), consume),
    |run| run.check(vec(any::<i32>(), 50), consume),
    |run| run.check(string(any::<char>(), 0..=32), consume),
    |run| run.check(any::<Record>(), consume),
    |run| run.check(from_fn(list_and_index), consume),
    |run| run.check(layered(DEPTH), consume),
    |run| run.check(collection::btree_map(any::<u16>(), any::<u32>(), 0..=32), consume),
];

/// Runs a `forall!` that binds the given names, and consumes the given value.
macro_rules! run {
    ($run:ident, [$($bindings:tt)*] => $value:expr) => {
        $run.runner().run(|| forall!($($bindings)* => { consume($value) })).assert_passed()
    };
}

/// The timed shapes, run as `forall!` blocks.
const RUN: Shapes = [
    |run| run!(run, [a: u64, b: u64] => (a, b)),
    |run| run!(run, [list in vec(any::<i32>(), 0..=100)] => list),
    |run| run!(run, [list in vec(any::<i32>(), 50)] => list),
    |run| run!(run, [text in string(any::<char>(), 0..=32)] => text),
    |run| run!(run, [record: Record] => record),
    |run| run!(run, [n in 1..=100usize, list in vec(any::<i32>(), n), i in 0..n] => (list, i)),
    |run| {
        let trees = layered(DEPTH);
        run!(run, [tree in &trees] => tree);
    },
    |run| run!(run, [map in collection::btree_map(any::<u16>(), any::<u32>(), 0..=32)] => map),
];

fn list_and_index(source: &mut Source) -> Result<(Vec<i32>, usize), Reject> {
    let length = source.draw(&(1..=100usize))?;
    Ok((source.draw(&vec(any::<i32>(), length))?, source.draw(&(0..length))?))
}
