//! This program in its role as cargo's test runner. Instead of running a test program, it records
//! how cargo would have, so that the tool can later run each test many times without cargo. It also
//! copies each doctest's executable, which rustdoc would delete.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{self, Command, ExitCode, Stdio};
use std::time::SystemTime;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use forall_protocol::libtest;
use forall_protocol::variables::internal;
use serde::{Deserialize, Serialize};

use super::process::{Limits, Supervisor};
use crate::cli::role::Role;

/// The text that the shim prints before a doctest's key, so that the key can be found in rustdoc's
/// output.
pub const MARKER: &str = "forall captured ";

/// The environment variable that tells a program built with line coverage where to write its
/// counts.
pub const PROFILE: &str = "LLVM_PROFILE_FILE";

/// Rustdoc may merge doctests into one program. For each doctest, that program starts the one that
/// this environment variable names.
const MERGED_RUNNER: &str = "RUSTDOC_DOCTEST_BIN_PATH";

/// How cargo or rustdoc would have started a test program.
#[derive(Clone, Serialize, Deserialize)]
pub struct Invocation {
    /// The user's own test runner and its arguments. It is empty if there is none.
    pub runner: Vec<OsString>,
    pub program: PathBuf,
    /// The working directory.
    pub folder: PathBuf,
    /// The whole environment. If a name appears twice, the later value counts.
    pub variables: Vec<(OsString, OsString)>,
}

impl Invocation {
    /// The value of an environment variable for the test, or `None` if it is not set.
    pub fn variable(&self, name: &str) -> Option<&OsStr> {
        self.variables.iter().rfind(|(other, _)| other == name).map(|(_, value)| value.as_os_str())
    }

    /// The command that starts the program with no arguments, and with no standard input.
    pub fn command(&self) -> Command {
        let mut words = self.runner.iter().map(AsRef::as_ref).chain([self.program.as_os_str()]);
        let mut command = Command::new(words.next().unwrap_or_default());
        command.args(words).current_dir(&self.folder).env_clear().envs(self.variables.clone());
        command.stdin(Stdio::null());
        command
    }

    /// The names of the tests that the program, which must use libtest, would run if given these
    /// `arguments`.
    pub fn tests(&self, arguments: &[String], supervisor: &Supervisor) -> Result<BTreeSet<String>> {
        let names = |more: &[&str]| {
            let mut command = self.command();
            let log = supervisor.folder().join("answer");
            command.args([libtest::LIST, "--format=terse"]).args(arguments).args(more);
            command.env(PROFILE, "/dev/null");
            let ending = supervisor.run_logged(&mut command, &log, Limits::default())?;
            let answer = fs::read(log)?;
            let program = self.program.display();
            let answer = String::from_utf8_lossy(&answer);
            ensure!(ending.is_success(), "{program} cannot list its tests\n\n{answer}");
            Ok(BTreeSet::from_iter(libtest::listed_tests(&answer).map(str::to_owned)))
        };
        if forall_protocol::libtest::runs_ignored_tests(arguments) {
            return names(&[]);
        }
        // `--list` includes the ignored tests, which would not run.
        Ok(&names(&[])? - &names(&["--ignored"])?)
    }
}

/// The entry point of [`Role::RunnerShim`]. It fails on purpose for a doctest, so that rustdoc
/// shows its output.
pub fn run() -> Result<ExitCode> {
    let folder =
        &PathBuf::from(env::var_os(internal::KEEP).context("only cargo forall starts this")?);
    let key = format!("{}-{}", SystemTime::UNIX_EPOCH.elapsed()?.as_nanos(), process::id());
    let given = env::var_os(internal::MERGED).or_else(|| env::args_os().nth(1));
    let mut program = PathBuf::from(given.context("no program to record")?);
    let is_doctest = program.ends_with("rust_out");
    let is_merged = is_doctest && is_merged(&program)?;
    if is_doctest && !program.starts_with(folder) {
        let copy = folder.join(&key).join("rust_out");
        fs::create_dir(folder.join(&key))?;
        fs::copy(&program, &copy)?;
        program = copy;
    }
    if is_merged {
        // The merged program is to call the shim again, once for each of its doctests.
        let mut merged = Command::new(&program);
        return Err(merged
            .env(MERGED_RUNNER, Role::RunnerShim.name())
            .env(internal::MERGED, &program)
            .exec()
            .into());
    }
    let variables = env::vars_os().filter(|(name, _)| name != internal::MERGED).collect();
    let invocation =
        Invocation { runner: Vec::new(), program, folder: env::current_dir()?, variables };
    fs::write(folder.join(format!("{key}.json")), serde_json::to_vec(&invocation)?)?;
    if is_doctest {
        eprintln!("{MARKER}{key}");
    }
    Ok(if is_doctest { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// Whether a doctest's executable holds merged doctests. Rustdoc does not say so, but it leaves the
/// source of a merged program beside the executable.
fn is_merged(doctest: &Path) -> Result<bool> {
    let mut files = fs::read_dir(doctest.with_file_name(""))?.flatten();
    Ok(files.any(|file| file.file_name().to_string_lossy().starts_with("doctest_runner_")))
}

/// Reads the invocations that the shim recorded in `folder`, by their keys, which sort by the time
/// of capture.
pub fn read_captured(folder: &Path) -> Result<BTreeMap<String, Invocation>> {
    let mut captured = BTreeMap::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if let Some(key) = entry.file_name().to_string_lossy().strip_suffix(".json") {
            captured.insert(key.to_owned(), serde_json::from_slice(&fs::read(entry.path())?)?);
        }
    }
    Ok(captured)
}
