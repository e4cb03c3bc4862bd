//! The implementation of the program `cargo forall`. This is not an API, and any release may change
//! it.
//!
//! Each top-level module imports only from those above it in this list:
//!
//! - `util`: files, hashes, text and progress bars.
//! - `cli`: the options, the settings, and the roles in which the program runs.
//! - `workspace`: the user's packages, and the scratch copy of them.
//! - `discover`: parses Rust, and finds the mutants.
//! - `testing`: builds, lists and runs tests.
//! - `report`: the results, their reports, and the command `report`.
//! - `fuzz`: the command `fuzz`.
//! - `mutate`: the commands `mutate` and `merge`.
//! - `write`: the command `write`.

#![cfg(unix)]

#[macro_use]
mod util;

mod cli;
mod discover;
mod fuzz;
mod mutate;
mod report;
mod testing;
mod workspace;
mod write;

use std::process::ExitCode;

use anyhow::Result;

use cli::Command;
use cli::role::Role;

/// The exit status when the command could not do its work.
const COULD_NOT_RUN: u8 = 2;

/// Runs the program in the role that it was started for, and prints any error.
#[doc(hidden)]
pub fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(COULD_NOT_RUN)
    })
}

fn run() -> Result<ExitCode> {
    match Role::current() {
        Role::Command => run_command(),
        Role::RunnerShim => testing::runner_shim::run(),
        Role::SchemataWrapper => testing::rustc_wrapper::run(),
        Role::InstrumentingWrapper => fuzz::instrument::run(),
        Role::ExpandingWrapper => write::compiler::run_wrapper(),
        Role::Reaper => testing::process::reaper::run(),
    }
}

fn run_command() -> Result<ExitCode> {
    match cli::settings::command()?.completed() {
        Command::Write(options) => write::run(&options),
        Command::Mutate(options) => mutate::run(&options),
        Command::Merge(options) => mutate::merge(&options),
        Command::Fuzz(options) => fuzz::run(&options),
        Command::Report(options) => report::properties::run(&options),
    }
}
