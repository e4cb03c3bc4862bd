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

/// The number of tries for a case whose names are not those of the arguments. It is probably another test's, but
/// may be this one's from before an argument was renamed. The first tries find most values.
const MAX_TRIES_WITH_OTHER_NAMES: usize = 10;

/// Runs each recorded case whose values the property's strategies can generate.
pub(super) struct Recorded {
    /// The cases that have not been tried yet, last first.
    cases: Vec<RecordedCase>,
    running: Option<Recovery>,
}

/// The search for the choices of one recorded case.
struct Recovery {
    case: RecordedCase,
    comment: Comment,
    inversion: Inversion,
    /// The number of tries that drew arguments of other names than the case has.
    tries_with_other_names: usize,
}

impl Recorded {
    pub fn new(plan: &Plan) -> Self {
        Self { cases: plan.recorded.iter().rev().cloned().collect(), running: None }
    }
}

impl Explorer for Recorded {
    fn next(&mut self, run: &mut Run) -> Result<Next, Abort> {
        loop {
            let Some(mut recovery) = self.running.take() else {
                let Some(case) = self.cases.pop() else { return Ok(Next::Done) };
                let comment = Comment::parse(&case.values);
                let inversion = Inversion::new(comment.clone(), None, MAX_PROBES);
                self.running =
                    Some(Recovery { case, comment, inversion, tries_with_other_names: 0 });
                continue;
            };
            if let Some(nodes) = recovery.inversion.next() {
                self.running = Some(recovery);
                return Ok(replay(&Choices::of(&Recording { nodes, weight: 0 }), Purpose::Probe));
            }
            let Recovery { case, inversion, tries_with_other_names, .. } = recovery;
            let found = inversion.result().filter(|(_, likeness)| likeness.same > 0);
            if let Some((choices, _)) = found.filter(|_| inversion.has_succeeded()) {
                let origin = Origin::Saved(case.location, Marks::default());
                return Ok(replay(&Choices::of(choices), Purpose::Search(origin)));
            } else if tries_with_other_names == 0 {
                report_lost_case(&case, run);
            }
        }
    }

    fn learn(&mut self, execution: &mut Execution, _: &mut Run) -> Result<(), Abort> {
        let Some(recovery) = &mut self.running else { return Ok(()) };
        let bindings = &execution.description.bindings;
        // A rejected case may have drawn only some of its arguments.
        let is_whole = !matches!(execution.status, Status::Rejected(_));
        let has_names = recovery.comment.starts_like(bindings)
            && (!is_whole || recovery.comment.has_names_of(bindings));
        recovery.tries_with_other_names += usize::from(!has_names);
        recovery.inversion.learn(execution);
        if recovery.tries_with_other_names > MAX_TRIES_WITH_OTHER_NAMES {
            self.running = None;
        }
        Ok(())
    }
}

/// Tells the user of a case that has the names of this property's arguments, and for which no choices were found.
fn report_lost_case(case: &RecordedCase, run: &mut Run) {
    let RecordedCase { location, values, is_unambiguous } = case;
    let problem = format!("{location}: no choices were found that give `{values:.300}`");
    let advice = "write it as a plain test, and delete the line";
    if *is_unambiguous {
        run.note_stale_case(format!("{problem}, so it cannot run. If it still matters, {advice}"));
    } else {
        run.report.warn(format!("{problem}. If that case is this test's, {advice}"));
    }
}
