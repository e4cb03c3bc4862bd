//! This program in its role as cargo's wrapper of rustc, for the members of a woven workspace. Flags
//! that are added here leave the user's own as they are, and the builds of dependencies too.

use std::env;
use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};

/// Holds the user's own wrapper, if there is one.
pub const INNER: &str = forall_protocol::variables::internal::WRAPPER;

/// No lint can refuse woven code, and the one that tells what is compiled is always heard.
const FLAGS: [&str; 2] = ["--cap-lints=allow", "--force-warn=deprecated"];

/// The entry point of [`Role::SchemataWrapper`](crate::cli::role::Role::SchemataWrapper).
pub fn run() -> Result<ExitCode> {
    exec_rustc(|arguments| {
        let is_cap = |argument: &OsString| argument.as_encoded_bytes().starts_with(b"--cap-lints");
        let is_capped = arguments.iter().any(is_cap);
        FLAGS[usize::from(is_capped)..].iter().map(Into::into).collect()
    })
}

/// Replaces this process with the compiler call that cargo asked for, plus the flags that
/// `extra_flags` chooses for that call's arguments. Returns only if the compiler cannot be started.
pub fn exec_rustc(extra_flags: impl FnOnce(&[OsString]) -> Vec<OsString>) -> Result<ExitCode> {
    let mut words = env::var_os(INNER).into_iter().chain(env::args_os().skip(1));
    let program = words.next().context("no compiler to run")?;
    let arguments: Vec<_> = words.collect();
    let error = Command::new(&program).args(&arguments).args(extra_flags(&arguments)).exec();
    Err(error).with_context(|| format!("cannot run {}", program.display()))
}
