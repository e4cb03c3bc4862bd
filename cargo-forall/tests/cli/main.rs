//! Runs the real `cargo forall` on small crates.

#![cfg(unix)]

mod mutate;
mod properties;
mod refusals;
mod safety;
mod selection;
mod support;
mod weaving;
mod workspace;
