//! Decides whether a test that did not pass its trial shows a bug of the library, or a mistake of the
//! test. The session calls this after each trial, and drafts the file again if a decision has changed.

use std::collections::BTreeSet;

use forall_protocol::trial::TrialFailure;

use super::{Outcome, Verdict};
use crate::write::api::Api;
use crate::write::decisions::{Decisions, Guard, Refusal};
use crate::write::plan::{self, Item, Kind, TestKind};

/// A collection that differs from its model within this many steps is taken to be of another kind,
/// unless its name says otherwise.
const WRONG_MODEL_STEPS: usize = 3;

impl Outcome {
    /// Adds to `decisions` what this outcome of `test` shows. Returns whether the test must be tried
    /// again, or is to go. `known` has the functions that were known to assert before this trial, whose
    /// panics the test has caught.
    pub fn update_decisions(
        &self,
        test: &Item,
        api: &Api,
        known: &BTreeSet<usize>,
        decisions: &mut Decisions,
    ) -> bool {
        let guard = match self.verdict {
            Verdict::Passed => return false,
            Verdict::Failed if matches!(test.kind, Kind::Test(TestKind::Model { .. })) => {
                return self.refuse_without_value(test, decisions)
                    || self.refuse_wrong_model(test, decisions);
            }
            Verdict::Failed => {
                return self.refuse_without_value(test, decisions)
                    || self.note_preconditions(test, api, known, decisions);
            }
            Verdict::Crashed => Guard::Isolate,
            Verdict::OutOfTime => Guard::Timeout,
            Verdict::OutOfMemory => Guard::Ignore,
        };
        let is_new = !decisions.guards.contains_key(&test.name);
        decisions.guards.entry(test.name.clone()).or_insert(guard);
        is_new && guard != Guard::Ignore
    }

    /// If `test` could not draw its arguments, refuses the strategy that is to blame, or else the test.
    /// Returns whether it did.
    fn refuse_without_value(&self, test: &Item, decisions: &mut Decisions) -> bool {
        let Some(TrialFailure::NoValue(messages)) = self.failures.first() else { return false };
        let strategy = messages.iter().find_map(|message| plan::strategy_in_rejection(message));
        decisions.refused.insert(strategy.unwrap_or(&test.name).to_owned(), Refusal::NoValue);
        true
    }

    /// Refuses the model of `test` if the collection seems to be of another kind. Returns whether it did.
    fn refuse_wrong_model(&self, test: &Item, decisions: &mut Decisions) -> bool {
        let is_wrong = test.kind == Kind::Test(TestKind::Model { is_named: false })
            && self.first_steps() <= WRONG_MODEL_STEPS
            && self.panicked.is_empty();
        if is_wrong {
            decisions.refused.insert(test.name.clone(), Refusal::WrongModel);
        }
        is_wrong
    }

    /// Notes the functions whose panics in `test` refuse their arguments on purpose. Returns whether
    /// there are any.
    fn note_preconditions(
        &self,
        test: &Item,
        api: &Api,
        known: &BTreeSet<usize>,
        decisions: &mut Decisions,
    ) -> bool {
        // A function may return an iterator that checks the arguments later, outside the call.
        let subject = match test.kind {
            Kind::Test(TestKind::NoPanic(Some(index))) => Some((index, true)),
            _ => None,
        };
        let reports = || self.failed_cases().map(|case| case.text.as_str());
        let has_several_steps = self.first_steps() > 1;
        let suspects =
            self.panicked.difference(known).map(|&index| (index, has_several_steps)).chain(subject);
        let refusals = suspects.filter_map(|(index, is_indirect)| {
            let messages = plan::refusal_messages(api, index, is_indirect);
            let is_reported = |message: &String| reports().any(|report| report.contains(message));
            Some((index, messages.into_iter().find(is_reported)?))
        });
        let mut refusals = Vec::from_iter(refusals);
        // Leaving out a parser for one check of its arguments would lose its other failures.
        let is_refusal = |report: &str| {
            refusals.iter().any(|(index, _)| {
                let messages = plan::refusal_messages(api, *index, false);
                messages.iter().any(|message| report.contains(message))
            })
        };
        if let Some((index, _)) = subject
            && plan::takes_input(api, index)
            && !reports().all(is_refusal)
        {
            decisions.failing.insert(index);
            decisions.asserting.remove(&index);
        }
        refusals.retain(|(index, _)| !decisions.failing.contains(index));
        let is_explained = !refusals.is_empty();
        decisions.asserting.extend(refusals);
        is_explained
    }

    /// The number of steps of a state machine in the first counterexample.
    fn first_steps(&self) -> usize {
        self.failed_cases().next().map_or(0, |case| case.steps)
    }
}
