//! Cases that were given: examples, saved failures, or the one that a token names.

use std::ops::Range;

use super::{Explorer, Next};
use crate::case::Verdict;
use crate::execute::{Execution, Purpose, Request};
use crate::report::{Failure, Origin};
use crate::saved::{Choices, Store};
use crate::search::plan::Plan;
use crate::search::run::{Abort, Run};
use crate::source::{Cause, Guide, Keep};

const STALE: &str = "its choices no longer fit what the test draws";

pub(super) struct Examples(pub Range<usize>);

impl Explorer for Examples {
    fn next(&mut self, run: &mut Run) -> Next {
        let Some(index) = self.0.next() else { return Next::Done };
        let purpose = Purpose::Search(Origin::Example(index));
        Request::new(run.plan.case(index as u64), Keep::Log, purpose).into()
    }
}

pub(super) struct Saved {
    /// Those that are still unread, and the entries of the open one by their places. Both last first.
    stores: Vec<Store>,
    entries: Vec<(String, String)>,
    running: Option<(String, Choices)>,
}

impl Saved {
    pub fn new(plan: &Plan) -> Self {
        let stores = [&plan.fuzzed, &plan.triage.store].into_iter().flatten().cloned().collect();
        Self { stores, entries: Vec::new(), running: None }
    }

    fn open(&mut self, store: &Store, run: &mut Run) {
        let place = |line| format!("{}:{line}", store.shown);
        match store.load() {
            Ok(contents) => {
                for (line, problem) in contents.damage {
                    run.report.warn(damaged(&place(line), problem));
                }
                self.entries.extend(
                    contents.entries.into_iter().rev().map(|(line, text)| (place(line), text)),
                );
            }
            Err(problem) => {
                let message = format!("its saved failures could not be replayed: {problem}");
                run.report.warn(message.clone());
                run.late_abort.get_or_insert(Failure::misuse(message));
            }
        }
    }
}

impl Explorer for Saved {
    fn next(&mut self, run: &mut Run) -> Next {
        loop {
            if let Some((place, text)) = self.entries.pop() {
                match Choices::parse(&text) {
                    Ok(choices) => {
                        let (place, choices) = self.running.insert((place, choices));
                        return replay(choices, Origin::Saved(place.clone()));
                    }
                    Err(problem) => run.report.warn(damaged(&place, &problem)),
                }
            } else if let Some(store) = self.stores.pop() {
                self.open(&store, run);
            } else {
                return Next::Done;
            }
        }
    }

    fn learn(&mut self, execution: &mut Execution, run: &mut Run) -> Result<(), Abort> {
        if let Some((place, _)) = self.running.take().filter(|it| is_stale(&it.1, execution)) {
            run.report.warn(format!(
                "{place}: this saved case is stale: {STALE}, so the nearest case was tried. \
                 If it still matters make it an `#[example]`, and delete the line"
            ));
        }
        Ok(())
    }
}

/// The case of a token.
pub(crate) struct Named(pub Choices);

impl Explorer for Named {
    fn next(&mut self, run: &mut Run) -> Next {
        match std::mem::replace(&mut run.report.is_replay, true) {
            false => replay(&self.0, Origin::Token),
            true => Next::Done,
        }
    }

    fn learn(&mut self, execution: &mut Execution, _: &mut Run) -> Result<(), Abort> {
        if !is_stale(&self.0, execution) {
            return Ok(());
        }
        Err(Failure::misuse(format!(
            "the token in FORALL_REPLAY is stale: {STALE}.\n\
             Check out the code that printed it, or unset the variable."
        )))
    }
}

fn replay(choices: &Choices, origin: Origin) -> Next {
    let guide = Guide::Tree(choices.clone().into_nodes());
    Request::new(guide, Keep::Tree, Purpose::Search(origin)).described().into()
}

fn is_stale(
    choices: &Choices,
    Execution { verdict, recording, description, .. }: &Execution,
) -> bool {
    match verdict {
        Verdict::Rejected(reject) => reject.cause() != Cause::Misuse,
        _ => !choices.were_followed(recording, description.arguments.unwrap_or(0)),
    }
}

fn damaged(place: &str, problem: &str) -> String {
    format!("{place}: this line was skipped, as {problem}; mend or delete it")
}
