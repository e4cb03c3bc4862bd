//! Sorts the nodes of a recording by their *role*, such as "the second field of an element of this list".
//! Nodes with one role mostly come from the same strategy, so an edit that is useless on some is likely to
//! be useless on the others.

use crate::choice::{EMPTY_HASH, Kind, Recording, hash_combine};

/// The number of roles that are told apart. Roles that share a number are only shrunk a little less well.
pub(super) const ROLES: usize = 1024;
/// The children of a span from this position on share one role, since a long row of draws comes from a loop.
const MAX_FIELDS: usize = 12;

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
        let mut child = at + 1;
        let mut position = 0;
        while child <= at + node.descendants {
            roles[child] = (hash_combine(parent, position as i128) as usize % ROLES) as u16;
            position += usize::from(!is_list && position < MAX_FIELDS);
            child += 1 + nodes[child].descendants;
        }
    }
    roles
}
