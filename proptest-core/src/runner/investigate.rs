//! From the first failing case to the one that is shown: save, confirm, shrink, and run once more.

use std::rc::Rc;

use super::fault::{Fault, Manner, Stop};
use super::job::{Detail, Job, Run};
use super::minimize::Minimum;
use super::search::Search;
use super::watch::Halt;
use crate::choice::Input;
use crate::report::{Failure, FailureKind, Origin};
use crate::saved::Choices;

/// How often a case that has failed is run before we accept that it does not fail again.
const RERUNS: usize = 5;

impl Search<'_> {
    pub(super) fn investigate(&mut self, first: Run, origin: Origin) -> Box<Failure> {
        if first.fault().is_some_and(|fault| fault.manner == Manner::Generator(None)) {
            let recording = None;
            return Box::new(Failure { recording, ..*first.into_failure(origin) });
        }
        let input = match origin {
            Origin::Saved(_) => Input::Script(first.recording.nodes.clone()),
            _ => Input::Values(first.values.clone()),
        };
        let job = Job { example: origin.example(), ..Job::new(input, Detail::Description) };
        if matches!(origin, Origin::Generated(_)) && self.plan.store.is_some() {
            // Before the body runs on it again, since this process may not live through that.
            let halt = Halt::AfterChoices(first.values.len());
            let drawn = self.subject.run(&"saving", Job { halt, ..job.clone() });
            // If this fails, so will the next, which warns.
            let _ = self.save(&drawn.into_failure(Origin::RANDOM));
        }
        let mut failure = self.simplify(first, &job, origin);
        if job.example.is_none() {
            match self.save(&failure) {
                Ok(path) => failure.saved_to = path,
                Err(problem) => self.report.warn(format!("the failure was not saved: {problem}")),
            }
        }
        failure
    }

    fn simplify(&mut self, first: Run, job: &Job, origin: Origin) -> Box<Failure> {
        // A race is a failure though it does not always show, and any other such is flaky.
        let is_race = first.marks.is_race;
        let elusive = |failure: Box<Failure>| if is_race { failure } else { failure.flaky() };
        let (mut original, passes) = self.rerun("failed; running it again", job);
        if original.fault().is_none() {
            original.result = first.result;
            if !is_race {
                return original.into_failure(origin).flaky();
            }
        }
        let Some(fault) = original.fault().filter(|it| !matches!(it.manner, Manner::Generator(_)))
        else {
            return original.into_failure(origin);
        };
        let Minimum { shrunk, run } = self.minimize(&original, fault, job.example);
        let input = Input::Script(shrunk.recording.nodes.clone());
        let job = Job { input, detail: Detail::Backtrace, ..job.clone() };
        let explains = self.plan.explains
            && !shrunk.was_cut_short
            && passes == 0
            && !is_race
            && fault.manner != Manner::Hang;
        let free =
            if explains { self.free_values(&shrunk.recording, fault, &job) } else { Vec::new() };

        let (mut last, later_passes) = self.rerun("the shrunk case", &job);
        if !last.fault().is_some_and(|last| last.is_like(fault)) {
            match run.filter(|_| is_race) {
                Some(seen) => last.result = seen.result,
                None => return elusive(original.into_failure(origin)),
            }
        }
        for (binding, node) in last.description.bindings.iter_mut().zip(&last.description.nodes) {
            binding.is_free = node.is_some_and(|node| free.contains(&node));
        }
        let mut failure = last.into_failure(origin);
        failure.original = original.description.bindings;
        failure.steps = shrunk.steps;
        failure.was_cut_short = shrunk.was_cut_short;
        if passes + later_passes > 0 { elusive(failure) } else { failure }
    }

    /// Runs a case until it fails, or we give up. Also says how often it did not fail.
    fn rerun(&mut self, heading: &str, job: &Job) -> (Run, usize) {
        let mut passes = 0;
        loop {
            let run = self.subject.run(&heading, job.clone());
            passes += usize::from(run.fault().is_none());
            if run.fault().is_some() || passes == RERUNS {
                return (run, passes);
            }
        }
    }

    /// Gives the path of the file, if failures are saved.
    fn save(&mut self, failure: &Failure) -> Result<Option<String>, String> {
        let (Some(store), Some(recording)) = (&mut self.plan.store, &failure.recording) else {
            return Ok(None);
        };
        let values: Vec<_> = failure.shrunk.iter().map(ToString::to_string).collect();
        store.save(&Choices::of(recording), &values.join(", "))?;
        Ok(Some(store.shown.clone()))
    }
}

impl Run {
    /// The failure that shows this case as it is.
    pub fn into_failure(self, origin: Origin) -> Box<Failure> {
        let fault = match self.result {
            Err(Stop::Failed(fault)) => fault,
            _ => Fault::new(Manner::Body, String::new()),
        };
        let (kind, message) = match fault.manner {
            Manner::Generator(Some(name)) => (
                FailureKind::GeneratorPanicked,
                format!("the strategy for `{name}` panicked: {}", fault.message),
            ),
            Manner::Generator(None) => (FailureKind::GeneratorPanicked, fault.message),
            _ => (FailureKind::Falsified, fault.message),
        };
        Box::new(Failure {
            origin,
            place: fault.place,
            backtrace: fault.backtrace,
            original: self.description.bindings.clone(),
            shrunk: self.description.bindings,
            notes: self.description.notes,
            recording: Some(Rc::unwrap_or_clone(self.recording)),
            ..*Failure::new(kind, message)
        })
    }
}
