//! Benchmark problems that measure how well a property-testing library finds and shrinks failures.
//! This crate's tests hold forall to its figures, and `bench/` runs the same problems on other
//! libraries.
//!
//! A problem depends on no particular library. It hands a [`Body`] to whatever generates its
//! inputs, and records the calls. Each module also holds forall's strategies for its problems.

#![forbid(unsafe_code)]

pub mod discovery;
mod run;
pub mod scale;
pub mod shrinking;
pub mod table;

pub use run::{Body, Run};
