//! Starts one fuzz worker, and passes its events on while it runs.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::Stdio;

use anyhow::Result;
use forall_protocol::fuzz::{BlockId, Event, JobFolder, Orders, OtherBlocks, Task};
use forall_protocol::variables::{PERSIST, internal};

use super::confinement::{Confinement, OrdinaryRun};
use super::corpus::Corpus;
use super::samples::Samples;
use crate::cli::TestLimits;
use crate::fuzz::lines::LineReader;
use crate::fuzz::sanitizer::ReplayAdvice;
use crate::testing::listing::{OVERRIDING_VARIABLES, Test};
use crate::testing::process::{Ending, Supervisor};
use crate::testing::runner_shim;
use crate::testing::sandbox::Sandbox;
use crate::util::files;
use crate::util::hash::hash;

/// The settings that all fuzz workers of a run share.
pub struct Workers<'a> {
    pub supervisor: &'a Supervisor,
    /// The number of workers that may run at once.
    pub jobs: usize,
    pub test_limits: TestLimits,
    pub corpus: Corpus,
    pub confinement: Confinement,
    pub extras: Extras<'a>,
}

/// The settings that `fuzz` has and a hunt has not.
#[derive(Default)]
pub struct Extras<'a> {
    /// The reader of the build's line counts.
    pub lines: Option<&'a LineReader<'a>>,
    pub samples: Samples,
    /// The folders of the packages whose literals join the search.
    pub packages: Vec<PathBuf>,
    /// How to replay a failure with the sanitizer, or `None` if the build has none.
    pub replay_advice: Option<ReplayAdvice>,
}

impl Extras<'_> {
    /// The `report` of a failure, with any advice on replaying it.
    pub fn advised(&self, report: String) -> String {
        self.replay_advice.as_ref().map(|advice| advice.add_to(&report)).unwrap_or(report)
    }
}

impl Workers<'_> {
    /// The folder through which the tool talks to the workers of the job with this number.
    pub fn job_folder(&self, job: usize) -> JobFolder {
        JobFolder(self.supervisor.folder().join(format!("job{job}")))
    }

    /// The folder in which the workers of one block of `test` write how often each line has run.
    pub fn line_counts_folder(&self, test: &Test, block: BlockId) -> PathBuf {
        let key = (&test.invocation.program, &test.name, block.test, block.number, block.thread);
        self.supervisor.folder().join("counts").join(format!("{:016x}", hash(key)))
    }

    /// Finds out whether `test` lacks a folder on ordinary inputs, as [`Confinement::grant_needed_folders`] does.
    pub fn grant_needed_folders(&self, job: usize, test: &Test) -> Result<bool> {
        let temporary = self.job_folder(job).0.join("tmp");
        let run = OrdinaryRun {
            test,
            supervisor: self.supervisor,
            test_limits: self.test_limits,
            temporary,
        };
        self.confinement.grant_needed_folders(&run)
    }

    /// Runs `test` as a worker with this `task`, in `sandbox`, and waits for it to end. Workers that run at the same
    /// time need different `job` numbers.
    ///
    /// `on_events` is called at short intervals with the worker's new events, if any. The worker is
    /// killed when it returns `Break`.
    pub fn run(
        &self,
        job: usize,
        test: &Test,
        sandbox: &Sandbox,
        task: Task,
        other_blocks: OtherBlocks,
        mut on_events: impl FnMut(Vec<Event>) -> ControlFlow<()> + Send,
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
        command.env(internal::JOB, &folder.0).env(internal::CORPUS, self.corpus.folder_of(test));
        let counts = task.block().map(|block| self.line_counts_folder(test, block));
        match &counts {
            Some(counts) => {
                files::create_folder(counts)?;
                command.env(runner_shim::PROFILE, counts.join("%m"))
            }
            None => command.env(runner_shim::PROFILE, "/dev/null").env(PERSIST.name, "0"),
        };
        let sandbox = sandbox.with([&folder.0]).with(counts);
        // Later slices find in the corpus whatever the samples have added to it.
        let is_first_slice = matches!(task, Task::Fuzz(_, slice, _) if slice.index == 0);
        let mut events = folder.give_orders(&Orders {
            task,
            other_blocks,
            test: test.libtest_name().unwrap_or("main").to_owned(),
            case_timeout: self.test_limits.timeout,
            max_mebibytes: self.test_limits.memory.get().into(),
            corpus_kind: self.corpus.kind,
            is_sandboxed: self.confinement.is_on(),
            samples: if is_first_slice { self.extras.samples.paths() } else { Vec::new() },
            packages: self
                .extras
                .packages
                .iter()
                .map(|folder| folder.display().to_string())
                .collect(),
        })?;

        let mut unreadable = None;
        let mut poll = || match events.receive() {
            Ok(events) => on_events(events),
            Err(error) => {
                unreadable = Some(error);
                ControlFlow::Break(())
            }
        };
        let ending = sandbox.run(|| self.supervisor.watch(&mut command, &mut poll))?;
        let _ = poll();
        unreadable.map_or(Ok(ending), |error| Err(error.into()))
    }
}
