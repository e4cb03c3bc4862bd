//! This program in its role as cargo's wrapper of rustc, for the members of a woven workspace. Flags
//! that are added here leave the user's own as they are, and the builds of dependencies too.

use std::env;
use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};

/// What we are called in this role.
pub const NAME: &str = "forall-wrapper";
/// Holds the user's own wrapper, if there is one.
pub const INNER: &str = "__FORALL_WRAPPER";

/// No lint can refuse woven code, and the one that tells what is compiled is always heard.
const FLAGS: [&str; 2] = ["--cap-lints=allow", "--force-warn=deprecated"];

/// Becomes the compiler, if that is what we were started for.
pub fn stand_in() -> Option<Result<ExitCode>> {
    become_rustc(NAME, |words| {
        let is_capped = words.iter().any(|it| it.as_encoded_bytes().starts_with(b"--cap-lints"));
        FLAGS[usize::from(is_capped)..].iter().map(Into::into).collect()
    })
}

/// If we were started under this `name`, runs what cargo meant to, with the flags that `more` adds.
pub(super) fn become_rustc(
    name: &str,
    more: impl FnOnce(&[OsString]) -> Vec<OsString>,
) -> Option<Result<ExitCode>> {
    let mut arguments = env::args_os();
    Path::new(&arguments.next()?).ends_with(name).then_some(())?;
    let mut words = env::var_os(INNER).into_iter().chain(arguments);
    let program = words.next()?;
    let words: Vec<_> = words.collect();
    let error = Command::new(&program).args(&words).args(more(&words)).exec();
    Some(Err(error).with_context(|| format!("cannot run {}", program.display())))
}
