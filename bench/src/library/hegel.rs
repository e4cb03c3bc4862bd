//! The benchmark problems, written for hegeltest.

use std::fmt::Debug;
use std::ops::{Range, RangeInclusive};
use std::panic::{AssertUnwindSafe, catch_unwind};

use forall_problems::discovery::{self, Bug};
use forall_problems::scale::{Scale, Shape};
use forall_problems::shrinking::calculator::{self, Expr};
use forall_problems::shrinking::heap::{self, Heap};
use forall_problems::shrinking::{Problem, Row, challenge};
use forall_problems::{Body, Run, real_bugs};
use hegel::generators::{self as gs, DefaultGenerator, Generator, Integer, default, vecs};
use hegel::{Database, HealthCheck, Hegel, Settings, TestCase, Verbosity, compose, one_of, tuples};

use super::Library;
use crate::shapes::{Header, Record, Shapes, consume};

pub const LIBRARY: Library = Library {
    name: "hegel",
    shrinking,
    scale,
    bugs: || real_bugs!(bug_row),
    speed: &[("hegel", SPEED)],
    one_test: (
        "hegeltest = '=0.51.0'",
        "#[hegel::test] fn halves(case: hegel::TestCase) {
            let x = case.draw(hegel::generators::integers::<u8>());
            assert!(x / 2 <= x);
        }",
    ),
};

fn settings(run: Run) -> Settings {
    Settings::new()
        .test_cases(run.cases.into())
        .seed(Some(run.seed))
        .database(Database::Disabled)
        .verbosity(Verbosity::Quiet)
        .suppress_health_check(HealthCheck::all())
}

fn check<T>(settings: Settings, generator: &impl Generator<T>, body: impl Fn(T) -> bool) {
    let test = Hegel::new(|case: TestCase| assert!(body(case.draw_silent(generator))));
    let _ = catch_unwind(AssertUnwindSafe(|| test.settings(settings).run()));
}

fn shrinking_row<T: Debug + 'static>(
    problem: Problem<T>,
    generator: impl Generator<T> + 'static,
) -> Row {
    problem.driven_by(move |run, body| check(settings(run), &generator, &*body))
}

fn bug_row<T: DefaultGenerator + 'static>(bug: Bug<T>) -> discovery::Row {
    bug.driven_by(|run, body| check(settings(run), &default::<T>(), &*body))
}

fn shrinking() -> Vec<Row> {
    let small_sum = default::<Vec<i16>>().filter(|list| challenge::has_small_sum(list));
    let positives = || tuples!(between(1..=i32::MAX), between(1..=i32::MAX));
    let indices = vecs(between(0..=10)).filter(|list| challenge::indexes_itself(list));
    let with_index = compose!(|case| {
        let list = case.draw(default::<Vec<i32>>().min_size(1));
        let index = case.draw(between(0..=list.len() - 1));
        (list, index)
    });
    vec![
        shrinking_row(challenge::bound5(), gs::arrays(small_sum)),
        shrinking_row(challenge::large_union_list(), default::<Vec<Vec<i32>>>()),
        shrinking_row(challenge::reverse(), default::<Vec<i32>>()),
        shrinking_row(calculator::problem(), expressions()),
        shrinking_row(
            challenge::length_list(),
            between(1..=100).flat_map(|n| list(between(0..=1000), n..=n)),
        ),
        shrinking_row(challenge::difference_zero(), positives()),
        shrinking_row(challenge::difference_small(), positives()),
        shrinking_row(challenge::difference_one(), positives()),
        shrinking_row(heap::problem(), heaps(i32::MIN, heap::DEPTH)),
        shrinking_row(challenge::coupling(), indices),
        shrinking_row(challenge::deletion(), with_index),
        shrinking_row(challenge::distinct(), default::<Vec<i32>>()),
        shrinking_row(challenge::nested_lists(), default::<Vec<Vec<()>>>()),
        shrinking_row(challenge::reverse_concat(), default::<(Vec<i32>, Vec<i32>)>()),
        shrinking_row(challenge::intervals(), tuples!(intervals(), intervals())),
    ]
}

fn scale(scale: Scale, run: Run, body: Body<Vec<u32>>) {
    let settings = settings(run).unbounded_choices(true);
    let lists = |lengths| list(default::<u32>(), lengths);
    match scale.shape {
        Shape::Bounded => check(settings, &lists(scale.lengths()), &*body),
        Shape::Counted | Shape::Rare => {
            check(settings, &between(scale.lengths()).flat_map(|n| lists(n..=n)), &*body);
        }
    }
}

const SPEED: Shapes = [
    |run| check(settings(run), &default::<(u64, u64)>(), consume),
    |run| check(settings(run), &list(default::<i32>(), 0..=100), consume),
    |run| check(settings(run), &list(default::<i32>(), 50..=50), consume),
    |run| check(settings(run), &gs::text().max_size(32), consume),
    |run| {
        let fields = tuples!(default::<Header>(), list(default::<u8>(), 0..=16));
        check(settings(run), &fields.map(Record::new), consume);
    },
    |run| {
        let indexed = |n| tuples!(list(default::<i32>(), n..=n), between(0..=n - 1));
        check(settings(run), &between(1..=100).flat_map(indexed), consume);
    },
    |run| check(settings(run), &expressions(), consume),
    |run| {
        let maps = gs::btree_maps(default::<u16>(), default::<u32>()).max_size(32);
        check(settings(run), &maps, consume);
    },
];

fn between<T: Integer>(range: RangeInclusive<T>) -> gs::IntegerGenerator<T> {
    let (min, max) = range.into_inner();
    gs::integers().min_value(min).max_value(max)
}

fn list<T, G: Generator<T>>(element: G, lengths: RangeInclusive<usize>) -> gs::VecGenerator<G, T> {
    vecs(element).min_size(*lengths.start()).max_size(*lengths.end())
}

fn intervals() -> impl Generator<Range<i32>> {
    compose!(|case| {
        let start = case.draw(between(0..=999));
        start..case.draw(between(start + 1..=1000))
    })
}

fn expressions() -> impl Generator<Expr> {
    let trees = gs::recursive(default::<i32>().map(Expr::Int), |inner| {
        let operands = || tuples!(inner.clone(), inner.clone());
        one_of!(operands().map(Expr::sum), operands().map(Expr::quotient))
    });
    trees.max_depth(calculator::DEPTH as usize)
}

fn heaps(min_key: i32, depth: u32) -> gs::BoxedGenerator<'static, Heap> {
    compose!(|case| {
        if depth == 0 || !case.draw(gs::booleans()) {
            return None;
        }
        let key = case.draw(between(min_key..=i32::MAX));
        heap::node(key, case.draw(heaps(key, depth - 1)), case.draw(heaps(key, depth - 1)))
    })
    .boxed()
}
