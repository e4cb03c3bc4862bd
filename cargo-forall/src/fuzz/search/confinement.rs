//! Decides where the test processes of `fuzz` and of a hunt may write.
//!
//! A write that the sandbox refuses may fail a case, which would then be saved as a counterexample. So before
//! a test is fuzzed, it is run on ordinary inputs to see whether it needs any further folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;
use forall_protocol::regressions::FOLDER as REGRESSIONS;
use forall_protocol::variables::{MAX_SHRINK_ITERS, PERSIST, SEED, internal};

use crate::cli::{SandboxOptions, TestLimits};
use crate::testing::listing::{OVERRIDING_VARIABLES, Test};
use crate::testing::outcome::TestName;
use crate::testing::process::{Ending, Limits, Supervisor};
use crate::testing::runner_shim;
use crate::testing::sandbox::Sandbox;
use crate::testing::sandbox::probe::{FolderProbe, Need};
use crate::util::files;
use crate::workspace::project::{Project, folder_of};

/// A test that has run this long on ordinary inputs without failing is taken to lack no folder.
const ORDINARY_RUN_TIMEOUT: Duration = Duration::from_secs(10);

/// The sandbox of each test.
pub struct Confinement {
    /// The sandbox of a test that needs no further folder.
    sandbox: Sandbox,
    /// The root of the user's workspace.
    workspace: PathBuf,
    /// The command whose table of settings a message should name.
    command: &'static str,
    /// The shared temporary folders of each test that needs any.
    granted: Mutex<HashMap<TestName, Vec<PathBuf>>>,
}

impl Confinement {
    /// The confinement of `cargo forall fuzz`, in which the user's workspace is writable, and so are `folders`.
    /// If the system has no sandbox, this warns, and confines nothing.
    pub fn of_fuzz(
        project: &Project,
        options: &SandboxOptions,
        folders: [&Path; 2],
    ) -> Result<Self> {
        let packages = || project.members().iter().map(folder_of);
        // A folder of saved cases may be a link that leads out of the workspace.
        let regressions = packages().map(|package| package.join(REGRESSIONS));
        let mut sandbox = Sandbox::new(options)?
            .with([project.root()])
            .with(packages())
            .with(regressions)
            .with(folders);
        if let Err(reason) = sandbox.ensure_enforced() {
            eprintln!(
                "warning: fuzzed code can change or delete any of your files, as {reason:#}. --no-sandbox accepts that risk"
            );
            sandbox = Sandbox::Off;
        }
        Ok(Self::new(sandbox, project, "fuzz"))
    }

    /// The confinement of a hunt, whose `sandbox` leaves the user's workspace read-only.
    pub fn of_hunt(project: &Project, sandbox: Sandbox) -> Self {
        Self::new(sandbox, project, "mutate")
    }

    fn new(sandbox: Sandbox, project: &Project, command: &'static str) -> Self {
        Self { sandbox, workspace: project.root().to_owned(), command, granted: Mutex::default() }
    }

    /// Whether tests run in a sandbox at all.
    pub fn is_on(&self) -> bool {
        !matches!(self.sandbox, Sandbox::Off)
    }

    pub fn sandbox_of(&self, test: &Test) -> Sandbox {
        self.sandbox.with(self.granted().get(&test.name).into_iter().flatten())
    }

    /// Finds out whether the test of `run` lacks a folder to write to. Returns true if it does, and has that
    /// folder from now on. It is an error if the folder is one that only the user can allow.
    pub fn grant_needed_folders(&self, run: &OrdinaryRun) -> Result<bool> {
        if !self.is_on() || run.passes_in(&self.sandbox)? {
            return Ok(false);
        }
        let name = &run.test.name;
        let mut probe = FolderProbe {
            test: &name.to_string(),
            command: self.command,
            workspace: &self.workspace,
            sandbox: &self.sandbox,
            preapproved: &[],
            passes: &mut |sandbox| run.passes_in(sandbox),
        };
        let Need::Folders { folders, .. } = probe.run()? else { return Ok(false) };
        self.granted().insert(name.clone(), folders);
        Ok(true)
    }

    fn granted(&self) -> MutexGuard<'_, HashMap<TestName, Vec<PathBuf>>> {
        self.granted.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A run of a test on inputs that `cargo test` could give it too, which is therefore safe outside the sandbox.
/// It leaves out saved cases, since a fuzzer may have found them.
pub struct OrdinaryRun<'a> {
    pub test: &'a Test,
    pub supervisor: &'a Supervisor,
    pub test_limits: TestLimits,
    /// The folder to use as the test's `TMPDIR`.
    pub temporary: PathBuf,
}

impl OrdinaryRun<'_> {
    /// Runs the test, on the same cases each time. Returns whether it passed, or was still running at the end.
    fn passes_in(&self, sandbox: &Sandbox) -> Result<bool> {
        files::empty_folder(&self.temporary)?;
        let mut command = self.test.command(&["--nocapture"]);
        for name in OVERRIDING_VARIABLES.into_iter().chain([internal::REPLAYS]) {
            command.env_remove(name);
        }
        if self.test.invocation.variable(SEED.name).is_none() {
            command.env(SEED.name, "1");
        }
        command.env(PERSIST.name, "0").env(MAX_SHRINK_ITERS.name, "0");
        command.env("TMPDIR", &self.temporary).env(runner_shim::PROFILE, "/dev/null");
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let limits =
            Limits { time: Some(ORDINARY_RUN_TIMEOUT), memory: Some(self.test_limits.bytes()) };
        let ending =
            sandbox.with([&self.temporary]).run(|| self.supervisor.run(&mut command, limits))?;
        Ok(ending.is_success() || matches!(ending, Ending::OutOfTime))
    }
}
