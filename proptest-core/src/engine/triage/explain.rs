//! Finds the values of a shrunk case that do not matter to its failure. The report marks them `//
//! any value`.

use std::time::Instant;

use super::rerun::{OriginalFailure, Rerunner};
use crate::choice::{Node, Recording, fingerprint};
use crate::engine::execute::Purpose;
use crate::generate::{CaseSeed, MAX_SIZE};
use crate::source::{Guide, Input};

/// A value is taken not to matter if the case still fails with this many random replacements of it.
const TRIALS: u64 = 80;
/// At most this many of a case's values are examined.
const MAX_VALUES: usize = 12;

/// Returns the top-level nodes of `shrunk` that can all be replaced with random values at once
/// while the case still fails the same way. A value that did not shrink to its simplest form must
/// matter, and is not tried. No more values are found after `deadline`.
pub(super) fn free_values(
    rerunner: &mut Rerunner<'_>,
    original: &OriginalFailure,
    shrunk: &Recording,
    deadline: Instant,
) -> Vec<usize> {
    let is_simplest = |&node: &usize| shrunk.subtree(node).iter().all(Node::is_simplest);
    let chooses =
        |&node: &usize| shrunk.subtree(node).iter().any(|choice| choice.domain.width() > 0);
    let all: Vec<_> =
        shrunk.children(0).filter(is_simplest).filter(chooses).take(MAX_VALUES).collect();
    if all.len() > 1 && always_fails(rerunner, original, shrunk, deadline, &all) {
        return all;
    }
    let mut free = Vec::new();
    for node in all.into_iter().take_while(|_| Instant::now() < deadline) {
        free.push(node);
        if !always_fails(rerunner, original, shrunk, deadline, &free) {
            free.pop();
        }
    }
    free
}

/// Whether the case fails the same way in every trial with the nodes `free` drawn at random, and
/// each of those nodes took some other value in at least one trial.
fn always_fails(
    rerunner: &mut Rerunner<'_>,
    original: &OriginalFailure,
    shrunk: &Recording,
    deadline: Instant,
    free: &[usize],
) -> bool {
    let mut nodes = shrunk.nodes.clone();
    free.iter().for_each(|&node| nodes[node].make_hole());
    let values = |case: &Recording| -> Vec<_> {
        case.children(0).map(|node| fingerprint(case.subtree(node))).collect()
    };
    let places = shrunk.children(0).enumerate().filter(|(_, node)| free.contains(node));
    let mut unvaried: Vec<_> = places.map(|(place, _)| place).collect();
    let simplest = values(shrunk);
    let fails = (0..TRIALS).all(|index| {
        // Large sizes come first: they are likeliest to differ in a way that matters.
        let size = MAX_SIZE - (index as usize * 37) % MAX_SIZE;
        let seed = CaseSeed {
            run: !rerunner.report.seed,
            index: index + TRIALS * free.len() as u64,
            size,
            schedule_stats: original.schedule_stats,
        };
        let input = Input { guide: Guide::Tree(nodes.clone()), seed };
        let execution = rerunner.run_variant(original, input, Purpose::Vary);
        let values = values(&execution.recording);
        unvaried.retain(|&nth| values.get(nth) == Some(&simplest[nth]));
        execution.fails_like(&original.fault) && Instant::now() < deadline
    });
    fails && unvaried.is_empty()
}
