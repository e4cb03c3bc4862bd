//! Parsing that all the macros share, built on syn.
//!
//! Signatures, types, patterns and attribute arguments become syn's trees. The body of a function
//! stays tokens, so that rustc reports its errors and an editor can complete unfinished code in it.
//! Read [`fragments`] before writing code that takes the user's tokens apart.

pub mod attributes;
pub mod fragments;
pub mod function;
pub mod lifetimes;
pub mod options;
pub mod written;
