//! The choices by which a pattern gives a text, so that it can give the constants that match it.

use super::node::Node;

/// How much of the text some choices have made.
type Start = (usize, Vec<i128>);

/// `text` is of code points.
pub(super) fn spell(node: &Node, text: &[i128]) -> Option<Vec<i128>> {
    follow(node, text, vec![(0, Vec::new())])
        .into_iter()
        .find(|it| it.0 == text.len())
        .map(|it| it.1)
}

/// Takes each of `starts` through `node`, and keeps one way to each place that it can reach.
fn follow(node: &Node, text: &[i128], starts: Vec<Start>) -> Vec<Start> {
    let mut ends: Vec<Start> = Vec::new();
    let mut add = |end: Start| {
        if ends.iter().all(|known| known.0 != end.0) {
            ends.push(end);
        }
    };
    for (at, choices) in starts {
        let with = |choice| [&choices[..], &[choice]].concat();
        match node {
            Node::Literal(bytes) => {
                let literal =
                    Vec::from_iter(String::from_utf8_lossy(bytes).chars().map(|c| c as i128));
                if text[at..].starts_with(&literal) {
                    add((at + literal.len(), choices));
                }
            }
            Node::Char(class) | Node::Byte(class) => match text.get(at) {
                Some(&code) if class.has(code) => add((at + 1, with(code))),
                _ => {}
            },
            Node::Concat(parts) => {
                let ends = parts
                    .iter()
                    .fold(vec![(at, choices)], |starts, part| follow(part, text, starts));
                ends.into_iter().for_each(&mut add);
            }
            Node::Alternation(arms) => {
                for (index, arm) in (0..).zip(arms) {
                    follow(arm, text, vec![(at, with(index))]).into_iter().for_each(&mut add);
                }
            }
            // A repetition in another could take far too long, and so gets few rounds.
            Node::Repetition { body, rounds, .. } => {
                let most = if let Node::Char(_) | Node::Byte(_) = **body { text.len() } else { 3 };
                let mut reached = vec![(at, with(0))];
                for count in 0..=rounds.max.min(most) {
                    for (end, so_far) in reached.iter_mut().filter(|_| count >= rounds.min) {
                        so_far[choices.len()] = count as i128;
                        add((*end, so_far.clone()));
                    }
                    reached = follow(body, text, reached);
                }
            }
        }
    }
    ends
}
