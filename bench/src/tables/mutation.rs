//! The `mutation` table: the CPU time per mutant of forall and of cargo-mutants, and whether their
//! verdicts agree.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use forall_problems::table::Table;
use nix::sys::resource::UsageWho;
use serde_json::Value;

use crate::options::Options;
use crate::published::{Mutant, Verdict, build_tool, cargo, items, json, mutate, unpack};
use crate::{Result, system};

const CRATES: [(&str, &str); 5] = [
    ("strsim", "0.11.1"),
    ("semver", "1.0.28"),
    ("humantime", "2.4.0"),
    ("arraydeque", "0.5.1"),
    ("regex-syntax", "0.8.6"),
];
const COLUMNS: [&str; 7] =
    ["mutants", "forall", "sampled", "cargo-mutants", "ratio", "shared", "agree"];

pub fn print(options: &Options) -> Result {
    let version = cargo(Path::new("."), "mutants --version")
        .map_err(|_| "this table needs `cargo install --locked cargo-mutants`")?;
    let tool = build_tool()?;
    println!("CPU seconds for each mutant, beside {}.\n", version.trim());
    let table = Table::start("Crate", COLUMNS);
    let mut disputes = Vec::new();
    for (name, version) in CRATES.into_iter().filter(|(name, _)| options.wants(name)) {
        let folder = tempfile::tempdir()?;
        let root = unpack(folder.path(), name, version)?;
        let ours = forall(&tool, &root)?;
        let theirs = cargo_mutants(&root, options.sample.unwrap_or(80))?;
        let shared = theirs.kills.iter().filter(|(edit, _)| ours.kills.contains_key(*edit));
        let (same, different): (Vec<_>, Vec<_>) =
            shared.partition(|&(edit, &is_killed)| ours.kills[edit] == is_killed);
        let cells = [
            ours.mutants.to_string(),
            format!("{:.4}", ours.seconds_each()),
            theirs.mutants.to_string(),
            format!("{:.2}", theirs.seconds_each()),
            format!("{:.0}", theirs.seconds_each() / ours.seconds_each()),
            (same.len() + different.len()).to_string(),
            same.len().to_string(),
        ];
        table.row(&format!("{name} {version}"), cells);
        disputes.extend(different.into_iter().map(|(edit, &by_them)| {
            format!("Only {} kills {name}/{edit}", if by_them { "cargo-mutants" } else { "forall" })
        }));
    }
    for dispute in &disputes {
        println!("\n{dispute}");
    }
    Ok(())
}

/// The results of one tool on one crate.
struct Run {
    seconds: f64,
    mutants: usize,
    /// Maps the [`edit`] of each mutant that compiled to whether it was killed.
    kills: HashMap<String, bool>,
}

impl Run {
    fn seconds_each(&self) -> f64 {
        self.seconds / self.mutants as f64
    }
}

/// Runs `cargo forall mutate`. The whole run is timed, but only mutants that compile are counted.
fn forall(tool: &Path, root: &Path) -> Result<Run> {
    // Run a few mutants to build the dependencies. The switch crate is part of the tool's own cost,
    // so remove it to have it built again in the timed run.
    mutate(tool, root, &["--mutator=logical", "--no-rebuild"])?;
    fs::remove_dir_all(root.join("target/forall/mutate/switch"))?;
    let (mutants, time) = system::cpu_time(UsageWho::RUSAGE_CHILDREN, || {
        mutate(tool, root, &["--no-rebuild", "--fresh"])
    })?;
    let mut mutants = mutants?;
    mutants.retain(|mutant| mutant.verdict != Verdict::Unviable);
    let kill = |Mutant { file, verdict, json }: &Mutant| {
        (edit(file, &json["location"], &json["replacement"]), *verdict == Verdict::Killed)
    };
    let kills = mutants.iter().map(kill).collect();
    Ok(Run { seconds: time.as_secs_f64(), mutants: mutants.len(), kills })
}

/// Runs cargo-mutants on about `sample` mutants. It starts from a finished build, copies nothing
/// and skips the baseline run, so that the sample bears no fixed cost. Mutants that do not compile
/// are counted.
fn cargo_mutants(root: &Path, sample: u64) -> Result<Run> {
    cargo(root, "test --no-run")?;
    // Compute the timeout that cargo-mutants would derive from a baseline run.
    let start = Instant::now();
    cargo(root, "test")?;
    let timeout = format!("--timeout={}", (start.elapsed() * 5).as_secs().max(20));
    let shards = (cargo(root, "mutants --list")?.lines().count() as u64 / sample).max(1);
    let mut command = Command::new("cargo");
    command.args(["mutants", "--in-place", "--baseline=skip", &timeout]).current_dir(root);
    command.args(["--sharding=round-robin", &format!("--shard=0/{shards}")]);
    // Ignore the exit status, which is a failure whenever a mutant survives.
    let (log, time) = system::cpu_time(UsageWho::RUSAGE_CHILDREN, || command.output())?;
    let log = String::from_utf8(log?.stderr)?;
    let report = json(&root.join("mutants.out/outcomes.json")).map_err(|_| log)?;
    let verdict = |outcome: &Value| {
        let mutant = &outcome["scenario"]["Mutant"];
        let edit = edit(mutant["file"].as_str()?, &mutant["span"], &mutant["replacement"]);
        match outcome["summary"].as_str()? {
            "CaughtMutant" | "Timeout" => Some((edit, true)),
            "MissedMutant" => Some((edit, false)),
            _ => None,
        }
    };
    let outcomes = items(&report["outcomes"]);
    let kills = outcomes.iter().filter_map(verdict).collect();
    Ok(Run { seconds: time.as_secs_f64(), mutants: outcomes.len(), kills })
}

/// Returns a key that identifies a mutant across both tools: its file, span and replacement text.
fn edit(file: &str, span: &Value, replacement: &Value) -> String {
    let [start, end] =
        ["start", "end"].map(|key| format!("{}:{}", span[key]["line"], span[key]["column"]));
    format!("{file}:{start} to {end}, replaced with {replacement}")
}
