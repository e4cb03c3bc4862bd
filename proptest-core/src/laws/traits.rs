//! The contracts of `Eq`, `Ord` and `Hash`.
//!
//! These contracts break on values that are equal or close, which independent draws seldom are. So each case is a
//! short list, and all its pairs and triples are checked.

#![allow(clippy::eq_op, clippy::nonminimal_bool, reason = "the operators are what is tested")]

use std::fmt::Debug;
use std::hash::{Hash, Hasher};

use super::Law;
use crate::strategy::Strategy;
use crate::strategy::catalog::collection::vec;

/// `==` is reflexive, symmetric and transitive, and `!=` is its opposite.
#[track_caller]
pub fn consistent_eq<T: Eq + Debug>(values: impl Strategy<Value = T>) {
    let law = Law::new("consistent Eq");
    triples(values, |x, y, z| {
        let pair: &[(_, &dyn Debug)] = &[("x", x), ("y", y)];
        law.equal(("(x == x)", &(x == x)), ("true", &true), &pair[..1]);
        law.equal(("(x == y)", &(x == y)), ("(y == x)", &(y == x)), pair);
        law.equal(("(x != y)", &(x != y)), ("!(x == y)", &!(x == y)), pair);
        if x == y && y == z && !(x == z) {
            law.fail("x == y and y == z imply x == z", &[("x", x), ("y", y), ("z", z)]);
        }
    });
}

/// `cmp` is a total order, with which `==`, `partial_cmp` and the operators agree.
#[track_caller]
pub fn consistent_ord<T: Ord + Debug>(values: impl Strategy<Value = T>) {
    let law = Law::new("consistent Ord");
    triples(values, |x, y, z| {
        let order = x.cmp(y);
        let pair: &[(_, &dyn Debug)] = &[("x", x), ("y", y)];
        law.equal(("x.cmp(y)", &order), ("y.cmp(x).reverse()", &y.cmp(x).reverse()), pair);
        law.equal(("x.partial_cmp(y)", &x.partial_cmp(y)), ("Some(x.cmp(y))", &Some(order)), pair);
        law.equal(("(x == y)", &(x == y)), ("x.cmp(y).is_eq()", &order.is_eq()), pair);
        law.equal(("(x < y)", &(x < y)), ("x.cmp(y).is_lt()", &order.is_lt()), pair);
        law.equal(("(x <= y)", &(x <= y)), ("x.cmp(y).is_le()", &order.is_le()), pair);
        law.equal(("(x > y)", &(x > y)), ("x.cmp(y).is_gt()", &order.is_gt()), pair);
        law.equal(("(x >= y)", &(x >= y)), ("x.cmp(y).is_ge()", &order.is_ge()), pair);
        if x <= y && y <= z && x > z {
            law.fail("x <= y and y <= z imply x <= z", &[("x", x), ("y", y), ("z", z)]);
        }
    });
}

/// Equal values make the same calls of a `Hasher`, and therefore have equal hashes under every
/// hasher.
#[track_caller]
pub fn consistent_hash<T: Eq + Hash + Debug>(values: impl Strategy<Value = T>) {
    let law = Law::new("consistent Hash");
    forall!(values in vec(&values, 1..=16) => {
        let hashed: Vec<_> = values.iter().map(|value| (value, Calls::of(value))).collect();
        if let Some(((x, left), (y, right))) = pairs(&hashed).find(|(x, y)| x.0 == y.0 && x.1 != y.1) {
            let shown: [(_, &dyn Debug); 4] = [("x", x), ("y", y), ("x hashes", &left.0), ("y hashes", &right.0)];
            law.fail("x == y implies hash(x) == hash(y)", &shown);
        }
    });
}

#[track_caller]
fn triples<T: Debug>(values: impl Strategy<Value = T>, check: impl Fn(&T, &T, &T)) {
    forall!(values in vec(&values, 1..=6) => {
        pairs(&values).for_each(|(x, y)| values.iter().for_each(|z| check(x, y, z)));
    });
}

fn pairs<T>(values: &[T]) -> impl Iterator<Item = (&T, &T)> {
    values.iter().flat_map(move |x| values.iter().map(move |y| (x, y)))
}

/// A `Hasher` that records the bytes of each write separately. A real hasher may treat two writes
/// differently from one that joins them.
#[derive(Default, PartialEq)]
struct Calls(Vec<Vec<u8>>);

impl Calls {
    fn of(value: &impl Hash) -> Self {
        let mut calls = Self::default();
        value.hash(&mut calls);
        calls
    }
}

impl Hasher for Calls {
    fn write(&mut self, bytes: &[u8]) {
        self.0.push(bytes.to_vec());
    }

    fn finish(&self) -> u64 {
        let mut hasher = std::hash::DefaultHasher::new();
        self.0.hash(&mut hasher);
        hasher.finish()
    }
}
