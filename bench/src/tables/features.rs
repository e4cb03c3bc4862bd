//! The `features` and `large` tables, which time the tests in `tests/jobs`, each in a process of
//! its own.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use forall_problems::table::Table;
use nix::sys::resource::UsageWho;
use serde_json::Value;

use crate::options::Options;
use crate::published::cargo;
use crate::{Result, system};

/// One row of a table.
struct Job {
    /// The name of the job's test. For `large`, it is the name within `proptest.rs`.
    test: &'static str,
    /// What the job does, with `N` for its size.
    label: &'static str,
    size: u64,
}

const fn job(test: &'static str, label: &'static str, size: u64) -> Job {
    Job { test, label, size }
}

/// The rows of the `features` table.
const FEATURES: &[Job] = &[
    job("native::cases", "N cases of two numbers", 50_000),
    job("native::isolated", "the same, with `isolate`", 5000),
    job("native::asynchronous", "the same, `async`", 50_000),
    job("native::classes", "the same, with `classify!` and `cover!`", 10_000),
    job("native::law", "N cases of a law", 50_000),
    job("native::climbing", "N cases with `target!`", 2000),
    job("native::precondition", "N cases behind a precondition", 200),
    job("native::enumeration", "`exhaustive` on 2N cases", 5000),
    job("native::example", "20 cases near an example of N bytes", 500),
    job("native::nested", "100 cases of N nested blocks", 500),
    job("native::derived", "20 lists of N derived trees", 200),
    job("native::pattern", "20 texts of N words from a regex", 300),
    job("native::machine", "30 machines with a `Bundle`, of up to 10N steps", 100),
    job("native::futures", "30 interleavings of N futures", 100),
    job("threads::scheduled", "30 schedules of three threads that each lock N times", 100),
    job("threads::model", "N concurrent cases, checked against a model", 500),
    job("generators::serde", "20 lists of N values by `from_serde`", 200),
    job("generators::grammar", "20 texts of N pairs by `abnf`", 200),
    job("generators::faults", "100 readings of N bytes through `Faults`", 10_000),
    job("generators::reader_law", "20 cases of a law for readers, on N bytes", 5000),
    job("quickcheck::passing", "100 lists of up to N pairs, by the quickcheck layer", 2000),
    job("quickcheck::failing", "shrink such a list to five pairs", 10_000),
    job("native::failing_example", "shrink an example of N bytes", 5000),
    job("generators::failing_grammar", "shrink a text of N pairs by `abnf`", 50),
    job("threads::failing_schedule", "shrink a race of threads that each lock 2N times", 20),
    job("native::failing_machine", "shrink a machine that needs N handles", 20),
    job("native::failing_set", "shrink a set that needs N numbers", 150),
    job("native::failing_request", "shrink records that need N characters", 2048),
    job("native::failing_bytes", "report a failing list of N bytes, unshrunk", 500_000),
];

/// The rows of the `large` table.
const BESIDE_PROPTEST: &[Job] = &[
    job("set", "shrink a set to N numbers", 150),
    job("words", "shrink a set to N words", 100),
    job("map", "shrink a map to N entries", 200),
    job("text", "shrink a text to N characters", 2500),
    job("numbers", "shrink 4N to 8N numbers, of which N stay large", 500),
    job("hashed", "shrink N to 2N bytes under a hash", 500),
    job("records", "shrink records to N characters", 2048),
    job("tree", "shrink a tree to N nodes", 40),
    job("patterns", "N passing cases, each with a new regex", 2000),
];

/// The measurement of one job at one size.
struct Timing {
    /// The least CPU time of several runs.
    time: Duration,
    /// What the last run printed after `result: `, for the column `runs / length`. It is empty if
    /// the job prints no such line.
    result: String,
}

/// Prints the `features` table: the time of each job at its size, and at ten times that.
pub fn print(options: &Options) -> Result {
    let program = build()?;
    let table = Table::start("Job", ["N", "ms", "ms at 10N", "growth", "runs / length"]);
    for job in FEATURES.iter().filter(|job| options.wants(job.test)) {
        let small = time(&program, job.test, job.size, options)?;
        let large = time(&program, job.test, 10 * job.size, options)?;
        let growth = format!("{:.1}", large.time.div_duration_f64(small.time));
        table.row(
            job.label,
            [job.size.to_string(), millis(&small), millis(&large), growth, small.result],
        );
    }
    Ok(())
}

/// Prints the `large` table: the time of the same source on our layer and on proptest.
pub fn beside_proptest(options: &Options) -> Result {
    let program = build()?;
    let table =
        Table::start("Job", ["N", "ms", "proptest's", "ratio", "runs / length", "proptest's"]);
    for job in BESIDE_PROPTEST.iter().filter(|job| options.wants(job.test)) {
        let ours = time(&program, &format!("layer::jobs::{}", job.test), job.size, options)?;
        let theirs = time(&program, &format!("original::jobs::{}", job.test), job.size, options)?;
        let ratio = format!("{:.2}", ours.time.div_duration_f64(theirs.time));
        table.row(
            job.label,
            [
                job.size.to_string(),
                millis(&ours),
                millis(&theirs),
                ratio,
                ours.result,
                theirs.result,
            ],
        );
    }
    Ok(())
}

fn millis(timing: &Timing) -> String {
    timing.time.as_millis().to_string()
}

/// Builds the tests in the dev profile, and returns the path of their program.
fn build() -> Result<PathBuf> {
    let arguments =
        "test --test jobs --no-run --no-default-features --features proptest --message-format json";
    let messages = cargo(Path::new(env!("CARGO_MANIFEST_DIR")), arguments)?;
    let messages = messages.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let mut of_jobs = messages.filter(|message| message["target"]["name"] == "jobs");
    Ok(of_jobs
        .find_map(|message| Some(message["executable"].as_str()?.into()))
        .ok_or("cargo built no tests")?)
}

/// Times `test` at this `size`. The option `--seeds` gives the number of runs, which is 3 by
/// default.
fn time(program: &Path, test: &str, size: u64, options: &Options) -> Result<Timing> {
    let mut command = Command::new(program);
    command.args([test, "--exact", "--nocapture"]).env("JOB_SIZE", size.to_string());
    command.env("FORALL_PERSIST", "0").env("RUST_BACKTRACE", "0");
    let mut timing = Timing { time: Duration::MAX, result: String::new() };
    for _ in 0..options.seeds.unwrap_or(3) {
        let (output, time) = system::cpu_time(UsageWho::RUSAGE_CHILDREN, || command.output())?;
        let output = output?;
        let printed = String::from_utf8(output.stdout)?;
        if !output.status.success() || !printed.contains("1 passed") {
            return Err(
                format!("{test} failed:\n{}", String::from_utf8_lossy(&output.stderr)).into()
            );
        }
        let result = printed.lines().find_map(|line| line.strip_prefix("result: "));
        timing =
            Timing { time: timing.time.min(time), result: result.unwrap_or_default().to_owned() };
    }
    Ok(timing)
}
