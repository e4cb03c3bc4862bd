//! End-to-end tests, which run the real `cargo forall` on small crates.

#![cfg(unix)]

mod accepted;
mod clean_tree;
mod configuration;
mod constants;
mod fuzz;
mod fuzz_builds;
mod fuzz_corpus;
mod fuzz_inputs;
mod fuzz_sandbox;
mod fuzz_slow;
mod generators;
mod hunt;
mod ignored;
mod layers;
mod macros;
mod mutate;
mod output;
mod properties;
mod refusals;
mod reuse;
mod reuse_inputs;
mod safety;
mod sandbox;
mod selection;
mod shards;
mod support;
mod surface;
mod team;
mod tutorial;
mod verdicts;
mod weaving;
mod workspace;
mod write;
