//! The formats and environment variables that the forall library and `cargo forall` share.
//!
//! The library (`proptest-core`), its compatibility layers and the tool (`cargo-forall`) all depend
//! on this crate, so that each format has one reader and one writer. It is linked into every test
//! program, and so depends only on `std`. **It is not a public API**: any release may change it.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

pub mod duration;
pub mod files;
pub mod fuzz;
pub mod hunt;
pub mod libtest;
pub mod regressions;
pub mod results;
pub mod shard;
pub mod text;
pub mod trial;
pub mod variables;
pub mod wire;
