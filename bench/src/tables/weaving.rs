//! The `weaving` table: how much slower a tight loop runs when it is compiled as mutant schemata,
//! with no mutant active.

use std::fs;
use std::path::Path;
use std::process::Command;

use forall_problems::table::Table;
use nix::sys::resource::UsageWho;

use crate::options::Options;
use crate::published::{build_tool, cargo, mutate, output};
use crate::{Result, system};

const MANIFEST: &str = "[package]\nname = 'hot'\nedition = '2024'\n[lib]\npath = 'lib.rs'";
const LIBRARY: &str = "
pub fn mix(n: u64) -> u64 {
    let mut h = 1u64;
    let mut i = 0;
    while i < n {
        h = (h ^ i).wrapping_mul(31) + (h >> 63 & 0);
        if h % 7 == 0 { h ^= 5; }
        i += 1;
    }
    h
}
#[test] fn short() { mix(0); }
#[test] #[ignore] fn long() { std::hint::black_box(mix(std::hint::black_box(50_000_000))); }";

pub fn print(options: &Options) -> Result {
    let tool = build_tool()?;
    let folder = tempfile::tempdir()?;
    let root = folder.path();
    fs::write(root.join("Cargo.toml"), MANIFEST)?;
    fs::write(root.join("lib.rs"), LIBRARY)?;
    let table = Table::start("Profile", ["plain", "woven", "ratio"]);
    for (profile, name) in [("dev", "debug"), ("release", "release")] {
        cargo(root, &format!("test --lib --profile={profile}"))?;
        mutate(&tool, root, &["--lib", "--no-rebuild", "--profile", profile])?;
        let seconds = |target: &str| {
            let folder = root.join(target).join(name).join("deps");
            let runs = (0..options.seeds.unwrap_or(5)).map(|_| seconds_of_test(&folder));
            runs.collect::<Result<_>>().map(super::median)
        };
        let plain = seconds("target")?;
        let woven = seconds("target/forall/mutate/build")?;
        table.row(profile, [plain, woven, woven / plain].map(|figure| format!("{figure:.2}")));
    }
    Ok(())
}

/// Runs the ignored test of the test program in `folder`, and returns its CPU time. The program is
/// the only file there without an extension.
fn seconds_of_test(folder: &Path) -> Result<f64> {
    let mut files = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
    let program = files.find(|path| path.extension().is_none()).ok_or("no test was built")?;
    let run = || output(Command::new(&program).arg("--ignored"));
    let (log, time) = system::cpu_time(UsageWho::RUSAGE_CHILDREN, run)?;
    log.map(|_| time.as_secs_f64())
}
