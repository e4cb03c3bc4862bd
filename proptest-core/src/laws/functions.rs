//! Laws of functions of one argument. For several, take a tuple.

use std::fmt::Debug;

use super::Law;
use crate::strategy::Strategy;

/// `f(f(x)) == f(x)`.
#[track_caller]
pub fn idempotent<T: Clone + PartialEq + Debug>(
    values: impl Strategy<Value = T>,
    f: impl Fn(T) -> T,
) {
    let law = Law::new("idempotent");
    forall!(x in &values => {
        let once = f(x);
        law.equal(("f(f(x))", &f(once.clone())), ("f(x)", &once), &[]);
    });
}

/// `back(there(x)) == x`, as for a printer and its parser.
#[track_caller]
pub fn round_trip<T: Clone + PartialEq + Debug, U: Debug>(
    values: impl Strategy<Value = T>,
    there: impl Fn(T) -> U,
    back: impl Fn(U) -> T,
) {
    let law = Law::new("round trip");
    forall!(x in &values => {
        let middle = there(x.clone());
        // A note is shown even if `back` panics.
        note!("there(x) = {middle:?}");
        law.equal(("back(there(x))", &back(middle)), ("x", &x), &[]);
    });
}

/// `subject(x) == oracle(x)`, where the oracle is a plainer or a trusted way to the same result.
///
/// ```
/// use proptest_core::{laws, prelude::*};
///
/// laws::equivalent(any::<u64>(), u64::is_power_of_two, |n| n.count_ones() == 1);
/// ```
#[track_caller]
pub fn equivalent<T: Clone + Debug, U: PartialEq + Debug>(
    values: impl Strategy<Value = T>,
    subject: impl Fn(T) -> U,
    oracle: impl Fn(T) -> U,
) {
    let law = Law::new("equivalent");
    forall!(x in &values => law.equal(("subject(x)", &subject(x.clone())), ("oracle(x)", &oracle(x)), &[]));
}

/// `relation(&f(input), &f(transformed))`, where `transformed` is drawn from `transform(&input)`.
/// It tests a function that has no oracle, by how a change of its input must change its output.
///
/// ```
/// use proptest_core::{laws, prelude::*, sample::shuffle};
///
/// let largest = |xs: Vec<i32>| xs.into_iter().max();
/// laws::metamorphic(any(), |xs: &Vec<i32>| shuffle(xs.clone()), largest, |before, after| before == after);
/// ```
#[track_caller]
pub fn metamorphic<T: Debug, U: Debug, S: Strategy<Value = T>>(
    inputs: impl Strategy<Value = T>,
    transform: impl Fn(&T) -> S,
    f: impl Fn(T) -> U,
    relation: impl Fn(&U, &U) -> bool,
) {
    let law = Law::new("metamorphic");
    forall!(input in &inputs, transformed in transform(&input) => {
        let before = f(input);
        let after = f(transformed);
        if !relation(&before, &after) {
            let outputs: [(_, &dyn Debug); 2] = [("f(input)", &before), ("f(transformed)", &after)];
            law.fail("relation(f(input), f(transformed))", &outputs);
        }
    });
}
