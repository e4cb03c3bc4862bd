//! The `one-line` table: how the time and the memory of `cargo forall mutate` grow with the length
//! of one source line. That line holds a lookup table, as it often does in generated code.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use forall_problems::table::Table;
use nix::sys::resource::UsageWho;

use crate::options::Options;
use crate::published::{build_tool, output};
use crate::{Result, system};

/// The hidden command that measures one run. Peak memory cannot be reset, so each run needs a new
/// process.
pub const CHILD: &str = "one-line-child";
/// The environment variable that gives the child the path of the tool.
const TOOL: &str = "FORALL_BENCH_TOOL";
/// The environment variable that gives the child the flag for `mutate`.
const FLAG: &str = "FORALL_BENCH_FLAG";

const MANIFEST: &str = "[package]\nname = 'table'\nedition = '2024'\n[lib]\npath = 'lib.rs'";
const TEST: &str = "#[test] fn first() { assert_eq!(get(0), 1000000); }";
/// The two ways to call `mutate`, listing the mutants and testing them: the label and the flag of
/// each.
const RUNS: [(&str, &str); 2] = [("`--list`", "--list"), ("a run", "--jobs=1")];

/// One way to write the lookup table.
struct Shape {
    name: &'static str,
    /// The source of the function `get`, with `ENTRIES` in place of the table's entries.
    code: &'static str,
    /// The text of the entry with this index.
    entry: fn(usize) -> String,
    /// The number of entries in the smaller lookup table. The larger has ten times as many.
    entries: usize,
}

const SHAPES: [Shape; 3] = [
    Shape {
        name: "a `static`",
        code: "static T: &[u32] = &[ENTRIES];\npub fn get(i: usize) -> u32 { T[i] }",
        entry: number,
        entries: 60_000,
    },
    Shape {
        name: "in a function",
        code: "pub fn get(i: usize) -> u32 {\nlet t: &[u32] = &[ENTRIES];\nt[i] }",
        entry: number,
        entries: 60_000,
    },
    Shape {
        name: "a `match`",
        code: "pub fn get(i: usize) -> u32 {\nmatch i { ENTRIES _ => 0 } }",
        entry: |index| format!("{index}=>{}", number(index)),
        entries: 1000,
    },
];

fn number(index: usize) -> String {
    format!("{},", 1_000_000 + index)
}

pub fn print(options: &Options) -> Result {
    let tool = build_tool()?;
    let columns = ["kB", "seconds", "at 10 times", "growth", "MiB", "at 10 times", "growth"];
    let table = Table::start("Table", columns);
    for shape in SHAPES.iter().filter(|shape| options.wants(shape.name)) {
        for (run, flag) in RUNS {
            let source = shape.source(shape.entries);
            let small = Cost::of(&tool, flag, &source)?;
            let large = Cost::of(&tool, flag, &shape.source(10 * shape.entries))?;
            let cells = [
                (source.len() / 1000).to_string(),
                format!("{:.2}", small.seconds),
                format!("{:.2}", large.seconds),
                format!("{:.1}", large.seconds / small.seconds),
                small.mebibytes.to_string(),
                large.mebibytes.to_string(),
                format!("{:.1}", large.mebibytes / small.mebibytes),
            ];
            table.row(&format!("{}, {run}", shape.name), cells);
        }
    }
    Ok(())
}

impl Shape {
    fn source(&self, entries: usize) -> String {
        let entries = String::from_iter((0..entries).map(self.entry));
        format!("{}\n{TEST}\n", self.code.replace("ENTRIES", &entries))
    }
}

/// The CPU time of all processes of a run, and the peak memory of the largest.
struct Cost {
    seconds: f64,
    mebibytes: f64,
}

impl Cost {
    /// Measures `mutate` with `flag` on a new crate that has this `source`.
    fn of(tool: &Path, flag: &str, source: &str) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("Cargo.toml"), MANIFEST)?;
        fs::write(folder.path().join("lib.rs"), source)?;
        let mut child = Command::new(env::current_exe()?);
        child.arg(CHILD).env(TOOL, tool).env(FLAG, flag).current_dir(&folder);
        let (peak, time) = system::cpu_time(UsageWho::RUSAGE_CHILDREN, || output(&mut child))?;
        Ok(Self { seconds: time.as_secs_f64(), mebibytes: peak?.trim().parse()? })
    }
}

/// Runs `mutate` in the current folder, and prints the peak memory of its largest process, in MiB.
pub fn child(_: &Options) -> Result {
    output(Command::new(env::var(TOOL)?).arg("mutate").arg(env::var(FLAG)?))?;
    println!("{}", system::peak_memory(UsageWho::RUSAGE_CHILDREN)?);
    Ok(())
}
