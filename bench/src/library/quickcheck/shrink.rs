//! Hand-written shrinkers, of the kind that a careful quickcheck user would write.

use std::iter::{empty, once};
use std::ops::Range;

use super::api::Arbitrary;
use forall_problems::shrinking::calculator::Expr;
use forall_problems::shrinking::heap::{Heap, Node, node};

use super::runner::Shrinks;

/// The type's own shrinker, kept to `valid` values.
pub fn within<T: Arbitrary>(
    valid: impl Fn(&T) -> bool + Copy + 'static,
) -> impl Fn(&T) -> Shrinks<T> + Copy {
    move |value| Box::new(value.shrink().filter(valid))
}

pub fn intervals((a, b): &(Range<i32>, Range<i32>)) -> Shrinks<(Range<i32>, Range<i32>)> {
    let ends = (a.start, a.end, b.start, b.end).shrink();
    let pairs = ends.map(|(a_start, a_end, b_start, b_end)| (a_start..a_end, b_start..b_end));
    Box::new(pairs.filter(|(a, b)| !a.is_empty() && !b.is_empty()))
}

/// Zero, then either operand, then the expression with one operand shrunk.
pub fn expression(expr: &Expr) -> Shrinks<Expr> {
    let (operator, left, right): (fn(_) -> _, _, _) = match expr {
        Expr::Int(value) => return Box::new(value.shrink().map(Expr::Int)),
        Expr::Add(left, right) => (Expr::sum, (**left).clone(), (**right).clone()),
        Expr::Div(left, right) => (Expr::quotient, (**left).clone(), (**right).clone()),
    };
    let parts = [Expr::Int(0), left.clone(), right.clone()];
    Box::new(parts.into_iter().chain(either(left, right, expression).map(operator)))
}

/// Nothing, then either child, then the heap with its key or one child shrunk.
pub fn heap(root: &Heap, least: i32) -> Shrinks<Heap> {
    let Some(Node { key, left, right }) = root.as_deref().cloned() else {
        return Box::new(empty());
    };
    let children = [left.clone(), right.clone()];
    let most = children.iter().flatten().map(|child| child.key).min().unwrap_or(i32::MAX);
    let keys = key.shrink().filter(move |key| (least..=most).contains(key));
    let rekeyed = keys.map({
        let [left, right] = children.clone();
        move |key| node(key, left.clone(), right.clone())
    });
    let pruned = either(left, right, |child| heap(child, key))
        .map(move |(left, right)| node(key, left, right));
    Box::new(once(None).chain(children).chain(rekeyed).chain(pruned))
}

/// The pair with its left side shrunk, then with its right side shrunk.
fn either<T: Clone + 'static>(
    left: T,
    right: T,
    shrink: impl Fn(&T) -> Shrinks<T>,
) -> Shrinks<(T, T)> {
    let lefts = shrink(&left);
    let rights = shrink(&right);
    let lefts = lefts.map(move |left| (left, right.clone()));
    Box::new(lefts.chain(rights.map(move |right| (left.clone(), right))))
}
