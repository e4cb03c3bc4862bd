//! Replaces a whole span: by its simplest value, by a part of itself, or by another alternative.

use std::ops::{Range, RangeInclusive};

use super::{Shrinker, cost};
use crate::choice::draft::{Draft, are_alike, boundaries};
use crate::choice::{Domain, Kind, Node, Recording};

/// How many descendants or alternatives are tried for one span.
const MOST: usize = 24;

fn is_simplest(nodes: &[Node]) -> bool {
    nodes.iter().all(Node::is_simplest)
}

/// Empties a span, which replay then fills with the simplest choices.
pub(super) fn reset(shrinker: &mut Shrinker<'_>, at: usize) {
    if shrinker.best[at].descendants == 0 {
        return;
    }
    let base = shrinker.snapshot();
    // An element is left to the passes that work on runs of them.
    let is_worth_it = at == 0 || base[at].kind() == Kind::Pick && base.len() < 200;
    if is_worth_it && !is_simplest(base.subtree(at)) {
        shrinker.accepts(Draft::without_run(&base, at + 1..base.end(at)).set(at, 0));
    } else if base[at].kind() == Kind::Sequence {
        reset_children(shrinker, &boundaries(&base, at), 0..base[at].value as usize);
    }
}

/// Resets runs of children: the halves of each run that could not be reset whole.
pub(super) fn reset_runs(shrinker: &mut Shrinker<'_>, at: usize) {
    if shrinker.best[at].descendants < 2 {
        return;
    }
    let mut base = shrinker.snapshot();
    let mut starts = boundaries(&shrinker.best, at);
    let all = 0..starts.len() - 1;
    let mut runs = vec![all];
    while let Some(run) = runs.pop() {
        if shrinker.was_cut_short || run.end >= starts.len() {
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
            runs.extend([middle..run.end, run.start..middle]);
        }
    }
}

fn reset_children(shrinker: &mut Shrinker<'_>, starts: &[usize], run: Range<usize>) -> bool {
    let base = shrinker.snapshot();
    let nodes = starts[run.start]..starts[run.end];
    // Replay takes an empty group for the simplest of whatever it asks for.
    !is_simplest(&base[nodes.clone()])
        && shrinker.accepts(Draft::of(&base).splice(nodes, &vec![Node::GROUP; run.len()]))
}

/// Which of the descendants that are like a span are wanted.
#[derive(Clone, Copy, PartialEq)]
enum TraceDepth {
    Topmost,
    All,
}

fn likes(recording: &Recording, at: usize, depth: TraceDepth) -> Vec<usize> {
    let mut found = Vec::new();
    let mut other = at + 1;
    while other < recording.end(at) && found.len() < MOST {
        let is_like = are_alike(recording, at, other);
        found.extend(is_like.then_some(other));
        other =
            if is_like && depth == TraceDepth::Topmost { recording.end(other) } else { other + 1 };
    }
    found
}

fn is_inner_span(recording: &Recording, at: usize) -> bool {
    at > 0 && at < recording.len() && recording[at].descendants > 0
}

/// Replaces a span with a descendant of its kind, which takes a tree down to a subtree.
pub(super) fn hoist(shrinker: &mut Shrinker<'_>, at: usize) {
    while is_inner_span(&shrinker.best, at) {
        let base = shrinker.snapshot();
        let hoists =
            |other| shrinker.accepts_lighter(Draft::of(&base).replace(at, base.subtree(other)));
        if !likes(&base, at, TraceDepth::Topmost).into_iter().any(hoists) {
            return;
        }
    }
}

/// Hoists from any depth. Where depth is limited, a subtree has other choices once it is higher up,
/// so each is also replayed elastically, and as each type that the span may have.
pub(super) fn hoist_deep(shrinker: &mut Shrinker<'_>, at: usize) {
    if !is_inner_span(&shrinker.best, at) {
        return;
    }
    let base = shrinker.snapshot();
    for other in likes(&base, at, TraceDepth::All) {
        let draft = || Draft::of(&base).replace(at, base.subtree(other));
        if shrinker.accepts_lighter(draft()) {
            return;
        }
        for tag in tags(&base[at - 1]) {
            if shrinker.accepts_lighter(draft().set(at - 1, tag).elastic()) {
                return;
            }
        }
    }
}

/// The values to try for the choice before a span, which may say what type of thing the span is.
fn tags(node: &Node) -> RangeInclusive<i128> {
    let is_tag = node.kind() == Kind::Pick && node.descendants == 0 && node.domain.max < 4;
    if is_tag { 0..=node.domain.max } else { node.value..=node.value }
}

/// In a huge recording, moves a span to an earlier alternative as it is, before work goes into what
/// only this one needs.
pub(super) fn leave_arm(shrinker: &mut Shrinker<'_>, at: usize) {
    let node = shrinker.best[at];
    if node.kind() == Kind::Pick && node.descendants > 0 && cost(shrinker.best.len()) > 1 {
        let base = shrinker.snapshot();
        (0..node.value).take(MOST).any(|index| shrinker.accepts(Draft::of(&base).set(at, index)));
    }
}

/// Takes another alternative, filled with the simplest choices or with some of the present ones.
/// A later alternative is simpler too, if it needs fewer choices.
pub(super) fn switch_alternative(shrinker: &mut Shrinker<'_>, at: usize) {
    let node = shrinker.best[at];
    if node.kind() != Kind::Pick || node.descendants == 0 && node.value == 0 {
        return;
    }
    let base = shrinker.snapshot();
    let mut fillings = vec![&base[..0], &base[at + 1..base.end(at)]];
    let holder = if node.descendants > 0 && base[at + 1].is_group() { at + 1 } else { at };
    fillings.extend(base.children(holder).take(4).map(|child| base.subtree(child)));
    // Another kind of branch may hold the same subtrees, alone or in a list.
    let subtrees: Vec<_> =
        likes(&base, at, TraceDepth::Topmost).into_iter().map(|like| base.subtree(like)).collect();
    let subtrees = subtrees.concat();
    let list =
        Node { descendants: subtrees.len(), ..Node::new(Domain::up_to(Kind::Sequence, 0), 0) };
    let list = [&[list], &subtrees[..]].concat();
    if !subtrees.is_empty() {
        fillings.extend([&subtrees[..], &list]);
    }
    let last = if node.descendants == 0 { node.value } else { node.domain.max };
    for index in (0..=last).filter(|&index| index != node.value).take(MOST) {
        for filling in &fillings {
            if shrinker.accepts(Draft::of(&base).set(at, index).with_children(at, &[filling])) {
                return;
            }
        }
    }
}
