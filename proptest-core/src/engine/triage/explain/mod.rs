//! Finds the values of a shrunk case that do not matter to its failure, which are called *free*.
//! Triage calls this after shrinking, and the report marks them `// any value`.

mod parts;
mod trials;

use super::rerun::{OriginalFailure, Rerunner};
use crate::choice::{Recording, fingerprint};
use crate::engine::execute::Execution;
use crate::platform::Instant;
use crate::report::outline::{Outline, PartPath};
use trials::{TRIALS, Trials, may_be_free};

/// At most this many of a case's values are examined.
const MAX_VALUES: usize = 12;

/// The values and fields of a case that can all be replaced with random ones at once, while it
/// still fails the same way.
#[derive(Default)]
pub(super) struct Explanation {
    /// Whole values, as top-level nodes of the case's recording.
    pub values: Vec<usize>,
    /// Fields and the arguments of steps, each as the index of a binding and a place in its text.
    pub parts: Vec<(usize, PartPath)>,
}

/// Finds the free values of `shrunk`, and then the free parts of its other values. `first` is the
/// case before it was shrunk. The search stops at `deadline`.
pub(super) fn explain(
    rerunner: &mut Rerunner<'_>,
    original: &OriginalFailure,
    first: &Execution,
    shrunk: &Recording,
    deadline: Instant,
) -> Explanation {
    let bindings = &first.description.bindings;
    let can_probe =
        first.can_probe_arguments && first.description.arguments == Some(bindings.len());
    let trials = &mut Trials { rerunner, original, shrunk, can_probe, deadline };
    let values = free_values(trials);
    // Examining parts costs many runs of the body, which is not worth it for tuples and lists of
    // numbers.
    let has_fields = bindings.iter().any(|binding| Outline::of(binding.value()).has_fields());
    let parts = if has_fields && trials.rerunner.options.explains_fields {
        parts::free_parts(trials, &values)
    } else {
        Vec::new()
    };
    Explanation { values, parts }
}

fn free_values(trials: &mut Trials<'_, '_>) -> Vec<usize> {
    let shrunk = trials.shrunk;
    let all = Vec::from_iter(
        shrunk.children(0).filter(|&node| may_be_free(shrunk, node)).take(MAX_VALUES),
    );
    if all.len() > 1 && are_free(trials, &all) {
        return all;
    }
    let mut free = Vec::new();
    for node in all {
        free.push(node);
        if !are_free(trials, &free) {
            free.pop();
        }
    }
    free
}

/// Whether the case fails the same way in every trial with the top-level nodes `free` drawn at random, and each of those
/// nodes took some other value in at least one trial.
fn are_free(trials: &mut Trials<'_, '_>, free: &[usize]) -> bool {
    let values = |case: &Recording| {
        Vec::from_iter(case.children(0).map(|node| fingerprint(case.subtree(node))))
    };
    let places = trials.shrunk.children(0).enumerate().filter(|(_, node)| free.contains(node));
    let mut unvaried = Vec::from_iter(places.map(|(place, _)| place));
    let simplest = values(trials.shrunk);
    let fails = trials.always_fail(free, TRIALS, |recording| {
        let values = values(recording);
        unvaried.retain(|&nth| values.get(nth) == Some(&simplest[nth]));
    });
    fails && unvaried.is_empty()
}
