//! One counterexample, on its way to a report. Its first run is trusted over any later one.

use super::explain::free_values;
use super::lab::{Lab, Suspect};
use super::minimize::{Minimum, minimize};
use crate::choice::Recording;
use crate::engine::case::{Fault, Phase};
use crate::engine::execute::{Execution, Purpose, Request};
use crate::regressions::{Added, Choices, comment};
use crate::report::{Counts, Failure, FailureKind, Leak, Manner, Origin};
use crate::source::Guide;

/// How often a case that has failed is run before we accept that it does not fail so again.
const RERUNS: usize = 5;

pub(super) struct Finding {
    suspect: Suspect,
    after: Counts,
    /// The case as it was first found. It has no tree and no description until it is drawn again.
    first: Execution,
    is_whole: bool,
    recurs: Recurs,
    /// With its top-level nodes that do not matter.
    minimum: Option<(Minimum, Vec<usize>)>,
    /// Its line in the store, which gives way to that of its shrunk form.
    added: Added,
}

/// Whether a case fails alike when it runs again.
#[derive(Clone, PartialEq, Eq)]
enum Recurs {
    Always,
    Sometimes,
    Never,
    Leaked(Leak),
}

impl Finding {
    pub fn confirm(lab: &mut Lab<'_>, suspect: Suspect, first: Execution) -> Self {
        let is_whole = matches!(suspect.origin, Origin::Saved(_) | Origin::Token);
        let guide = match is_whole {
            true => Guide::Tree(first.recording.nodes.clone()),
            false => Guide::Values(first.values.clone()),
        };
        let mut finding = Self {
            suspect,
            after: lab.report.counts(),
            first,
            is_whole,
            recurs: Recurs::Always,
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
            self.adopt(lab.run(Request { purpose: Purpose::Probe, ..request.clone() }));
            self.save_early(lab);
        }
        let again;
        (again, self.recurs) = self.rerun(lab, &request);
        if let Some(fault) = again.fault().filter(|it| it.is_like(&self.suspect.fault)) {
            self.suspect.fault = fault.clone();
            (self.first, self.is_whole) = (again, true);
        } else if !self.is_whole
            && !self.adopt(again)
            && let Some(fresh) = lab.afresh(request)
        {
            // The state that it left keeps this process from making the same draws.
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
    fn rerun(&self, lab: &mut Lab<'_>, request: &Request) -> (Execution, Recurs) {
        let mut tries = 1;
        let mut has_passed = false;
        loop {
            let execution = lab.run(request.clone());
            has_passed |= execution.fault().is_none();
            let recurs = match execution.fault() {
                Some(fault) if fault.is_like(&self.suspect.fault) && has_passed => {
                    Recurs::Sometimes
                }
                Some(fault) if fault.is_like(&self.suspect.fault) => Recurs::Always,
                _ if tries < RERUNS => {
                    tries += 1;
                    continue;
                }
                Some(other) if !has_passed && !self.suspect.is_race => {
                    Recurs::Leaked(Leak::FailsOtherwise(other.panic.place.clone()))
                }
                _ => Recurs::Never,
            };
            return (execution, recurs);
        }
    }

    /// A later case has failed only of what this one, or another, left behind.
    pub fn blame(&mut self) {
        (self.recurs, self.minimum) = (Recurs::Leaked(Leak::AllFail), None);
    }

    pub fn has_leaked(&self) -> bool {
        matches!(self.recurs, Recurs::Leaked(_))
    }

    pub fn shrink(&mut self, lab: &mut Lab<'_>) {
        let Suspect { ref fault, ref origin, is_race, .. } = self.suspect;
        let recurs = matches!(self.recurs, Recurs::Always | Recurs::Sometimes) || is_race;
        if !recurs || fault.phase != Phase::Body || *origin == Origin::Token {
            return;
        }
        lab.clues.has_passed = false;
        let minimum = minimize(lab, &self.suspect, &self.first);
        if !lab.clues.has_passed && !is_race && self.everything_fails(lab, &minimum) {
            self.recurs = Recurs::Leaked(Leak::AllFail);
            return;
        }
        let explains = lab.policy.explains
            && minimum.cut_by.is_none()
            && self.recurs == Recurs::Always
            && !is_race
            && !matches!(self.suspect.fault.manner, Manner::Hang | Manner::Livelock);
        let free = if explains {
            free_values(lab, &self.suspect, &minimum.shrunk.recording)
        } else {
            Vec::new()
        };
        self.minimum = Some((minimum, free));
    }

    /// If no case has ever passed, the property may be false for all inputs, and only a new process
    /// can tell. Without one, the first case keeps its line beside that of the shrunk one.
    fn everything_fails(&mut self, lab: &mut Lab<'_>, Minimum { shrunk, .. }: &Minimum) -> bool {
        let shrunk_passes = |lab: &Lab<'_>| match shrunk.steps {
            // Unless a rejected case was unwound before it, it is as it was first found.
            0 if self.after.rejected == 0 => Some(false),
            _ => lab
                .recurs_afresh(&self.suspect, Guide::Tree(shrunk.recording.nodes.clone()))
                .map(|it| !it),
        };
        lab.control_fails().or_else(|| shrunk_passes(lab)).unwrap_or_else(|| {
            self.added = Added::default();
            false
        })
    }

    pub fn simplest(&self) -> &Recording {
        self.minimum
            .as_ref()
            .map_or(&self.first.recording, |(minimum, _)| &minimum.shrunk.recording)
    }

    /// It is the `nth` of several, or the only one.
    pub fn show(mut self, lab: &mut Lab<'_>, nth: Option<usize>) -> Failure {
        let mut failure = self.as_shrunk(lab, nth).unwrap_or_else(|| self.as_found());
        match &self.recurs {
            Recurs::Leaked(leak) => failure.leak = Some(leak.clone()),
            Recurs::Sometimes | Recurs::Never if !self.suspect.is_race => {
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
        let (Minimum { shrunk, fault: seen, cut_by, .. }, free) = self.minimum.take()?;
        let guide = Guide::Tree(shrunk.recording.nodes.clone());
        let (last, recurs) =
            self.rerun(lab, &self.suspect.request(guide, Purpose::Show(nth)).described());
        if recurs != Recurs::Always {
            self.recurs = recurs;
        }
        let fault = last.fault().filter(|_| last.fails_like(&self.suspect.fault));
        let mut failure =
            self.failure(fault.or(seen.as_ref().filter(|_| self.suspect.is_race))?, &last);
        for (binding, node) in failure.shrunk.iter_mut().zip(&last.description.nodes) {
            binding.is_free = node.is_some_and(|node| free.contains(&node));
        }
        failure.original = self.first.description.bindings.clone();
        Some(Failure { steps: shrunk.steps, cut_by, ..failure })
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
        store.save(
            &mut self.added,
            &Choices::of(recording),
            &comment::describe(&failure.shrunk),
        )?;
        Ok(Some(store.file.relative_path.clone()))
    }
}
