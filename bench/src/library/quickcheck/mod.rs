//! quickcheck, and our layer with its API.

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
    bugs: || real_bugs!(seek),
    speed: &[(NAME, speed::SHAPES)],
    one_test: (
        DEPENDENCIES,
        "#[quickcheck_macros::quickcheck] fn halves(x: u8) -> bool { x / 2 <= x }",
    ),
};

fn pose<T: Clone + Debug + 'static>(
    problem: Problem<T>,
    generate: impl Fn(&mut Gen) -> T + Copy + 'static,
    shrink: impl Fn(&T) -> Shrinks<T> + Copy + 'static,
) -> Row {
    problem.driven_by(move |run, body| check(run, generate, shrink, body))
}

fn pose_default<T: Arbitrary + Debug>(problem: Problem<T>) -> Row {
    pose(problem, T::arbitrary, T::shrink)
}

fn seek<T: Arbitrary + Debug>(bug: Bug<T>) -> discovery::Row {
    bug.driven_by(|run, body| check(run, T::arbitrary, T::shrink, body))
}

fn shrinking() -> Vec<Row> {
    let positives = |problem| {
        let both =
            |g: &mut Gen| until(g, Arbitrary::arbitrary, |&(a, b): &(i32, i32)| a > 0 && b > 0);
        pose(problem, both, shrink::within(|&(a, b): &(i32, i32)| a > 0 && b > 0))
    };
    let small_sums =
        |g: &mut Gen| [(); 5].map(|()| until(g, Vec::arbitrary, |list| has_small_sum(list)));
    let indices = |g: &mut Gen| {
        until(g, |g| list(g, 0..=99, |g| between(g, 0..=10)), |list| indexes_itself(list))
    };
    vec![
        pose(
            bound5(),
            small_sums,
            shrink::within(|lists: &[Vec<i16>; 5]| lists.iter().all(|list| has_small_sum(list))),
        ),
        pose_default(large_union_list()),
        pose_default(reverse()),
        pose(
            calculator::problem(),
            |g| generate::expression(g, calculator::DEPTH),
            shrink::expression,
        ),
        pose(
            length_list(),
            |g| list(g, 1..=100, |g| between(g, 0..=1000) as i32),
            shrink::within(|list: &Vec<i32>| !list.is_empty()),
        ),
        positives(difference_zero()),
        positives(difference_small()),
        positives(difference_one()),
        pose(
            heap::problem(),
            |g| generate::heap(g, i32::MIN, heap::DEPTH),
            |heap| shrink::heap(heap, i32::MIN),
        ),
        pose(coupling(), indices, shrink::within(|list: &Vec<usize>| indexes_itself(list))),
        pose(
            deletion(),
            generate::list_and_index,
            shrink::within(|(list, index): &(Vec<i32>, usize)| *index < list.len()),
        ),
        pose_default(distinct()),
        pose_default(nested_lists()),
        pose_default(reverse_concat()),
        pose(intervals(), |g| (generate::interval(g), generate::interval(g)), shrink::intervals),
    ]
}

fn scale(scale: Scale, run: Run, body: Body<Vec<u32>>) {
    let lists = move |g: &mut Gen| list(g, scale.lengths(), u32::arbitrary);
    let shrink = shrink::within(move |list: &Vec<u32>| scale.lengths().contains(&list.len()));
    check(run, lists, shrink, body);
}
