//! Standard laws, as functions of a strategy and the code under test.
//!
//! Called alone, a law runs as a property, like an outermost [`forall!`](crate::forall). Inside one, it
//! takes one sample for the running case. A failure names the law and shows both sides.
//!
//! ```
//! use proptest_core::{laws, prelude::*};
//!
//! laws::associative(any::<u32>(), u32::wrapping_mul);
//! laws::round_trip(any::<i64>(), |n| n.to_string(), |text| text.parse().unwrap());
//!
//! forall!(modulus in 1..1000u64 => {
//!     laws::identity(0..modulus, |a, b| (a + b) % modulus, 0);
//! });
//! ```

mod algebra;
mod functions;
mod readers;
mod traits;

use std::fmt::Debug;
use std::panic::Location;

use crate::engine::case::body::fail_at;
pub use algebra::{associative, commutative, distributive, identity, inverse};
pub use functions::{equivalent, idempotent, metamorphic, round_trip};
pub use readers::{chunk_independent, retries_interrupted};
pub use traits::{consistent_eq, consistent_hash, consistent_ord};

/// The source text of an expression, as a failure shows it, and the expression's value.
type Side<'a, T> = (&'a str, T);

/// The name of a law, and the location at which the user called it.
struct Law(&'static str, &'static Location<'static>);

impl Law {
    #[track_caller]
    fn new(name: &'static str) -> Self {
        Self(name, Location::caller())
    }

    /// Fails the case unless the two sides are equal. `steps` are intermediate values that the
    /// failure also shows.
    fn equal<T: PartialEq + Debug>(
        &self,
        left: Side<'_, &T>,
        right: Side<'_, &T>,
        steps: &[Side<'_, &dyn Debug>],
    ) {
        if left.1 != right.1 {
            let sides: [Side<'_, &dyn Debug>; 2] = [(left.0, left.1), (right.0, right.1)];
            self.fail(&format!("{} == {}", left.0, right.0), &[steps, &sides].concat());
        }
    }

    /// Fails the case with a message that names this law, the `claim` that is false, and `values`.
    fn fail(&self, claim: &str, values: &[Side<'_, &dyn Debug>]) {
        let Self(name, place) = self;
        let width = values.iter().map(|(text, _)| text.len()).max().unwrap_or(0);
        let lines = values.iter().map(|(text, value)| format!("\n    {text:>width$}: {value:?}"));
        let lines: String = lines.collect();
        fail_at(Some((*place).into()), format!("the law `{name}` does not hold: {claim}{lines}"))
    }
}
