//! Failing cases in the forms that outlive a run: lines of `forall-regressions/`, and replay tokens.
//!
//! Users keep both, so every later release must read them; `docs/failures.md` describes the format.
//! The files themselves are read and written by `forall_protocol::regressions`. This module converts
//! between their text and the engine's choices.

pub(crate) mod comment;
pub(crate) mod corpus;
mod notation;
mod store;
#[cfg(test)]
mod tests;
mod token;
pub(crate) mod unreached_blocks;
pub(crate) mod value;

pub(crate) use notation::Choices;
pub(crate) use store::{Added, Store};
pub(crate) use token::Token;
