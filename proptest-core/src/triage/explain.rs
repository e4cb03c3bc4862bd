//! Finds the values of a shrunk case that do not matter, by varying them.

use super::lab::{Lab, Suspect};
use crate::execute::Purpose;
use crate::random::{CaseSeed, MAX_SIZE};
use crate::recording::{Node, Recording, fingerprint};
use crate::source::{Guide, Input};

/// How many random values must all fail.
const TRIALS: u64 = 100;
/// How many values of a case are varied at most.
const MOST_VALUES: usize = 12;

/// The top-level nodes of `shrunk` that can be drawn afresh, all at once, and it still fails alike.
/// One that did not shrink all the way is known to matter.
pub(super) fn free_values(lab: &mut Lab<'_>, suspect: &Suspect, shrunk: &Recording) -> Vec<usize> {
    let is_simplest = |&node: &usize| shrunk.subtree(node).iter().all(Node::is_simplest);
    let chooses = |&node: &usize| shrunk.subtree(node).iter().any(|it| it.domain.width() > 0);
    let mut free = Vec::new();
    for node in shrunk.children(0).filter(is_simplest).filter(chooses).take(MOST_VALUES) {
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
    let nth = shrunk.children(0).take_while(|node| Some(node) != free.last()).count();
    let value = |case: &Recording| Some(fingerprint(case.subtree(case.children(0).nth(nth)?)));
    let mut has_varied = false;
    let fails = (0..TRIALS).all(|index| {
        // Large sizes come first: they are likeliest to differ in a way that matters.
        let size = MAX_SIZE - (index as usize * 37) % MAX_SIZE;
        let seed = CaseSeed { run: !lab.report.seed, index: index + TRIALS * nth as u64, size };
        let input = Input { guide: Guide::Tree(nodes.clone()), seed };
        let execution = lab.try_near(suspect, input, Purpose::Vary);
        has_varied |= value(&execution.recording) != value(shrunk);
        execution.fails_like(&suspect.fault)
    });
    fails && has_varied
}
