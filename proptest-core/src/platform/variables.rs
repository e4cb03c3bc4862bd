//! Environment variables. A test on WebAssembly has none, and Miri's isolation hides the user's. There the
//! `FORALL_*` variables are those of the build, so that a command such as `FORALL_SEED=1 cargo test` still works.
//! Cargo rebuilds this crate when one of them changes.

use std::env;
use std::ffi::OsString;

use super::IS_BARE_WASM;

/// The name of each `FORALL_*` variable, and the value that it had when this crate was compiled.
#[cfg(any(miri, target_family = "wasm"))]
const OF_BUILD: [(&str, Option<&str>); forall_protocol::variables::PUBLIC_NAMES.len()] = {
    macro_rules! values {
        ($($name:literal)*) => { [$(($name, option_env!($name))),*] };
    }
    values!(
        "FORALL_CASES" "FORALL_MAX_FAILURES" "FORALL_MAX_SHRINK_ITERS" "FORALL_MAX_SHRINK_TIME"
        "FORALL_OBSERVE" "FORALL_PERSIST" "FORALL_REPLAY" "FORALL_SCALE" "FORALL_SEED" "FORALL_SHARD"
        "FORALL_TIME" "FORALL_VERBOSE"
    )
};
#[cfg(not(any(miri, target_family = "wasm")))]
const OF_BUILD: [(&str, Option<&str>); 0] = [];

/// The value of the `FORALL_*` variable with this `name`, or `None` if it is not set.
pub(crate) fn variable(name: &str) -> Option<OsString> {
    let of_build = || OF_BUILD.into_iter().find(|(known, _)| *known == name)?.1;
    env::var_os(name).or_else(|| of_build().map(OsString::from))
}

/// The variables of the process, as from `env::vars_os`, which panics where a process has no environment.
pub fn variables() -> impl Iterator<Item = (OsString, OsString)> {
    (!IS_BARE_WASM).then(env::vars_os).into_iter().flatten()
}
