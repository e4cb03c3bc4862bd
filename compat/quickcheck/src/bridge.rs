//! For a suite that moves over gradually. quickcheck has no such module.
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
use crate::runner::USUAL_SIZE;

/// The values of an [`Arbitrary`] type, for `#[property]` and `forall!`.
pub fn to_forall<T: Arbitrary + Debug>() -> impl Strategy<Value = T> + Clone {
    from_fn(|source| Gen::from_size_and_seed(USUAL_SIZE, 0).within(source, T::arbitrary))
}

/// A value of one of forall's strategies, for an `arbitrary`. It panics if the strategy gives none.
pub fn from_forall<S: Strategy>(g: &mut Gen, strategy: S) -> S::Value {
    g.value(&strategy)
}
