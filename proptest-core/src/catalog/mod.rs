//! Strategies for standard types. The public modules here are exported from the crate's root.

mod collect;
pub mod collection;
pub mod option;
pub mod result;
pub mod sample;
mod size;
pub mod string;

pub(crate) use collect::Collect;
