//! **forall**: property testing with nested, dependent generators and integrated shrinking.
//!
//! State what should hold for all inputs, and `cargo test` looks for the simplest input on which it
//! does not. This crate is unrelated to the `proptest` crate, and can be used beside it.
//!
//! ```
//! use proptest_core::prelude::*;
//!
//! #[property]
//! fn sorting_keeps_the_length(mut xs: Vec<i32>) {
//!     let len = xs.len();
//!     xs.sort();
//!     assert_eq!(xs.len(), len);
//! }
//!
//! // Blocks nest, and a strategy may depend on earlier values.
//! forall!(xs: Vec<i32> => {
//!     forall!(at in 0..=xs.len() => xs.split_at(at).0.len() == at)
//! });
//! ```
//!
//! | To | Use |
//! |---|---|
//! | write a property | [`#[property]`](property), [`forall!`], [`assume!`], [`note!`], [`draw`] |
//! | generate your own types | [`derive(Arbitrary)`](derive@Arbitrary), [`Strategy`], [`from_fn`], [`recursive`] |
//! | generate standard ones | [`any`], ranges, [`one_of!`], [`select`], [`collection`], [`string`], [`option`], [`sample`] |
//! | see and demand what was tried | [`classify!`], [`collect!`], [`cover!`], [`Runner::exhaustive`] |
//! | state a standard law | [`laws`] |
//! | test code that reads and writes | [`io`] |
//! | reach the hard bugs | [`stateful`], [`concurrent`], [`target!`], [`fuzz`] |
//! | run one from code | [`Runner`], [`Report`], [`ShrinkTree`] |

#![forbid(unsafe_code)]
#![warn(missing_docs)]

#[macro_use]
mod macros;

pub mod bridges;
mod choice;
pub mod concurrent;
mod engine;
mod entry;
pub mod ext;
mod generate;
pub mod io;
pub mod laws;
mod panics;
mod platform;
mod regressions;
mod report;
mod shrink;
mod source;
pub mod stateful;
pub mod strategy;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use engine::case::Outcome;
pub use engine::case::body::draw;
pub use entry::modes::libfuzzer::fuzz;
pub use entry::runner::Runner;
pub use proptest_macros::{Arbitrary, property, state_machine};
pub use report::{Binding, Class, Failure, FailureKind, Report};
pub use source::{Reject, Source};
pub use strategy::arbitrary::{Any, Arbitrary, Fun, any};
pub use strategy::catalog::{collection, option, result, sample};
pub use strategy::text::string;
pub use strategy::{BoxedStrategy, Just, ShrinkTree, Strategy, from_fn, recursive, select, sized};

/// What most test files need: `use proptest_core::prelude::*;`.
pub mod prelude {
    pub use crate::collection::{self, vec};
    pub use crate::{Arbitrary, BoxedStrategy, Just, Reject, Runner, Source, Strategy};
    pub use crate::{any, draw, from_fn, recursive, select, sized};
    pub use crate::{
        assume, classify, collect, cover, forall, note, one_of, property, state_machine, target,
    };
}
