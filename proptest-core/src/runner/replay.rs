//! Runs the cases that an earlier run left: saved failures, or the one that a token names.

use super::fault::Stop;
use super::job::{Detail, Job, Run};
use super::search::{Search, Step};
use crate::choice::{Cause, Input};
use crate::report::{Failure, Origin};
use crate::saved::{Choices, Contents};

const STALE: &str = "its choices no longer fit what the test draws";

impl Search<'_> {
    pub(super) fn replay_token(&mut self, choices: Choices) -> Step {
        let (run, is_stale) = self.replay(choices, Detail::Backtrace)?;
        if is_stale {
            return Err(Failure::misuse(format!(
                "the token in FORALL_REPLAY is stale: {STALE}.\n\
                 Check out the code that printed it, or unset the variable."
            )));
        }
        self.report.cases = 1;
        self.report.is_replay = true;
        match run.result {
            Err(Stop::Failed(_)) => Err(run.into_failure(Origin::Token)),
            _ => Ok(()),
        }
    }

    /// A file that cannot be read hides no new failure: it gives one for when there is no other.
    pub(super) fn replay_saved(&mut self) -> Step<Option<Box<Failure>>> {
        let stores = [&self.plan.store, &self.plan.fuzzed].into_iter().flatten();
        let files: Vec<_> = stores.map(|store| (store.shown.clone(), store.load())).collect();
        let mut unread = None;
        for (path, contents) in files {
            unread = unread.or(self.replay_file(&path, contents)?);
        }
        Ok(unread)
    }

    fn replay_file(
        &mut self,
        path: &str,
        contents: Result<Contents, String>,
    ) -> Step<Option<Box<Failure>>> {
        let contents = match contents {
            Ok(contents) => contents,
            Err(problem) => {
                let message = format!("its saved failures could not be replayed: {problem}");
                self.report.warn(message.clone());
                return Ok(Some(Failure::misuse(message)));
            }
        };

        let damaged = |line, problem: &str| {
            format!("{path}:{line}: this line was skipped, as {problem}; mend or delete it")
        };
        for (line, problem) in contents.damage {
            self.report.warn(damaged(line, problem));
        }
        for (line, text) in contents.entries {
            match Choices::parse(&text) {
                Ok(choices) => self.replay_entry(choices, format!("{path}:{line}"))?,
                Err(problem) => self.report.warn(damaged(line, &problem)),
            }
        }
        Ok(None)
    }

    fn replay_entry(&mut self, choices: Choices, place: String) -> Step {
        let (run, is_stale) = self.replay(choices, Detail::Description)?;
        if is_stale {
            self.report.warn(format!(
                "{place}: this saved case is stale: {STALE}, so the nearest case was tried. \
                 If it still matters make it an `#[example]`, and delete the line"
            ));
        }
        if matches!(run.result, Err(Stop::Rejected(_))) {
            return Ok(());
        }
        self.report.saved_cases += u64::from(run.result.is_ok());
        self.count(run, Origin::Saved(place))
    }

    /// Also says whether the choices are stale.
    fn replay(&mut self, choices: Choices, detail: Detail) -> Step<(Run, bool)> {
        let job = Job::new(Input::Script(choices.clone().into_nodes()), detail);
        let run = self.subject.run(&"replaying", job);
        let is_stale = match &run.result {
            Err(Stop::Rejected(reject)) if reject.cause() == Cause::Misuse => {
                return Err(Failure::misuse(reject.reason()));
            }
            Err(Stop::Rejected(_)) => true,
            _ => !choices.were_followed(&run.recording, run.description.arguments.unwrap_or(0)),
        };
        Ok((run, is_stale))
    }
}
