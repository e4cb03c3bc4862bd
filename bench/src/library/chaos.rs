//! The benchmark problems, written for chaos_theory.

use std::fmt::Debug;
use std::ops::{Range, RangeInclusive};
use std::panic::{AssertUnwindSafe, catch_unwind};

use chaos_theory::make::{self, arbitrary, from_fn, int_in, vec_n};
use chaos_theory::{Arbitrary, Env, Generator, Source};
use forall_problems::discovery::{self, Bug};
use forall_problems::scale::{Scale, Shape};
use forall_problems::shrinking::calculator::{self, Expr};
use forall_problems::shrinking::challenge::*;
use forall_problems::shrinking::heap::{self, Heap};
use forall_problems::shrinking::{Problem, Row};
use forall_problems::{Body, Run, real_bugs};

use super::Library;
use crate::shapes::{Record, Shapes, consume};

pub const LIBRARY: Library = Library {
    name: "chaos",
    shrinking,
    scale,
    bugs: || real_bugs!(bug_row),
    speed: &[("chaos", SPEED)],
    one_test: (
        "chaos_theory = { version = '=0.5.2', features = ['derive'] }",
        r#"#[test] fn halves() {
            chaos_theory::check(|source| { let x: u8 = source.any("x"); assert!(x / 2 <= x); });
        }"#,
    ),
};

fn check<G: Generator>(run: Run, generator: G, body: impl Fn(G::Item) -> bool) {
    // Case `i` is seeded with `seed + i`, so runs with nearby seeds would share their cases.
    let seed = (run.seed as u32).wrapping_mul(1_000_003);
    let env = Env::builder().with_rng_seed(seed).with_check_iters(run.cases as usize).build();
    let property = |source: &mut Source| assert!(body(source.any_of("input", &generator)));
    let _ = catch_unwind(AssertUnwindSafe(|| env.check(property)));
}

fn shrinking_row<T: Debug + 'static>(
    problem: Problem<T>,
    generator: impl Generator<Item = T> + 'static,
) -> Row {
    problem.driven_by(move |run, body| check(run, &generator, &*body))
}

fn bug_row<T: Arbitrary + 'static>(bug: Bug<T>) -> discovery::Row {
    bug.driven_by(|run, body| check(run, T::arbitrary(), &*body))
}

fn shrinking() -> Vec<Row> {
    let small_sum = arbitrary::<Vec<i16>>().filter(|list| has_small_sum(list));
    let positives = || (int_in(1..), int_in(1..));
    let with_index = from_fn(|source| {
        let list = source.any_of("list", vec_n(arbitrary(), 1..));
        let index = source.any_of("index", make::index(list.len()));
        (list, index)
    });
    vec![
        shrinking_row(bound5(), make::array(small_sum)),
        shrinking_row(large_union_list(), arbitrary()),
        shrinking_row(reverse(), arbitrary()),
        shrinking_row(calculator::problem(), expressions()),
        shrinking_row(length_list(), counted(1..=100, int_in(0..=1000))),
        shrinking_row(difference_zero(), positives()),
        shrinking_row(difference_small(), positives()),
        shrinking_row(difference_one(), positives()),
        shrinking_row(heap::problem(), from_fn(|source| heap(source, i32::MIN, heap::DEPTH))),
        shrinking_row(coupling(), make::vec(int_in(0..=10)).filter(|list| indexes_itself(list))),
        shrinking_row(deletion(), with_index),
        shrinking_row(distinct(), arbitrary()),
        shrinking_row(nested_lists(), arbitrary()),
        shrinking_row(reverse_concat(), arbitrary()),
        shrinking_row(intervals(), (from_fn(interval), from_fn(interval))),
    ]
}

fn scale(scale: Scale, run: Run, body: Body<Vec<u32>>) {
    match scale.shape {
        Shape::Bounded => check(run, vec_n(arbitrary(), scale.lengths()), &*body),
        Shape::Counted | Shape::Rare => check(run, counted(scale.lengths(), arbitrary()), &*body),
    }
}

const SPEED: Shapes = [
    |run| check(run, arbitrary::<(u64, u64)>(), consume),
    |run| check(run, vec_n(arbitrary::<i32>(), 0..=100), consume),
    |run| check(run, vec_n(arbitrary::<i32>(), 50..=50), consume),
    |run| check(run, make::string_n(arbitrary(), 0..=32), consume),
    |run| check(run, (arbitrary(), vec_n(arbitrary(), 0..=16)).map(Record::new), consume),
    |run| check(run, from_fn(list_and_index), consume),
    |run| check(run, expressions(), consume),
    |run| check(run, make::btree_map_n(arbitrary::<u16>(), arbitrary::<u32>(), 0..=32), consume),
];

fn counted<G: Generator>(
    lengths: RangeInclusive<usize>,
    element: G,
) -> impl Generator<Item = Vec<G::Item>> {
    from_fn(move |source| {
        let length = source.any_of("length", int_in(lengths.clone()));
        source.any_of("list", vec_n(&element, length..=length))
    })
}

fn list_and_index(source: &mut Source) -> (Vec<i32>, usize) {
    let list = source.any_of("list", counted(1..=100, arbitrary()));
    let index = source.any_of("index", make::index(list.len()));
    (list, index)
}

fn interval(source: &mut Source) -> Range<i32> {
    let start = source.any_of("start", int_in(0..1000));
    start..source.any_of("end", int_in(start + 1..=1000))
}

fn expressions() -> impl Generator<Item = Expr> {
    from_fn(|source| expression(source, calculator::DEPTH))
}

fn expression(source: &mut Source, depth: u32) -> Expr {
    let kinds: &[_] = if depth == 0 { &["int"] } else { &["int", "add", "div"] };
    source.select("kind", kinds, |source, kind, _| {
        let mut operands = || (expression(source, depth - 1), expression(source, depth - 1));
        match kind {
            "add" => Expr::sum(operands()),
            "div" => Expr::quotient(operands()),
            _ => Expr::Int(source.any("value")),
        }
    })
}

fn heap(source: &mut Source, min_key: i32, depth: u32) -> Heap {
    let below = depth.checked_sub(1)?;
    source.maybe("node", |source| {
        let key = source.any_of("key", int_in(min_key..));
        heap::node(key, heap(source, key, below), heap(source, key, below))
    })?
}
