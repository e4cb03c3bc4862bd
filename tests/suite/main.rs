//! Tests of the library as an outsider uses it.

mod asynchronous;
mod budgets;
mod classes;
mod concurrent;
mod derive;
mod environment;
mod exhaustive;
mod explain;
mod forall;
mod format;
mod fuzz;
mod generation;
mod hygiene;
mod integrations;
#[cfg(unix)]
mod isolate;
mod laws;
mod observe;
mod project;
mod property;
#[cfg(feature = "regex")]
mod regex;
mod report;
mod runner;
#[cfg(unix)]
mod saving;
mod shrinking;
mod stateful;
mod strategies;
mod support;
mod surface;
mod target;
mod tree;
mod types;
