//! The benchmark problems, written for quickcheck's API. Compiled against both quickcheck and
//! forall's compatibility layer.

mod generate;
mod runner;
mod shrink;
mod speed;

use std::fmt::Debug;

use super::api::{Arbitrary, Gen};
use forall_problems::discovery::{self, Bug};
use forall_problems::scale::Scale;
use forall_problems::shrinking::challenge::*;
use forall_problems::shrinking::{Problem, Row, calculator, heap};
use forall_problems::{Body, Run, real_bugs};

use super::{DEPENDENCIES, NAME, api};
use crate::library::Library;
use generate::{between, list, until};
use runner::{Shrinks, check};

pub const LIBRARY: Library = Library {
    name: NAME,
    shrinking,
    scale,
    bugs: || real_bugs!(bug_row),
    speed: &[(NAME, speed::SHAPES)],
    one_test: (
        DEPENDENCIES,
        "#[quickcheck_macros::quickcheck] fn halves(x: u8) -> bool { x / 2 <= x }",
    ),
};

/// Pairs a shrinking problem with a generator and a shrinker for its inputs.
fn shrinking_row<T: Clone + Debug + 'static>(
    problem: Problem<T>,
    generate: impl Fn(&mut Gen) -> T + Copy + 'static,
    shrink: impl Fn(&T) -> Shrinks<T> + Copy + 'static,
) -> Row {
    problem.driven_by(move |run, body| check(run, generate, shrink, body))
}

fn default_shrinking_row<T: Arbitrary + Debug>(problem: Problem<T>) -> Row {
    shrinking_row(problem, T::arbitrary, T::shrink)
}

/// Pairs a known bug with the `Arbitrary` implementation of its input type.
fn bug_row<T: Arbitrary + Debug>(bug: Bug<T>) -> discovery::Row {
    bug.driven_by(|run, body| check(run, T::arbitrary, T::shrink, body))
}

fn shrinking() -> Vec<Row> {
    let positives = |problem| {
        let both =
            |g: &mut Gen| until(g, Arbitrary::arbitrary, |&(a, b): &(i32, i32)| a > 0 && b > 0);
        shrinking_row(problem, both, shrink::within(|&(a, b): &(i32, i32)| a > 0 && b > 0))
    };
    let small_sums =
        |g: &mut Gen| [(); 5].map(|()| until(g, Vec::arbitrary, |list| has_small_sum(list)));
    let indices = |g: &mut Gen| {
        until(g, |g| list(g, 0..=99, |g| between(g, 0..=10)), |list| indexes_itself(list))
    };
    vec![
        shrinking_row(
            bound5(),
            small_sums,
            shrink::within(|lists: &[Vec<i16>; 5]| lists.iter().all(|list| has_small_sum(list))),
        ),
        default_shrinking_row(large_union_list()),
        default_shrinking_row(reverse()),
        shrinking_row(
            calculator::problem(),
            |g| generate::expression(g, calculator::DEPTH),
            shrink::expression,
        ),
        shrinking_row(
            length_list(),
            |g| list(g, 1..=100, |g| between(g, 0..=1000) as i32),
            shrink::within(|list: &Vec<i32>| !list.is_empty()),
        ),
        positives(difference_zero()),
        positives(difference_small()),
        positives(difference_one()),
        shrinking_row(
            heap::problem(),
            |g| generate::heap(g, i32::MIN, heap::DEPTH),
            |heap| shrink::heap(heap, i32::MIN),
        ),
        shrinking_row(
            coupling(),
            indices,
            shrink::within(|list: &Vec<usize>| indexes_itself(list)),
        ),
        shrinking_row(
            deletion(),
            generate::list_and_index,
            shrink::within(|(list, index): &(Vec<i32>, usize)| *index < list.len()),
        ),
        default_shrinking_row(distinct()),
        default_shrinking_row(nested_lists()),
        default_shrinking_row(reverse_concat()),
        shrinking_row(
            intervals(),
            |g| (generate::interval(g), generate::interval(g)),
            shrink::intervals,
        ),
    ]
}

fn scale(scale: Scale, run: Run, body: Body<Vec<u32>>) {
    let lists = move |g: &mut Gen| list(g, scale.lengths(), u32::arbitrary);
    let shrink = shrink::within(move |list: &Vec<u32>| scale.lengths().contains(&list.len()));
    check(run, lists, shrink, body);
}
