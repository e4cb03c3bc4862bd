//! Starts one fuzz worker, and passes its events on while it runs.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::Result;
use forall_protocol::fuzz::{CorpusKind, Event, JobFolder, Orders, OtherBlocks, Task};
use forall_protocol::variables::{PERSIST, internal};

use crate::cli::TestLimits;
use crate::testing::listing::{OVERRIDING_VARIABLES, Test};
use crate::testing::process::{Ending, Supervisor};
use crate::testing::runner_shim;
use crate::util::files;

/// The settings that all fuzz workers of a run share.
pub struct Workers<'a> {
    pub supervisor: &'a Supervisor,
    /// The number of workers that may run at once.
    pub jobs: usize,
    pub test_limits: TestLimits,
    /// The folder that has a subfolder with the corpora of each package.
    pub corpus: PathBuf,
    pub corpus_kind: CorpusKind,
}

impl Workers<'_> {
    /// The folder through which the tool talks to the workers of the job with this number.
    pub fn job_folder(&self, job: usize) -> JobFolder {
        JobFolder(self.supervisor.folder().join(format!("job{job}")))
    }

    /// The folder that holds the corpus of each property in the package of `test`.
    pub fn corpus_of(&self, test: &Test) -> PathBuf {
        self.corpus.join(test.invocation.variable("CARGO_PKG_NAME").unwrap_or_default())
    }

    /// The folder in which the workers of a test program write how often each line has run.
    pub fn line_counts_folder(&self, program: &Path) -> PathBuf {
        self.supervisor.folder().join("counts").join(program.file_name().unwrap_or_default())
    }

    /// Runs `test` as a worker with this `task`, and waits for it to end. Workers that run at the same
    /// time need different `job` numbers.
    ///
    /// `on_events` is called at short intervals with the worker's new events, if any. The worker is
    /// killed when it returns `Break`.
    pub fn run(
        &self,
        job: usize,
        test: &Test,
        task: Task,
        other_blocks: OtherBlocks,
        mut on_events: impl FnMut(Vec<Event>) -> ControlFlow<()>,
    ) -> Result<Ending> {
        let folder = self.job_folder(job);
        let temporary = folder.0.join("tmp");
        files::empty_folder(&temporary)?;
        let mut command = test.command(&["--nocapture"]);
        for name in OVERRIDING_VARIABLES {
            command.env_remove(name);
        }
        // A body that prints in every case would fill any disk.
        command.stdout(Stdio::null()).stderr(Stdio::null());
        command.env("TMPDIR", temporary);
        command.env(internal::JOB, &folder.0).env(internal::CORPUS, self.corpus_of(test));
        if task == Task::ListBlocks {
            command.env(runner_shim::PROFILE, "/dev/null").env(PERSIST.name, "0");
        } else {
            let counts = self.line_counts_folder(&test.invocation.program);
            command.env(runner_shim::PROFILE, counts.join("%m"));
        }
        let mut events = folder.give_orders(&Orders {
            task,
            other_blocks,
            test: test.libtest_name().unwrap_or("main").to_owned(),
            case_timeout: self.test_limits.case_timeout(),
            max_mebibytes: self.test_limits.memory.get().into(),
            corpus_kind: self.corpus_kind,
        })?;

        let mut unreadable = None;
        let mut poll = || match events.receive() {
            Ok(events) => on_events(events),
            Err(error) => {
                unreadable = Some(error);
                ControlFlow::Break(())
            }
        };
        let ending = self.supervisor.watch(&mut command, &mut poll)?;
        let _ = poll();
        unreadable.map_or(Ok(ending), |error| Err(error.into()))
    }
}
