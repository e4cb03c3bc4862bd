//! This program in its role as cargo's wrapper of rustc, for the members of a woven workspace.
//! Unlike `RUSTFLAGS`, a wrapper adds flags without overriding the user's own, and without
//! rebuilding the dependencies.

use std::env;
use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use forall_protocol::variables::internal;

/// The flags for woven code. The first keeps lints from refusing it. The second keeps the
/// deprecation warnings by which the tool learns which code a `cfg` has removed.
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
    exec_rustc_with(|rustc| {
        let arguments = Vec::from_iter(rustc.get_args().map(OsString::from));
        rustc.args(extra_flags(&arguments));
    })
}

/// Replaces this process with the compiler call that cargo asked for, once `change` has edited it.
/// Returns only if the compiler cannot be started.
pub fn exec_rustc_with(change: impl FnOnce(&mut Command)) -> Result<ExitCode> {
    let mut words = env::var_os(internal::WRAPPER).into_iter().chain(env::args_os().skip(1));
    let program = words.next().context("no compiler to run")?;
    let mut rustc = Command::new(&program);
    change(rustc.args(words));
    let error = rustc.exec();
    Err(error).with_context(|| format!("cannot run {}", program.display()))
}
