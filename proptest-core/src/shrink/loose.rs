//! Edits draws that code made side by side, such as a loop or a recursive function that is handed
//! the source. No span shows their structure, so these passes guess at it.

use super::Shrinker;
use crate::choice::draft::{Draft, boundaries};
use crate::choice::{Kind, Node, Recording};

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
    let mut first = 0;
    while at < shrinker.best.len() && !shrinker.was_cut_short {
        let base = shrinker.snapshot();
        let Some(starts) = loose_parts(&base, at) else {
            return;
        };
        let mut cut = |first: usize| {
            // What comes to stand in the place of the first must be a choice of the same kind.
            let fits = |&&end: &&usize| base[starts[first]].domain == base[end].domain;
            let ends = starts[first + 1..starts.len() - 1].iter().take(4 * SHORT).filter(fits);
            let mut runs = ends.take(12).map(|&end| starts[first]..end);
            runs.any(|run| {
                decides(&base, run.start)
                    && shrinker.accepts_lighter(Draft::without_run(&base, run))
            })
        };
        match (first..starts.len().saturating_sub(2)).find(|&first| cut(first)) {
            Some(cut_at) => first = cut_at,
            None => return,
        }
    }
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
    for (nth, &choice) in starts[..len].iter().enumerate().take(4 * SHORT) {
        let node = &base[choice];
        if node.descendants > 0
            || !decides(&base, choice)
            || node.is_simplest()
            || node.point().is_none()
        {
            continue;
        }
        let simpler = node.domain.first_values(4).chain([node.value - 1]);
        for value in simpler.filter(|&value| node.domain.rank(value) < node.domain.rank(node.value))
        {
            for end in (nth + 2..=len).take(8) {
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
    let runs = || {
        let runs =
            (0..starts.len() - 1).flat_map(|i| (i + 1..starts.len()).take(3).map(move |j| (i, j)));
        runs.map(|(i, j)| starts[i]..starts[j]).filter(|run| decides(&base, run.start))
    };
    for first in runs().filter(|run| !base[run.start].is_simplest()) {
        for second in runs().filter(|run| {
            run.start > first.end && base[run.start].domain == base[first.start].domain
        }) {
            if shrinker.accepts_lighter(Draft::without(&base, &[first.clone(), second])) {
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
        for (end, gap) in
            (1..cuts.len()).flat_map(|end| (end + 1..cuts.len() - 1).map(move |gap| (end, gap)))
        {
            for blanks in [&[Node::GROUP; 2][..], &[Node::GROUP]] {
                let padded = [&base[cuts[end]..cuts[gap]], blanks].concat();
                if shrinker.accepts_lighter(Draft::of(&base).splice(cuts[0]..cuts[gap], &padded)) {
                    return;
                }
            }
        }
    }
}

/// For each branching draw of a short group that is not simplest: where it starts, where each later
/// one of its domain does, and where the group ends. Any subtree lies between two of those.
fn cut_points(recording: &Recording, at: usize) -> Vec<Vec<usize>> {
    let starts = loose_parts(recording, at).filter(|starts| (5..SHORT / 2).contains(&starts.len()));
    let Some((&end, starts)) = starts.as_ref().and_then(|starts| starts.split_last()) else {
        return Vec::new();
    };
    let firsts = starts
        .iter()
        .filter(|&&first| decides(recording, first) && !recording[first].is_simplest());
    let cuts = |&first: &usize| {
        let is_cut =
            |&cut: &usize| cut >= first && recording[cut].domain == recording[first].domain;
        starts.iter().copied().filter(is_cut).chain([end]).collect()
    };
    firsts.map(cuts).collect()
}

/// Exchanges two runs of draws, which may be subtrees, if the later one is simpler.
pub(super) fn exchange_runs(shrinker: &mut Shrinker<'_>, at: usize) {
    let base = shrinker.snapshot();
    for cuts in cut_points(&base, at) {
        let a = cuts[0];
        for (b, c, d) in triples(&cuts[1..]) {
            let exchanged = [&base[c..d], &base[b..c], &base[a..b]].concat();
            if Node::ranks(&exchanged).lt(Node::ranks(&base[a..d]))
                && shrinker.accepts(Draft::of(&base).splice(a..d, &exchanged))
            {
                return;
            }
        }
    }
}

/// Each `b <= c < d` of `cuts`.
fn triples(cuts: &[usize]) -> impl Iterator<Item = (usize, usize, usize)> {
    let pairs = (0..cuts.len()).flat_map(|b| (b..cuts.len()).map(move |c| (b, c)));
    pairs.flat_map(move |(b, c)| cuts[c + 1..].iter().map(move |&d| (cuts[b], cuts[c], d)))
}
