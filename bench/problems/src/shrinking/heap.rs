//! The binary heap problem, with a strategy for its heaps in each style that forall offers.

use proptest_core::option;
use proptest_core::prelude::*;

use super::{Problem, Row};

/// The greatest depth of a heap, for the strategies that have a depth limit.
pub const DEPTH: u32 = 5;

/// A skew heap: a binary tree in which no key is less than its parent's.
pub type Heap = Option<Box<Node>>;

#[derive(Clone, Debug)]
pub struct Node {
    pub key: i32,
    pub left: Heap,
    pub right: Heap,
}

/// Makes the heap with `key` at its root, and these two subtrees.
pub fn node(key: i32, left: Heap, right: Heap) -> Heap {
    Some(Box::new(Node { key, left, right }))
}

fn merge(a: Heap, b: Heap) -> Heap {
    let (top, other) = match (a, b) {
        (Some(a), Some(b)) if a.key <= b.key => (a, b),
        (Some(a), Some(b)) => (b, a),
        (a, b) => return a.or(b),
    };
    node(top.key, merge(top.right, Some(other)), top.left)
}

/// Lists the keys of a heap in the order node, right subtree, left subtree.
fn walk(heap: &Heap) -> Vec<i32> {
    heap.as_ref().map_or_else(Vec::new, |node| {
        [vec![node.key], walk(&node.right), walk(&node.left)].concat()
    })
}

/// The problem whose property fails for a heap whose keys are not sorted by merging its subtrees
/// once and walking the result.
pub fn problem() -> Problem<Heap> {
    let minimum = node(0, None, node(0, node(0, None, None), node(1, None, None)));
    Problem::new("binary heap", minimum, |heap| {
        // The root's key is the least, so it cannot be the one that is out of order.
        heap.clone().is_some_and(|root| !walk(&merge(root.left, root.right)).is_sorted())
    })
    .ties(|heap| {
        let mut keys = walk(heap);
        keys.sort_unstable();
        keys == [0, 0, 0, 1]
    })
}

/// A strategy for heaps of at most `depth` levels with no key below `least`, built with
/// `prop_flat_map`.
pub fn flat_mapped(least: i32, depth: u32) -> BoxedStrategy<Heap> {
    if depth == 0 {
        return Just(None).boxed();
    }
    let root = (least..).prop_flat_map(move |key| {
        let child = flat_mapped(key, depth - 1);
        (child.clone(), child).prop_map(move |(left, right)| node(key, left, right))
    });
    option::of(root).prop_map(Option::flatten).boxed()
}

/// Rows for the heap problem with strategies in the styles other than [`flat_mapped`].
pub fn variants() -> Vec<Row> {
    let with_recursive = recursive(Just(None), |inner| {
        (any::<u16>(), inner.clone(), inner)
            .prop_map(|(rise, left, right)| Some(Box::new(Rises { rise, left, right })))
    });
    let with_helper = from_fn(|source| helper(source, i32::MIN, DEPTH));
    let derived = any::<Option<Box<Rises>>>();
    vec![
        problem()
            .named("binary heap, recursive")
            .over(with_recursive.prop_map(|tree| stack(0, tree))),
        problem().named("binary heap, nested from_fn").over(nested(i32::MIN, DEPTH)),
        problem().named("binary heap, helper function").over(with_helper),
        problem().named("binary heap, derive").over(derived.prop_map(|tree| stack(0, tree))),
    ]
}

/// A heap in which each node holds the amount by which its key exceeds its parent's. `recursive`
/// and derives need this form, since neither passes a value down to the children.
#[derive(Clone, Debug, Arbitrary)]
struct Rises {
    rise: u16,
    left: Option<Box<Rises>>,
    right: Option<Box<Rises>>,
}

/// Turns a tree of differences into a heap whose keys start from `parent`.
fn stack(parent: i32, tree: Option<Box<Rises>>) -> Heap {
    let Rises { rise, left, right } = *tree?;
    let key = parent + i32::from(rise);
    node(key, stack(key, left), stack(key, right))
}

fn nested(least: i32, depth: u32) -> BoxedStrategy<Heap> {
    let child: Child = |source, least, depth| source.draw(&nested(least, depth));
    from_fn(move |source| level(source, least, depth, child)).boxed()
}

fn helper(source: &mut Source, least: i32, depth: u32) -> Result<Heap, Reject> {
    level(source, least, depth, helper)
}

type Child = fn(&mut Source, i32, u32) -> Result<Heap, Reject>;

fn level(source: &mut Source, least: i32, depth: u32, child: Child) -> Result<Heap, Reject> {
    if depth == 0 || !source.draw(&any::<bool>())? {
        return Ok(None);
    }
    let key = source.draw(&(least..))?;
    Ok(node(key, child(source, key, depth - 1)?, child(source, key, depth - 1)?))
}
