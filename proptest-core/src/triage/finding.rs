//! One counterexample, on its way to a report. Its first run is trusted over any later one.

use super::explain::free_values;
use super::lab::{Lab, Suspect};
use super::minimize::{Minimum, minimize};
use crate::case::{Fault, Phase, Verdict};
use crate::execute::{Execution, Purpose, Request};
use crate::recording::Recording;
use crate::report::{Counts, Failure, FailureKind, Leak, Manner, Origin};
use crate::saved::{Added, Choices};
use crate::source::Guide;

/// How often a case that has failed is run before we accept that it does not fail so again.
const RERUNS: usize = 5;

pub(super) struct Finding {
    suspect: Suspect,
    after: Counts,
    /// The case as it was first found. It has no tree and no description until it is drawn again.
    first: Execution,
    is_whole: bool,
    repeats: Repeats,
    /// With its top-level nodes that do not matter.
    minimum: Option<(Minimum, Vec<usize>)>,
    /// Its line in the store, which gives way to that of its shrunk form.
    added: Added,
}

/// Whether a case fails alike when it runs again.
#[derive(Clone, PartialEq, Eq)]
enum Repeats {
    Always,
    Sometimes,
    Never,
    Leaked(Leak),
}

impl Finding {
    pub fn confirm(lab: &mut Lab<'_>, fault: Fault, first: Execution, origin: Origin) -> Self {
        let is_whole = matches!(origin, Origin::Saved(_) | Origin::Token);
        let guide = match is_whole {
            true => Guide::Tree(first.recording.nodes.clone()),
            false => Guide::Values(first.values.clone()),
        };
        let mut finding = Self {
            suspect: Suspect { fault, origin, is_race: first.marks.is_race },
            after: lab.report.counts(),
            first,
            is_whole,
            repeats: Repeats::Always,
            minimum: None,
            added: Added::default(),
        };
        match (&finding.suspect.fault.phase, &finding.suspect.origin) {
            (Phase::Arguments | Phase::Idle, _) => finding.is_whole = false,
            (_, Origin::Token) => {}
            _ => finding.run_again(lab, guide),
        }
        finding
    }

    fn run_again(&mut self, lab: &mut Lab<'_>, guide: Guide) {
        let request = self.suspect.request(guide, Purpose::Confirm).described();
        if !self.is_whole {
            // Before the body runs on it again, since this process may not live through that.
            self.adopt(lab.executor.run(Request { purpose: Purpose::Probe, ..request.clone() }));
            self.save_early(lab);
        }
        let again;
        (again, self.repeats) = self.rerun(lab, &request);
        if !self.has_leaked() {
            self.suspect.fault = again
                .fault()
                .filter(|it| it.is_like(&self.suspect.fault))
                .unwrap_or(&self.suspect.fault)
                .clone();
            (self.first, self.is_whole) = (again, true);
        } else if !self.is_whole
            && !self.adopt(again)
            && let Some(fresh) = lab.afresh(request)
        {
            // The state that it left keeps this process from getting as far as its draws.
            self.adopt(fresh);
        }
        self.save_early(lab);
    }

    /// Takes the values of a run that made the first case's choices, or some of them. Says whether all.
    fn adopt(&mut self, Execution { values, recording, mut description, .. }: Execution) -> bool {
        self.is_whole = values.starts_with(&self.first.values);
        if self.is_whole || description.bindings.len() > self.first.description.bindings.len() {
            description.notes.clear();
            (self.first.recording, self.first.description) = (recording, description);
        }
        self.is_whole
    }

    /// Runs a case until it fails alike, or we give up.
    fn rerun(&self, lab: &mut Lab<'_>, request: &Request) -> (Execution, Repeats) {
        let (mut tries, mut has_passed) = (1, false);
        loop {
            let execution = lab.executor.run(request.clone());
            has_passed |= execution.fault().is_none();
            let repeats = match execution.fault() {
                Some(fault) if fault.is_like(&self.suspect.fault) && has_passed => {
                    Repeats::Sometimes
                }
                Some(fault) if fault.is_like(&self.suspect.fault) => Repeats::Always,
                _ if tries < RERUNS => {
                    tries += 1;
                    continue;
                }
                Some(other) if !has_passed && !self.suspect.is_race => {
                    Repeats::Leaked(Leak::FailsOtherwise(other.panic.place.clone()))
                }
                _ => Repeats::Never,
            };
            return (execution, repeats);
        }
    }

    pub fn has_leaked(&self) -> bool {
        matches!(self.repeats, Repeats::Leaked(_))
    }

    pub fn shrink(&mut self, lab: &mut Lab<'_>) {
        let Suspect { fault, origin, is_race } = &self.suspect;
        let repeats = matches!(self.repeats, Repeats::Always | Repeats::Sometimes) || *is_race;
        if !repeats || fault.phase != Phase::Body || *origin == Origin::Token {
            return;
        }
        lab.clues.has_passed = false;
        let minimum = minimize(lab, &self.suspect, &self.first);
        if !lab.clues.has_passed && !is_race && self.everything_fails(lab, &minimum) {
            self.repeats = Repeats::Leaked(Leak::AllFail);
            return;
        }
        let explains = lab.policy.explains
            && !minimum.shrunk.was_cut_short
            && self.repeats == Repeats::Always
            && !is_race
            && fault.manner != Manner::Hang;
        let free = if explains {
            free_values(lab, &self.suspect, &minimum.shrunk.recording)
        } else {
            Vec::new()
        };
        self.minimum = Some((minimum, free));
    }

    /// Whether a case that has passed fails now. If none has, the property may be false for all
    /// inputs, and only a new process can tell.
    fn everything_fails(&self, lab: &mut Lab<'_>, Minimum { shrunk, .. }: &Minimum) -> bool {
        if let Some(control) = lab.clues.control.clone() {
            return lab
                .executor
                .run(Request { purpose: Purpose::Confirm, ..control })
                .fault()
                .is_some();
        }
        let request =
            self.suspect.request(Guide::Tree(shrunk.recording.nodes.clone()), Purpose::Confirm);
        shrunk.steps > 0
            && lab.afresh(request).is_some_and(|it| matches!(it.verdict, Verdict::Passed))
    }

    pub fn simplest(&self) -> &Recording {
        self.minimum
            .as_ref()
            .map_or(&self.first.recording, |(minimum, _)| &minimum.shrunk.recording)
    }

    /// It is the `nth` of several, or the only one.
    pub fn show(mut self, lab: &mut Lab<'_>, nth: Option<usize>) -> Failure {
        let mut failure = self.as_shrunk(lab, nth).unwrap_or_else(|| self.as_found());
        match &self.repeats {
            Repeats::Leaked(leak) => failure.leak = Some(leak.clone()),
            Repeats::Sometimes | Repeats::Never if !self.suspect.is_race => {
                failure.kind = FailureKind::Flaky
            }
            _ => {}
        }
        match self.save(lab, &failure) {
            Ok(path) => failure.saved_to = path,
            Err(problem) => lab.report.warn(format!("the failure was not saved: {problem}")),
        }
        failure
    }

    fn as_found(&self) -> Failure {
        let failure = self.failure(&self.suspect.fault, &self.first);
        Failure { recording: failure.recording.filter(|_| self.is_whole), ..failure }
    }

    fn as_shrunk(&mut self, lab: &mut Lab<'_>, nth: Option<usize>) -> Option<Failure> {
        let (Minimum { shrunk, fault: seen, .. }, free) = self.minimum.take()?;
        let guide = Guide::Tree(shrunk.recording.nodes.clone());
        let (last, repeats) =
            self.rerun(lab, &self.suspect.request(guide, Purpose::Show(nth)).described());
        if repeats != Repeats::Always {
            self.repeats = repeats;
        }
        let fault = last.fault().filter(|_| last.fails_like(&self.suspect.fault));
        let mut failure =
            self.failure(fault.or(seen.as_ref().filter(|_| self.suspect.is_race))?, &last);
        for (binding, node) in failure.shrunk.iter_mut().zip(&last.description.nodes) {
            binding.is_free = node.is_some_and(|node| free.contains(&node));
        }
        failure.original = self.first.description.bindings.clone();
        Some(Failure { steps: shrunk.steps, was_cut_short: shrunk.was_cut_short, ..failure })
    }

    /// The failure that shows `case` as it is.
    fn failure(&self, fault: &Fault, case: &Execution) -> Failure {
        let Fault { manner, phase, mut panic } = fault.clone();
        let message = &panic.message;
        let (kind, message) = match (phase, &manner) {
            (Phase::Body, _) => (FailureKind::Falsified, message.clone()),
            (Phase::Draw(name), Manner::Panic) => (
                FailureKind::GeneratorPanicked,
                format!("the strategy for `{name}` panicked: {message}"),
            ),
            (Phase::Draw(name), _) => {
                (FailureKind::GeneratorPanicked, format!("while `{name}` was drawn, {message}"))
            }
            (Phase::Arguments, _) => (
                FailureKind::GeneratorPanicked,
                format!("while the arguments were drawn, {message}"),
            ),
            (Phase::Idle, _) => {
                (FailureKind::Flaky, format!("after an earlier case had ended, {message}"))
            }
        };
        panic.message = message;
        Failure {
            origin: self.suspect.origin.clone(),
            after: self.after,
            manner,
            panic,
            caught: case.marks.caught.clone(),
            original: case.description.bindings.clone(),
            shrunk: case.description.bindings.clone(),
            notes: case.description.notes.clone(),
            recording: Some((*case.recording).clone()),
            ..*Failure::new(kind, "")
        }
    }

    /// If this fails, so will the last, which warns.
    fn save_early(&mut self, lab: &Lab<'_>) {
        if lab.policy.store.is_some() {
            let _ = self.save(lab, &self.as_found());
        }
    }

    /// Gives the path of the file, if such a failure is saved.
    fn save(&mut self, lab: &Lab<'_>, failure: &Failure) -> Result<Option<String>, String> {
        let (Some(store), Some(recording), Origin::Generated(_) | Origin::Saved(_)) =
            (&lab.policy.store, &failure.recording, &self.suspect.origin)
        else {
            return Ok(None);
        };
        let values: Vec<_> = failure.shrunk.iter().map(ToString::to_string).collect();
        store.save(&mut self.added, &Choices::of(recording), &values.join(", "))?;
        Ok(Some(store.shown.clone()))
    }
}
