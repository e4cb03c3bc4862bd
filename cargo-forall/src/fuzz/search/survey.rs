//! Finds the properties. Only a test that runs can tell which it has, so each is run with its blocks skipped,
//! and if it has any, as usual too.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::protocol::{Block, Event, Orders, Stint, Task};
use super::worker::Workshop;
use crate::report::fuzzing::{FuzzedProperty, State};
use crate::testing::listing::Test;
use crate::testing::process::Ending;
use crate::util::progress;

/// One outermost block of a test.
pub struct Property {
    pub test: Test,
    pub name: String,
    pub block: Block,
    /// Whether its test gets to it when the blocks before it run.
    pub follows_others: bool,
    /// The report of the usual run, if that has found a failure.
    pub failure: Option<String>,
}

#[derive(Default)]
pub struct Survey {
    pub properties: Vec<Property>,
    /// The tests that may have more, with the reason why we cannot tell.
    pub gaps: Vec<FuzzedProperty>,
}

/// What one run of a test showed: the name of each block, and the report of each that failed.
struct Sighting {
    blocks: BTreeMap<Block, String>,
    falsified: BTreeMap<Block, String>,
    ending: Ending,
}

/// How long a test may run with its blocks.
const USUAL: Duration = Duration::from_secs(10);
/// What a test program exits with after a panic.
const PANICKED: i32 = 101;

pub fn properties(tests: &[Test], workshop: &Workshop) -> Result<Survey> {
    let mut all = Survey::default();
    for one in progress::parallel(workshop.jobs, tests, |job, test| survey(test, job, workshop))? {
        all.properties.extend(one.properties);
        all.gaps.extend(one.gaps);
    }
    Ok(all)
}

fn survey(test: &Test, job: usize, workshop: &Workshop) -> Result<Survey> {
    let Sighting { mut blocks, ending, .. } = look(test, false, job, workshop)?;
    let mut usual = match blocks.is_empty() {
        true => Sighting { blocks: BTreeMap::new(), falsified: BTreeMap::new(), ending },
        false => look(test, true, job, workshop)?,
    };
    if usual.ending.is_success() {
        // What fails in a test that passes is meant to.
        usual.blocks.retain(|block, _| !usual.falsified.contains_key(block));
        blocks.clear();
    }
    blocks.extend(usual.blocks.clone());
    let label = test.libtest_name().unwrap_or(&test.name.file);
    // If the usual run has crashed or hung, the search of that block will tell.
    let has_panicked = matches!(usual.ending, Ending::Exited(it) if it.code() == Some(PANICKED));
    let problem = match ending {
        _ if usual.ending.is_success() || !usual.falsified.is_empty() => None,
        _ if ending.is_success() && !has_panicked => None,
        Ending::OutOfTime => Some(format!(
            "was stopped after {} s. Raise --timeout to wait",
            patience(workshop).as_secs()
        )),
        _ => Some("fails outside a property. `cargo test` shows how".to_owned()),
    };
    let gap = |problem| FuzzedProperty {
        name: label.to_owned(),
        file: test.name.file.clone(),
        state: State::Unsearched(format!(
            "Test `{label}` may have a property that was not searched, as it {problem}"
        )),
        ..FuzzedProperty::default()
    };
    let property = |(block, name): (Block, String)| {
        let mut name = if name == label || test.libtest_name().is_none() {
            name
        } else {
            format!("{label}: {name}")
        };
        for (word, nth) in [("block", block.number), ("thread", block.twins + 1)] {
            name.extend((nth > 1).then(|| format!(" ({word} {nth})")));
        }
        let follows_others = usual.blocks.contains_key(&block);
        let failure = usual.falsified.remove(&block);
        Property { test: test.clone(), name, block, follows_others, failure }
    };
    Ok(Survey {
        gaps: Vec::from_iter(problem.map(gap)),
        properties: blocks.into_iter().map(property).collect(),
    })
}

/// How long a test may take to come to a property.
pub fn patience(workshop: &Workshop) -> Duration {
    (2 * workshop.test_limits.case_timeout()).max(Duration::from_secs(60))
}

fn look(test: &Test, runs_others: bool, job: usize, workshop: &Workshop) -> Result<Sighting> {
    let orders = Orders {
        task: Task::Survey,
        block: Block::default(),
        runs_others,
        stint: Stint::default(),
    };
    let mut blocks = BTreeMap::new();
    let mut falsified = BTreeMap::new();
    let start = Instant::now();
    let limit = if runs_others { USUAL } else { patience(workshop) };
    let ending = workshop.run(job, test, orders, |events| {
        for event in events {
            match event {
                Event::Block(block, name) => drop(blocks.insert(block, name)),
                Event::Falsified(block, report) => drop(falsified.insert(block, report)),
                _ => {}
            }
        }
        if start.elapsed() < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    Ok(Sighting { blocks, falsified, ending })
}
