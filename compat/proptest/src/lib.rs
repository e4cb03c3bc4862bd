//! The API of proptest 1.12 on the engine of forall. This is not the proptest project, and shares no
//! code with it. proptest's own documentation tells how to use these items; `docs/migrating.md` in our
//! repository lists what differs.
//!
//! A strategy draws its choices from the running test case, and returns a value tree that holds one
//! value. To shrink, the engine edits the choices and asks for a new tree, so hand-written
//! strategies shrink too.
//!
//! ```
//! use forall_proptest::prelude::*;
//!
//! proptest!(|(word in "[a-z]{1,8}", times in 0..4usize)| {
//!     prop_assert_eq!(word.repeat(times).len(), word.len() * times);
//! });
//! ```

#![forbid(unsafe_code)]

#[macro_use]
mod tree;

pub mod arbitrary;
pub mod array;
pub mod bits;
pub mod bool;
pub mod bridge;
pub mod char;
pub mod collection;
mod macros;
pub mod num;
pub mod option;
pub mod path;
pub mod range_subset;
pub mod result;
pub mod sample;
pub mod strategy;
pub mod string;
#[doc(hidden)]
pub mod sugar;
pub mod test_runner;
pub mod tuple;

#[cfg(feature = "attr-macro")]
pub use proptest_macro::property_test;

/// The traits, types and macros that most test files need.
pub mod prelude {
    #[allow(deprecated)]
    pub use rand::rand_core::RngCore;
    pub use rand::{Rng, RngExt};

    pub use crate::arbitrary::{any, any_with, Arbitrary};
    pub use crate::strategy::{BoxedStrategy, Just, SBoxedStrategy, Strategy};
    pub use crate::test_runner::{Config as ProptestConfig, ProptestResultExt, TestCaseError};
    pub use crate::{prop_assert, prop_assert_eq, prop_assert_ne, prop_assume};
    pub use crate::{prop_compose, prop_oneof, proptest};

    /// The crate's modules under a short prefix, as in `prop::collection::vec`.
    pub mod prop {
        pub use crate::{arbitrary, array, bits, bool, char, collection, num, option};
        pub use crate::{result, sample, strategy, string, test_runner, tuple};
    }
}

/// Re-exports of the standard library, at the paths that other crates' macros expect.
#[doc(hidden)]
pub mod std_facade {
    pub use std::borrow::{Cow, ToOwned};
    pub use std::boxed::Box;
    pub use std::cell::Cell;
    pub use std::collections::*;
    pub use std::rc::Rc;
    pub use std::string::{self, String};
    pub use std::sync::Arc;
    pub use std::vec::Vec;
    pub use std::{fmt, format, vec};
}
