//! The smallest case on which a mutant that has escaped differs.

use std::ops::ControlFlow;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::chase::SWITCH;
use crate::fuzz::search::protocol::{Event, Orders, Stint, Task};
use crate::fuzz::search::survey::Property;
use crate::fuzz::search::worker::{Rider, Workshop};
use crate::report::results::Evidence;
use crate::testing::switch::Setting;

/// How long it may take to come to such a case, which the corpus has, and to do it all.
const SEARCH: Duration = Duration::from_secs(1);
const WHOLE: Duration = Duration::from_secs(10);

struct Watch {
    mutant: usize,
    hooks: usize,
}

impl Rider for Watch {
    fn prepare(&self, job: &Path, _: Task, command: &mut Command) -> Result<()> {
        Setting::apply_to(command, &job.join(SWITCH), self.hooks, &[self.mutant])
    }
}

pub fn find(
    mutant: usize,
    hooks: usize,
    property: &Property,
    job: usize,
    workshop: &Workshop,
) -> Result<Option<Evidence>> {
    if workshop.supervisor.is_interrupted() {
        return Ok(None);
    }
    let workshop = Workshop { rider: &Watch { mutant, hooks }, ..workshop.clone() };
    let stint = Stint { nth: 1, length: SEARCH / 10, longest: SEARCH };
    let orders = Orders {
        task: Task::Witness,
        block: property.block,
        runs_others: property.follows_others,
        stint,
    };
    let mut evidence = None;
    let start = Instant::now();
    workshop.run(job, &property.test, orders, |events| {
        for event in events {
            if let Event::Witness(it) = event {
                evidence = Some(it);
            }
        }
        if start.elapsed() < WHOLE { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    Ok(evidence)
}
