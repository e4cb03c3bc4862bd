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
/// asks for that. The last two keep the optimiser from merging the branches of `a && b`, and from
/// compiling a comparison with a short string literal to a comparison of integers.
pub const FLAGS: [&str; 7] = [
    "-Cpasses=sancov-module",
    "-Cllvm-args=-sanitizer-coverage-level=3",
    "-Cllvm-args=-sanitizer-coverage-inline-8bit-counters",
    "-Cllvm-args=-sanitizer-coverage-trace-compares",
    "-Cllvm-args=-sanitizer-coverage-gated-trace-callbacks",
    "-Cllvm-args=-simplifycfg-branch-fold-threshold=0",
    "-Cllvm-args=-max-loads-per-memcmp=0",
];

/// The flags for our library. The profile's checks are for the user's code, and would slow the search.
const LIBRARY_FLAGS: [&str; 2] = ["-Cdebug-assertions=off", "-Coverflow-checks=off"];

/// The entry point of [`Role::InstrumentingWrapper`](crate::cli::role::Role::InstrumentingWrapper).
pub fn run() -> Result<ExitCode> {
    let folder = PathBuf::from(env::var_os(SENSOR).context("only cargo forall starts this")?);
    exec_rustc(|words| flags(words, &folder))
}

/// The flags to add to a command line of rustc that has these `words`. `folder` holds the sensor.
///
/// A library is instrumented whoever it is built for, since the tests of a procedural macro link the
/// same build of it that the macro does. So anything that is linked may need the hooks.
fn flags(words: &[OsString], folder: &Path) -> Vec<OsString> {
    let value_of = |flag: &str| words.iter().skip_while(|word| *word != flag).nth(1)?.to_str();
    let joined = |start: &str, path: &Path| OsString::from_iter([start.as_ref(), path.as_os_str()]);
    let built = sensor::built_for(folder, value_of("--target"));
    // A build script may run a build of its own, for another target.
    if !built.is_dir() {
        return Vec::new();
    }
    let package = env::var("CARGO_PKG_NAME").unwrap_or_default();
    let is_test = words.iter().any(|word| word == "--test");
    let runs_in_build = value_of("--crate-name")
        .is_some_and(|name| name.starts_with("build_script_"))
        && value_of("--crate-type") == Some("bin")
        || value_of("--crate-type") == Some("proc-macro") && !is_test;
    let is_in = |variable| {
        !runs_in_build
            && env::var(variable).is_ok_and(|names| names.split(' ').any(|name| name == package))
    };
    let mut flags = vec![
        joined("-Ldependency=", &built),
        joined("-Clink-arg=", &sensor::library(&built, sensor::SILENCE)),
    ];
    if package == "proptest-core" {
        let start = format!("--extern={}=", sensor::PROBE);
        flags.push(joined(&start, &sensor::library(&built, sensor::PROBE)));
        flags.push(format!("--cfg=forall_fuzz={:?}", forall_protocol::fuzz::VERSION).into());
        flags.extend(LIBRARY_FLAGS.map(Into::into));
    }
    if is_in(GUIDES) {
        flags.extend(FLAGS.map(Into::into));
    }
    // A linker that the user has named may not be a C compiler, which alone knows `-Xlinker`.
    let is_bare_linker = |word: &OsString| {
        let word = word.to_string_lossy();
        word.contains("linker=")
            && ["ld", "ld.bfd", "ld.gold"].iter().any(|end| word.ends_with(end))
    };
    if cfg!(target_os = "linux") && is_test && is_in(GUIDES) && !words.iter().any(is_bare_linker) {
        flags.push("-Clink-arg=-Xlinker".into());
        flags.push(joined("-Clink-arg=--dynamic-list=", &sensor::exports(folder)));
    }
    if is_in(COUNTED)
        && !words.iter().any(|word| word.to_string_lossy().contains("instrument-coverage"))
    {
        flags.push("-Cinstrument-coverage".into());
    }
    flags
}
