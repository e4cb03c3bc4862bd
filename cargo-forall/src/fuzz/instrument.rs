//! The tool's role as cargo's wrapper of rustc in an instrumented build. It adds flags to each
//! compilation, so that neither the user's code nor a manifest has to change.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use forall_protocol::variables::internal::{COUNTED, GUIDES, SENSOR};

use super::sensor;
use crate::testing::rustc_wrapper::exec_rustc;

/// The flags that make LLVM count each edge, and call a hook at each comparison when the sensor
/// asks for that. The last one keeps a comparison with a short string literal from being compiled
/// to a comparison of integers.
pub const FLAGS: [&str; 6] = [
    "-Cpasses=sancov-module",
    "-Cllvm-args=-sanitizer-coverage-level=3",
    "-Cllvm-args=-sanitizer-coverage-inline-8bit-counters",
    "-Cllvm-args=-sanitizer-coverage-trace-compares",
    "-Cllvm-args=-sanitizer-coverage-gated-trace-callbacks",
    "-Cllvm-args=-max-loads-per-memcmp=0",
];

/// The entry point of [`Role::InstrumentingWrapper`](crate::cli::role::Role::InstrumentingWrapper).
pub fn run() -> Result<ExitCode> {
    let folder = PathBuf::from(env::var_os(SENSOR).context("only cargo forall starts this")?);
    exec_rustc(|words| flags(words, &folder))
}

/// The flags to add to a command line of rustc that has these `words`. `folder` holds the compiled
/// sensor.
fn flags(words: &[OsString], folder: &Path) -> Vec<OsString> {
    let has = |word: &str| words.iter().any(|given| given == word);
    let joined = |start: &str, path: &Path| OsString::from_iter([start.as_ref(), path.as_os_str()]);
    let package = env::var("CARGO_PKG_NAME").unwrap_or_default();
    // The build passes `--target`, so a crate without it is a build script or a macro, and is not
    // instrumented.
    let is_in = |variable| {
        (has("--target") || has("--test"))
            && env::var(variable).is_ok_and(|names| names.split(' ').any(|name| name == package))
    };
    let mut flags = vec![joined("-Ldependency=", folder)];
    if package == "proptest-core" {
        let start = format!("--extern={}=", sensor::PROBE);
        flags.push(joined(&start, &sensor::library(folder, sensor::PROBE)));
        flags.push(format!("--cfg=forall_fuzz={:?}", forall_protocol::fuzz::VERSION).into());
    }
    if has("--target") || is_in(GUIDES) {
        flags.push(joined("-Clink-arg=", &sensor::library(folder, sensor::SILENCE)));
    }
    if is_in(GUIDES) {
        flags.extend(FLAGS.map(Into::into));
    }
    if is_in(COUNTED)
        && !words.iter().any(|word| word.to_string_lossy().contains("instrument-coverage"))
    {
        flags.push("-Cinstrument-coverage".into());
    }
    flags
}
