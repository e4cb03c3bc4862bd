//! The inside of `cargo forall`. It is a program, and this is not an API.

#![cfg(unix)]

#[macro_use]
mod terminal;

mod build;
mod cli;
mod files;
mod find;
mod fuzz;
mod git;
mod hash;
mod hunt;
mod listing;
mod mutate;
mod mutator;
mod observe;
mod output;
mod plan;
mod process;
mod progress;
mod project;
mod record;
mod results;
mod scratch;
mod search;
mod sensor;
mod settings;
mod shard;
mod suite;
mod switch;
mod text;

use std::process::ExitCode;

use anyhow::Result;

use cli::Command;

/// The exit status when the command could not do its work.
const COULD_NOT_RUN: u8 = 2;

#[doc(hidden)]
pub fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(COULD_NOT_RUN)
    })
}

fn run() -> Result<ExitCode> {
    let role = build::keeper::stand_in().or_else(build::wrapper::stand_in);
    let role = role.or_else(build::instrument::stand_in);
    if let Some(status) = role.or_else(|| process::warden::stand_in().map(Ok)) {
        return status;
    }
    match settings::command()?.completed() {
        Command::Mutate(options) => mutate::run(&options),
        Command::Merge(options) => mutate::merge(&options),
        Command::Fuzz(options) => fuzz::run(&options),
        Command::Report(options) => observe::run(&options),
    }
}
