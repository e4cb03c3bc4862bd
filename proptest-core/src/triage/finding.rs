//! One counterexample, on its way to a report.

use super::explain::free_values;
use super::minimize::{Minimum, minimize};
use super::{Suspect, Triage};
use crate::case::{Fault, Phase};
use crate::execute::{Execution, Purpose};
use crate::report::{Failure, FailureKind, Manner, Origin};
use crate::saved::{Added, Choices};
use crate::source::Guide;

/// How often a case that has failed is run before we accept that it does not fail again.
const RERUNS: usize = 5;

pub(super) struct Finding {
    suspect: Suspect,
    /// The case as it was first found, with its tree and its description.
    first: Execution,
    repeats: Repeats,
    /// With its top-level nodes that do not matter.
    minimum: Option<(Minimum, Vec<usize>)>,
    /// Its line in the store, which gives way to that of its shrunk form.
    added: Added,
}

/// Whether a case fails again when it runs again.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Repeats {
    Always,
    Sometimes,
    Never,
}

impl Finding {
    pub fn confirm(triage: &mut Triage<'_>, first: Execution, origin: Origin) -> Self {
        let fault = first.fault().expect("only a failure is a finding").clone();
        let guide = match origin {
            Origin::Saved(_) => Guide::Tree(first.recording.nodes.clone()),
            _ => Guide::Values(first.values.clone()),
        };
        let (is_race, repeats, added) = (first.marks.is_race, Repeats::Always, Added::default());
        let mut finding = Self {
            suspect: Suspect { fault, origin, is_race },
            first,
            repeats,
            minimum: None,
            added,
        };
        if finding.suspect.fault.phase == Phase::Arguments
            || finding.suspect.origin == Origin::Token
        {
            return finding;
        }
        if triage.policy.store.is_some() {
            // Before the body runs on it again, since this process may not live through that.
            let drawn = triage
                .executor
                .run(finding.suspect.request(guide.clone(), Purpose::Probe).described());
            if drawn.values == finding.first.values {
                finding.first = drawn;
                let _ = finding.save(triage, &finding.as_found());
            }
        }
        (finding.first, finding.repeats) = finding.rerun(triage, guide, Purpose::Confirm);
        if let Some(fault) = finding.first.fault() {
            finding.suspect.fault = fault.clone();
        }
        // If this fails, so will the last, which warns.
        let _ = finding.save(triage, &finding.as_found());
        finding
    }

    pub fn shrink(&mut self, triage: &mut Triage<'_>) {
        let is_lost = self.repeats == Repeats::Never && !self.suspect.is_race;
        if is_lost
            || self.suspect.fault.phase != Phase::Body
            || self.suspect.origin == Origin::Token
        {
            return;
        }
        let minimum = minimize(triage, &self.suspect, &self.first);
        let explains = triage.policy.explains
            && !minimum.shrunk.was_cut_short
            && self.repeats == Repeats::Always
            && !self.suspect.is_race
            && self.suspect.fault.manner != Manner::Hang;
        let free = if explains {
            free_values(triage, &self.suspect, &minimum.shrunk.recording)
        } else {
            Vec::new()
        };
        self.minimum = Some((minimum, free));
    }

    pub fn show(mut self, triage: &mut Triage<'_>) -> Failure {
        let mut failure = self.as_shrunk(triage).unwrap_or_else(|| self.as_found());
        if self.repeats != Repeats::Always && !self.suspect.is_race {
            failure.kind = FailureKind::Flaky;
        }
        match self.save(triage, &failure) {
            Ok(path) => failure.saved_to = path,
            Err(problem) => triage.report.warn(format!("the failure was not saved: {problem}")),
        }
        failure
    }

    /// Runs a case until it fails, or we give up.
    fn rerun(
        &self,
        triage: &mut Triage<'_>,
        guide: Guide,
        purpose: Purpose,
    ) -> (Execution, Repeats) {
        let request = self.suspect.request(guide, purpose).described();
        let mut tries = 1;
        loop {
            let execution = triage.executor.run(request.clone());
            match (execution.fault(), tries) {
                (Some(_), 1) => return (execution, Repeats::Always),
                (Some(_), _) => return (execution, Repeats::Sometimes),
                (None, RERUNS) => return (execution, Repeats::Never),
                (None, _) => tries += 1,
            }
        }
    }

    fn as_found(&self) -> Failure {
        failure(&self.suspect.fault, &self.first, &self.suspect.origin)
    }

    fn as_shrunk(&mut self, triage: &mut Triage<'_>) -> Option<Failure> {
        let (Minimum { shrunk, fault: seen, .. }, free) = self.minimum.take()?;
        let (last, repeats) =
            self.rerun(triage, Guide::Tree(shrunk.recording.nodes.clone()), Purpose::Show);
        let is_like = last.fails_like(&self.suspect.fault);
        self.repeats = self.repeats.max(if is_like { repeats } else { Repeats::Never });
        let fault =
            last.fault().filter(|_| is_like).or(seen.as_ref().filter(|_| self.suspect.is_race))?;
        let mut failure = failure(fault, &last, &self.suspect.origin);
        for (binding, node) in failure.shrunk.iter_mut().zip(&last.description.nodes) {
            binding.is_free = node.is_some_and(|node| free.contains(&node));
        }
        failure.original = self.first.description.bindings.clone();
        Some(Failure { steps: shrunk.steps, was_cut_short: shrunk.was_cut_short, ..failure })
    }

    /// Gives the path of the file, if such a failure is saved.
    fn save(&mut self, triage: &Triage<'_>, failure: &Failure) -> Result<Option<String>, String> {
        let (Some(store), Some(recording), Origin::Generated(_) | Origin::Saved(_)) =
            (&triage.policy.store, &failure.recording, &self.suspect.origin)
        else {
            return Ok(None);
        };
        let values: Vec<_> = failure.shrunk.iter().map(ToString::to_string).collect();
        store.save(&mut self.added, &Choices::of(recording), &values.join(", "))?;
        Ok(Some(store.shown.clone()))
    }
}

/// The failure that shows `case` as it is.
fn failure(fault: &Fault, case: &Execution, origin: &Origin) -> Failure {
    let Fault { manner, phase, message, place, backtrace } = fault.clone();
    let kind =
        if phase == Phase::Body { FailureKind::Falsified } else { FailureKind::GeneratorPanicked };
    let message = match (&phase, &manner) {
        (Phase::Body, _) => message,
        (Phase::Draw(name), Manner::Panic) => {
            format!("the strategy for `{name}` panicked: {message}")
        }
        (Phase::Draw(name), _) => format!("while `{name}` was drawn, {message}"),
        (Phase::Arguments, _) => format!("while the arguments were drawn, {message}"),
    };
    Failure {
        origin: origin.clone(),
        manner,
        place,
        backtrace,
        original: case.description.bindings.clone(),
        shrunk: case.description.bindings.clone(),
        notes: case.description.notes.clone(),
        recording: (phase != Phase::Arguments).then(|| (*case.recording).clone()),
        ..*Failure::new(kind, message)
    }
}
