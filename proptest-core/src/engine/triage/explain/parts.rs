//! Finds the fields, and the arguments of steps, that do not matter to a failure.
//!
//! A recording has no names, and a `prop_map` may make anything of its choices. So a node is matched with the part of the
//! `Debug` text that changes when the node does. That part is marked only if the node alone decides it.

use std::collections::BTreeSet;

use super::trials::{TRIALS, Trials, may_be_free};
use crate::choice::schedule::switch_lists;
use crate::choice::{Kind, Recording};
use crate::report::Binding;
use crate::report::outline::{Outline, PartPath};

/// At most this many nodes are examined.
const MAX_NODES: usize = 64;
/// The number of trials in which each node is screened. The nodes that pass are then tested
/// together, with the full number of trials.
const SCREENING_TRIALS: u64 = 6;
/// The number of trials that are run to see which parts of the `Debug` text change with some nodes.
/// It is doubled if no part changes.
const MATCHING_TRIALS: u64 = 4;

/// The index of a binding, and a place in its text.
type Part = (usize, PartPath);

/// Finds the parts that do not matter to the failure. The top-level nodes `free_values` are left
/// out, since they do not matter as a whole.
pub(super) fn free_parts(trials: &mut Trials<'_, '_>, free_values: &[usize]) -> Vec<Part> {
    let shrunk = trials.shrunk;
    let mut candidates = Vec::new();
    // A case with a schedule gets no marks. The schedule's text describes the execution, so its
    // parts are not fields.
    if switch_lists(shrunk).is_empty() {
        let others = shrunk.children(0).filter(|node| !free_values.contains(node));
        others.for_each(|node| add_candidates(shrunk, node, &mut candidates));
    }
    candidates.truncate(MAX_NODES);
    if candidates.is_empty() {
        return Vec::new();
    }
    let shown = trials.values(&[], 0);
    if trials.can_probe {
        // Probes do not run the body, so they are the cheap way to drop the nodes that decide no field.
        let is_in_field =
            |(index, path): &Part| Outline::of(shown[*index].value()).leads_through_field(path);
        candidates.retain(|&node| changed_by(trials, &shown, &[node]).iter().any(is_in_field));
    }
    let mut free = screened(trials, free_values, &candidates, SCREENING_TRIALS);
    if free.is_empty() {
        return Vec::new();
    }
    if !trials.always_fail(&[free_values, &free].concat(), TRIALS, |_| ()) {
        free = screened(trials, free_values, &candidates, TRIALS);
    }
    let parts = free.iter().flat_map(|&node| decided_by(trials, &shown, node, &free)).collect();
    // A check that the deadline cut short has not shown that a part belongs to its node alone.
    if trials.has_time() { parts } else { Vec::new() }
}

/// Adds to `candidates` the nodes inside `node` that may be free fields, outermost first. The
/// elements of a list do not count as fields.
fn add_candidates(shrunk: &Recording, node: usize, candidates: &mut Vec<usize>) {
    for child in shrunk.children(node) {
        if candidates.len() >= MAX_NODES {
            return;
        }
        if shrunk[node].kind() != Kind::Sequence && may_be_free(shrunk, child) {
            candidates.push(child);
        }
        add_candidates(shrunk, child, candidates);
    }
}

/// Returns the outermost of `candidates` that are free. A node is free if the case still fails in
/// `count` trials that draw it at random, along with `free_values` and the free nodes before it.
fn screened(
    trials: &mut Trials<'_, '_>,
    free_values: &[usize],
    candidates: &[usize],
    count: u64,
) -> Vec<usize> {
    let mut free: Vec<usize> = Vec::new();
    for &node in candidates {
        let is_inside_free =
            free.last().is_some_and(|&outer| trials.shrunk.span(outer).contains(&node));
        if !is_inside_free
            && trials.always_fail(&[free_values, &free, &[node]].concat(), count, |_| ())
        {
            free.push(node);
        }
    }
    free
}

/// The parts of the `shown` values that depend on `node`, and on no sibling that matters. `free`
/// are the nodes that do not matter.
fn decided_by(
    trials: &mut Trials<'_, '_>,
    shown: &[Binding],
    node: usize,
    free: &[usize],
) -> Vec<Part> {
    let mut parts = changed_by(trials, shown, &[node]);
    let shrunk = trials.shrunk;
    let Some(parent) = shrunk.parent(node).filter(|_| !parts.is_empty()) else { return Vec::new() };
    let holds_free = |sibling| free.iter().any(|node| shrunk.span(sibling).contains(node));
    let siblings = Vec::from_iter(shrunk.children(parent).filter(|&sibling| !holds_free(sibling)));
    let shared = changed_by(trials, shown, &siblings);
    let overlap =
        |a: &Part, b: &Part| a.0 == b.0 && (a.1.starts_with(&b.1) || b.1.starts_with(&a.1));
    parts.retain(|part| !part.1.is_empty() && !shared.iter().any(|other| overlap(part, other)));

    // If all that the parent decides lies within one part, the node is only a piece of it, as a character is of a string.
    let is_argument = parts.iter().all(|part| shown[part.0].step.is_some() && part.1.len() == 1);
    if !is_argument {
        let whole = changed_by(trials, shown, &[parent]);
        parts.retain(|part| {
            whole.iter().any(|other| other.0 != part.0 || !other.1.starts_with(&part.1))
        });
    }
    Vec::from_iter(parts)
}

/// The parts of the `shown` values that change when the nodes `holes` do. Only the first value that changes in a trial
/// counts, since later ones may merely depend on it.
fn changed_by(trials: &mut Trials<'_, '_>, shown: &[Binding], holes: &[usize]) -> BTreeSet<Part> {
    let mut parts = BTreeSet::new();
    for trial in 0..2 * MATCHING_TRIALS {
        if holes.is_empty() || !trials.has_time() || trial >= MATCHING_TRIALS && !parts.is_empty() {
            break;
        }
        let values = trials.values(holes, trial);
        let changes = shown
            .iter()
            .zip(&values)
            .map(|(old, new)| Outline::of(old.value()).changes(&Outline::of(new.value())));
        if let Some((index, paths)) = changes.enumerate().find(|(_, paths)| !paths.is_empty()) {
            parts.extend(paths.into_iter().map(|path| (index, path)));
        }
    }
    parts
}
