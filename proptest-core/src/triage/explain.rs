//! Finds the values of a shrunk case that do not matter, by varying them.

use super::lab::{Lab, Suspect};
use crate::execute::Purpose;
use crate::random::{CaseSeed, MAX_SIZE};
use crate::recording::{Node, Recording, fingerprint};
use crate::source::{Guide, Input};

/// How many random values must all fail.
const TRIALS: u64 = 80;
/// How many values of a case are varied at most.
const MOST_VALUES: usize = 12;

/// The top-level nodes of `shrunk` that can be drawn afresh, all at once, and it still fails alike.
/// One that did not shrink all the way is known to matter.
pub(super) fn free_values(lab: &mut Lab<'_>, suspect: &Suspect, shrunk: &Recording) -> Vec<usize> {
    let mut all = shrunk.children(0);
    all.retain(|&at| {
        let nodes = shrunk.subtree(at);
        nodes.iter().all(Node::is_simplest) && nodes.iter().any(|it| it.domain.width() > 0)
    });
    all.truncate(MOST_VALUES);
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
    let (mut nodes, simplest, mut unvaried) =
        (shrunk.nodes.clone(), shrunk.children(0), Vec::new());
    for (nth, at) in simplest.iter().enumerate() {
        if free.contains(at) {
            nodes[*at].make_hole();
            unvaried.push(nth);
        }
    }
    for index in 0..TRIALS {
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
        if !execution.fails_like(&suspect.fault) {
            return false;
        }
        let values = execution.recording.subtrees(&execution.recording.children(0));
        unvaried.retain(|&nth| {
            nth < values.len()
                && fingerprint(values[nth]) == fingerprint(shrunk.subtree(simplest[nth]))
        });
    }
    unvaried.is_empty()
}
