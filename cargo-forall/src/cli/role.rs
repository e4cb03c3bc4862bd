//! The roles in which this program runs. Besides being `cargo forall`, it is started as a helper by
//! cargo and by itself, each time under another name. `main` picks the code to run by that name.

use std::env;
use std::path::Path;

/// What a process of this program is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The command that the user runs.
    Command,
    /// Cargo's test runner, which records how a test would be run instead of running it.
    RunnerShim,
    /// Cargo's wrapper of rustc in a build with mutants woven in, which turns lints off.
    SchemataWrapper,
    /// Cargo's wrapper of rustc in a build for fuzzing, which adds coverage instrumentation.
    InstrumentingWrapper,
    /// Cargo's wrapper of rustc while `write` reads a library, which lets rustc print its expansion.
    ExpandingWrapper,
    /// The process that kills running tests if the command itself is killed.
    Reaper,
}

impl Role {
    /// The roles in which cargo starts this program, through a link that has the role's name.
    pub const STARTED_BY_CARGO: [Self; 4] = [
        Self::RunnerShim,
        Self::SchemataWrapper,
        Self::InstrumentingWrapper,
        Self::ExpandingWrapper,
    ];

    /// The role of the current process, according to the name that it was started under.
    pub fn current() -> Self {
        let program = env::args_os().next().unwrap_or_default();
        let mut helpers = Self::STARTED_BY_CARGO.into_iter().chain([Self::Reaper]);
        helpers.find(|role| Path::new(&program).ends_with(role.name())).unwrap_or(Self::Command)
    }

    /// The program name that selects this role.
    pub fn name(self) -> &'static str {
        match self {
            Self::Command => "cargo-forall",
            Self::RunnerShim => "forall-runner-shim",
            Self::SchemataWrapper => "forall-wrapper",
            Self::InstrumentingWrapper => "forall-instrument",
            Self::ExpandingWrapper => "forall-expand",
            Self::Reaper => "forall-reaper",
        }
    }
}
