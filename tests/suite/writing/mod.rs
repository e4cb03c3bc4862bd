//! Tests of each way to write a property.

mod asynchronous;
mod bundles;
mod concurrent;
mod doctests;
mod forall;
mod fragments;
mod hygiene;
mod interleave;
mod laws;
mod property;
#[cfg(feature = "shuttle")]
mod scheduled;
mod stateful;
mod syntax;
