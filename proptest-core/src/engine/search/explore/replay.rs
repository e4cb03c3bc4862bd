//! Cases that were given: examples, or the one that a token names.

use super::{Explorer, Next};
use crate::engine::case::Verdict;
use crate::engine::execute::{Execution, Purpose, Request};
use crate::engine::search::run::{Abort, Run};
use crate::regressions::Choices;
use crate::report::{Failure, Origin};
use crate::source::{Cause, Guide, Keep};

pub(super) const STALE: &str = "its choices no longer fit what the test draws";
/// How often an example is tried, if its body draws values that are then rejected.
const TRIES: u64 = 1000;

#[derive(Default)]
pub(super) struct Examples {
    index: usize,
    tries: u64,
}

impl Explorer for Examples {
    fn next(&mut self, Run { plan, .. }: &mut Run) -> Result<Next, Abort> {
        if self.index == plan.examples {
            return Ok(Next::Done);
        }
        let seed = plan.case(self.index as u64 + self.tries);
        let origin = Origin::Example(self.index);
        Ok(Request::new(seed, Keep::Log, Purpose::Search(origin)).described().into())
    }

    fn learn(&mut self, execution: &mut Execution, run: &mut Run) -> Result<(), Abort> {
        self.tries += 1;
        if let Verdict::Rejected(reject) = &execution.verdict {
            let name = run.plan.name.as_deref().unwrap_or_default();
            let message =
                format!("example {} of `{name}` was rejected by: {reject}", self.index + 1);
            match reject.cause() {
                Cause::Misuse => {}
                _ if !execution.values.is_empty() && self.tries < TRIES => return Ok(()),
                Cause::Invalid => run.report.warn(message + ". The rest of its body did not run"),
                Cause::Assumed => {
                    return Err(Failure::misuse(
                        message + "\nSo it tests nothing. Change its values, or remove it.",
                    ));
                }
            }
        }
        *self = Self { index: self.index + 1, tries: 0 };
        Ok(())
    }
}

/// The case of a token, and whether it has run.
pub(crate) struct Named(Choices, bool);

impl Named {
    pub fn new(choices: Choices) -> Self {
        Self(choices, false)
    }
}

impl Explorer for Named {
    fn next(&mut self, run: &mut Run) -> Result<Next, Abort> {
        run.report.is_replay = true;
        Ok(if self.1 { Next::Done } else { replay(&self.0, Purpose::Search(Origin::Token)) })
    }

    fn learn(&mut self, execution: &mut Execution, _: &mut Run) -> Result<(), Abort> {
        self.1 = true;
        if fits(&self.0, execution) {
            return Ok(());
        }
        // It is not the case that was asked for.
        execution.verdict = Verdict::Skipped;
        Err(Failure::misuse(format!(
            "the token in FORALL_REPLAY is stale: {STALE}.\n\
             Check out the code that printed it, or unset the variable."
        )))
    }
}

pub(super) fn replay(choices: &Choices, purpose: Purpose) -> Next {
    Request::new(Guide::Tree(choices.clone().into_nodes()), Keep::Tree, purpose).described().into()
}

/// Whether a replay took its choices as they are.
pub(super) fn fits(
    choices: &Choices,
    Execution { verdict, recording, description, .. }: &Execution,
) -> bool {
    match verdict {
        Verdict::Rejected(reject) => reject.cause() == Cause::Misuse,
        _ => choices.were_followed(recording, description.arguments.unwrap_or(0)),
    }
}
