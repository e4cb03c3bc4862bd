//! Hand-written shrinkers, of the kind that a careful quickcheck user would write.

use std::iter::{empty, once};
use std::ops::Range;

use super::api::Arbitrary;
use forall_problems::shrinking::calculator::Expr;
use forall_problems::shrinking::heap::{Heap, Node, node};

use super::runner::Shrinks;

/// Returns the type's own shrinker, restricted to values that satisfy `valid`.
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

/// Shrinks an expression: to zero, then to either operand, then by shrinking one operand.
pub fn expression(expr: &Expr) -> Shrinks<Expr> {
    let (operator, left, right): (fn(_) -> _, _, _) = match expr {
        Expr::Int(value) => return Box::new(value.shrink().map(Expr::Int)),
        Expr::Add(left, right) => (Expr::sum, (**left).clone(), (**right).clone()),
        Expr::Div(left, right) => (Expr::quotient, (**left).clone(), (**right).clone()),
    };
    let parts = [Expr::Int(0), left.clone(), right.clone()];
    Box::new(parts.into_iter().chain(shrink_pair(left, right, expression).map(operator)))
}

/// Shrinks a heap whose keys must be at least `min_key`: to the empty heap, then to either child,
/// then by shrinking its key or one child.
pub fn heap(root: &Heap, min_key: i32) -> Shrinks<Heap> {
    let Some(Node { key, left, right }) = root.as_deref().cloned() else {
        return Box::new(empty());
    };
    let children = [left.clone(), right.clone()];
    let max_key = children.iter().flatten().map(|child| child.key).min().unwrap_or(i32::MAX);
    let keys = key.shrink().filter(move |key| (min_key..=max_key).contains(key));
    let rekeyed = keys.map({
        let [left, right] = children.clone();
        move |key| node(key, left.clone(), right.clone())
    });
    let pruned = shrink_pair(left, right, |child| heap(child, key))
        .map(move |(left, right)| node(key, left, right));
    Box::new(once(None).chain(children).chain(rekeyed).chain(pruned))
}

/// Shrinks a pair: first its left side, then its right side.
fn shrink_pair<T: Clone + 'static>(
    left: T,
    right: T,
    shrink: impl Fn(&T) -> Shrinks<T>,
) -> Shrinks<(T, T)> {
    let lefts = shrink(&left);
    let rights = shrink(&right);
    let lefts = lefts.map(move |left| (left, right.clone()));
    Box::new(lefts.chain(rights.map(move |right| (left.clone(), right))))
}
