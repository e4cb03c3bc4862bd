//! Edits draws that code made side by side, such as a loop or a recursive function that is handed
//! the source. No span shows their structure, so these passes guess at it.

use super::{Shrinker, first};
use crate::recording::draft::{Draft, boundaries};
use crate::recording::{Kind, Node, Recording};

/// The most draws for which passes that try each in several ways are worth it.
const SHORT: usize = 64;

/// Where the parts of `at` start, if code rather than a sequence decided how many there are.
fn loose_parts(recording: &Recording, at: usize) -> Option<Vec<usize>> {
    let node = &recording[at];
    (node.descendants > 1 && node.kind() != Kind::Sequence).then(|| boundaries(recording, at))
}

/// Deletes a run of draws, such as one round of a loop that a drawn `bool` keeps going, or all
/// of a recursive function's tree before some subtree.
pub(super) fn delete_run(shrinker: &mut Shrinker<'_>, at: usize) {
    let mut nth = 0;
    while at < shrinker.best.len() && !shrinker.was_cut_short {
        let base = shrinker.snapshot();
        let Some(starts) = loose_parts(&base, at) else {
            return;
        };
        let starts = &starts[..starts.len() - 1];
        loop {
            let Some([start, ends @ ..]) = starts.get(nth..) else { return };
            if decides(&base, *start) && cuts(shrinker, &base, *start, first(ends, 4 * SHORT)) {
                break;
            }
            nth += 1;
        }
    }
}

/// Whether the draws from `start` to one of `ends` can go.
fn cuts(shrinker: &mut Shrinker<'_>, base: &Recording, start: usize, ends: &[usize]) -> bool {
    let mut tries = 0;
    for &end in ends {
        // What comes to stand in the place of the first must be a choice of the same kind.
        if tries < 12 && base[start].domain == base[end].domain {
            tries += 1;
            if shrinker.accepts_lighter(Draft::without_run(base, start..end)) {
                return true;
            }
        }
    }
    false
}

/// Whether `at` is a choice among so few values that code may branch on it.
fn decides(recording: &Recording, at: usize) -> bool {
    let node = &recording[at];
    node.kind() != Kind::Sequence && (node.is_group() || node.domain.width() < SHORT as u128 * 2)
}

/// Lowers a choice and deletes or resets the draws after it, which it may have caused.
pub(super) fn lower_and_delete(shrinker: &mut Shrinker<'_>, at: usize) {
    let base = shrinker.snapshot();
    let Some(starts) = loose_parts(&base, at) else {
        return;
    };
    let len = starts.len() - 1;
    for nth in 0..len.min(4 * SHORT) {
        let (choice, node) = (starts[nth], &base[starts[nth]]);
        if node.descendants > 0
            || !decides(&base, choice)
            || node.is_simplest()
            || node.point().is_none()
        {
            continue;
        }
        let mut simpler = node.domain.first_values(4);
        simpler.push(node.value - 1);
        for value in simpler {
            if node.domain.rank(value) >= node.domain.rank(node.value) {
                continue;
            }
            for end in nth + 2..(len + 1).min(nth + 10) {
                let run = starts[nth + 1]..starts[end];
                let blanks = vec![Node::GROUP; end - nth - 1];
                if shrinker
                    .accepts_lighter(Draft::without_run(&base, run.clone()).set(choice, value))
                    || shrinker.accepts(Draft::of(&base).set(choice, value).splice(run, &blanks))
                {
                    return;
                }
            }
        }
    }
}

/// Deletes one draw and a later run: in a tree that a recursive function drew, an inner node and
/// one of its leaves.
pub(super) fn delete_two_runs(shrinker: &mut Shrinker<'_>, at: usize) {
    let base = shrinker.snapshot();
    let Some(starts) = loose_parts(&base, at).filter(|starts| (5..SHORT).contains(&starts.len()))
    else {
        return;
    };
    let mut runs = Vec::new();
    for nth in 0..starts.len() - 1 {
        if decides(&base, starts[nth]) {
            for &end in first(&starts[nth + 1..], 3) {
                runs.push(starts[nth]..end);
            }
        }
    }
    for one in &runs {
        for other in &runs {
            if other.start > one.end
                && base[other.start].domain == base[one.start].domain
                && !base[one.start].is_simplest()
                && shrinker.accepts_lighter(Draft::without(&base, &[one.clone(), other.clone()]))
            {
                return;
            }
        }
    }
}

/// Deletes a run of draws and inserts simplest ones further on. In a tree that is moved up from
/// its depth limit, those say that the old leaves have no children.
pub(super) fn delete_and_pad(shrinker: &mut Shrinker<'_>, at: usize) {
    let base = shrinker.snapshot();
    for cuts in cut_points(&base, at) {
        for end in 1..cuts.len() {
            for gap in end + 1..cuts.len() - 1 {
                let mut accepts = |blanks: &[Node]| {
                    let padded = [&base[cuts[end]..cuts[gap]], blanks].concat();
                    shrinker.accepts_lighter(Draft::of(&base).splice(cuts[0]..cuts[gap], &padded))
                };
                if accepts(&[Node::GROUP; 2]) || accepts(&[Node::GROUP]) {
                    return;
                }
            }
        }
    }
}

/// For each branching draw of a short group that is not simplest: where it starts, where each later
/// one of its domain does, and where the group ends. Any subtree lies between two of those.
fn cut_points(recording: &Recording, at: usize) -> Vec<Vec<usize>> {
    let (starts, mut all) = (loose_parts(recording, at).unwrap_or_default(), Vec::new());
    if !(5..SHORT / 2).contains(&starts.len()) {
        return all;
    }
    for &first in &starts[..starts.len() - 1] {
        if decides(recording, first) && !recording[first].is_simplest() {
            let mut cuts = starts.clone();
            cuts.retain(|&cut| {
                cut == recording.end(at)
                    || cut >= first && recording[cut].domain == recording[first].domain
            });
            all.push(cuts);
        }
    }
    all
}

/// Exchanges two runs of draws, which may be subtrees, if the later one is simpler.
pub(super) fn exchange_runs(shrinker: &mut Shrinker<'_>, at: usize) {
    let base = shrinker.snapshot();
    for cuts in cut_points(&base, at) {
        for middle in 1..cuts.len() {
            for later in middle..cuts.len() {
                for &d in &cuts[later + 1..] {
                    let (a, b, c) = (cuts[0], cuts[middle], cuts[later]);
                    let exchanged = [&base[c..d], &base[b..c], &base[a..b]].concat();
                    if Node::order(&exchanged, &base[a..d]).is_lt()
                        && shrinker.accepts(Draft::of(&base).splice(a..d, &exchanged))
                    {
                        return;
                    }
                }
            }
        }
    }
}
