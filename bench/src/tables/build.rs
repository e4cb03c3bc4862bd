//! The `build` table: the CPU time to build a crate with one test, including its dependencies,
//! and the CPU time from a saved edit to the results of many properties.

use std::fs;
use std::path::Path;
use std::process::Command;

use forall_problems::table::Table;
use nix::sys::resource::UsageWho;

use super::median;
use crate::library::Library;
use crate::options::Options;
use crate::{Result, system};

/// Cargo builds only path dependencies incrementally, and forall alone is given by path here. That
/// is turned off, for a fair comparison.
const PACKAGE: &str = "[package]\nname = 'one-test'\nedition = '2024'\n[workspace]
[profile.dev.package.'*']\nincremental = false";
/// The number of properties in the crate that is edited.
const PROPERTIES: usize = 200;

pub fn print(options: &Options) -> Result {
    let repeats = options.seeds.unwrap_or(1);
    println!("A cold `cargo test --no-run` of a crate with one test, median of {repeats}.\n");
    let table = Table::start("Library", ["CPU seconds", "crates", "after an edit"]);
    let mut times = Vec::new();
    for library in &options.libraries {
        let builds: Vec<_> = (0..repeats).map(|_| build(library)).collect::<Result<_>>()?;
        let seconds = median(builds.iter().map(|build| build.seconds).collect());
        let edit = median(builds.iter().map(|build| build.seconds_after_edit).collect());
        table.row(
            library.name,
            [format!("{seconds:.1}"), builds[0].crates.to_string(), format!("{edit:.2}")],
        );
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
    seconds_after_edit: f64,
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
    Ok(Build {
        seconds: time.as_secs_f64(),
        crates: compiled.saturating_sub(1),
        seconds_after_edit: edit(root, test)?,
    })
}

/// Fills the crate with copies of `test` that call one function, and times `cargo test` after an edit of that function.
fn edit(root: &Path, test: &str) -> Result<f64> {
    let test = test.replace("x / 2", "crate::half(x)");
    let tests = String::from_iter((0..PROPERTIES).map(|nth| format!("mod m{nth} {{ {test} }}\n")));
    let mut seconds = 0.0;
    for body in ["x / 2", "x >> 1"] {
        fs::write(
            root.join("src/lib.rs"),
            format!("#![cfg(test)]\nfn half(x: u8) -> u8 {{ {body} }}\n{tests}"),
        )?;
        let (log, time) =
            system::cpu_time(UsageWho::RUSAGE_CHILDREN, || cargo(root, &["test", "--lib"]))?;
        log?;
        seconds = time.as_secs_f64();
    }
    Ok(seconds)
}

/// Runs cargo without any build cache, and returns its standard error.
fn cargo(root: &Path, arguments: &[&str]) -> Result<String> {
    let output = Command::new("cargo")
        .args(arguments)
        .current_dir(root)
        .env("CARGO_TARGET_DIR", root.join("target"))
        .env("CARGO_TERM_COLOR", "never")
        .env("RUSTC_WRAPPER", "")
        .env_remove("CARGO_INCREMENTAL")
        .output()?;
    let log = String::from_utf8(output.stderr)?;
    if output.status.success() { Ok(log) } else { Err(log.into()) }
}
