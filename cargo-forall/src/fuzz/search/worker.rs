//! One turn of a search: a test that runs as a worker, in a process of its own.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::Result;

use super::protocol::{Event, Orders, Task};
use crate::cli::TestLimits;
use crate::report::fuzzing::State;
use crate::testing::listing::{OVERRIDING_VARIABLES, Test};
use crate::testing::process::{Ending, Supervisor};
use crate::testing::runner_shim;
use crate::util::files;

/// What a hunt adds to a search. A `job` is given by its folder, and a property by its `row`.
pub trait Rider: Sync {
    fn prepare(&self, _job: &Path, _: Task, _: &mut Command) -> Result<()> {
        Ok(())
    }

    fn hear(&self, _job: &Path, _row: usize, _: &Event) {}

    /// What a turn that has ended so means for its property.
    fn review(&self, _job: &Path, _row: usize, state: State) -> Result<State> {
        Ok(state)
    }

    /// How much time a property deserves beside the others. The usual is 1.
    fn worth(&self, _row: usize) -> f64 {
        1.0
    }

    fn is_content(&self) -> bool {
        false
    }
}

impl Rider for () {}

#[derive(Clone)]
pub struct Workshop<'a> {
    pub supervisor: &'a Supervisor,
    pub jobs: usize,
    pub test_limits: TestLimits,
    pub corpus: PathBuf,
    pub rider: &'a dyn Rider,
}

impl Workshop<'_> {
    pub fn folder(&self, job: usize) -> PathBuf {
        self.supervisor.folder().join(format!("job{job}"))
    }

    /// Where the searches of a test program add up how often each line ran.
    pub fn counts(&self, program: &Path) -> PathBuf {
        self.supervisor.folder().join("counts").join(program.file_name().unwrap_or_default())
    }

    /// Gives `hear` what is new, again and again, and ends the process if that breaks. No two runs at one
    /// time may have the same `job`.
    pub fn run(
        &self,
        job: usize,
        test: &Test,
        orders: Orders,
        mut hear: impl FnMut(Vec<Event>) -> ControlFlow<()>,
    ) -> Result<Ending> {
        let folder = self.folder(job);
        let invocation = &test.invocation;
        files::empty_folder(&folder.join("tmp"))?;
        let mut command = test.command(&["--nocapture"]);
        OVERRIDING_VARIABLES.iter().for_each(|name| _ = command.env_remove(name));
        // A body that prints would fill any disk.
        command.stdout(Stdio::null()).stderr(Stdio::null());
        command.env("TMPDIR", folder.join("tmp"));
        match orders.task {
            Task::Survey => {
                command.env(runner_shim::PROFILE, "/dev/null").env("FORALL_PERSIST", "0")
            }
            Task::Search | Task::Autopsy | Task::Witness => {
                command.env(runner_shim::PROFILE, self.counts(&invocation.program).join("%m"))
            }
        };
        let package = invocation.variables.iter().find(|(name, _)| name == "CARGO_PKG_NAME");
        let corpus = self.corpus.join(package.map_or("".as_ref(), |(_, name)| name.as_os_str()));
        let name = test.libtest_name().unwrap_or("main");
        let mut events = orders.give(&mut command, name, self.test_limits, &folder, &corpus)?;
        self.rider.prepare(&folder, orders.task, &mut command)?;
        let ending = self.supervisor.watch(&mut command, || hear(events.news()))?;
        let _ = hear(events.news());
        Ok(ending)
    }
}
