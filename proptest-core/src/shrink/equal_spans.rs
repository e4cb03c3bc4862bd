//! The pass that simplifies equal spans together, for failures that need them to stay equal, such
//! as a variable's name where it is declared and where it is used.

use super::Shrinker;
use crate::choice::draft::Draft;
use crate::choice::{Kind, Node};

/// A recording with more nodes than this is not searched for equal spans.
const MAX_NODES: usize = 500;

/// If other spans equal the span `at`, resets all of them at once, or deletes the same element from
/// each.
pub(super) fn simplify(shrinker: &mut Shrinker<'_>, at: usize) {
    let base = shrinker.snapshot();
    let span = base.subtree(at);
    let is_span = span.len() > 1 || base[at].kind() == Kind::Pick;
    if !is_span || base.len() > MAX_NODES || span.iter().all(Node::is_simplest) {
        return;
    }
    let copies: Vec<_> = (1..base.len()).filter(|&other| base.subtree(other) == span).collect();
    if copies.len() < 2 || copies[0] != at {
        return;
    }
    let mut edit = |part: usize, nodes: &[Node]| {
        let edit = |draft: Draft, &copy: &usize| draft.replace(copy + part - at, nodes);
        shrinker.accepts(copies.iter().rev().fold(Draft::of(&base), edit))
    };
    if !edit(at, &[Node::GROUP]) && base[at].kind() == Kind::Sequence {
        base.children(at).any(|element| edit(element, &[]));
    }
}
