//! Strategies, and how their values shrink.

mod derive;
mod generation;
mod integrations;
#[cfg(feature = "regex")]
mod regex;
mod shrinking;
mod sizes;
mod strategies;
mod tree;
mod types;
