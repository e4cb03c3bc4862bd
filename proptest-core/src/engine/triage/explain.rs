//! Finds the values of a shrunk case that do not matter, by varying them.

use super::lab::{Lab, Suspect};
use crate::choice::{Node, Recording, fingerprint};
use crate::engine::execute::Purpose;
use crate::generate::{CaseSeed, MAX_SIZE};
use crate::source::{Guide, Input};

/// How many random values must all fail.
const TRIALS: u64 = 80;
/// How many values of a case are varied at most.
const MOST_VALUES: usize = 12;

/// The top-level nodes of `shrunk` that can be drawn afresh, all at once, and it still fails alike.
/// One that did not shrink all the way is known to matter.
pub(super) fn free_values(lab: &mut Lab<'_>, suspect: &Suspect, shrunk: &Recording) -> Vec<usize> {
    let is_simplest = |&node: &usize| shrunk.subtree(node).iter().all(Node::is_simplest);
    let chooses = |&node: &usize| shrunk.subtree(node).iter().any(|it| it.domain.width() > 0);
    let all: Vec<_> =
        shrunk.children(0).filter(is_simplest).filter(chooses).take(MOST_VALUES).collect();
    if all.len() > 1 && always_fails(lab, suspect, shrunk, &all) {
        return all;
    }
    let mut free = Vec::new();
    for node in all {
        free.push(node);
        if !always_fails(lab, suspect, shrunk, &free) {
            free.pop();
        }
    }
    free
}

fn always_fails(lab: &mut Lab<'_>, suspect: &Suspect, shrunk: &Recording, free: &[usize]) -> bool {
    let mut nodes = shrunk.nodes.clone();
    free.iter().for_each(|&node| nodes[node].make_hole());
    let values = |case: &Recording| -> Vec<_> {
        case.children(0).map(|node| fingerprint(case.subtree(node))).collect()
    };
    let places = shrunk.children(0).enumerate().filter(|(_, node)| free.contains(node));
    let (mut unvaried, simplest): (Vec<_>, _) = (places.map(|it| it.0).collect(), values(shrunk));
    let fails = (0..TRIALS).all(|index| {
        // Large sizes come first: they are likeliest to differ in a way that matters.
        let size = MAX_SIZE - (index as usize * 37) % MAX_SIZE;
        let seed = CaseSeed {
            run: !lab.report.seed,
            index: index + TRIALS * free.len() as u64,
            size,
            pace: suspect.pace,
        };
        let input = Input { guide: Guide::Tree(nodes.clone()), seed };
        let execution = lab.try_near(suspect, input, Purpose::Vary);
        let values = values(&execution.recording);
        unvaried.retain(|&nth| values.get(nth) == Some(&simplest[nth]));
        execution.fails_like(&suspect.fault)
    });
    fails && unvaried.is_empty()
}
