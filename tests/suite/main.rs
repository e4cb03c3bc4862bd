//! Tests of the library as an outsider uses it.

mod derive;
mod environment;
mod forall;
mod hygiene;
mod integrations;
mod project;
mod property;
#[cfg(feature = "regex")]
mod regex;
mod report;
mod runner;
mod shrinking;
mod strategies;
mod support;
mod tree;
mod types;
