//! Conversions between quickcheck's `Arbitrary` and forall's strategies, for a test suite that
//! migrates gradually. quickcheck itself has no such module.
//!
//! ```
//! use forall_quickcheck::bridge::{from_forall, to_forall};
//!
//! proptest_core::forall!(list in to_forall::<Vec<u8>>() => list.len() < 100);
//! assert!(from_forall(&mut forall_quickcheck::Gen::new(100), 1..=6) <= 6);
//! ```

use std::fmt::Debug;

use proptest_core::{Strategy, from_fn};

use crate::arbitrary::Arbitrary;
use crate::generator::Gen;
use crate::runner::DEFAULT_SIZE;

/// Returns a strategy for an [`Arbitrary`] type, for use in `#[property]` and `forall!`.
pub fn to_forall<T: Arbitrary + Debug>() -> impl Strategy<Value = T> + Clone {
    from_fn(|source| Gen::from_size_and_seed(DEFAULT_SIZE, 0).generate_from(source, T::arbitrary))
}

/// Draws a value from one of forall's strategies, for use in an implementation of `arbitrary`.
/// Panics if the strategy rejects the draw.
pub fn from_forall<S: Strategy>(g: &mut Gen, strategy: S) -> S::Value {
    g.value(&strategy)
}
