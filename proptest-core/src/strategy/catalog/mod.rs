//! Strategies for standard types. The public modules here are exported from the crate's root.

#[cfg(feature = "abnf")]
pub(crate) mod abnf;
pub(crate) mod collect;
pub mod collection;
pub mod option;
#[cfg(feature = "regex")]
pub(crate) mod regex;
pub mod result;
pub mod sample;
mod size;
pub(crate) mod string;

pub(crate) use collect::Collect;
