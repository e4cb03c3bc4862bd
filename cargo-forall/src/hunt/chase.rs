//! Rides along with the search: tells each process which mutants are left, and takes what it has caught.

use std::collections::BTreeMap;
use std::mem;
use std::path::Path;
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use super::Case;
use crate::fuzz::protocol::{Event, Task};
use crate::fuzz::workshop::Rider;
use crate::observe::record::State;
use crate::switch::{Mode, Reach, Setting, Trace};

pub const SWITCH: &str = "switch";

pub struct Chase {
    hooks: usize,
    notes: Mutex<Notes>,
}

#[derive(Default)]
struct Notes {
    quarry: Vec<usize>,
    claims: Vec<Claim>,
    signs: Signs,
}

/// How far the search has come with each mutant, and the row of the property that came so far.
pub type Signs = BTreeMap<usize, (Reach, usize)>;

/// That the property of a row has failed, with a mutant on or none.
pub struct Claim {
    pub row: usize,
    pub mutant: Option<usize>,
    pub case: Option<Case>,
    pub report: String,
}

impl Chase {
    pub fn new(quarry: &[usize], hooks: usize) -> Self {
        Self { hooks, notes: Mutex::new(Notes { quarry: quarry.to_vec(), ..Notes::default() }) }
    }

    pub fn take(&self) -> (Vec<Claim>, Signs) {
        let Notes { claims, signs, .. } = mem::take(&mut *self.notes());
        (claims, signs)
    }

    fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Rider for Chase {
    fn prepare(&self, job: &Path, task: Task, command: &mut Command) -> Result<()> {
        let file = &job.join(SWITCH);
        match task {
            Task::Search => Setting::apply_to(command, file, self.hooks, &self.notes().quarry),
            Task::Autopsy => {
                let mode = Trace::read(file)?.active().map_or(Mode::Idle, Mode::Mutant);
                Setting { mode, ..Setting::TRACING }.apply(command, file, self.hooks)
            }
            Task::Survey | Task::Witness => Ok(()),
        }
    }

    fn hear(&self, row: usize, event: &Event) {
        if let Event::Sign(mutant, reach) = *event {
            let signs = &mut self.notes().signs;
            let known = signs.entry(mutant).or_insert((reach, row));
            if known.0 < reach {
                *known = (reach, row);
            }
        }
    }

    /// A property that a mutant has made fail goes on with the others.
    fn review(&self, job: &Path, row: usize, state: State) -> Result<State> {
        let case = Case::take(&job.join("catch"))?;
        let State::Failed(report) = &state else { return Ok(state) };
        let (mutant, notes) = (Trace::read(&job.join(SWITCH))?.active(), &mut *self.notes());
        if mutant.is_none_or(|it| notes.quarry.contains(&it)) {
            notes.quarry.retain(|&it| Some(it) != mutant);
            notes.claims.push(Claim { row, mutant, case, report: report.clone() });
        }
        Ok(if mutant.is_some() { State::Holding } else { state })
    }

    fn is_content(&self) -> bool {
        self.notes().quarry.is_empty()
    }
}
