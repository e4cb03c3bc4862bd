//! Simplifies equal spans together, for failures that need them to stay equal: a name and its use.

use super::Shrinker;
use crate::choice::draft::Draft;
use crate::choice::{Kind, Node};

/// The most nodes of a recording that is searched for twins.
const MOST: usize = 500;

pub(super) fn simplify(shrinker: &mut Shrinker<'_>, at: usize) {
    let base = shrinker.snapshot();
    let span = base.subtree(at);
    let is_span = span.len() > 1 || base[at].kind() == Kind::Pick;
    if !is_span || base.len() > MOST || span.iter().all(Node::is_simplest) {
        return;
    }
    let twins: Vec<_> = (1..base.len()).filter(|&other| base.subtree(other) == span).collect();
    if twins.len() < 2 || twins[0] != at {
        return;
    }
    let mut edit = |part: usize, nodes: &[Node]| {
        let edit = |draft: Draft, &twin: &usize| draft.replace(twin + part - at, nodes);
        shrinker.accepts(twins.iter().rev().fold(Draft::of(&base), edit))
    };
    if !edit(at, &[Node::GROUP]) && base[at].kind() == Kind::Sequence {
        base.children(at).any(|element| edit(element, &[]));
    }
}
