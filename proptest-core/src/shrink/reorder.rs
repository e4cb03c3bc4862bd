//! Passes that rearrange the parts of a recording, so that the simpler ones come first.

use super::Shrinker;
use crate::choice::draft::{Draft, are_alike, are_comparable, boundaries, is_number};
use crate::choice::{Kind, Node, Recording};

/// The most later spans with which one span is paired in turn.
const MAX_PARTNERS: usize = 10;
/// The most nodes that are searched for similar spans.
const MAX_DISTANCE: usize = 400;

/// The indices of the spans after the span `at` that look as if the same strategy made them.
fn later_similar(recording: &Recording, at: usize) -> impl Iterator<Item = usize> {
    let later = (recording.end(at)..recording.len()).take(MAX_DISTANCE);
    later.filter(move |&other| are_alike(recording, at, other)).take(MAX_PARTNERS)
}

/// Sorts the elements of a sequence, or the children of a group if they are all alike, simplest
/// first.
pub(super) fn sort(shrinker: &mut Shrinker<'_>, at: usize) {
    if shrinker.best[at].descendants < 2 {
        return;
    }
    let base = shrinker.snapshot();
    let is_sequence = base[at].kind() == Kind::Sequence;
    if !is_sequence && !base.children(at).all(|child| are_alike(&base, at + 1, child)) {
        return;
    }
    let mut children: Vec<_> = base.children(at).map(|child| base.subtree(child)).collect();
    let order = |a: &&[Node], b: &&[Node]| Node::ranks(a).cmp(Node::ranks(b));
    if !children.is_sorted_by(|a, b| order(a, b).is_le()) {
        children.sort_by(order);
        shrinker.accepts(Draft::of(&base).with_children(at, &children));
    }
}

/// Swaps a span with a later, simpler one of its kind. If they are siblings, it also tries moving
/// that one in front.
pub(super) fn swap(shrinker: &mut Shrinker<'_>, at: usize) {
    let base = shrinker.snapshot();
    let this = base.subtree(at);
    if this.iter().all(Node::is_simplest) {
        return;
    }
    later_similar(&base, at).any(|other| {
        let that = base.subtree(other);
        let is_sibling = || base.parent(at) == base.parent(other) && base.end(at) < other;
        Node::ranks(that).lt(Node::ranks(this))
            && (shrinker.accepts(Draft::of(&base).replace(other, this).replace(at, that))
                || is_sibling()
                    && shrinker.accepts(
                        Draft::of(&base).replace(other, &[]).replace(at, &[that, this].concat()),
                    ))
    });
}

/// Moves the last elements of a sequence into a later sequence. If the first is itself an element,
/// it also tries merging the two.
pub(super) fn move_elements(shrinker: &mut Shrinker<'_>, at: usize) {
    if shrinker.best[at].kind() != Kind::Sequence || shrinker.best[at].value == 0 {
        return;
    }
    let base = shrinker.snapshot();
    let starts = boundaries(&base, at);
    let len = starts.len() - 1;
    let spare = (base[at].value - base[at].domain.min) as usize;
    for other in later_similar(&base, at).take(4) {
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

/// Changes values consistently throughout, for failures that depend only on how values relate to
/// each other. It flips all signs, rotates the values of a small domain, or exchanges two values
/// wherever they occur. In a large recording it skips any edit that would leave fewer values at
/// their simplest, since the other passes may have no allowance left to lower them again.
pub(super) fn rename(shrinker: &mut Shrinker<'_>, at: usize) {
    let base = shrinker.snapshot();
    let node = &base[at];
    if node.is_simplest() || node.descendants > 0 || base.len() > MAX_DISTANCE {
        return;
    }
    let count_simplest = |nodes: &[Node]| nodes.iter().filter(|node| node.is_simplest()).count();
    let mut accepts = |rename: &dyn Fn(i128) -> i128| {
        let places = (at..base.len()).filter(|&other| are_comparable(node, &base[other]));
        let draft = places
            .fold(Draft::of(&base), |draft, other| draft.set(other, rename(base[other].value)));
        let is_setback =
            shrinker.patience.is_large() && count_simplest(&draft.0) < count_simplest(&base);
        !is_setback && shrinker.accepts(draft)
    };
    let negate = |value: i128| match node.kind() {
        Kind::Float(_) if value != 0 => !value,
        _ => value.wrapping_neg(),
    };
    if is_number(node) && node.value < 0 && accepts(&negate) {
        return;
    }
    let min = node.domain.min;
    let count = node.domain.width().saturating_add(1);
    let rotate = |value: i128| min + value.wrapping_sub(node.value).rem_euclid(count as i128);
    if count <= 16 && !matches!(node.kind(), Kind::Float(_)) && accepts(&rotate) {
        return;
    }
    let later =
        base[at..].iter().filter(|other| are_comparable(node, other)).map(|other| other.value);
    let is_simpler = |&value: &i128| {
        node.domain.contains(value) && node.domain.rank(value) < node.domain.rank(node.value)
    };
    let mut values: Vec<_> = later.filter(is_simpler).collect();
    values.sort_by_key(|&value| node.domain.rank(value));
    values.dedup();
    values.into_iter().take(4).any(|simpler| {
        accepts(&|value| match value {
            _ if value == simpler => node.value,
            _ if value == node.value => simpler,
            _ => value,
        })
    });
}
