//! The ways to write a property.

mod asynchronous;
mod concurrent;
mod forall;
mod hygiene;
mod laws;
mod property;
mod stateful;
