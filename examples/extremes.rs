//! Steering a search with `target!`. Two properties fail only for extreme inputs, which a steered
//! search finds and random cases seldom reach.

use std::collections::VecDeque;

use proptest_core::Report;
use proptest_core::prelude::*;

const NODES: usize = 32;

/// Returns the length of the shortest path from node 0 to the farthest node that it can reach.
fn farthest(edges: &[(usize, usize)]) -> usize {
    let mut neighbours = [const { Vec::new() }; NODES];
    for &(a, b) in edges {
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    let mut distances = [None; NODES];
    let mut queue = VecDeque::from([(0, 0)]);
    while let Some((node, distance)) = queue.pop_front() {
        if distances[node].is_none() {
            distances[node] = Some(distance);
            queue.extend(neighbours[node].iter().map(|&next| (next, distance + 1)));
        }
    }
    distances.into_iter().flatten().max().unwrap_or(0)
}

fn paths_are_short(runner: &Runner, is_steered: bool) -> Report {
    runner.check(vec((0..NODES, 0..NODES), ..), |edges| {
        let distance = farthest(&edges);
        if is_steered {
            target!(distance);
        }
        distance < 20
    })
}

/// Checks that an `f32` sum is close to the exact sum. Each addition may be off by half a unit in
/// the last place, but such errors mostly cancel.
fn sums_are_close(runner: &Runner, is_steered: bool) -> Report {
    runner.check(vec(1.0..2.0f32, 64), |xs| {
        let exact: f64 = xs.iter().copied().map(f64::from).sum();
        let error = (f64::from(xs.iter().sum::<f32>()) / exact - 1.0).abs();
        if is_steered {
            target!(error);
        }
        error < 10.0 * f64::from(f32::EPSILON)
    })
}

/// Runs a property, with `target!` if the flag is true.
type Problem = fn(&Runner, bool) -> Report;

/// Runs `problem` for 10,000 cases on each of `seeds` seeds. Returns the number of seeds that find
/// a failure without `target!`, and the number that do with it.
fn count_failures(problem: Problem, seeds: u64) -> [usize; 2] {
    let runner = |seed| Runner::new().seed(seed).cases(10_000).max_shrink_iters(0);
    [false, true].map(|is_steered| {
        (0..seeds).filter(|&seed| !problem(&runner(seed), is_steered).passed()).count()
    })
}

fn main() {
    let problems: [(_, Problem); 2] = [
        ("A shortest path has under 20 edges", paths_are_short),
        ("A sum of 64 floats is within 10 epsilons", sums_are_close),
    ];
    for (title, problem) in problems {
        let [random, steered] = count_failures(problem, 20);
        println!(
            "# {title}\n\nOf 20 seeds, {random} refute it at random, and {steered} with `target!`.\n"
        );
        println!("{}\n", problem(&Runner::new().cases(10_000), true));
    }
}

#[test]
fn a_steered_search_finds_a_long_path_where_a_random_one_seldom_does() {
    let [random, steered] = count_failures(paths_are_short, 6);
    assert!(random <= 1 && steered >= 5, "{random}, {steered}");
}

#[test]
fn only_a_steered_search_finds_a_large_error() {
    assert_eq!(count_failures(sums_are_close, 3), [0, 3]);
}
