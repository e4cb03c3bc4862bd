//! Passes for draws that the user's code made one after another, as a loop or a recursive function
//! does when it is handed the source. No spans show which of those draws belong together, so these
//! passes guess.

use std::iter;

use super::Shrinker;
use crate::choice::draft::{Draft, boundaries, is_integer};
use crate::choice::{Kind, Node, Recording};

/// The most draws in a group for which it is worth trying every one in several ways.
const MAX_DRAWS: usize = 64;
/// The number of draws at the start of a long group that may decide its length.
const LEADING_DRAWS: usize = 4;

/// The index at which each child of the span `at` starts, followed by the end of the last. Returns
/// `None` if the span is a sequence, which the `delete` passes handle, or has fewer than two
/// descendants.
fn draw_boundaries(recording: &Recording, at: usize) -> Option<Vec<usize>> {
    let node = &recording[at];
    (node.descendants > 1 && node.kind() != Kind::Sequence).then(|| boundaries(recording, at))
}

/// Shortens a loop that computes its count from a large number, as `n % 1000` does. The `delete`
/// passes recognise a count only once it is small.
///
/// In a long group, each of the first [`LEADING_DRAWS`] draws may be that number, if it is an
/// integer greater than the number of draws after it. The pass tries 1, 2, 4 and so on for it, and
/// finally that number of draws.
pub(super) fn lower_count(shrinker: &mut Shrinker<'_>, at: usize) {
    if shrinker.best[at].descendants <= MAX_DRAWS {
        return;
    }
    let base = shrinker.snapshot();
    let Some(starts) = draw_boundaries(&base, at).filter(|starts| starts.len() > MAX_DRAWS) else {
        return;
    };
    for (nth, &count) in starts.iter().enumerate().take(LEADING_DRAWS) {
        let later_draws = (starts.len() - nth - 2) as i128;
        if !is_integer(&base[count]) || base[count].value <= later_draws {
            continue;
        }
        let powers = iter::successors(Some(1), |power| Some(2 * power));
        let mut values = powers.take_while(|&power| power < later_draws).chain([later_draws]);
        if values.any(|value| shrinker.accepts(Draft::of(&base).set(count, value))) {
            return;
        }
    }
}

/// Deletes a run of consecutive draws, such as one round of a loop that a drawn `bool` keeps going,
/// or the part of a recursively drawn tree that precedes one subtree.
pub(super) fn delete_run(shrinker: &mut Shrinker<'_>, at: usize) {
    let mut first = 0;
    while at < shrinker.best.len() && !shrinker.should_stop() {
        let base = shrinker.snapshot();
        let Some(starts) = draw_boundaries(&base, at) else {
            return;
        };
        let mut cut = |first: usize| {
            // The draw that moves into the place of the first deleted one must have the same
            // domain.
            let fits = |&&end: &&usize| base[starts[first]].domain == base[end].domain;
            let ends = starts[first + 1..starts.len() - 1].iter().take(4 * MAX_DRAWS).filter(fits);
            let mut runs = ends.take(12).map(|&end| starts[first]..end);
            runs.any(|run| {
                may_decide_branch(&base, run.start)
                    && !shrinker.should_stop()
                    && shrinker.accepts_lighter(Draft::without_run(&base, run))
            })
        };
        match (first..starts.len().saturating_sub(2)).find(|&first| cut(first)) {
            Some(cut_at) => first = cut_at,
            None => return,
        }
    }
}

/// Whether the node `at` may decide what the code draws next: it is a group, or a choice among few
/// values.
fn may_decide_branch(recording: &Recording, at: usize) -> bool {
    let node = &recording[at];
    node.kind() != Kind::Sequence
        && (node.is_group() || node.domain.width() < MAX_DRAWS as u128 * 2)
}

/// Lowers a choice, and at the same time deletes or resets the draws after it, which its value may
/// have caused.
pub(super) fn lower_and_delete(shrinker: &mut Shrinker<'_>, at: usize) {
    let base = shrinker.snapshot();
    let Some(starts) = draw_boundaries(&base, at) else {
        return;
    };
    let len = starts.len() - 1;
    for (nth, &choice) in starts[..len].iter().enumerate().take(4 * MAX_DRAWS) {
        let node = &base[choice];
        if node.descendants > 0
            || !may_decide_branch(&base, choice)
            || node.is_simplest()
            || node.point().is_none()
            || shrinker.should_stop()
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

/// Deletes two separate runs of draws at once. In a tree that a recursive function drew, these are
/// an inner node and one of its leaves.
pub(super) fn delete_two_runs(shrinker: &mut Shrinker<'_>, at: usize) {
    let base = shrinker.snapshot();
    let Some(starts) =
        draw_boundaries(&base, at).filter(|starts| (5..MAX_DRAWS).contains(&starts.len()))
    else {
        return;
    };
    let runs = || {
        let runs =
            (0..starts.len() - 1).flat_map(|i| (i + 1..starts.len()).take(3).map(move |j| (i, j)));
        runs.map(|(i, j)| starts[i]..starts[j]).filter(|run| may_decide_branch(&base, run.start))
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

/// Deletes a run of draws, and inserts draws with the simplest values further on. When a subtree
/// moves up from the depth limit, its leaves need such draws to say that they have no children.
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

/// The places where subtrees may begin and end in a short group. Returns one list for each draw
/// that may decide a branch and is not simplest: that draw's index, those of later draws with its
/// domain, and the end of the group.
fn cut_points(recording: &Recording, at: usize) -> Vec<Vec<usize>> {
    let starts =
        draw_boundaries(recording, at).filter(|starts| (5..MAX_DRAWS / 2).contains(&starts.len()));
    let Some((&end, starts)) = starts.as_ref().and_then(|starts| starts.split_last()) else {
        return Vec::new();
    };
    let firsts = starts
        .iter()
        .filter(|&&first| may_decide_branch(recording, first) && !recording[first].is_simplest());
    let cuts = |&first: &usize| {
        let is_cut =
            |&cut: &usize| cut >= first && recording[cut].domain == recording[first].domain;
        starts.iter().copied().filter(is_cut).chain([end]).collect()
    };
    firsts.map(cuts).collect()
}

/// Exchanges two runs of draws, which may be subtrees, if that puts the simpler run first.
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

/// Every three elements `b <= c < d` of the sorted list `cuts`.
fn triples(cuts: &[usize]) -> impl Iterator<Item = (usize, usize, usize)> {
    let pairs = (0..cuts.len()).flat_map(|b| (b..cuts.len()).map(move |c| (b, c)));
    pairs.flat_map(move |(b, c)| cuts[c + 1..].iter().map(move |&d| (cuts[b], cuts[c], d)))
}
