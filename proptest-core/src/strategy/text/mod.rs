//! The public module `string`, and the strategies in it that are built on [`Arbitrary`](crate::Arbitrary) types.

mod addresses;
pub mod string;
