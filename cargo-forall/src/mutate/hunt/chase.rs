//! Rides along with the search: tells each process which mutants are left, and takes what it has caught.

use std::collections::{BTreeMap, HashSet};
use std::mem;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Case;
use crate::fuzz::search::protocol::{Event, Task};
use crate::fuzz::search::worker::Rider;
use crate::report::fuzzing::State;
use crate::testing::switch::{Mode, Reach, Setting, Trace};

pub const SWITCH: &str = "switch";
const GRACE: Duration = Duration::from_secs(20);

pub struct Chase {
    hooks: usize,
    /// By the clock. Failures and hangs take time that the search does not count.
    longest: Duration,
    notes: Mutex<Notes>,
}

#[derive(Default)]
struct Notes {
    quarry: Vec<usize>,
    claims: Vec<Claim>,
    signs: Signs,
    /// For each mutant, the rows of the properties that may have triggered it.
    triggers: BTreeMap<usize, HashSet<usize>>,
    /// The jobs whose turns have run a mutant.
    tainted: HashSet<PathBuf>,
    start: Option<Instant>,
}

/// How far the search has come with each mutant, and the row of the property that came so far.
pub type Signs = BTreeMap<usize, (Reach, usize)>;

/// That the property of a row has failed, with a mutant on or none.
pub struct Claim {
    pub row: usize,
    pub mutant: Option<usize>,
    /// Whether any mutant had run in its process.
    pub is_tainted: bool,
    pub case: Option<Case>,
    pub report: String,
}

impl Chase {
    pub fn new(quarry: &[usize], hooks: usize, time: Duration) -> Self {
        Self {
            hooks,
            longest: 2 * time + GRACE,
            notes: Mutex::new(Notes { quarry: quarry.to_vec(), ..Notes::default() }),
        }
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

    fn hear(&self, job: &Path, row: usize, event: &Event) {
        if let Event::Tainted = event {
            self.notes().tainted.insert(job.to_owned());
        }
        if let Event::Sign(mutant, reach) = *event {
            let Notes { signs, triggers, .. } = &mut *self.notes();
            if reach != Reach::Same {
                triggers.entry(mutant).or_default().insert(row);
            }
            let known = signs.entry(mutant).or_insert((reach, row));
            if known.0 < reach {
                *known = (reach, row);
            }
        }
    }

    /// A property that a mutant has made fail goes on with the others.
    fn review(&self, job: &Path, row: usize, state: State) -> Result<State> {
        let case = Case::take(&job.join("catch"))?;
        let is_tainted = self.notes().tainted.remove(job);
        let State::Failed(report) = &state else { return Ok(state) };
        let mutant = Trace::read(&job.join(SWITCH))?.active();
        let notes = &mut *self.notes();
        if mutant.is_none_or(|it| notes.quarry.contains(&it)) {
            notes.quarry.retain(|&it| Some(it) != mutant);
            notes.claims.push(Claim { row, mutant, is_tainted, case, report: report.clone() });
        }
        Ok(if mutant.is_some() { State::Passing } else { state })
    }

    /// Each mutant adds the same, which its properties share. One that triggers none may yet find a way.
    fn worth(&self, row: usize) -> f64 {
        let notes = self.notes();
        let own = notes
            .quarry
            .iter()
            .filter_map(|it| notes.triggers.get(it))
            .filter(|rows| rows.contains(&row));
        1.0 + own.map(|rows| 1.0 / rows.len() as f64).sum::<f64>()
    }

    fn is_content(&self) -> bool {
        let mut notes = self.notes();
        notes.quarry.is_empty()
            || notes.start.get_or_insert_with(Instant::now).elapsed() > self.longest
    }
}
