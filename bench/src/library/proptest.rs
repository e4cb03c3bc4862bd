//! The benchmark problems, written for proptest's API. Compiled against both proptest and forall's
//! compatibility layer.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use super::api::collection::{btree_map, vec};
use super::api::prelude::*;
use super::api::test_runner::{Config, RngSeed, TestRunner};
use forall_problems::discovery::{self, Bug};
use forall_problems::scale::{Scale, Shape};
use forall_problems::shrinking::calculator::{self, Expr};
use forall_problems::shrinking::challenge::*;
use forall_problems::shrinking::heap::{self, Heap};
use forall_problems::shrinking::{Problem, Row};
use forall_problems::{Body, Run, real_bugs};

use super::{DEPENDENCIES, NAME};
use crate::library::Library;
use crate::shapes::{Header, Record, Shapes, consume};

pub const LIBRARY: Library = Library {
    name: NAME,
    shrinking,
    scale,
    bugs: || real_bugs!(bug_row),
    speed: &[(NAME, SPEED)],
    one_test: (
        DEPENDENCIES,
        "#[proptest::property_test] fn halves(x: u8) { assert!(x / 2 <= x); }",
    ),
};

fn config(run: Run) -> Config {
    Config {
        cases: run.cases,
        rng_seed: RngSeed::Fixed(run.seed),
        failure_persistence: None,
        ..Config::default()
    }
}

fn check<S: Strategy>(config: Config, strategy: &S, body: impl Fn(S::Value) -> bool) {
    let _ = TestRunner::new(config).run(strategy, |input| {
        prop_assert!(body(input));
        Ok(())
    });
}

/// Pairs a shrinking problem with the strategy for its inputs.
fn shrinking_row<T: Debug + 'static>(
    problem: Problem<T>,
    strategy: impl Strategy<Value = T> + 'static,
) -> Row {
    problem.driven_by(move |run, body| check(config(run), &strategy, &*body))
}

/// Pairs a known bug with the default strategy for its input type.
fn bug_row<T: Arbitrary + 'static>(bug: Bug<T>) -> discovery::Row {
    bug.driven_by(|run, body| check(config(run), &any::<T>(), &*body))
}

fn shrinking() -> Vec<Row> {
    let small_sum = any::<Vec<i16>>().prop_filter("a small sum", |list| has_small_sum(list));
    let positives = || (1..=i32::MAX, 1..=i32::MAX);
    let indices =
        vec(0..=10usize, 0..100).prop_filter("valid indices", |list| indexes_itself(list));
    let with_index =
        vec(any::<i32>(), 1..100).prop_flat_map(|list| (Just(list.clone()), 0..list.len()));
    let interval =
        || (0..1000).prop_flat_map(|start| (start + 1..=1000).prop_map(move |end| start..end));
    vec![
        shrinking_row(bound5(), prop::array::uniform5(small_sum)),
        shrinking_row(large_union_list(), any::<Vec<Vec<i32>>>()),
        shrinking_row(reverse(), any::<Vec<i32>>()),
        shrinking_row(calculator::problem(), expressions()),
        shrinking_row(length_list(), counted(1..=100, 0..=1000)),
        shrinking_row(difference_zero(), positives()),
        shrinking_row(difference_small(), positives()),
        shrinking_row(difference_one(), positives()),
        shrinking_row(heap::problem(), heaps(i32::MIN, heap::DEPTH)),
        shrinking_row(coupling(), indices),
        shrinking_row(deletion(), with_index),
        shrinking_row(distinct(), any::<Vec<i32>>()),
        shrinking_row(nested_lists(), any::<Vec<Vec<()>>>()),
        shrinking_row(reverse_concat(), any::<(Vec<i32>, Vec<i32>)>()),
        shrinking_row(intervals(), (interval(), interval())),
    ]
}

fn scale(scale: Scale, run: Run, body: Body<Vec<u32>>) {
    // `u32::MAX` itself stands for the default limit, which stops long before the minimum.
    let config = Config { max_shrink_iters: u32::MAX - 1, ..config(run) };
    match scale.shape {
        Shape::Bounded => check(config, &vec(any::<u32>(), scale.lengths()), &*body),
        Shape::Counted | Shape::Rare => {
            check(config, &counted(scale.lengths(), any::<u32>()), &*body)
        }
    }
}

const SPEED: Shapes = [
    |run| check(config(run), &any::<(u64, u64)>(), consume),
    |run| check(config(run), &vec(any::<i32>(), 0..=100), consume),
    |run| check(config(run), &vec(any::<i32>(), 50), consume),
    |run| check(config(run), &vec(any::<char>(), 0..=32).prop_map(String::from_iter), consume),
    |run| {
        let records = (any::<Header>(), vec(any::<u8>(), 0..=16)).prop_map(Record::new);
        check(config(run), &records, consume);
    },
    |run| {
        let indexed = (1..=100usize).prop_flat_map(|length| (vec(any::<i32>(), length), 0..length));
        check(config(run), &indexed, consume);
    },
    |run| check(config(run), &expressions(), consume),
    |run| check(config(run), &btree_map(any::<u16>(), any::<u32>(), 0..=32), consume),
];

/// Generates a length, and then a list of exactly that length.
fn counted<S: Strategy + Clone>(
    lengths: RangeInclusive<usize>,
    element: S,
) -> impl Strategy<Value = Vec<S::Value>> {
    lengths.prop_flat_map(move |length| vec(element.clone(), length))
}

fn expressions() -> impl Strategy<Value = Expr> {
    let literal = any::<i32>().prop_map(Expr::Int);
    literal.prop_recursive(calculator::DEPTH, 32, 2, |inner| {
        let operands = (inner.clone(), inner);
        prop_oneof![operands.clone().prop_map(Expr::sum), operands.prop_map(Expr::quotient)]
    })
}

fn heaps(min_key: i32, depth: u32) -> BoxedStrategy<Heap> {
    let Some(below) = depth.checked_sub(1) else {
        return Just(None).boxed();
    };
    let root = (min_key..=i32::MAX).prop_flat_map(move |key| {
        (heaps(key, below), heaps(key, below))
            .prop_map(move |(left, right)| heap::node(key, left, right))
    });
    prop_oneof![Just(None), root].boxed()
}
