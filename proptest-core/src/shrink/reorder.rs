//! Rearranges what is there, so that the simpler parts come first.

use super::{Shrinker, first};
use crate::recording::draft::{Draft, are_alike, are_comparable, boundaries, is_number};
use crate::recording::{Kind, Node, Recording};
use crate::sort::{sort_by, sort_by_key};

/// How many later spans each is paired with.
const PARTNERS: usize = 10;
/// How many nodes ahead they are looked for.
const REACH: usize = 400;

/// The later spans, outside `at`, that are like it.
fn later_likes(recording: &Recording, at: usize) -> Vec<usize> {
    let (mut likes, start) = (Vec::new(), recording.end(at));
    for other in start..recording.len().min(start + REACH) {
        if likes.len() == PARTNERS {
            break;
        } else if are_alike(recording, at, other) {
            likes.push(other);
        }
    }
    likes
}

/// Sorts the elements of a sequence, or the parts of a group if they are alike.
pub(super) fn sort(shrinker: &mut Shrinker<'_>, at: usize) {
    if shrinker.best[at].descendants < 2 {
        return;
    }
    let base = shrinker.snapshot();
    let is_sequence = base[at].kind() == Kind::Sequence;
    let children = base.children(at);
    if !is_sequence && !children.iter().all(|&child| are_alike(&base, at + 1, child)) {
        return;
    }
    let mut sorted = children.clone();
    sort_by(&mut sorted, |&a, &b| Node::order(base.subtree(a), base.subtree(b)));
    if sorted != children {
        shrinker.accepts(Draft::of(&base).with_children(at, &base.subtrees(&sorted)));
    }
}

/// Swaps a span with a simpler one of its kind, wherever that is, or moves that one in front of it.
pub(super) fn swap(shrinker: &mut Shrinker<'_>, at: usize) {
    let base = shrinker.snapshot();
    let this = base.subtree(at);
    if this.iter().all(Node::is_simplest) {
        return;
    }
    later_likes(&base, at).iter().any(|&other| {
        let that = base.subtree(other);
        let is_sibling = || base.parent(at) == base.parent(other) && base.end(at) < other;
        Node::order(that, this).is_lt()
            && (shrinker.accepts(Draft::of(&base).replace(other, this).replace(at, that))
                || is_sibling()
                    && shrinker.accepts(
                        Draft::of(&base).replace(other, &[]).replace(at, &[that, this].concat()),
                    ))
    });
}

/// Moves elements into a later sequence, and merges two sequences that are elements themselves.
pub(super) fn move_elements(shrinker: &mut Shrinker<'_>, at: usize) {
    if shrinker.best[at].kind() != Kind::Sequence || shrinker.best[at].value == 0 {
        return;
    }
    let base = shrinker.snapshot();
    let starts = boundaries(&base, at);
    let (len, spare) = (starts.len() - 1, (base[at].value - base[at].domain.min) as usize);
    for &other in first(&later_likes(&base, at), 4) {
        let space = (base[other].domain.max - base[other].value).min(len as i128) as usize;
        let with_last = |count: usize| {
            let moved = starts[len - count]..starts[len];
            let pieces = [&base[moved.clone()], &base.subtree(other)[1..]];
            Draft::of(&base).with_children(other, &pieces).splice(moved, &[])
        };
        let is_element =
            || base.parent(at).is_some_and(|parent| base[parent].kind() == Kind::Sequence);
        let most = space.min(spare);
        if space == len && is_element() && shrinker.accepts_lighter(with_last(len).replace(at, &[]))
            || most > 0 && (shrinker.accepts(with_last(most)) || shrinker.accepts(with_last(1)))
        {
            return;
        }
    }
}

/// Exchanges two values wherever they occur, flips all signs, or rotates a small domain, for
/// failures that care only how the values relate.
pub(super) fn rename(shrinker: &mut Shrinker<'_>, at: usize) {
    let base = shrinker.snapshot();
    let node = &base[at];
    if node.is_simplest() || node.descendants > 0 || base.len() > REACH {
        return;
    }
    let places = base.places(at..base.len(), &|_, other| are_comparable(node, other));
    let renamed = |rename: &dyn Fn(i128) -> i128| {
        let mut draft = Draft::of(&base);
        for &other in &places {
            draft = draft.set(other, rename(base[other].value));
        }
        draft
    };
    let negate = |value: i128| match node.kind() {
        Kind::Float(_) if value != 0 => !value,
        _ => value.wrapping_neg(),
    };
    if is_number(node) && node.value < 0 && shrinker.accepts(renamed(&negate)) {
        return;
    }
    let (min, count) = (node.domain.min, node.domain.width().saturating_add(1));
    let rotate = |value: i128| min + value.wrapping_sub(node.value).rem_euclid(count as i128);
    if count <= 16 && !matches!(node.kind(), Kind::Float(_)) && shrinker.accepts(renamed(&rotate)) {
        return;
    }
    let mut values = Vec::new();
    for &other in &places {
        let value = base[other].value;
        if node.domain.contains(value) && node.domain.rank(value) < node.domain.rank(node.value) {
            values.push(value);
        }
    }
    sort_by_key(&mut values, |&value| node.domain.rank(value));
    values.dedup();
    first(&values, 4).iter().any(|&simpler| {
        shrinker.accepts(renamed(&|value| match value {
            _ if value == simpler => node.value,
            _ if value == node.value => simpler,
            _ => value,
        }))
    });
}
