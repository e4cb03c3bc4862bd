//! Compiles a pattern that `regex-syntax` has already translated, as the proptest layer has them. Printing
//! such a pattern and compiling the text would take several times as long, since `\w` is printed as 770 ranges.

use regex_syntax::hir::{Hir, HirKind};

use super::node::{MAX_DEPTH, MAX_SIZE, Node};
use crate::choice::Lengths;

/// Compiles `hir`. Returns `None` if it has a part that no text can be made for, or exceeds a limit.
pub(super) fn compile(hir: &Hir) -> Option<Node> {
    Some(part(hir, 0)?.0)
}

/// Returns the node for `hir`, which lies `depth` levels deep, and the number of characters that it requires.
fn part(hir: &Hir, depth: u32) -> Option<(Node, usize)> {
    let parts = |all: &[Hir]| {
        all.iter().map(|one| part(one, depth + 1)).collect::<Option<(Vec<_>, Vec<_>)>>()
    };
    let (node, size) = match hir.kind() {
        _ if depth > MAX_DEPTH => return None,
        HirKind::Look(_) => return None,
        HirKind::Empty => (Node::Literal(Vec::new()), 0),
        HirKind::Literal(literal) => {
            (Node::Literal(literal.0.to_vec()), String::from_utf8_lossy(&literal.0).chars().count())
        }
        HirKind::Class(class) => (Node::of_class(class)?, 1),
        HirKind::Capture(group) => part(&group.sub, depth + 1)?,
        HirKind::Concat(all) => {
            parts(all).map(|(nodes, sizes)| (Node::Concat(nodes), sizes.iter().sum()))?
        }
        HirKind::Alternation(all) => parts(all).map(|(nodes, sizes)| {
            (Node::Alternation(nodes), sizes.into_iter().max().unwrap_or(0))
        })?,
        HirKind::Repetition(repetition) => {
            let rounds = Lengths {
                min: repetition.min as usize,
                max: repetition.max.map_or(usize::MAX, |max| max as usize),
            };
            match part(&repetition.sub, depth + 1)? {
                // In saved cases, `(x{2,4})?` is one list of rounds of `x`.
                (Node::Repetition { body, rounds: inner, size, min_unless_absent }, _)
                    if (rounds.min, rounds.max) == (0, 1) =>
                {
                    let min_unless_absent = min_unless_absent.max(inner.min);
                    (
                        Node::Repetition {
                            body,
                            rounds: Lengths { min: 0, ..inner },
                            size,
                            min_unless_absent,
                        },
                        0,
                    )
                }
                (body, size) => {
                    let size = size.max(1);
                    (
                        Node::Repetition {
                            body: Box::new(body),
                            rounds,
                            size,
                            min_unless_absent: 0,
                        },
                        size.saturating_mul(rounds.min),
                    )
                }
            }
        }
    };
    (size <= MAX_SIZE).then_some((node, size))
}
