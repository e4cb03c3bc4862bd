//! Hand-written generators, since quickcheck has no ranges, filters or sized lists.

use std::ops::{Range, RangeInclusive};

use super::api::{Arbitrary, Gen};
use forall_problems::shrinking::calculator::Expr;
use forall_problems::shrinking::heap::{self, Heap};

pub fn between(g: &mut Gen, range: RangeInclusive<usize>) -> usize {
    range.start() + u64::arbitrary(g) as usize % (range.end() - range.start() + 1)
}

pub fn list<T>(
    g: &mut Gen,
    lengths: RangeInclusive<usize>,
    element: impl Fn(&mut Gen) -> T,
) -> Vec<T> {
    (0..between(g, lengths)).map(|_| element(g)).collect()
}

/// Generates values until one satisfies `valid`, and returns it.
pub fn until<T>(g: &mut Gen, generate: impl Fn(&mut Gen) -> T, valid: impl Fn(&T) -> bool) -> T {
    loop {
        let value = generate(g);
        if valid(&value) {
            return value;
        }
    }
}

pub fn list_and_index(g: &mut Gen) -> (Vec<i32>, usize) {
    let list = list(g, 1..=100, i32::arbitrary);
    let index = between(g, 0..=list.len() - 1);
    (list, index)
}

pub fn interval(g: &mut Gen) -> Range<i32> {
    let start = between(g, 0..=999);
    start as i32..between(g, start + 1..=1000) as i32
}

pub fn expression(g: &mut Gen, depth: u32) -> Expr {
    match if depth == 0 { 0 } else { between(g, 0..=2) } {
        0 => Expr::Int(i32::arbitrary(g)),
        1 => Expr::sum((expression(g, depth - 1), expression(g, depth - 1))),
        _ => Expr::quotient((expression(g, depth - 1), expression(g, depth - 1))),
    }
}

pub fn heap(g: &mut Gen, min_key: i32, depth: u32) -> Heap {
    if depth == 0 || bool::arbitrary(g) {
        return None;
    }
    let key = min_key.wrapping_add(between(g, 0..=min_key.abs_diff(i32::MAX) as usize) as i32);
    heap::node(key, heap(g, key, depth - 1), heap(g, key, depth - 1))
}
