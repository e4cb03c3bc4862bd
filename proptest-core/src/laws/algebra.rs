//! Laws of binary operations.

use std::fmt::Debug;

use super::Law;
use crate::strategy::Strategy;

/// `op(x, y) == op(y, x)`.
#[track_caller]
pub fn commutative<T: Clone + Debug, U: PartialEq + Debug>(
    values: impl Strategy<Value = T>,
    op: impl Fn(T, T) -> U,
) {
    let law = Law::new("commutative");
    forall!(x in &values, y in &values => {
        law.equal(("op(x, y)", &op(x.clone(), y.clone())), ("op(y, x)", &op(y, x)), &[]);
    });
}

/// `op(op(x, y), z) == op(x, op(y, z))`.
#[track_caller]
pub fn associative<T: Clone + PartialEq + Debug>(
    values: impl Strategy<Value = T>,
    op: impl Fn(T, T) -> T,
) {
    let law = Law::new("associative");
    forall!(x in &values, y in &values, z in &values => {
        let left = op(op(x.clone(), y.clone()), z.clone());
        law.equal(("op(op(x, y), z)", &left), ("op(x, op(y, z))", &op(x, op(y, z))), &[]);
    });
}

/// `op(x, identity) == x` and `op(identity, x) == x`.
#[track_caller]
pub fn identity<T: Clone + PartialEq + Debug>(
    values: impl Strategy<Value = T>,
    op: impl Fn(T, T) -> T,
    identity: T,
) {
    let law = Law::new("identity");
    let shown: &[(_, &dyn Debug)] = &[("identity", &identity)];
    forall!(x in &values => {
        law.equal(("op(x, identity)", &op(x.clone(), identity.clone())), ("x", &x), shown);
        law.equal(("op(identity, x)", &op(identity.clone(), x.clone())), ("x", &x), shown);
    });
}

/// `op(x, inverse(x)) == identity` and `op(inverse(x), x) == identity`. For a function and its
/// inverse, see [`round_trip`](super::round_trip).
#[track_caller]
pub fn inverse<T: Clone + PartialEq + Debug>(
    values: impl Strategy<Value = T>,
    op: impl Fn(T, T) -> T,
    inverse: impl Fn(T) -> T,
    identity: T,
) {
    let law = Law::new("inverse");
    forall!(x in &values => {
        let y = inverse(x.clone());
        let unit = ("identity", &identity);
        let shown: &[(_, &dyn Debug)] = &[("inverse(x)", &y)];
        law.equal(("op(x, inverse(x))", &op(x.clone(), y.clone())), unit, shown);
        law.equal(("op(inverse(x), x)", &op(y.clone(), x)), unit, shown);
    });
}

/// `mul(x, add(y, z)) == add(mul(x, y), mul(x, z))`, and the same with `x` on the right.
#[track_caller]
pub fn distributive<T: Clone + PartialEq + Debug>(
    values: impl Strategy<Value = T>,
    mul: impl Fn(T, T) -> T,
    add: impl Fn(T, T) -> T,
) {
    let law = Law::new("distributive");
    let mul = |a: &T, b: &T| mul(a.clone(), b.clone());
    forall!(x in &values, y in &values, z in &values => {
        let sum = add(y.clone(), z.clone());
        let left = add(mul(&x, &y), mul(&x, &z));
        law.equal(("mul(x, add(y, z))", &mul(&x, &sum)), ("add(mul(x, y), mul(x, z))", &left), &[]);
        let right = add(mul(&y, &x), mul(&z, &x));
        law.equal(("mul(add(y, z), x)", &mul(&sum, &x)), ("add(mul(y, x), mul(z, x))", &right), &[]);
    });
}
