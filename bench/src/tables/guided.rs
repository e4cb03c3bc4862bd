//! The `guided`, `guided-real` and `guided-cost` tables, which measure coverage-guided search on
//! the properties in `bench/guided/`. A "blind" search is one without coverage feedback.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use forall_problems::table::Table;

use crate::Result;
use crate::options::Options;
use crate::published::{build_tool, cargo, items, json, output};

/// The time limit for one search of the `guided` table.
const SECONDS: u64 = 3;
/// The crates to instrument for the `guided-real` table.
const REAL_CRATES: &str =
    "forall-problems,rust_decimal,num-bigint,half,rangemap,heck,fraction,im,ropey";
/// libFuzzer's exit code when a target crashes.
const CRASHED: i32 = 77;

/// Searches the named problem with the given seed, and returns true if it finds the bug.
type Search<'a> = &'a dyn Fn(&str, u64) -> Result<bool>;

/// The result of searching one property.
struct Outcome {
    has_failed: bool,
    cases: u64,
    time: Duration,
}

/// Prints the `guided` table: how many seeds find each small bug, for forall and for libFuzzer.
pub fn deep(options: &Options) -> Result {
    let tool = build_tool()?;
    let tests = names("deep", "finds::")?;
    let bytes = fuzz_target("arbitrary")?;
    let ours = fuzz_target("forall")?;
    let searches: [(&str, Search); 5] = [
        ("forall fuzz", &|name, seed| {
            Ok(guided(&tool, &["-p", "deep", &format!("finds::{name}")], SECONDS, seed)?.has_failed)
        }),
        ("blind", &|name, seed| Ok(blind(&format!("finds::{name}"), SECONDS, seed)?.has_failed)),
        ("libFuzzer", &|name, seed| libfuzzer(&bytes, "-use_value_profile=0", name, seed)),
        ("value profile", &|name, seed| libfuzzer(&bytes, "-use_value_profile=1", name, seed)),
        ("forall under it", &|name, seed| libfuzzer(&ours, "-use_value_profile=0", name, seed)),
    ];
    let table = Table::start("Problem", searches.map(|(name, _)| name));
    let mut totals = [0; 5];
    for name in tests.iter().filter(|name| options.wants(name)) {
        let mut row = [0; 5];
        for seed in 1..=options.seeds.unwrap_or(5) {
            for (finds, (_, search)) in row.iter_mut().zip(searches) {
                *finds += u32::from(search(name, seed)?);
            }
        }
        table.row(name, row);
        totals = std::array::from_fn(|column| totals[column] + row[column]);
    }
    table.row("**Total**", totals);
    Ok(())
}

/// Prints the `guided-real` table: how many seeds find each real bug within a second, and the
/// longest time that a seed took.
pub fn real(options: &Options) -> Result {
    let tool = build_tool()?;
    let table = Table::start("Bug", ["found", "most seconds"]);
    for name in names("real", "")?.iter().filter(|name| options.wants(name)) {
        let words = ["-p", "real", name, "--instrument", REAL_CRATES];
        let runs = (1..=options.seeds.unwrap_or(5)).map(|seed| guided(&tool, &words, 1, seed));
        let runs = runs.collect::<Result<Vec<_>>>()?;
        let found = runs.iter().filter(|run| run.has_failed).count();
        let longest = runs.iter().map(|run| run.time).max().unwrap_or_default();
        table.row(name, [found.to_string(), format!("{:.2}", longest.as_secs_f64())]);
    }
    Ok(())
}

/// Prints the `guided-cost` table: the time for a guided case, compared with a blind one. Problems
/// that panic are left out, since their searches end too soon to be timed.
pub fn cost(options: &Options) -> Result {
    let tool = build_tool()?;
    let mut ratios = Vec::new();
    let table = Table::start("Problem", ["blind, ns", "guided, ns", "ratio"]);
    for name in names("deep", "lasts::")?.iter().filter(|name| options.wants(name)) {
        let test = format!("lasts::{name}");
        let runs = [blind(&test, 1, 1)?, guided(&tool, &["-p", "deep", &test], 1, 1)?];
        if runs.iter().all(|run| !run.has_failed) {
            let [blind, guided] = runs.map(|run| run.time.as_nanos() as f64 / run.cases as f64);
            let ratio = guided / blind;
            table.row(name, [format!("{blind:.0}"), format!("{guided:.0}"), format!("{ratio:.1}")]);
            ratios.push(ratio);
        }
    }
    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    table.row("**Geometric mean**", ["", "", &format!("{mean:.1}")]);
    Ok(())
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("guided")
}

/// Returns the names of the package's tests that start with `prefix`, with the prefix removed.
fn names(package: &str, prefix: &str) -> Result<Vec<String>> {
    let list = cargo(&root(), &format!("test --release --lib -p {package} -- --list"))?;
    let names = list.lines().filter_map(|line| line.strip_prefix(prefix)?.strip_suffix(": test"));
    Ok(names.map(str::to_owned).collect())
}

/// Returns a command that runs in `bench/guided/` with the given seed, and saves no failures.
fn seeded(program: impl AsRef<Path>, seed: u64) -> Command {
    let mut command = Command::new(program.as_ref());
    command.current_dir(root()).env_remove("CARGO_TARGET_DIR").env_remove("RUST_BACKTRACE");
    command.env("FORALL_SEED", seed.to_string()).env("FORALL_PERSIST", "0");
    command
}

/// Runs `cargo forall fuzz` with one job and an empty corpus.
fn guided(tool: &Path, words: &[&str], seconds: u64, seed: u64) -> Result<Outcome> {
    let folder = tempfile::tempdir()?;
    let mut command = seeded(tool, seed);
    command.args(["fuzz", "--jobs=1", &format!("--time={seconds}s")]).args(words);
    let run = command.arg("--corpus").arg(folder.path()).arg("-o").arg(folder.path()).output()?;
    let Some(code @ (0 | 1)) = run.status.code() else {
        return Err(String::from_utf8(run.stderr)?.into());
    };
    let record = json(&folder.path().join("search.json"))?;
    let [property] = items(&record["properties"]) else {
        return Err("it is not one property".into());
    };
    let cases = property["cases"].as_u64().unwrap_or(0);
    Ok(Outcome {
        has_failed: code == 1,
        cases,
        time: serde_json::from_value(property["time"].clone())?,
    })
}

/// Runs the property under an optimised `cargo test`, without instrumentation.
fn blind(test: &str, seconds: u64, seed: u64) -> Result<Outcome> {
    let mut command = seeded("cargo", seed);
    command.args([
        "test",
        "--release",
        "--lib",
        "-p",
        "deep",
        "--",
        test,
        "--exact",
        "--nocapture",
    ]);
    let run = command.env("FORALL_TIME", format!("{seconds}s")).output()?;
    let text = String::from_utf8([run.stdout, run.stderr].concat())?;
    let count = text.split_once("OK, passed ").and_then(|(_, rest)| rest.split(' ').next());
    let cases = count.map_or(Ok(0), |count| count.replace(',', "").parse())?;
    Ok(Outcome { has_failed: !run.status.success(), cases, time: Duration::from_secs(seconds) })
}

/// Builds a libFuzzer target with cargo-fuzz, and returns its path. The build is optimised, with
/// debug assertions and no sanitizer. It uses the manual's compiler wrapper, which keeps short
/// literals visible to libFuzzer.
fn fuzz_target(name: &str) -> Result<PathBuf> {
    let folder = root().join("target").join(name);
    let mut command = Command::new("cargo");
    command.args("fuzz build -O -a -s none --fuzz-dir libfuzzer --target-dir".split(' '));
    command
        .arg(&folder)
        .arg(name)
        .env("RUSTC_WRAPPER", root().join("../../tests/fuzz/subject-only"));
    output(command.current_dir(root()))?;
    let host = output(Command::new("rustc").args(["--print", "host-tuple"]))?;
    Ok(folder.join(host.trim()).join("release").join(name))
}

/// Runs a libFuzzer target on `problem`. Returns true if it crashes within the CPU time limit.
fn libfuzzer(target: &Path, mode: &str, problem: &str, seed: u64) -> Result<bool> {
    let folder = tempfile::tempdir()?;
    let mut command = seeded("sh", seed);
    command.args(["-c", &format!("ulimit -t {SECONDS}; exec \"$0\" \"$@\"")]).arg(target);
    command.args([mode, &format!("-seed={seed}")]).env("PROBLEM", problem);
    let status =
        command.current_dir(&folder).stdout(Stdio::null()).stderr(Stdio::null()).status()?;
    match status.code() {
        Some(CRASHED) => Ok(true),
        None => Ok(false),
        Some(_) => Err(format!("libFuzzer ended with {status} on `{problem}`").into()),
    }
}
