//! Tests of strategies, and of how their values shrink.

#[cfg(any(feature = "arbitrary", feature = "rand"))]
mod bridges;
mod derive;
mod faults;
mod generation;
mod integrations;
#[cfg(feature = "regex")]
mod regex;
mod shrinking;
mod sizes;
mod strategies;
mod tree;
mod types;
