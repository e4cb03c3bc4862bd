//! The mode of a test that `cargo forall fuzz` has started as a fuzz worker. Only the tool's
//! instrumented build compiles this module.
//!
//! The tool's orders name one block and a task, as `forall_protocol::fuzz` describes. [`action`] says
//! what each block of the test does about them, and [`work`] carries out the task.

mod example_lines;
mod failure_lines;
mod guarded;
mod job;
mod last_input;
mod time_limits;
mod time_slice;
mod watchdog;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use forall_protocol::fuzz::{BlockId, Event, OtherBlocks, Task, TimeSlice};

use super::block::Block;
use super::crash::{self, Certainty, Crash};
use crate::engine::case::coverage::Coverage;
use crate::engine::execute::InProcess;
use crate::engine::execute::isolate::{ChildTarget, Isolated};
use crate::engine::search::Plan;
use crate::engine::search::explore::guided::Hints;
use crate::entry::dictionary::{self, wide::WideLiterals};
use crate::entry::env::Environment;
use crate::entry::property::Expectation;
use crate::entry::runner::{DEFAULT_CASES, fresh_seed};
use crate::entry::test_block::TestBlock;
use crate::generate::Rng;
use crate::report::{Failure, FailureKind, Origin, Report};
use guarded::GuardedExecutor;
pub(super) use job::Job;
use last_input::LastInput;
use time_limits::TimeLimit;

/// Set once this process has begun its task. The test then continues with its later blocks skipped,
/// so that it still cleans up after itself.
static HAS_WORKED: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// The block that this thread reached last.
    static CURRENT_BLOCK: Cell<BlockId> = Cell::default();
}

/// What a `forall!` block does when a fuzz worker reaches it, as the worker's `Orders` determine.
pub(super) enum Action {
    /// The orders name this block, so it carries out their task.
    Work(&'static Job),
    Skip,
    /// The block runs as it would without any orders.
    RunAsUsual,
}

/// Decides what the block that begins now is to do. When the task is to list blocks, this also
/// reports the block to the tool.
pub(super) fn action(block: &Block<'_>) -> Action {
    let Some(job) = Job::current() else { return Action::RunAsUsual };
    let task = &job.orders.task;
    let id = identify(&block.test);
    let is_named = task.block() == Some(id);
    if block.test.child_target().given_block().is_some() {
        return action_in_child(job, id);
    }
    if is_named {
        return Action::Work(job);
    }
    if block.property.expectation != Expectation::Pass && block.property.is_function {
        return Action::RunAsUsual;
    }
    if *task == Task::ListBlocks {
        job.send(Event::BlockReached(id, block.test.name.clone()));
    }
    if job.orders.other_blocks == OtherBlocks::Skip
        || HAS_WORKED.load(Relaxed)
        || block.is_whole_test()
    {
        return Action::Skip;
    }
    watchdog::start(job);
    Action::RunAsUsual
}

/// Decides for a child process that a worker has started to run cases in isolation.
fn action_in_child(job: &'static Job, id: BlockId) -> Action {
    match job.orders.task {
        Task::Fuzz(named, ..) | Task::ReproduceCrash(named, _) if named == id => {
            watchdog::start(job);
            Action::RunAsUsual
        }
        // The same block on another thread must not answer the worker's requests.
        Task::ReproduceCrash(named, _) if (BlockId { thread: id.thread, ..named }) == id => {
            Action::Skip
        }
        _ => Action::RunAsUsual,
    }
}

/// Gives the block that begins now its ID, which tells it from the same block on other threads.
fn identify(test: &TestBlock) -> BlockId {
    static THREADS: Mutex<BTreeMap<(u32, u64), u64>> = Mutex::new(BTreeMap::new());
    let mut threads = THREADS.lock().unwrap_or_else(PoisonError::into_inner);
    let earlier_threads = threads.entry((test.hash(), test.block)).or_default();
    let id = BlockId { test: test.hash(), number: test.block, thread: *earlier_threads };
    *earlier_threads += 1;
    CURRENT_BLOCK.set(id);
    id
}

/// Carries out the job's task on `block`, and sends the result to the tool.
pub(super) fn work(job: &'static Job, block: &Block<'_>, executor: InProcess<'_>) {
    HAS_WORKED.store(true, Relaxed);
    job.send(Event::Started);
    let report = match &job.orders.task {
        Task::Fuzz(id, slice, build) => fuzz(job, block, executor, *id, *slice, *build),
        Task::ReproduceCrash(_, reason) => reproduce_crash(job, block, executor, reason.clone()),
        Task::ListBlocks => return,
    };
    send_result(job, block, report.unwrap_or_else(Report::misuse));
}

fn fuzz(
    job: &'static Job,
    block: &Block<'_>,
    executor: InProcess<'_>,
    id: BlockId,
    slice: TimeSlice,
    build: u32,
) -> Result<Report, String> {
    let plan = plan(job, block, &Environment::read()?, slice.index);

    watchdog::check_initial_memory(job)?;
    watchdog::start(job);
    drop(executor.case.signal::<Coverage>());

    let limit = time_limit(job, block);
    let executor = GuardedExecutor::new(executor, job, limit, block.property.isolates())?;
    if plan.examples > 0 {
        executor.discount_examples();
    }
    let folders = block.test.corpus_folders(&job.corpus, id.thread);
    time_slice::run(executor, plan, slice, hints(job, block, slice), &folders, build)
}

/// The literals of the property's own package, and of the others that the orders name.
fn hints(job: &Job, block: &Block<'_>, slice: TimeSlice) -> Hints {
    let others =
        job.orders.packages.iter().map(PathBuf::from).filter(|folder| *folder != block.test.root);
    let packages =
        Vec::from_iter([dictionary::original(&block.test.root)].into_iter().chain(others));
    let (dictionary, inputs) = WideLiterals::of(&packages);
    Hints {
        dictionary: Box::leak(Box::new(dictionary.joined(block.dictionary()))),
        inputs,
        tries_each_input: slice.index == 0,
    }
}

fn time_limit(job: &Job, block: &Block<'_>) -> TimeLimit {
    match (block.property.timeout, job.orders.case_timeout) {
        (Some(limit), _) => TimeLimit::Property(limit),
        (None, Some(limit)) => TimeLimit::Tool(limit),
        (None, None) => TimeLimit::Default,
    }
}

fn reproduce_crash(
    job: &Job,
    block: &Block<'_>,
    executor: InProcess<'_>,
    reason: Option<String>,
) -> Result<Report, String> {
    let plan = plan(job, block, &Environment::read()?, 0);
    let last_input = LastInput::open(job)?;
    let request = last_input.request().ok_or("its process ended before its first case")?;
    let target = ChildTarget { test: job.orders.test.clone(), ..block.test.child_target() };
    let limit = time_limit(job, block);
    let allowance = limit.allowance_for(last_input.setup());
    let isolated = Isolated::new(target, Some(limit.of_case() + allowance));
    let candidate_timeout = Some(limit.of_candidate() + allowance);
    let certainty = reason.map_or(Certainty::ExceededLimit, Certainty::Crashed);
    let mut report = crash::reproduce(
        isolated,
        executor,
        plan,
        Crash { request, earlier: Vec::new(), certainty, candidate_timeout },
    );
    let may_be_limit = report.failure().is_some_and(|failure| failure.mode.may_come_from_a_limit());
    if may_be_limit && !block.property.isolates() {
        report.warn("if the case is only slow or large, delete its saved line, and raise --timeout or --memory".to_owned());
    }
    Ok(report)
}

/// The plan of a worker's run. Each of a block's time slices gets a seed of its own.
fn plan(job: &Job, block: &Block<'_>, environment: &Environment, slice_index: u64) -> Plan {
    let mut plan = block.plan(environment);
    plan.triage.is_sandboxed = job.orders.is_sandboxed;
    let seed = Rng::new(environment.seed.unwrap_or_else(fresh_seed), slice_index).bits();
    // Sizes should grow as in a default run, and the shares of `cover!` mean nothing in a guided search.
    Plan { seed, cases: DEFAULT_CASES, covers: &[], ..plan }
}

fn send_result(job: &Job, block: &Block<'_>, mut report: Report) {
    block.label(&mut report);
    let is_unsaved = |failure: &Failure| {
        failure.saved_to.is_none()
            && matches!(failure.origin, Origin::Generated(_) | Origin::Sample(_))
            && failure.kind != FailureKind::Misuse
    };
    if report.failure().is_some_and(is_unsaved) {
        report.warn(
            "this failure is not saved, so a plain `cargo test` will not replay it".to_owned(),
        );
    }
    report.classes = Default::default();
    match report.failure().map(Failure::kind) {
        None => {
            report.warnings().for_each(|warning| job.send(Event::Warning(warning)));
            job.send(Event::Passed);
        }
        Some(FailureKind::Misuse) => job.send(Event::CouldNotRun(report.to_string())),
        Some(_) => job.send(Event::Failed(report.to_string())),
    }
}

/// Tells the tool if a block that ran as usual has failed. Should its test still pass, the tool takes
/// the block to be meant to fail, and does not fuzz it.
pub(super) fn note_usual_run(report: &Report) {
    if let Some(job) = Job::current().filter(|_| !report.passed()) {
        job.send(Event::BlockFailed(CURRENT_BLOCK.get(), report.to_string()));
    }
}
