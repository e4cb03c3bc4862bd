//! Shrinking problems whose values are drawn in the body, by a nested `forall!` or by `draw`.

use std::fmt::Debug;

use proptest_core::prelude::*;

use crate::run::Body;
use crate::shrinking::{Problem, Row};

pub fn rows() -> Vec<Row> {
    vec![unsorted_split(), long_walk(), descent(), heavy_batch()]
}

/// Makes the row that runs `problem` by calling `case` for each case. `case` draws the input
/// itself.
fn posed<T: Debug + 'static>(problem: Problem<T>, case: fn(&Body<T>)) -> Row {
    problem.driven_by(move |run, body| {
        let _ = run.runner().run(|| case(&body));
    })
}

fn unsorted_split() -> Row {
    let problem = Problem::new(
        "nested, unsorted split",
        (vec![0, -1], 1),
        |(list, at): &(Vec<i32>, usize)| {
            let (left, right) = list.split_at(*at);
            left.iter().max().is_some_and(|most| right.iter().any(|x| x < most))
        },
    );
    posed(problem, |body| {
        forall!(list: Vec<i32> => {
            forall!(at in 0..=list.len() => { body((list, at)) })
        });
    })
}

fn long_walk() -> Row {
    let problem = Problem::new("nested, counted loop", vec![5, 10, 10], |steps| {
        steps.iter().sum::<i32>() >= 25
    });
    posed(problem, |body| {
        forall!(count in 0..20 => {
            let mut steps = Vec::new();
            for _ in 0..count {
                forall!(step in -10..=10 => { steps.push(step) });
            }
            body(steps)
        });
    })
}

fn descent() -> Row {
    let problem = Problem::new("nested, open loop", vec![1, 0], |list| !list.is_sorted());
    posed(problem, |body| {
        let mut list = Vec::new();
        while list.len() < 50 && draw(0..5) > 0 {
            list.push(draw(0..100));
        }
        assert!(body(list));
    })
}

/// Fails for a list of batches of which one has several items and is too heavy.
fn heavy_batch() -> Row {
    let problem = Problem::new("nested, two loops", vec![vec![21, 49]], |batches| {
        batches.iter().any(|batch| batch.iter().sum::<i32>() >= 70)
    });
    posed(problem, |body| {
        let batch = |_| (0..draw(0..6)).map(|_| draw(0..50)).collect();
        assert!(body((0..draw(0..6)).map(batch).collect()));
    })
}
