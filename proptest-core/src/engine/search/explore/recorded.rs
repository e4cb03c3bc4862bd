//! The explorer of failures that another library has recorded as text, as proptest does in the comments of
//! its regression files. An [`Inversion`] finds the choices behind each.

use forall_protocol::regressions::Marks;

use super::replay::replay;
use super::saved::MAX_PROBES;
use super::{Explorer, Next};
use crate::choice::Recording;
use crate::engine::case::Status;
use crate::engine::execute::{Execution, Purpose};
use crate::engine::invert::Inversion;
use crate::engine::search::plan::{Plan, RecordedCase};
use crate::engine::search::run::{Abort, Run};
use crate::regressions::Choices;
use crate::regressions::comment::Comment;
use crate::report::Origin;

/// Runs each case from another library's file whose variable names match the property's arguments.
pub(super) struct Recorded {
    /// The cases that have not been tried yet, last first.
    cases: Vec<RecordedCase>,
    /// The case whose choices are being searched for, with its parsed values and that search.
    running: Option<(RecordedCase, Comment, Inversion)>,
}

impl Recorded {
    pub fn new(plan: &Plan) -> Self {
        Self { cases: plan.recorded.iter().rev().cloned().collect(), running: None }
    }
}

impl Explorer for Recorded {
    fn next(&mut self, run: &mut Run) -> Result<Next, Abort> {
        loop {
            let Some((case, comment, mut inversion)) = self.running.take() else {
                let Some(case) = self.cases.pop() else { return Ok(Next::Done) };
                let comment = Comment::parse(&case.values);
                self.running =
                    Some((case, comment.clone(), Inversion::new(comment, None, MAX_PROBES)));
                continue;
            };
            if let Some(nodes) = inversion.next() {
                self.running = Some((case, comment, inversion));
                return Ok(replay(&Choices::of(&Recording { nodes, weight: 0 }), Purpose::Probe));
            }
            let RecordedCase { location, values, is_unambiguous } = case;
            match inversion.result() {
                Some((choices, _)) if inversion.has_succeeded() => {
                    return Ok(replay(&Choices::of(choices), Purpose::Search(Origin::Saved(location, Marks::default()))));
                }
                _ if is_unambiguous => run.note_stale_case(format!(
                    "{location}: this case cannot be replayed, as no choices were found that give `{values:.300}`. If it \
                     still matters, write it as a plain test. Then delete the line"
                )),
                _ => run.report.warn(format!(
                    "{location}: no choices were found that give `{values:.300}`. If that case is of this test, and not of \
                     another with the same arguments, write it as a plain test, and delete the line"
                )),
            }
        }
    }

    fn learn(&mut self, execution: &mut Execution, _: &mut Run) -> Result<(), Abort> {
        if let Some((_, comment, inversion)) = &mut self.running {
            let bindings = &execution.description.bindings;
            // A rejected case may have drawn only some of its arguments.
            let is_whole = !matches!(execution.status, Status::Rejected(_));
            if comment.starts_like(bindings) && (!is_whole || comment.has_names_of(bindings)) {
                inversion.learn(execution);
            } else {
                self.running = None;
            }
        }
        Ok(())
    }
}
