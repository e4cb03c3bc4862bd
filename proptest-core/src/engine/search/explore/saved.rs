//! The explorer of the failures that earlier runs saved.
//!
//! Each saved case must still give the values that its comment shows. If it does not, because the
//! test's types have changed, an [`Inversion`] repairs its choices, and its line is rewritten. A case that cannot
//! be repaired is *stale*.

use forall_protocol::regressions::{DamagedLine, Marks, SavedCase};

use super::replay::{STALE, fits, replay};
use super::{Explorer, Next};
use crate::choice::Recording;
use crate::engine::case::Status;
use crate::engine::execute::{Execution, Purpose};
use crate::engine::invert::Inversion;
use crate::engine::search::plan::Plan;
use crate::engine::search::run::{Abort, Run};
use crate::regressions::comment::{self, Comment, Likeness};
use crate::regressions::{Choices, Store, unreached_blocks};
use crate::report::{Binding, Failure, Origin, difference, layout};

/// The number of edits that are tried to repair a saved case's arguments. These do not run the body.
pub(super) const MAX_PROBES: usize = 20_000;
/// The number of edits that are tried to repair what a saved case's body draws. Each runs the body.
const MAX_RUNS: usize = 300;

/// Replays the saved cases of all the plan's regression files.
pub(super) struct Saved {
    /// The regression files that have not been read yet, last first.
    stores: Vec<Store>,
    /// The file whose cases are running.
    store: Option<Store>,
    /// The cases of that file that have not run yet, last first.
    cases: Vec<SavedCase>,
    running: Option<Replay>,
}

/// The progress of replaying one saved case.
struct Replay {
    case: SavedCase,
    comment: Comment,
    /// The saved choices, or the repaired ones once a stage has repaired them.
    choices: Choices,
    /// True if the saved choices, unchanged, are exactly those that the test draws.
    still_fits: bool,
    /// True if the line is to get the repaired choices.
    should_rewrite: bool,
    stage: Stage,
}

/// The steps that a saved case goes through. Most cases need only the first.
enum Stage {
    /// The case has another block's number. Its arguments are drawn, to see whether it belongs to this block.
    Foreign,
    /// The case runs as it was saved.
    First,
    /// The case gave these values, which differ from its comment. They are drawn again, to see whether
    /// the same choices always give the same `Debug` text.
    Drifted(Vec<Binding>),
    /// The case's arguments are being repaired, without running the body.
    Arguments(Inversion),
    /// The case runs with its repaired arguments.
    Repaired,
    /// The values that the body draws are being repaired.
    Body(Inversion),
    /// The case runs a last time, with whatever values its choices give. Repair has ended, or does not apply.
    Last,
}

impl Saved {
    pub fn new(plan: &Plan) -> Self {
        let stores = plan.replay_only_stores.iter().chain(&plan.triage.store).cloned().collect();
        Self { stores, store: None, cases: Vec::new(), running: None }
    }

    /// Loads the cases of `store`, and warns of its damaged lines. An unreadable file fails the run at its end.
    fn open(&mut self, store: Store, run: &mut Run) {
        match store.file.load() {
            Ok(contents) => {
                for DamagedLine { location, problem } in contents.damaged {
                    run.report.warn(damaged(&location, problem));
                }
                self.cases = contents.cases;
                self.cases.reverse();
            }
            Err(problem) => {
                let message = format!("its saved failures could not be replayed: {problem}");
                run.report.warn(message.clone());
                run.late_abort.get_or_insert(Failure::misuse(message));
            }
        }
        self.store = Some(store);
    }

    /// Whether `case` was saved under the number of the running block.
    fn is_own(&self, case: &SavedCase) -> bool {
        self.store.as_ref().is_some_and(|store| store.block == case.block)
    }

    /// Starts to replay `case`. A case of another block is skipped if its comment has no values to match.
    fn begin(&mut self, case: SavedCase, run: &mut Run) {
        let comment = Comment::parse(&case.comment);
        let is_own = self.is_own(&case);
        match Choices::parse(&case.choices) {
            Ok(choices) if is_own || !comment.is_empty() => {
                let stage = if is_own { Stage::First } else { Stage::Foreign };
                self.running = Some(Replay {
                    case,
                    comment,
                    choices,
                    still_fits: false,
                    should_rewrite: false,
                    stage,
                });
            }
            Err(problem) if is_own => run.note_stale_case(damaged(&case.location, &problem)),
            _ => {}
        }
    }

    /// Ends the replay of a case whose last run gave `execution`. Rewrites its line if it was repaired.
    fn conclude(&self, replay: &Replay, execution: &Execution, run: &mut Run) {
        if !self.is_own(&replay.case) {
            return;
        }
        let likeness = replay.comment.likeness(&execution.description.bindings);
        // Any other file is only replayed here. It may belong to a test of the same name that this build lacks.
        let is_this_file = |own: &Store| {
            self.store.as_ref().is_some_and(|store| store.file.path() == own.file.path())
        };
        let own_store = run.plan.triage.store.clone().filter(is_this_file);
        match (replay.staleness(execution, &likeness), own_store) {
            // Choices that still fit have run as they were saved. Their values may hold a clock, or a renamed type.
            (Some(message), Some(_)) if !replay.still_fits => run.note_stale_case(message),
            (Some(message), _) => run.report.warn(message),
            // If the file cannot be written, the next run does the same work again.
            (None, Some(store)) => {
                drop(replay.update_line(&store, execution, &likeness, &run.plan))
            }
            (None, None) => {}
        }
    }
}

impl Explorer for Saved {
    fn next(&mut self, run: &mut Run) -> Result<Next, Abort> {
        loop {
            if let Some(replay) = &mut self.running {
                return Ok(replay.next());
            } else if let Some(case) = self.cases.pop() {
                self.begin(case, run);
            } else if let Some(store) = self.stores.pop() {
                self.open(store, run);
            } else {
                return Ok(Next::Done);
            }
        }
    }

    fn learn(&mut self, execution: &mut Execution, run: &mut Run) -> Result<(), Abort> {
        let Some(mut replay) = self.running.take() else { return Ok(()) };
        let bindings = &execution.description.bindings;
        let likeness = replay.comment.likeness(bindings);
        let is_rejected_early =
            matches!(execution.status, Status::Rejected(_)) && likeness.missing > 0;
        let has_drifted = execution.fault().is_none()
            && (likeness.changed > 0 || likeness.lacks_step || is_rejected_early);
        if matches!(replay.stage, Stage::First) {
            replay.still_fits = fits(&replay.choices, execution);
        }
        let inversion = |max_tries| {
            Inversion::new(replay.comment.clone(), Some(replay.choices.tree()), max_tries)
        };
        match &mut replay.stage {
            // Blocks are numbered in the order in which they run, so a case that was saved for another number may
            // belong to this block. It does if it gives the same names and values.
            Stage::Foreign if likeness.changed > 0 || !replay.comment.has_names_of(bindings) => {
                return Ok(());
            }
            Stage::Foreign => {
                unreached_blocks::note_adopted(replay.case.location.clone());
                replay.stage = Stage::Last;
            }
            Stage::First if has_drifted => replay.stage = Stage::Drifted(bindings.clone()),
            // A value that holds a time or a counter prints differently on each run, so its comment cannot be checked.
            Stage::Drifted(first)
                if Comment::parse(&comment::describe(first)).likeness(bindings).changed > 0 =>
            {
                replay.comment = Comment::parse("");
                replay.stage = Stage::Last;
            }
            Stage::Drifted(_) => replay.stage = Stage::Arguments(inversion(MAX_PROBES)),
            Stage::Repaired if has_drifted => replay.stage = Stage::Body(inversion(MAX_RUNS)),
            Stage::Arguments(inversion) => inversion.learn(execution),
            Stage::Body(inversion) if execution.fault().is_none() => inversion.learn(execution),
            // An edit that fails is a counterexample, but need not be the saved one.
            Stage::Body(_) => return Ok(()),
            Stage::First | Stage::Repaired | Stage::Last => {
                self.conclude(&replay, execution, run);
                return Ok(());
            }
        }
        execution.status = Status::Skipped;
        self.running = Some(replay);
        Ok(())
    }
}

impl Replay {
    /// Asks for the next run of the case, and first ends a repair that has nothing left to try.
    fn next(&mut self) -> Next {
        let mut choices = self.choices.clone();
        if let Stage::Arguments(inversion) | Stage::Body(inversion) = &mut self.stage {
            let Some(nodes) = inversion.next() else {
                let has_succeeded = inversion.has_succeeded();
                // If not even one whole value is right, the saved choices are the better guess.
                if let Some((best, _)) =
                    inversion.result().filter(|(_, likeness)| likeness.same > 0 || has_succeeded)
                {
                    self.choices = Choices::of(best);
                }
                // Choices that still fit may be right, and their values depend on a clock. New numbers must not replace them.
                self.should_rewrite |=
                    has_succeeded && (!self.still_fits || inversion.has_kept_values());
                let goes_on = has_succeeded && matches!(self.stage, Stage::Arguments(_));
                self.stage = if goes_on { Stage::Repaired } else { Stage::Last };
                return self.next();
            };
            choices = Choices::of(&Recording { nodes, weight: 0 });
        }
        // A line without a comment was written by hand, and so has not been shrunk.
        let marks = Marks {
            is_unshrunk: self.case.marks.is_unshrunk || self.case.comment.is_empty(),
            ..self.case.marks
        };
        let purpose = match self.stage {
            Stage::Foreign | Stage::Drifted(_) | Stage::Arguments(_) => Purpose::Probe,
            _ => Purpose::Search(Origin::Saved(self.case.location.clone(), marks)),
        };
        replay(&choices, purpose)
    }

    /// Rewrites the case's line in `store`, if its choices were repaired or one of its marks is to go.
    fn update_line(
        &self,
        store: &Store,
        execution: &Execution,
        likeness: &Likeness,
        plan: &Plan,
    ) -> Result<(), String> {
        let SavedCase { choices, comment, marks: old_marks, .. } = &self.case;
        let mut marks = *old_marks;
        // A child runs the code before the block again, which may disturb this process. That must end with the crash.
        if plan.triage.child_target.is_none() && execution.fault().is_none() {
            marks.process_failure = None;
        }
        if !self.should_rewrite {
            return if marks == *old_marks {
                Ok(())
            } else {
                store.rewrite(&self.case, choices, comment, marks)
            };
        }
        // A field that is gone may come back, as it does under another set of features, so its value is kept.
        let keeps_comment =
            likeness.missing > 0 || likeness.difference.lacks_field || self.comment.has_remarks();
        let comment = if keeps_comment {
            comment
        } else {
            &comment::describe(&execution.description.bindings)
        };
        store.rewrite(&self.case, &Choices::of(&execution.recording).text(), comment, marks)
    }

    fn was_repaired(&self) -> bool {
        !matches!(self.stage, Stage::First) && !self.comment.is_empty()
    }

    /// The message for a saved case that no longer gives the values in its comment, or `None` if it does.
    fn staleness(&self, execution: &Execution, likeness: &Likeness) -> Option<String> {
        let SavedCase { location, comment: old, .. } = &self.case;
        let is_valid = !matches!(execution.status, Status::Rejected(_));
        let is_same =
            likeness.changed == 0 && (!likeness.lacks_step || execution.fault().is_some());
        // Of a value that was too long for its comment, only the start is known to be repaired.
        let is_unchecked = self.was_repaired() && self.comment.is_truncated();
        // If a name is gone and there are more arguments than before, it is not known which of them took its place.
        let is_placed =
            likeness.renamed == 0 || likeness.same >= execution.description.arguments.unwrap_or(0);
        let has_values = is_valid && likeness.same > 0 && is_placed;
        if is_same && !is_unchecked && (fits(&self.choices, execution) || has_values) {
            return None;
        }
        let new = comment::describe(&execution.description.bindings);
        // A list that is collected from a hash set comes in another order on each run.
        let sorted = |text: &str| {
            let mut chars = Vec::from_iter(text.chars());
            chars.sort_unstable();
            chars
        };
        if self.still_fits && sorted(old) == sorted(&new) {
            return None;
        }
        let differences =
            if is_valid && !is_same { difference::of_comments(old, &new) } else { String::new() };
        let old = layout::folded_list(old);
        let new = layout::folded_list(&new);
        let change = match (self.comment.is_empty(), is_valid) {
            (_, false) if old.is_empty() => "it is now rejected".to_owned(),
            (_, false) => format!("it was `{old}`, and is now rejected"),
            (true, true) => format!("{STALE}, so `{new}` was tried"),
            (false, true) if is_same && is_unchecked => {
                format!("its types have changed, and only its start is known: `{old}`")
            }
            (false, true) => format!("it was `{old}`, and now gives `{new}`"),
        };
        Some(format!(
            "{location}: this saved case is stale: {change}. If the old case still matters, write it as an \
             `#[example]`, or as a plain test that makes those calls. Then delete the line{differences}"
        ))
    }
}

/// The warning for a line of a regression file that cannot be parsed.
fn damaged(place: &str, problem: &str) -> String {
    format!("{place}: this line was skipped, as {problem}; mend or delete it")
}
