//! Finds the choices from which a pattern would generate a given text. A regex strategy uses this
//! to produce the dictionary's constants that match its pattern.

use super::node::Node;

/// A partial match: the number of characters of the text that are matched, and the choices that
/// generate them.
type PartialMatch = (usize, Vec<i128>);

/// Returns the choices from which `node` generates `text`, which is given as code points. Returns
/// `None` if no way is found.
pub(super) fn spell(node: &Node, text: &[i128]) -> Option<Vec<i128>> {
    follow(node, text, vec![(0, Vec::new())])
        .into_iter()
        .find(|(matched, _)| *matched == text.len())
        .map(|(_, choices)| choices)
}

/// Extends each of the partial matches in `starts` by a match of `node`. Of the results that end at
/// the same position of the text, only the first is kept.
fn follow(node: &Node, text: &[i128], starts: Vec<PartialMatch>) -> Vec<PartialMatch> {
    let mut ends: Vec<PartialMatch> = Vec::new();
    let mut add = |end: PartialMatch| {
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
            // Nested repetitions could take exponential time, so a repetition of anything but a
            // single character is tried for at most three rounds.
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
