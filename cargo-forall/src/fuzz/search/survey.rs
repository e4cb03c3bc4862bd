//! Finds the properties in a list of tests.
//!
//! Only running a test shows which `forall!` blocks it has. Each test is first run with its blocks
//! skipped. If it has any, it is also run as usual, to see which of them are meant to fail.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::Result;
use forall_protocol::fuzz::{BlockId, Event, OtherBlocks, Task};

use super::worker::Workers;
use crate::report::fuzzing::{FuzzedProperty, State};
use crate::testing::listing::Test;
use crate::testing::process::Ending;
use crate::testing::sandbox::Sandbox;
use crate::util::{hash, progress};

/// The time limit of the usual run of a test, in which its blocks are not skipped.
const USUAL_RUN_TIMEOUT: Duration = Duration::from_secs(10);
/// The exit code of a test program in which a test has panicked.
const PANIC_EXIT_CODE: i32 = 101;

/// A `#[property]` or an outermost `forall!` block that can be fuzzed.
pub struct Property {
    pub test: Test,
    /// The name under which reports show the property.
    pub name: String,
    pub block: BlockId,
    /// The fingerprint of the test's program.
    pub build: u32,
    /// What to do with the test's earlier blocks. They are skipped if running them keeps the test from
    /// reaching this one.
    pub other_blocks: OtherBlocks,
    /// The report of the property's failure in the usual run of its test, if it failed there.
    pub failure: Option<String>,
}

/// The properties of a list of tests.
#[derive(Default)]
pub struct Survey {
    pub properties: Vec<Property>,
    /// The tests that may have further properties, each with the reason why it could not be run to its end.
    pub gaps: Vec<FuzzedProperty>,
}

/// The blocks that one run of a test has reported.
struct BlockList {
    /// The name of each block that the test reached.
    reached: BTreeMap<BlockId, String>,
    /// The report of each block that failed.
    failed: BTreeMap<BlockId, String>,
    ending: Ending,
}

/// Runs `tests` to find their properties.
pub fn find_properties(tests: &[Test], workers: &Workers) -> Result<Survey> {
    let mut builds = BTreeMap::new();
    for program in tests.iter().map(|test| &test.invocation.program) {
        if !builds.contains_key(program) {
            builds.insert(program, hash::of_file(program)? as u32);
        }
    }
    let survey =
        |job, test: &Test| survey_confined(test, builds[&test.invocation.program], job, workers);
    let mut all = Survey::default();
    for survey in progress::parallel(workers.jobs, tests, survey)? {
        all.properties.extend(survey.properties);
        all.gaps.extend(survey.gaps);
    }
    Ok(all)
}

/// Finds the properties of one test, and makes sure that the sandbox does not keep them from passing.
fn survey_confined(test: &Test, build: u32, job: usize, workers: &Workers) -> Result<Survey> {
    let survey = survey_test(test, build, job, workers)?;
    if survey.properties.is_empty() {
        if survey.gaps.is_empty() || !workers.confinement.is_on() {
            return Ok(survey);
        }
        // A test that has no property needs no folder, since it is not run again.
        let unconfined = list_blocks(test, &Sandbox::Off, OtherBlocks::Skip, job, workers)?;
        if unconfined.reached.is_empty() && unconfined.ending.is_success() {
            return Ok(Survey::default());
        }
    }
    if workers.grant_needed_folders(job, test)? {
        survey_test(test, build, job, workers)
    } else {
        Ok(survey)
    }
}

fn survey_test(test: &Test, build: u32, job: usize, workers: &Workers) -> Result<Survey> {
    let sandbox = &workers.confinement.sandbox_of(test);
    let BlockList { reached: mut blocks, ending, .. } =
        list_blocks(test, sandbox, OtherBlocks::Skip, job, workers)?;
    let mut usual = if blocks.is_empty() {
        BlockList { reached: BTreeMap::new(), failed: BTreeMap::new(), ending }
    } else {
        list_blocks(test, sandbox, OtherBlocks::Run, job, workers)?
    };
    if usual.ending.is_success() {
        // A block that fails in a test that passes is meant to fail.
        usual.reached.retain(|block, _| !usual.failed.contains_key(block));
        blocks.clear();
    }
    blocks.extend(usual.reached.clone());

    let label = test.libtest_name().unwrap_or(&test.name.file);
    // A crash or hang in the usual run is no gap, since fuzzing that block will report it.
    let has_panicked =
        matches!(usual.ending, Ending::Exited(status) if status.code() == Some(PANIC_EXIT_CODE));
    let problem = match ending {
        _ if usual.ending.is_success() || !usual.failed.is_empty() => None,
        _ if ending.is_success() && !has_panicked => None,
        Ending::OutOfTime => Some(format!(
            "was stopped after {} s. Raise --timeout to wait",
            startup_timeout(workers).as_secs()
        )),
        _ => Some("fails outside a property. `cargo test` shows how".to_owned()),
    };
    let gap = problem.map(|problem| FuzzedProperty {
        name: label.to_owned(),
        file: test.name.file.clone(),
        state: State::Unsearched(format!(
            "Test `{label}` may have a property that was not searched, as it {problem}"
        )),
        ..FuzzedProperty::default()
    });

    let property = |(block, name): (BlockId, String)| {
        let is_own_name = name == label || test.libtest_name().is_none();
        let mut name = if is_own_name { name } else { format!("{label}: {name}") };
        for (word, nth) in [("block", block.number), ("thread", block.thread + 1)] {
            if nth > 1 {
                name += &format!(" ({word} {nth})");
            }
        }
        let other_blocks =
            if usual.reached.contains_key(&block) { OtherBlocks::Run } else { OtherBlocks::Skip };
        Property {
            test: test.clone(),
            name,
            block,
            build,
            other_blocks,
            failure: usual.failed.remove(&block),
        }
    };
    Ok(Survey { gaps: Vec::from_iter(gap), properties: blocks.into_iter().map(property).collect() })
}

/// How long a test may take to reach its properties.
pub fn startup_timeout(workers: &Workers) -> Duration {
    (2 * workers.test_limits.timeout.unwrap_or_default()).max(Duration::from_secs(60))
}

fn list_blocks(
    test: &Test,
    sandbox: &Sandbox,
    blocks: OtherBlocks,
    job: usize,
    workers: &Workers,
) -> Result<BlockList> {
    let mut reached = BTreeMap::new();
    let mut failed = BTreeMap::new();
    let start = Instant::now();
    let limit = match blocks {
        OtherBlocks::Run => USUAL_RUN_TIMEOUT,
        OtherBlocks::Skip => startup_timeout(workers),
    };
    let ending = workers.run(job, test, sandbox, Task::ListBlocks, blocks, |events| {
        for event in events {
            if let Event::BlockReached(block, name) = event {
                reached.insert(block, name);
            } else if let Event::BlockFailed(block, report) = event {
                failed.insert(block, report);
            }
        }
        if start.elapsed() < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    Ok(BlockList { reached, failed, ending })
}
