//! The `build` table: the CPU time to build a crate with one test, including its dependencies.

use std::fs;
use std::path::Path;
use std::process::Command;

use forall_problems::table::Table;
use nix::sys::resource::UsageWho;

use super::median;
use crate::library::Library;
use crate::options::Options;
use crate::{Result, system};

const PACKAGE: &str = "[package]\nname = 'one-test'\nedition = '2024'\n[workspace]";

pub fn print(options: &Options) -> Result {
    let repeats = options.seeds.unwrap_or(1);
    println!("A cold `cargo test --no-run` of a crate with one test, median of {repeats}.\n");
    let table = Table::start("Library", ["CPU seconds", "crates"]);
    let mut times = Vec::new();
    for library in &options.libraries {
        let builds: Vec<_> = (0..repeats).map(|_| build(library)).collect::<Result<_>>()?;
        let seconds = median(builds.iter().map(|build| build.seconds).collect());
        table.row(library.name, [format!("{seconds:.1}"), builds[0].crates.to_string()]);
        times.push((library.name, seconds));
    }
    let time = |wanted| times.iter().find(|(name, _)| *name == wanted);
    if let (Some((_, ours)), Some((_, theirs))) = (time("forall"), time("proptest")) {
        println!("\nforall takes {:.2} of proptest's time.", ours / theirs);
    }
    Ok(())
}

struct Build {
    seconds: f64,
    /// The number of dependencies that cargo compiled.
    crates: usize,
}

fn build(library: &Library) -> Result<Build> {
    let (dependencies, test) = library.one_test;
    let folder = tempfile::tempdir()?;
    let root = folder.path();
    fs::create_dir(root.join("src"))?;
    fs::write(root.join("Cargo.toml"), format!("{PACKAGE}\n[dev-dependencies]\n{dependencies}\n"))?;
    fs::write(root.join("src/lib.rs"), format!("#![cfg(test)]\n{test}\n"))?;
    cargo(root, &["fetch"])?;
    let (log, time) =
        system::cpu_time(UsageWho::RUSAGE_CHILDREN, || cargo(root, &["test", "--no-run"]))?;
    let compiled = log?.lines().filter(|line| line.trim_start().starts_with("Compiling")).count();
    Ok(Build { seconds: time.as_secs_f64(), crates: compiled.saturating_sub(1) })
}

/// Runs cargo without any build cache, and returns its standard error.
fn cargo(root: &Path, arguments: &[&str]) -> Result<String> {
    let output = Command::new("cargo")
        .args(arguments)
        .current_dir(root)
        .env("CARGO_TARGET_DIR", root.join("target"))
        .env("CARGO_TERM_COLOR", "never")
        .env("RUSTC_WRAPPER", "")
        // Cargo builds only path dependencies incrementally, and forall alone is given by path
        // here. Turn that off, for a fair comparison.
        .env("CARGO_INCREMENTAL", "0")
        .output()?;
    let log = String::from_utf8(output.stderr)?;
    if output.status.success() { Ok(log) } else { Err(log.into()) }
}
