//! The explorer of the failures that earlier runs saved.
//!
//! Each saved case must still give the values that its comment shows. If it does not, because the
//! test's types have changed, the explorer tries to repair its choices, and warns if it cannot.

use forall_protocol::regressions::{DamagedLine, Marks, SavedCase};

use super::repair::Repair;
use super::replay::{STALE, fits, replay};
use super::{Explorer, Next};
use crate::choice::Recording;
use crate::engine::case::Status;
use crate::engine::execute::{Execution, Purpose};
use crate::engine::search::plan::Plan;
use crate::engine::search::run::{Abort, Run};
use crate::regressions::comment::{self, Comment, Likeness};
use crate::regressions::{Choices, Store, unreached_blocks};
use crate::report::{Binding, Failure, Origin};

/// The number of edits that are tried to repair a saved case's arguments. These do not run the
/// body.
const MAX_PROBES: usize = 3000;
/// The number of edits that are tried to repair what a saved case's body draws. Each runs the body.
const MAX_RUNS: usize = 300;

/// Replays the saved cases of all the plan's regression files.
pub(super) struct Saved {
    /// The regression files that have not been read yet, last first.
    stores: Vec<Store>,
    /// The cases of the current file that have not run yet, last first.
    cases: Vec<SavedCase>,
    /// The number that the running block has in the current file.
    block: u64,
    running: Option<Replay>,
}

/// The progress of replaying one saved case.
struct Replay {
    case: SavedCase,
    comment: Comment,
    choices: Choices,
    stage: Stage,
    /// The values that the case's choices gave when they first ran.
    first: Vec<Binding>,
    mending: Option<Mending>,
}

/// A repair that is in progress.
struct Mending {
    repair: Repair,
    /// The edit that is being tried.
    edit: Recording,
    /// The number of edits that have been tried in this stage.
    tries: usize,
}

/// The steps that a saved case goes through. Most cases need only the first.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// The case runs as it was saved.
    First,
    /// The case's arguments are being repaired, without running the body.
    Arguments,
    /// The values that the body draws are being repaired.
    Body,
    /// Repair has ended, and the case runs once more with whatever values it now gives.
    Last,
}

impl Saved {
    pub fn new(plan: &Plan) -> Self {
        let stores = plan.replay_only_stores.iter().chain(&plan.triage.store).cloned().collect();
        Self { stores, cases: Vec::new(), block: 0, running: None }
    }

    fn open(&mut self, store: &Store, run: &mut Run) {
        match store.file.load() {
            Ok(contents) => {
                for DamagedLine { location, problem } in contents.damaged {
                    run.report.warn(damaged(&location, problem));
                }
                self.cases = contents.cases;
                self.block = store.block;
                self.cases.reverse();
            }
            Err(problem) => {
                let message = format!("its saved failures could not be replayed: {problem}");
                run.report.warn(message.clone());
                run.late_abort.get_or_insert(Failure::misuse(message));
            }
        }
    }

    fn begin(&mut self, case: SavedCase, run: &mut Run) {
        let comment = Comment::parse(&case.comment);
        let is_own = case.block == self.block;
        match Choices::parse(&case.choices) {
            Ok(choices) if is_own || !comment.is_empty() => {
                let stage = if is_own { Stage::First } else { Stage::Arguments };
                self.running = Some(Replay {
                    case,
                    comment,
                    choices,
                    stage,
                    first: Vec::new(),
                    mending: None,
                });
            }
            Err(problem) if is_own => run.report.warn(damaged(&case.location, &problem)),
            _ => {}
        }
    }
}

impl Explorer for Saved {
    fn next(&mut self, run: &mut Run) -> Result<Next, Abort> {
        loop {
            if let Some(Replay { case, choices, stage, mending, .. }) = &self.running {
                // A line without a comment was written by hand, and so has not been shrunk.
                let is_unshrunk = case.marks.is_unshrunk || case.comment.is_empty();
                let origin =
                    Origin::Saved(case.location.clone(), Marks { is_unshrunk, ..case.marks });
                let purpose = if *stage == Stage::Arguments {
                    Purpose::Probe
                } else {
                    Purpose::Search(origin)
                };
                let edit = mending.as_ref().map(|mending| Choices::of(&mending.edit));
                return Ok(replay(edit.as_ref().unwrap_or(choices), purpose));
            } else if let Some(case) = self.cases.pop() {
                self.begin(case, run);
            } else if let Some(store) = self.stores.pop() {
                self.open(&store, run);
            } else {
                return Ok(Next::Done);
            }
        }
    }

    fn learn(&mut self, execution: &mut Execution, run: &mut Run) -> Result<(), Abort> {
        let Some(mut replay) = self.running.take() else { return Ok(()) };
        let bindings = &execution.description.bindings;
        let likeness = replay.comment.likeness(bindings);
        let is_own = replay.case.block == self.block;
        let has_drifted = execution.fault().is_none() && likeness.changed + likeness.missing > 0;
        match replay.stage {
            // Blocks are numbered in the order in which they run, so a case that was saved for
            // another number may belong to this block. It does if it gives the same names and
            // values.
            Stage::Arguments if !is_own => {
                if likeness.changed > 0 || !replay.comment.has_names_of(bindings) {
                    return Ok(());
                }
                unreached_blocks::note_adopted(replay.case.location.clone());
                replay.stage = Stage::Last;
            }
            Stage::Arguments if replay.is_unsteady(bindings) => {
                replay.comment = Comment::parse("");
                replay.stage = Stage::Last;
            }
            Stage::Arguments => {
                let is_valid = !matches!(execution.status, Status::Rejected(_));
                replay.mend(likeness, likeness.changed == 0 && is_valid);
            }
            Stage::First if has_drifted => {
                replay.first = bindings.clone();
                replay.stage = Stage::Arguments;
                execution.status = Status::Skipped;
            }
            Stage::Body if has_drifted => {
                replay.mend(likeness, false);
                execution.status = Status::Skipped;
            }
            Stage::First | Stage::Body | Stage::Last => {
                if let Some(warning) = replay.staleness(execution, likeness).filter(|_| is_own) {
                    run.report.warn(warning);
                }
                return Ok(());
            }
        }
        self.running = Some(replay);
        Ok(())
    }
}

impl Replay {
    /// Whether the same choices gave different text on two runs, as values that hold a clock or a
    /// counter do. Their comment cannot be checked.
    fn is_unsteady(&self, again: &[Binding]) -> bool {
        self.mending.is_none()
            && Comment::parse(&comment::describe(&self.first)).likeness(again).changed > 0
    }

    /// Takes the result of the latest edit, and chooses the next edit or else the next stage.
    fn mend(&mut self, likeness: Likeness, is_mended: bool) {
        let (mut repair, tries) = match self.mending.take() {
            Some(Mending { mut repair, edit, tries }) => {
                repair.offer(edit, likeness);
                (repair, tries)
            }
            None => (Repair::new(&self.choices, likeness), 0),
        };
        let most = if self.stage == Stage::Arguments { MAX_PROBES } else { MAX_RUNS };
        let is_mended = is_mended && repair.likeness == likeness;
        if let Some(edit) = (!is_mended && tries < most).then(|| repair.next()).flatten() {
            self.mending = Some(Mending { repair, edit, tries: tries + 1 });
            return;
        }
        if is_mended || repair.has_mended_a_value() {
            self.choices = Choices::of(&repair.best);
        }
        self.stage = if is_mended { Stage::Body } else { Stage::Last };
    }

    /// The warning for a saved case that no longer gives the values in its comment, or `None` if it
    /// does.
    fn staleness(&self, execution: &Execution, likeness: Likeness) -> Option<String> {
        let SavedCase { location: place, comment: old, .. } = &self.case;
        let is_whole = likeness.missing == 0 || execution.fault().is_some();
        let is_valid = !matches!(execution.status, Status::Rejected(_));
        let arguments = execution.description.arguments.unwrap_or(0);
        let is_same = likeness.changed == 0 && is_whole;
        if is_same
            && (fits(&self.choices, execution) || is_valid && likeness.same >= arguments.max(1))
        {
            return None;
        }
        let new = comment::describe(&execution.description.bindings);
        let change = match (self.comment.is_empty(), is_valid) {
            (_, false) if old.is_empty() => "it is now rejected".to_owned(),
            (_, false) => format!("it was `{old}`, and is now rejected"),
            (true, true) => format!("{STALE}, so `{new}` was tried"),
            (false, true) => format!("it was `{old}`, and now gives `{new}`"),
        };
        Some(format!(
            "{place}: this saved case is stale: {change}. If the old case still matters, write it as an \
             `#[example]`, or as a plain test that makes those calls. Then delete the line"
        ))
    }
}

fn damaged(place: &str, problem: &str) -> String {
    format!("{place}: this line was skipped, as {problem}; mend or delete it")
}
