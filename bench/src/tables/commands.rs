//! The `commands` table: how the CPU time of each command grows with the size of a generated
//! library.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use forall_problems::table::Table;
use nix::sys::resource::UsageWho;

use crate::options::Options;
use crate::published::{build_tool, output};
use crate::{Result, system};

/// The number of modules of the smaller library.
const MODULES: usize = 50;
/// One module of the library, with `NTH` for its number.
const MODULE: &str = "
pub mod unit_NTH {
    #[derive(Clone, Debug, PartialEq)]
    pub struct Amount(u32);

    pub fn parse(text: &str) -> Option<Amount> {
        let number: u32 = text.strip_suffix('k').unwrap_or(text).parse().ok()?;
        (number > NTH).then_some(Amount(number / 2))
    }
}";
/// The commands, in the order in which a user runs them. The later ones use the tests that `write`
/// has written.
const COMMANDS: [&str; 4] =
    ["forall write", "test", "forall fuzz --time 1s --jobs 1", "forall mutate --fresh --jobs 1"];

pub fn print(_: &Options) -> Result {
    let tool = build_tool()?;
    let folder = tempfile::tempdir()?;
    let run = |modules| run_all(&tool, folder.path(), modules);
    // This call only builds the dependencies, so that the timed calls do not.
    run(1)?;
    let (small, large) = (run(MODULES)?, run(10 * MODULES)?);
    let table = Table::start("Command", ["N", "ms", "ms at 10N", "growth"]);
    for ((command, small), large) in COMMANDS.iter().zip(small).zip(large) {
        let [small_ms, large_ms] = [small, large].map(|time| time.as_millis().to_string());
        let growth = format!("{:.1}", large.div_duration_f64(small));
        table.row(&format!("`cargo {command}`"), [MODULES.to_string(), small_ms, large_ms, growth]);
    }
    Ok(())
}

/// Writes a library with this many `modules` and no tests to `root`, runs [`COMMANDS`] on it, and
/// returns the CPU time of each. The `target` folder of an earlier call is kept.
fn run_all(tool: &Path, root: &Path, modules: usize) -> Result<Vec<Duration>> {
    for folder in ["src", "tests", "forall-regressions"].map(|name| root.join(name)) {
        let _ = fs::remove_dir_all(folder);
    }
    let library = Path::new(env!("CARGO_MANIFEST_DIR")).join("../proptest-core");
    let package = "[package]\nname = 'units'\nedition = '2024'\n[workspace]";
    let manifest = format!("{package}\n[dev-dependencies]\nproptest-core.path = {library:?}\n");
    fs::write(root.join("Cargo.toml"), manifest)?;
    fs::create_dir(root.join("src"))?;
    let source = (1..=modules).map(|nth| MODULE.replace("NTH", &nth.to_string()));
    fs::write(root.join("src/lib.rs"), String::from_iter(source))?;

    let time = |words: &&str| {
        let mut command =
            Command::new(if words.starts_with("forall") { tool } else { "cargo".as_ref() });
        command.args(words.split(' ')).current_dir(root).env("FORALL_SEED", "1");
        let (printed, time) = system::cpu_time(UsageWho::RUSAGE_CHILDREN, || output(&mut command))?;
        printed.map(|_| time)
    };
    COMMANDS.iter().map(time).collect()
}
