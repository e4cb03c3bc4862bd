//! Finds the properties. Only a test that runs can tell which it has, so each is run with its blocks skipped.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::protocol::{Block, Event, Orders, Stint, Task};
use super::workshop::{Test, Workshop};
use crate::build::{Harness, Program};
use crate::process::Ending;
use crate::progress;

/// One outermost block of a test.
pub struct Property {
    pub test: Arc<Test>,
    pub name: String,
    pub block: Block,
    /// Whether its test gets to it only if the blocks before it run.
    pub needs_others: bool,
}

/// What one run of a test showed.
struct Sighting {
    blocks: Vec<(Block, String)>,
    falsified: Vec<Block>,
    ending: Ending,
}

pub fn properties(
    programs: Vec<Program>,
    filter: &str,
    workshop: &Workshop,
) -> Result<Vec<Property>> {
    let mut tests = Vec::new();
    for Program { file, harness } in programs {
        let (names, invocation) = match harness {
            Harness::Libtest(it) => {
                let names = it.tests(workshop.supervisor)?.into_iter();
                (names.filter(|name| name.contains(filter)).map(Some).collect(), Arc::new(it))
            }
            Harness::Whole { name, invocation, .. } if name.contains(filter) => {
                (vec![None], Arc::new(invocation))
            }
            _ => continue,
        };
        let test =
            |name| Arc::new(Test { file: file.clone(), name, invocation: invocation.clone() });
        tests.extend(names.into_iter().map(test));
    }
    let found =
        progress::parallel(workshop.jobs, &tests, |job, test| properties_of(test, job, workshop))?;
    Ok(found.into_iter().flatten().collect())
}

fn properties_of(test: &Arc<Test>, job: usize, workshop: &Workshop) -> Result<Vec<Property>> {
    let mut sighting = look(test, false, job, workshop)?;
    // Such a test looks at what its blocks do: it may count their cases, or expect one to fail.
    let needs_others = !sighting.ending.is_success() && !sighting.blocks.is_empty();
    if needs_others {
        let usual = look(test, true, job, workshop)?;
        if usual.ending.is_success() || usual.blocks.len() >= sighting.blocks.len() {
            sighting = usual;
        }
    }
    let Sighting { mut blocks, falsified, ending } = sighting;
    let label = test.name.as_ref().unwrap_or(&test.file);
    let problem = match ending {
        Ending::OutOfTime => Some(format!(
            "was stopped after {} s, so any later property of it is left out. Raise --timeout to wait",
            patience(workshop).as_secs_f64()
        )),
        _ if ending.is_success() || !falsified.is_empty() => None,
        _ => Some(
            "fails outside a property, so any later one of it is left out. See `cargo test`".into(),
        ),
    };
    problem.inspect(|it| progress::above(|| eprintln!("warning: `{label}` {it}")));
    blocks.retain(|(block, _)| !(ending.is_success() && falsified.contains(block)));
    blocks.sort();
    blocks.dedup();
    let property = |(block @ (_, nth), name): (Block, String)| {
        let name =
            if name == *label || test.name.is_none() { name } else { format!("{label}: {name}") };
        let name = if nth == 1 { name } else { format!("{name} (block {nth})") };
        Property { test: test.clone(), name, block, needs_others }
    };
    Ok(blocks.into_iter().map(property).collect())
}

/// How long a test may take to come to a property.
pub fn patience(workshop: &Workshop) -> Duration {
    (2 * workshop.allowance.time).max(Duration::from_secs(10))
}

fn look(test: &Test, runs_others: bool, job: usize, workshop: &Workshop) -> Result<Sighting> {
    let orders = Orders { task: Task::Survey, block: (0, 0), runs_others, stint: Stint::default() };
    let (mut blocks, mut falsified, start) = (Vec::new(), Vec::new(), Instant::now());
    let ending = workshop.run(job, test, orders, |events| {
        for event in events {
            match event {
                Event::Block(block, name) => blocks.push((block, name)),
                Event::Falsified(block) => falsified.push(block),
                _ => {}
            }
        }
        if start.elapsed() < patience(workshop) {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    })?;
    Ok(Sighting { blocks, falsified, ending })
}
