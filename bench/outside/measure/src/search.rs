//! Runs one fuzzer on one subject for a number of CPU seconds. `subjects/src/log.rs` counts those
//! seconds, and logs the failures.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, thread};

use tempfile::TempDir;

use crate::record::Record;
use crate::subject::Subject;
use crate::{Result, corpus, libfuzzer};

/// A fuzzer that dies is started again on its corpus, until it has had this many starts.
const MAX_STARTS: u64 = 8;
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// The stack of a test's thread, made as large as that of the main thread, on which libFuzzer runs.
const STACK_BYTES: &str = "8388608";
/// What either fuzzer prints when its process dies, and the name under which that counts as a place.
const DEATHS: [(&str, &str); 6] = [
    ("overflowed its stack", "stack"),
    ("SIGSEGV", "stack"),
    ("memory allocation of", "memory"),
    ("out-of-memory", "memory"),
    ("runaway memory", "memory"),
    ("held over", "memory"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Fuzzer {
    Forall,
    LibFuzzerPlain,
    /// libFuzzer with `-use_value_profile=1`.
    ValueProfile,
}

impl Fuzzer {
    pub const ALL: [Self; 3] = [Self::Forall, Self::LibFuzzerPlain, Self::ValueProfile];

    pub fn name(self) -> &'static str {
        match self {
            Self::Forall => "forall",
            Self::LibFuzzerPlain => "libfuzzer",
            Self::ValueProfile => "value-profile",
        }
    }
}

/// The settings of a search.
pub struct Search {
    pub fuzzer: Fuzzer,
    /// The path of `cargo-forall`.
    pub tool: PathBuf,
    pub has_samples: bool,
    pub seed: u64,
    pub seconds: f64,
}

impl Search {
    /// Searches, and returns the edges and the places of failure that were found.
    pub fn run(&self, subject: &Subject) -> Result<Record> {
        let target = libfuzzer::build(subject)?;
        let temporary = self.search(subject, &target)?;
        let folder = temporary.path();
        let plain = folder.join("plain");
        if self.fuzzer == Fuzzer::Forall {
            corpus::export(&folder.join("corpus"), &plain)?;
        }
        // libFuzzer's target has an edge of its own for bytes that are not UTF-8, which no `String` can take.
        if subject.takes_text {
            fs::write(plain.join("not-text"), [0xFF])?;
        }
        let samples = if self.has_samples { "+samples" } else { "" };
        Ok(Record {
            setup: format!("{}{samples}", self.fuzzer.name()),
            subject: subject.name.to_owned(),
            seed: self.seed,
            edges: libfuzzer::edges(&target, &plain)?,
            places: self.places(folder)?,
        })
    }

    /// Searches, and returns the number of cases for each CPU second.
    pub fn rate(&self, subject: &Subject) -> Result<f64> {
        let folder = self.search(subject, &libfuzzer::build(subject)?)?;
        Ok(logged(folder.path(), "cases") / spent(folder.path()).min(self.seconds))
    }

    /// Runs the fuzzer, and returns the folder of its log and corpus. `target` is libFuzzer's program.
    fn search(&self, subject: &Subject, target: &Path) -> Result<TempDir> {
        let temporary = tempfile::tempdir()?;
        let folder = temporary.path();
        fs::create_dir(folder.join("plain"))?;
        for start in 0..MAX_STARTS {
            let seed = self.seed + 1000 * start;
            let mut command = match self.fuzzer {
                Fuzzer::Forall => self.forall(subject, folder, seed)?,
                _ => self.libfuzzer(subject, target, folder, seed)?,
            };
            if self.spends_its_time(&mut command, folder)? {
                break;
            }
        }
        Ok(temporary)
    }

    fn forall(&self, subject: &Subject, folder: &Path, seed: u64) -> Result<Command> {
        let mut command = Command::new(&self.tool);
        command.args(["fuzz", "--jobs=1", "-p", "subjects", "--features", subject.name]);
        command.args(["--instrument", subject.instrumented]).arg("-o").arg(folder);
        command.arg("--corpus").arg(folder.join("corpus")).arg("--writable").arg(folder);
        if self.has_samples {
            command.arg("--samples").arg(samples(subject)?);
        }
        command.env("FORALL_SEED", seed.to_string()).env("FORALL_PERSIST", "0");
        command.env("FORALL_MAX_SHRINK_ITERS", "0").env("RUST_MIN_STACK", STACK_BYTES);
        Ok(command)
    }

    fn libfuzzer(
        &self,
        subject: &Subject,
        target: &Path,
        folder: &Path,
        seed: u64,
    ) -> Result<Command> {
        let mut command = Command::new(target);
        let uses_value_profile = u8::from(self.fuzzer == Fuzzer::ValueProfile);
        command.args([format!("-seed={seed}"), format!("-use_value_profile={uses_value_profile}")]);
        command.current_dir(folder).arg("plain");
        if self.has_samples {
            for sample in fs::read_dir(samples(subject)?)? {
                let sample = sample?;
                fs::copy(sample.path(), folder.join("plain").join(sample.file_name()))?;
            }
        }
        Ok(command)
    }

    /// Runs a fuzzer. Returns true if it lasted until the search's time was spent, and false if it died.
    fn spends_its_time(&self, command: &mut Command, folder: &Path) -> Result<bool> {
        let output = File::create(folder.join("output"))?;
        command.env("OUTSIDE_LOG", folder).env("OUTSIDE_SECONDS", self.seconds.to_string());
        command.env_remove("RUST_BACKTRACE").stdout(output.try_clone()?).stderr(output);
        let mut fuzzer = command.spawn()?;
        let status = loop {
            if let Some(status) = fuzzer.try_wait()? {
                break status;
            }
            if spent(folder) >= self.seconds {
                Command::new("kill").args(["-INT", &fuzzer.id().to_string()]).status()?;
                fuzzer.wait()?;
                return Ok(true);
            }
            thread::sleep(POLL_INTERVAL);
        };
        let output = fs::read(folder.join("output"))?;
        let output = format!("{}\n{status}", String::from_utf8_lossy(&output));
        if !folder.join("spent").exists() {
            return Err(format!("the fuzzer ran no case:\n{output}").into());
        }
        if let Some((_, place)) = DEATHS.iter().find(|(sign, _)| output.contains(sign)) {
            let mut places =
                File::options().create(true).append(true).open(folder.join("places"))?;
            writeln!(places, "{} {place}", spent(folder))?;
        }
        fs::write(folder.join("died"), "")?;
        Ok(false)
    }

    /// The places that failed in time, each with the time of its first failure.
    fn places(&self, folder: &Path) -> Result<BTreeMap<String, f64>> {
        let mut places = BTreeMap::new();
        for line in fs::read_to_string(folder.join("places")).unwrap_or_default().lines() {
            let (seconds, path) = line.split_once(' ').ok_or("a place has no time")?;
            let seconds = seconds.parse()?;
            if seconds <= self.seconds {
                places.entry(short_path(path).to_owned()).or_insert(seconds);
            }
        }
        Ok(places)
    }
}

fn samples(subject: &Subject) -> Result<PathBuf> {
    Ok(env::current_dir()?.join("samples").join(subject.name))
}

/// The CPU seconds that the search which logs to `folder` has spent so far.
fn spent(folder: &Path) -> f64 {
    logged(folder, "spent")
}

/// The number in the file `name` of a search's log, or 0 if there is none yet.
fn logged(folder: &Path, name: &str) -> f64 {
    fs::read_to_string(folder.join(name)).unwrap_or_default().trim().parse().unwrap_or(0.0)
}

/// The end of a source file's path, from the folder of its crate on.
fn short_path(path: &str) -> &str {
    let crate_folder = path.rsplit_once("/src/").map_or("", |(folder, _)| folder);
    &path[crate_folder.rfind('/').map_or(0, |slash| slash + 1)..]
}
