//! As much of Rust's syntax as the macros need: the outlines of items, and where a type, a pattern or an
//! expression ends. Those stay tokens, for rustc to check.
//!
//! `syn` would add seconds to every user's first build. The tests compare the two.

mod attribute;
mod error;
mod fragments;
mod function;
mod generics;
mod input;
mod items;
pub mod literal;
#[cfg(test)]
mod tests;

pub use attribute::{Attribute, settings};
pub use error::{Error, Result, span};
pub use function::{Function, Parameter};
pub use generics::Generics;
pub use input::Input;
pub use items::{Data, Field, Impl, Shape};
