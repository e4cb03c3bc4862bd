//! The edits that an inversion tries at one node of its choices. An edit may be invalid, because replay
//! adapts the choices that do not fit, and each result is judged by the values that it gives.

use crate::choice::draft::{Draft, boundaries, is_integer};
use crate::choice::float::Precision;
use crate::choice::{Domain, Kind, Node, Recording};
use crate::regressions::value::Value;

/// The index of an alternative in saved choices is moved by at most this much.
const MAX_INDEX_SHIFT: i128 = 8;
/// The children of a node are reordered, inserted or removed only if there are at most this many.
const MAX_SIBLINGS: usize = 24;
/// Every result of a choice is tried if it has at most this many, as most alternatives and `select`s do.
const MAX_RESULTS: u128 = 300;
/// If the wanted value is a number, every result of an integer choice is tried only if it has at most this many.
const MAX_RESULTS_FOR_A_NUMBER: u128 = 8;

/// Edits for a type whose variants, fields or arguments were added, removed or reordered.
pub(super) fn of_structure(tree: &Recording, at: usize) -> Vec<Draft> {
    let mut edits = Vec::new();
    let node = tree[at];
    if node.kind() == Kind::Pick {
        let indices = (1..=MAX_INDEX_SHIFT).flat_map(|by| [node.value + by, node.value - by]);
        edits.extend(
            indices.filter(|&index| index >= 0).map(|index| Draft::of(tree).set(at, index)),
        );
    }
    let children = children(tree, at);
    if node.kind() != Kind::Sequence && children.len() <= MAX_SIBLINGS {
        let mut add = |edit: &dyn Fn(&mut Vec<&[Node]>)| {
            let mut children = children.clone();
            edit(&mut children);
            edits.push(Draft::of(tree).with_children(at, &children));
        };
        for first in 0..children.len() {
            add(&|siblings| siblings.insert(first, &[Node::GROUP]));
            add(&|siblings| _ = siblings.remove(first));
            (first + 1..children.len())
                .for_each(|second| add(&|siblings| siblings.swap(first, second)));
        }
    }
    edits
}

/// Edits that may turn the part `actual` of a value into `wanted`, if the node `at` generates that part.
pub(super) fn towards(tree: &Recording, at: usize, wanted: &Value, actual: &Value) -> Vec<Draft> {
    let node = tree[at];
    let draft = || Draft::of(tree);
    let replaced = |nodes: Vec<Node>| draft().replace(at, &nodes);
    let mut edits = Vec::new();
    match node.kind() {
        Kind::Group if at == 0 => {
            edits.push(draft().with_children(0, &[&tree[1..], &guess(wanted)]))
        }
        Kind::Group => edits.push(replaced(guess(wanted))),
        Kind::Sequence => {
            let children = children(tree, at);
            let with = |children: &[&[Node]]| draft().with_children(at, children);
            let resized = |len| {
                with(&Vec::from_iter(
                    children.iter().copied().chain(std::iter::repeat(&[Node::GROUP][..])).take(len),
                ))
            };
            if let Some(len) = length(wanted) {
                let elements = guess(wanted);
                edits.extend([with(&[&elements[1..]]), resized(len)]);
                // A string may be made of several sequences, each of which has only a part of its length.
                let shorter = (0..children.len()).rev().take(MAX_SIBLINGS);
                edits.extend(shorter.chain([children.len() + 1]).map(resized));
            }
            edits.extend(
                next_char(wanted, actual)
                    .map(|c| with(&[&children[..], &[&[leaf(Kind::Char, c as i128)]]].concat())),
            );
        }
        Kind::Pick if node.domain.width() < MAX_RESULTS => {
            let fields = Vec::from_iter(wanted.items().iter().flat_map(|item| guess(&item.value)));
            for index in 0..=node.domain.max {
                edits.push(draft().set(at, index));
                if !fields.is_empty() || wanted.float().is_some() {
                    let inside = if fields.is_empty() { guess(wanted) } else { fields.clone() };
                    edits.push(draft().set(at, index).with_children(at, &[&inside]));
                }
            }
        }
        Kind::Char => {
            let chars =
                next_char(wanted, actual).map(|c| c as i128).into_iter().chain(wanted.integer());
            edits.extend(chars.map(|code| draft().set(at, code)));
        }
        Kind::Float(precision) => {
            let own = precision.value(node.value);
            let linear = wanted
                .float()
                .zip(actual.float())
                .map(|(wanted, actual)| [own + (wanted - actual), own * (wanted / actual)]);
            edits.extend(
                wanted
                    .float()
                    .into_iter()
                    .chain(linear.into_iter().flatten())
                    .map(|value| draft().set(at, precision.key(value))),
            );
        }
        _ => edits
            .extend(integers(node, wanted, actual).into_iter().map(|value| draft().set(at, value))),
    }
    edits
}

/// The results to try for an integer choice.
fn integers(node: Node, wanted: &Value, actual: &Value) -> Vec<i128> {
    let mut values = Vec::from_iter(wanted.integer());
    if let (Some(wanted), Some(actual)) = (wanted.integer(), actual.integer()) {
        // The value may be the choice plus a constant, or times one.
        values.push(node.value.wrapping_add(wanted.wrapping_sub(actual)));
        values
            .extend(node.value.checked_mul(wanted).and_then(|product| product.checked_div(actual)));
    }
    values.extend(length(wanted).map(|len| len as i128));
    values.extend(next_char(wanted, actual).map(|c| c as i128));
    // A number that is not simply copied may be an index. Numbers are found sooner by steps.
    if node.domain.width() < MAX_RESULTS
        && (wanted.float().is_none() || node.domain.width() < MAX_RESULTS_FOR_A_NUMBER)
    {
        values.extend(node.domain.min..=node.domain.max);
    }
    values.retain(|&value| value != node.value && node.domain.contains(value));
    values.dedup();
    values
}

/// Edits that add each power of two to the integer choice `at`, or subtract it. They let an inversion approach
/// a value that is a monotonic function of that choice.
pub(super) fn steps(tree: &Recording, at: usize, wanted: &Value) -> Vec<Draft> {
    let node = tree[at];
    if !(is_integer(&node) || node.kind() == Kind::Pick) || !matches!(wanted, Value::Atom(_)) {
        return Vec::new();
    }
    let values = (0..127)
        .flat_map(|power| [node.value.checked_add(1 << power), node.value.checked_sub(1 << power)]);
    values
        .flatten()
        .filter(|&value| node.domain.contains(value))
        .map(|value| Draft::of(tree).set(at, value))
        .collect()
}

/// The choices that the default strategies would most likely make for `values`, one after the other.
pub(super) fn guess_all<'a>(values: impl Iterator<Item = &'a Value>) -> Draft {
    Draft(span(Kind::Group, 0, values.flat_map(guess).collect()))
}

/// The choices that the default strategy of its type would most likely make for `value`.
fn guess(value: &Value) -> Vec<Node> {
    match value {
        Value::Start(_) => vec![Node::GROUP],
        Value::Char(c) => vec![leaf(Kind::Char, *c as i128)],
        Value::Text(chars) => {
            span(Kind::Sequence, 0, chars.iter().map(|&c| leaf(Kind::Char, c as i128)).collect())
        }
        Value::Atom(_) => vec![match (value.integer(), value.float()) {
            (Some(integer), _) => leaf(Kind::Signed, integer),
            (_, Some(float)) => leaf(Kind::Float(Precision::Double), Precision::Double.key(float)),
            _ => Node::GROUP,
        }],
        Value::Compound { name, bracket, items } => {
            let inside = items.iter().flat_map(|item| guess(&item.value)).collect();
            match (name.as_str(), bracket) {
                ("", '[' | '{') => span(Kind::Sequence, 0, inside),
                ("Ok", _) => span(Kind::Pick, 0, inside),
                ("Some" | "Err", _) => span(Kind::Pick, 1, inside),
                _ if items.len() == 1 => inside,
                _ => span(Kind::Group, 0, inside),
            }
        }
    }
}

fn leaf(kind: Kind, value: i128) -> Node {
    Node::new(Domain { kind, min: value, max: value }, value)
}

fn span(kind: Kind, value: i128, mut inside: Vec<Node>) -> Vec<Node> {
    inside.insert(0, Node { descendants: inside.len(), ..leaf(kind, value) });
    inside
}

fn children(tree: &Recording, at: usize) -> Vec<&[Node]> {
    boundaries(tree, at).windows(2).map(|run| &tree[run[0]..run[1]]).collect()
}

/// The number of characters or elements of a string or a collection, or `None` for any other value.
fn length(value: &Value) -> Option<usize> {
    match value {
        Value::Text(chars) => Some(chars.len()),
        Value::Compound { name, items, .. } if name.is_empty() => Some(items.len()),
        _ => None,
    }
}

/// The character of `wanted` at the first position where `actual` differs from it or ends.
fn next_char(wanted: &Value, actual: &Value) -> Option<char> {
    match (wanted, actual) {
        (Value::Char(c), _) => Some(*c),
        (Value::Text(wanted), Value::Text(actual)) => {
            wanted.get(wanted.iter().zip(actual).take_while(|(a, b)| a == b).count()).copied()
        }
        _ => None,
    }
}
