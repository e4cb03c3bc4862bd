//! Takes one failure from the moment it is found to its place in the report.
//!
//! The first run of a failing case is trusted over any rerun. If reruns disagree with it, the
//! failure is reported as it was first seen, as flaky or as having leaked state.

use std::rc::Rc;
use std::time::Duration;

use forall_protocol::regressions::{Marks, ProcessFailure};

use super::example;
use super::explain::{Explanation, explain};
use super::minimize::{Minimum, minimize};
use super::rerun::{OriginalFailure, Rerunner};
use crate::choice::Recording;
use crate::engine::case::{FailedDuring, Fault};
use crate::engine::execute::{Execution, Purpose, Request};
use crate::platform::Instant;
use crate::regressions::{Added, Choices, comment};
use crate::report::{Counts, Failure, FailureKind, FailureMode, LeakedState, Origin};
use crate::shrink::Shrunk;
use crate::source::Guide;

/// The ways in which Rust prints the error of a write that a sandbox has refused.
const REFUSED_WRITE: [&str; 2] = ["PermissionDenied", "Permission denied"];

/// A failing case is rerun up to this many times before it is taken not to fail the same way again.
const MAX_RERUNS: usize = 5;
/// A longer limit on shrinking is cut to this, so that adding it to an `Instant` cannot overflow.
const MAX_SHRINK_TIME: Duration = Duration::from_secs(u32::MAX as u64);

/// One distinct failure of a run.
pub(super) struct Finding {
    original: OriginalFailure,
    /// The number of cases that had run when this failure was found.
    after: Counts,
    /// The case as it was first found. It has no recording and no description until it has been
    /// rerun.
    first: Execution,
    /// True if `first` has a recording of all the case's choices, so that the case can be saved and
    /// replayed.
    has_all_choices: bool,
    recurs: Recurrence,
    /// The shrunk case, and those of its values that do not matter.
    minimum: Option<(Minimum, Explanation)>,
    /// The line that this run saved for the failure. The shrunk case replaces it.
    added: Added,
}

/// Whether a failing case fails the same way when it is rerun.
#[derive(Clone, PartialEq, Eq)]
enum Recurrence {
    Always,
    Sometimes,
    Never,
    /// Reruns cannot be trusted, because some state has outlived a case.
    Leaked(LeakedState),
}

/// Whether a failing case has left state behind that makes other cases fail.
enum Leaked {
    Yes,
    No,
    Unknown,
}

impl Finding {
    /// Reruns a newly found failure to record its choices and see whether it recurs, and saves it.
    pub fn confirm(
        rerunner: &mut Rerunner<'_>,
        original: OriginalFailure,
        first: Execution,
    ) -> Self {
        let has_all_choices = matches!(original.origin, Origin::Saved(..) | Origin::Token);
        let mut finding = Self {
            original,
            after: rerunner.report.counts(),
            first,
            has_all_choices,
            recurs: Recurrence::Always,
            minimum: None,
            added: Added::default(),
        };
        match (&finding.original.fault.during, &finding.original.origin) {
            (FailedDuring::Arguments | FailedDuring::Idle, _) => finding.has_all_choices = false,
            (_, Origin::Token) => {}
            _ => finding.run_again(rerunner),
        }
        finding
    }

    /// The guide that repeats the first case. A generated case is repeated from its log, which
    /// takes a fifth of the memory that its recording does.
    fn first_guide(&self) -> Guide {
        match self.original.origin {
            Origin::Saved(..) | Origin::Token => Guide::Tree(self.first.recording.nodes.clone()),
            _ => Guide::Values(self.first.values.clone()),
        }
    }

    fn run_again(&mut self, rerunner: &mut Rerunner<'_>) {
        let request = self.original.request(self.first_guide(), Purpose::Confirm).described();
        if !self.has_all_choices {
            // The arguments are saved before the body runs again, since the process may not survive
            // that.
            self.take_values_from(
                rerunner.run(Request { purpose: Purpose::Probe, ..request.clone() }),
            );
            // A case that crashes runs in a child, so this process is safe from it.
            if !self.original.fault.mode.is_crash() {
                self.save_early(rerunner);
            }
        }
        let again;
        (again, self.recurs) = self.rerun(rerunner, &request);
        if let Some(fault) = again.fault().filter(|fault| fault.is_like(&self.original.fault)) {
            self.original.fault = fault.clone();
            self.first = again;
            self.has_all_choices = true;
        } else if !self.has_all_choices
            && !self.take_values_from(again)
            && let Some(fresh) = rerunner.run_in_new_process(request)
        {
            // State left by the failure keeps this process from making the same draws again.
            self.take_values_from(fresh);
        }
        // A crash before the first choice that does not repeat was caused by an earlier case.
        if self.original.fault.mode.is_crash()
            && self.recurs == Recurrence::Never
            && self.first.values.is_empty()
        {
            self.has_all_choices = false;
        }
        self.save_early(rerunner);
    }

    /// Takes the recording and description from a rerun of the first case, if they are more
    /// complete than those known so far. Returns whether the rerun made all of the first case's
    /// choices.
    fn take_values_from(
        &mut self,
        Execution { values, recording, mut description, .. }: Execution,
    ) -> bool {
        self.has_all_choices = values.starts_with(&self.first.values);
        if self.has_all_choices
            || description.bindings.len() > self.first.description.bindings.len()
        {
            description.notes.clear();
            self.first.recording = recording;
            self.first.description = description;
        }
        self.has_all_choices
    }

    /// Runs `request` until it fails like the original failure, up to [`MAX_RERUNS`] times. Returns
    /// the last execution.
    fn rerun(&self, rerunner: &mut Rerunner<'_>, request: &Request) -> (Execution, Recurrence) {
        let mut tries = 1;
        let mut has_passed = false;
        loop {
            let execution = rerunner.run(request.clone());
            has_passed |= execution.fault().is_none();
            let recurs = match execution.fault() {
                Some(fault) if fault.is_like(&self.original.fault) && has_passed => {
                    Recurrence::Sometimes
                }
                Some(fault) if fault.is_like(&self.original.fault) => Recurrence::Always,
                _ if tries < MAX_RERUNS => {
                    tries += 1;
                    continue;
                }
                Some(other) if !has_passed && !self.original.is_race => {
                    Recurrence::Leaked(LeakedState::FailsOtherwise(other.panic.location.clone()))
                }
                _ => Recurrence::Never,
            };
            return (execution, recurs);
        }
    }

    /// Notes that a later case failed only because of state that this failure, or an earlier one,
    /// left behind.
    pub fn mark_as_leaking(&mut self) {
        self.recurs = Recurrence::Leaked(LeakedState::AllFail);
        self.minimum = None;
    }

    pub fn has_leaked(&self) -> bool {
        matches!(self.recurs, Recurrence::Leaked(_))
    }

    /// Shrinks the failure and finds its values that do not matter, unless reruns of it cannot be
    /// trusted.
    pub fn shrink(&mut self, rerunner: &mut Rerunner<'_>) {
        if let Origin::Example(index) = self.original.origin
            && self.recurs == Recurrence::Always
            && rerunner.options.shrink_budget > 0
            && let Some(drawn) = example::as_drawn(rerunner, &self.original, &self.first)
        {
            self.first = drawn;
            self.original.origin = Origin::DrawnExample(index);
        }
        let OriginalFailure { ref fault, ref origin, is_race, .. } = self.original;
        let recurs = matches!(self.recurs, Recurrence::Always | Recurrence::Sometimes) || is_race;
        if !recurs || fault.during != FailedDuring::Body || *origin == Origin::Token {
            return;
        }
        let was_shrunk = matches!(origin, Origin::Saved(_, marks) if !marks.is_unshrunk);
        if was_shrunk && !rerunner.options.shrinks_saved_cases {
            // The case still runs a last time, for its backtrace. A hang has none, and would take
            // long.
            if fault.mode != FailureMode::Hang {
                self.minimum = Some((Minimum::unchanged(&self.first), Explanation::default()));
            }
            return;
        }
        rerunner.state.has_passed = false;
        let deadline = Instant::now() + rerunner.options.shrink_time.min(MAX_SHRINK_TIME);
        let minimum = minimize(rerunner, &self.original, &self.first, deadline);
        if !rerunner.state.has_passed && !is_race {
            match self.detect_leaked_state(rerunner, &minimum.shrunk) {
                Leaked::Yes => {
                    self.recurs = Recurrence::Leaked(LeakedState::AllFail);
                    return;
                }
                // The shrunk case may not fail on its own, so the first case keeps its saved line.
                Leaked::Unknown => self.added = Added::default(),
                Leaked::No => {}
            }
        }
        let explains = rerunner.options.explains
            && minimum.cut_by.is_none()
            && self.recurs == Recurrence::Always
            && !is_race
            && !matches!(self.original.fault.mode, FailureMode::Hang | FailureMode::Livelock);
        let free = if explains {
            explain(rerunner, &self.original, &self.first, &minimum.shrunk.recording, deadline)
        } else {
            Explanation::default()
        };
        self.minimum = Some((minimum, free));
    }

    /// Decides why every shrink candidate failed. Either the property is false for all inputs, or
    /// the first failure left state behind, such as a poisoned lock. To tell which, this reruns a
    /// case that has passed, or else runs the shrunk case in a new process.
    fn detect_leaked_state(&self, rerunner: &mut Rerunner<'_>, shrunk: &Shrunk) -> Leaked {
        if let Some(fails) = rerunner.passing_case_now_fails() {
            return if fails { Leaked::Yes } else { Leaked::No };
        }
        // The shrunk case is the first failure itself, and no case was unwound before it.
        if shrunk.steps == 0 && self.after.rejected == 0 {
            return Leaked::No;
        }
        let guide = Guide::Tree(shrunk.recording.nodes.clone());
        match rerunner.recurs_in_new_process(&self.original, guide) {
            Some(true) => Leaked::No,
            Some(false) => Leaked::Yes,
            None => Leaked::Unknown,
        }
    }

    /// The recording of the shrunk case, or of the first case if it was not shrunk.
    pub fn simplest(&self) -> &Recording {
        self.minimum
            .as_ref()
            .map_or(&self.first.recording, |(minimum, _)| &minimum.shrunk.recording)
    }

    /// Runs the shrunk case a last time, saves it, and returns it for the report. `nth` is its
    /// number if the report has several failures.
    pub fn show(mut self, rerunner: &mut Rerunner<'_>, nth: Option<usize>) -> Failure {
        let mut failure = self.as_shrunk(rerunner, nth).unwrap_or_else(|| self.as_found());
        match &self.recurs {
            Recurrence::Leaked(leak) => failure.leak = Some(leak.clone()),
            Recurrence::Sometimes | Recurrence::Never if !self.original.is_race => {
                failure.kind = FailureKind::Flaky
            }
            _ => {}
        }
        let is_unshrunk = rerunner.options.shrink_budget == 0;
        match self.save(rerunner, &failure, failure.recording.as_ref(), is_unshrunk) {
            Ok(path) => failure.saved_to = path,
            Err(problem) => rerunner.report.warn(format!("the failure was not saved: {problem}")),
        }
        failure
    }

    fn as_found(&self) -> Failure {
        let recording = self.has_all_choices.then(|| (*self.first.recording).clone());
        Failure { recording, ..self.failure(&self.original.fault, &self.first) }
    }

    /// The failure with the shrunk case's values. Returns `None` if there is no shrunk case, or it
    /// no longer fails.
    fn as_shrunk(&mut self, rerunner: &mut Rerunner<'_>, nth: Option<usize>) -> Option<Failure> {
        let (Minimum { shrunk, fault: seen, cut_by, .. }, free) = self.minimum.take()?;
        let guide = match shrunk.steps {
            0 => self.first_guide(),
            _ => Guide::Tree(shrunk.recording.nodes.clone()),
        };
        let (last, recurs) =
            self.rerun(rerunner, &self.original.request(guide, Purpose::Show(nth)).described());
        if recurs != Recurrence::Always {
            self.recurs = recurs;
        }
        let fault = last.fault().filter(|_| last.fails_like(&self.original.fault));
        let mut failure =
            self.failure(fault.or(seen.as_ref().filter(|_| self.original.is_race))?, &last);
        for (binding, node) in failure.shrunk.iter_mut().zip(&last.description.nodes) {
            binding.is_free = node.is_some_and(|node| free.values.contains(&node));
        }
        for (index, path) in free.parts {
            if let Some(binding) = failure.shrunk.get_mut(index) {
                binding.free_parts.push(path);
            }
        }
        failure.original = self.first.description.bindings.clone();
        let recording = Some(Rc::unwrap_or_clone(last.recording));
        Some(Failure { steps: shrunk.steps, cut_by, recording, ..failure })
    }

    /// Builds a failure for the report from `fault` and the values of `case`. It has no recording
    /// yet.
    fn failure(&self, fault: &Fault, case: &Execution) -> Failure {
        let Fault { mode, during, mut panic } = fault.clone();
        let message = &panic.message;
        let (kind, message) = match (during, &mode) {
            (FailedDuring::Body, _) => (FailureKind::Falsified, message.clone()),
            (FailedDuring::Draw(name), FailureMode::Panic) => (
                FailureKind::GeneratorPanicked,
                format!("the strategy for `{name}` panicked: {message}"),
            ),
            (FailedDuring::Draw(name), _) => {
                (FailureKind::GeneratorPanicked, format!("while `{name}` was drawn, {message}"))
            }
            (FailedDuring::Arguments, _) => (
                FailureKind::GeneratorPanicked,
                format!("while the arguments were drawn, {message}"),
            ),
            (FailedDuring::Idle, _) => {
                (FailureKind::Flaky, format!("after an earlier case had ended, {message}"))
            }
        };
        panic.message = message;
        Failure {
            origin: self.original.origin.clone(),
            after: self.after,
            mode,
            panic,
            caught: case.annotations.caught.clone(),
            original: case.description.bindings.clone(),
            shrunk: case.description.bindings.clone(),
            notes: case.description.notes.clone(),
            ..*Failure::new(kind, "")
        }
    }

    /// Saves the case as it was found, in case the process dies while shrinking it. An error is
    /// ignored here, because the final save will meet it too and warn.
    fn save_early(&mut self, rerunner: &Rerunner<'_>) {
        if rerunner.options.store.is_some() && self.has_all_choices {
            let failure = self.failure(&self.original.fault, &self.first);
            let _ = self.save(rerunner, &failure, Some(&Rc::clone(&self.first.recording)), true);
        }
    }

    /// Saves a failure, and returns the path of its file. Returns `Ok(None)` if saving is off, or
    /// the failure came from an example or a token.
    fn save(
        &mut self,
        rerunner: &Rerunner<'_>,
        failure: &Failure,
        recording: Option<&Recording>,
        is_unshrunk: bool,
    ) -> Result<Option<String>, String> {
        let (
            Some(store),
            Some(recording),
            Origin::Generated(_) | Origin::Saved(..) | Origin::Sample(_),
        ) = (&rerunner.options.store, recording, &self.original.origin)
        else {
            return Ok(None);
        };
        let message = self.original.fault.panic.to_string();
        if rerunner.options.is_sandboxed
            && REFUSED_WRITE.iter().any(|words| message.contains(words))
        {
            return Err("the sandbox may have kept it from writing outside the workspace, and `cargo test` \
                        would let it. If the write is meant to happen, allow its folder with --writable"
                .to_owned());
        }
        let process_failure = match (&failure.mode, &self.original.origin) {
            (FailureMode::Crash(_), _) => Some(ProcessFailure::Crash),
            (FailureMode::Hang, Origin::Saved(_, marks)) if marks.process_failure.is_some() => {
                marks.process_failure
            }
            (FailureMode::Hang, _) => rerunner.options.case_timeout.map(ProcessFailure::Hang),
            _ => None,
        };
        store.save(
            &mut self.added,
            &Choices::of(recording),
            &comment::describe(&failure.shrunk),
            Marks { process_failure, is_unshrunk },
        )?;
        Ok(Some(store.file.relative_path.clone()))
    }
}
