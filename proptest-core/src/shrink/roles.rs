//! Classifies the nodes of a recording by their *role*, such as "the second field of an element of
//! this list". Nodes with one role mostly come from the same strategy, so an edit that is useless
//! on some is likely to be useless on the others.

use crate::choice::{EMPTY_HASH, Kind, Recording, hash_combine};

/// The number of distinct roles. A role is a hash modulo this number, and a collision only makes
/// shrinking a little less effective.
pub(super) const ROLES: usize = 1024;
/// A span that is no sequence, and has more children than this, is taken for a loop.
const MAX_NON_LOOP_CHILDREN: usize = 24;

/// Whether the span `at` seems to hold the draws of a loop in the user's code: it is no sequence,
/// and has more than [`MAX_NON_LOOP_CHILDREN`] children. Its first child may be the loop's count.
pub(super) fn is_loop(recording: &Recording, at: usize) -> bool {
    recording[at].descendants > MAX_NON_LOOP_CHILDREN
        && recording[at].kind() != Kind::Sequence
        && recording.children(at).nth(MAX_NON_LOOP_CHILDREN).is_some()
}

/// The role of each node of `recording`, as a number below [`ROLES`].
pub(super) fn roles(recording: &Recording) -> Vec<u16> {
    let nodes = &recording.nodes[..];
    let mut roles = vec![0; nodes.len()];
    for (at, node) in nodes.iter().enumerate().filter(|(_, node)| node.descendants > 0) {
        let is_list = node.kind() == Kind::Sequence;
        // All lists look alike, so the role of their elements depends on that of the list.
        let parent = match node.kind() {
            _ if at == 0 => EMPTY_HASH,
            Kind::Sequence => hash_combine(1, roles[at].into()),
            _ => hash_combine(2 + node.domain.max as u64, node.value),
        };
        let is_loop = is_loop(recording, at);
        let mut child = at + 1;
        let mut position = 0;
        while child <= at + node.descendants {
            // In a loop, the role of each draw after the first depends on the number of bytes in
            // its domain's width, and not on its position. `field` is then negative, to differ from
            // any position.
            let field = match position {
                _ if is_list => 0,
                1.. if is_loop => -1 - i128::from(nodes[child].domain.width().leading_zeros() / 8),
                _ => position,
            };
            roles[child] = (hash_combine(parent, field) as usize % ROLES) as u16;
            position += 1;
            child += 1 + nodes[child].descendants;
        }
    }
    roles
}
