//! Tests of strategies, and of how their values shrink.

#[cfg(feature = "abnf")]
mod abnf;
mod addresses;
#[cfg(any(feature = "arbitrary", feature = "rand"))]
mod bridges;
mod derive;
mod faults;
mod generation;
mod integrations;
#[cfg(feature = "regex")]
mod regex;
#[cfg(feature = "serde")]
mod serde_types;
mod shrinking;
mod sizes;
mod strategies;
mod tree;
mod types;
