//! This program in its role as cargo's wrapper of rustc, for all crates of an instrumented build.
//! All is done with flags, so neither the code nor a manifest has to change.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};

use super::sensor;
use crate::testing::rustc_wrapper::exec_rustc;

/// Holds the folder of the sensor.
pub const SENSOR: &str = "__FORALL_SENSOR";
/// These hold the names of the packages that guide the search, and of those whose lines are counted.
pub const GUIDES: &str = "__FORALL_GUIDES";
pub const COUNTED: &str = "__FORALL_COUNTED";

/// A counter for each edge, and a call for each comparison that costs nothing until the sensor asks for
/// it. Without the last, a comparison with a short literal would be compiled to one of numbers.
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

fn flags(words: &[OsString], folder: &Path) -> Vec<OsString> {
    let has = |word: &str| words.iter().any(|it| it == word);
    let joined = |start: &str, path: &Path| OsString::from_iter([start.as_ref(), path.as_os_str()]);
    let package = env::var("CARGO_PKG_NAME").unwrap_or_default();
    // We name a target, and so build scripts and macros are told apart by having none.
    let is_in = |variable| {
        (has("--target") || has("--test"))
            && env::var(variable).is_ok_and(|names| names.split(' ').any(|it| it == package))
    };
    let mut flags = vec![joined("-Ldependency=", folder)];
    if package == "proptest-core" {
        let start = format!("--extern={}=", sensor::PROBE);
        flags.push(joined(&start, &sensor::library(folder, sensor::PROBE)));
        flags.push(r#"--cfg=forall_fuzz="1""#.into());
    }
    if has("--target") || is_in(GUIDES) {
        flags.push(joined("-Clink-arg=", &sensor::library(folder, sensor::SILENCE)));
    }
    if is_in(GUIDES) {
        flags.extend(FLAGS.map(Into::into));
    }
    if is_in(COUNTED)
        && !words.iter().any(|it| it.to_string_lossy().contains("instrument-coverage"))
    {
        flags.push("-Cinstrument-coverage".into());
    }
    flags
}
