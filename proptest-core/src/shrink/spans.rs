//! Passes that replace a whole span: by its simplest value, by a part of itself, or by another
//! alternative.

use std::collections::VecDeque;
use std::ops::{Range, RangeInclusive};

use super::{Shrinker, cost};
use crate::choice::draft::{Draft, are_alike, boundaries};
use crate::choice::{Domain, Kind, Node, Recording};

/// The most descendants, or the most alternatives, that a pass tries for one span.
const MAX_TRIES: usize = 24;

fn is_simplest(nodes: &[Node]) -> bool {
    nodes.iter().all(Node::is_simplest)
}

/// Gives a span its simplest value, by emptying it so that replay fills in the simplest choices. A
/// sequence keeps its length, and has all of its elements reset.
pub(super) fn reset(shrinker: &mut Shrinker<'_>, at: usize) {
    if shrinker.best[at].descendants == 0 {
        return;
    }
    let base = shrinker.snapshot();
    // Other spans are left to `reset_runs`, which resets many siblings with one candidate.
    let is_worth_it = at == 0 || base[at].kind() == Kind::Pick && base.len() < 200;
    if is_worth_it && !is_simplest(base.subtree(at)) {
        shrinker.accepts(Draft::without_run(&base, at + 1..base.end(at)).set(at, 0));
    } else if base[at].kind() == Kind::Sequence {
        reset_children(shrinker, &boundaries(&base, at), 0..base[at].value as usize);
    }
}

/// Gives runs of a span's children their simplest values. It tries all children at once, and then
/// each half of any run that could not be reset whole. Longer runs come first.
pub(super) fn reset_runs(shrinker: &mut Shrinker<'_>, at: usize) {
    if shrinker.best[at].descendants < 2 {
        return;
    }
    let mut base = shrinker.snapshot();
    let mut starts = boundaries(&shrinker.best, at);
    let all = 0..starts.len() - 1;
    let mut runs = VecDeque::from([all]);
    while let Some(run) = runs.pop_front() {
        if shrinker.should_stop() || run.end >= starts.len() {
            return;
        }
        let nodes = &base[starts[run.start]..starts[run.end]];
        if nodes.len() < 2 || is_simplest(nodes) {
            continue;
        }
        if reset_children(shrinker, &starts, run.clone()) {
            base = shrinker.snapshot();
            if at >= base.len() {
                return;
            }
            starts = boundaries(&base, at);
        } else if run.len() > 1 {
            let middle = run.start + run.len() / 2;
            runs.extend([run.start..middle, middle..run.end]);
        }
    }
}

/// Tries the simplest values for the children numbered `run`, and returns true if that is accepted.
/// `starts` holds the index at which each child starts.
fn reset_children(shrinker: &mut Shrinker<'_>, starts: &[usize], run: Range<usize>) -> bool {
    let base = shrinker.snapshot();
    let nodes = starts[run.start]..starts[run.end];
    // Replay fills an empty group with the simplest value of whatever is asked for.
    !is_simplest(&base[nodes.clone()])
        && shrinker.accepts(Draft::of(&base).splice(nodes, &vec![Node::GROUP; run.len()]))
}

/// How deep to look for the descendants that are similar to a span.
#[derive(Clone, Copy, PartialEq)]
enum Depth {
    /// Leave out those that lie inside another similar descendant.
    Topmost,
    All,
}

/// The indices of the descendants of the span `at` that look as if the same strategy made them.
fn similar_descendants(recording: &Recording, at: usize, depth: Depth) -> Vec<usize> {
    let mut found = Vec::new();
    let mut other = at + 1;
    while other < recording.end(at) && found.len() < MAX_TRIES {
        let is_like = are_alike(recording, at, other);
        found.extend(is_like.then_some(other));
        other = if is_like && depth == Depth::Topmost { recording.end(other) } else { other + 1 };
    }
    found
}

/// Whether the node `at` exists, has children, and is not the root.
fn is_inner_span(recording: &Recording, at: usize) -> bool {
    at > 0 && at < recording.len() && recording[at].descendants > 0
}

/// Replaces a span with a similar span inside it, which takes a tree down to one of its subtrees.
pub(super) fn hoist(shrinker: &mut Shrinker<'_>, at: usize) {
    while is_inner_span(&shrinker.best, at) {
        let base = shrinker.snapshot();
        let hoists =
            |other| shrinker.accepts_lighter(Draft::of(&base).replace(at, base.subtree(other)));
        if !similar_descendants(&base, at, Depth::Topmost).into_iter().any(hoists) {
            return;
        }
    }
}

/// Like [`hoist`], but tries descendants at any depth. A strategy with a depth limit makes
/// different choices for a subtree once it is higher up, so each subtree is also replayed
/// elastically, and with each value of a preceding choice that may select its type.
pub(super) fn hoist_deep(shrinker: &mut Shrinker<'_>, at: usize) {
    if !is_inner_span(&shrinker.best, at) {
        return;
    }
    let base = shrinker.snapshot();
    for other in similar_descendants(&base, at, Depth::All) {
        let draft = || Draft::of(&base).replace(at, base.subtree(other));
        if shrinker.accepts_lighter(draft()) {
            return;
        }
        for tag in type_tags(&base[at - 1]) {
            if shrinker.accepts_lighter(draft().set(at - 1, tag).elastic()) {
                return;
            }
        }
    }
}

/// The values to try for `node`, which precedes a span. If it is a choice among a few alternatives
/// it may select the span's type, so all are tried. Otherwise it keeps its value.
fn type_tags(node: &Node) -> RangeInclusive<i128> {
    let is_tag = node.kind() == Kind::Pick && node.descendants == 0 && node.domain.max < 4;
    if is_tag { 0..=node.domain.max } else { node.value..=node.value }
}

/// In a huge recording, moves a span unchanged to an earlier alternative. This runs first, so that
/// no work goes into details that only the present alternative needs.
pub(super) fn earlier_alternative(shrinker: &mut Shrinker<'_>, at: usize) {
    let node = shrinker.best[at];
    if node.kind() == Kind::Pick && node.descendants > 0 && cost(shrinker.best.len()) > 1 {
        let base = shrinker.snapshot();
        (0..node.value)
            .take(MAX_TRIES)
            .any(|index| shrinker.accepts(Draft::of(&base).set(at, index)));
    }
}

/// Switches a span to another alternative, filled with the simplest choices or with some of the
/// present ones. Later alternatives are tried too, since one that needs fewer choices is simpler.
pub(super) fn switch_alternative(shrinker: &mut Shrinker<'_>, at: usize) {
    let node = shrinker.best[at];
    if node.kind() != Kind::Pick || node.descendants == 0 && node.value == 0 {
        return;
    }
    let base = shrinker.snapshot();
    let mut contents = vec![&base[..0], &base[at + 1..base.end(at)]];
    let parent = if node.descendants > 0 && base[at + 1].is_group() { at + 1 } else { at };
    contents.extend(base.children(parent).take(4).map(|child| base.subtree(child)));
    // Another variant of a recursive type may hold the same subtrees, either directly or in a list.
    let subtrees: Vec<_> = similar_descendants(&base, at, Depth::Topmost)
        .into_iter()
        .map(|like| base.subtree(like))
        .collect();
    let subtrees = subtrees.concat();
    let list =
        Node { descendants: subtrees.len(), ..Node::new(Domain::up_to(Kind::Sequence, 0), 0) };
    let list = [&[list], &subtrees[..]].concat();
    if !subtrees.is_empty() {
        contents.extend([&subtrees[..], &list]);
    }
    let last = if node.descendants == 0 { node.value } else { node.domain.max };
    for index in (0..=last).filter(|&index| index != node.value).take(MAX_TRIES) {
        for content in &contents {
            if shrinker.accepts(Draft::of(&base).set(at, index).with_children(at, &[content])) {
                return;
            }
        }
    }
}
