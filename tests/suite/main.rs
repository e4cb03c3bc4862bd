//! Tests of the library as an outsider uses it.

mod derive;
mod environment;
mod forall;
mod hygiene;
mod project;
mod property;
mod report;
mod runner;
mod shrinking;
mod strategies;
mod support;
mod tree;
