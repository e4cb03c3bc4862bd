//! Problems that measure how well a property-testing library finds and shrinks failures.
//!
//! A problem knows no library: it lends a [`Body`] to whatever generates its inputs, and
//! watches the calls. Each module also holds forall's generators for its problems.

#![forbid(unsafe_code)]

pub mod discovery;
mod run;
pub mod scale;
pub mod shrinking;
pub mod table;

pub use run::{Body, Run};
