//! From the first failing case to the one that is shown: confirm, shrink, and run once more.

use std::rc::Rc;

use super::case::{Description, Fault, Stop, print_uncaptured};
use super::subject::Subject;
use crate::choice::{Input, Recording};
use crate::quiet;
use crate::report::{Failure, FailureKind};
use crate::shrink::{self, Shrunk, Trial};

/// How often a case that has failed is run before we accept that it does not fail again.
const RERUNS: usize = 5;

/// A failing case, run again for its details.
struct Rerun {
    /// `None` if it never failed again.
    fault: Option<Fault>,
    /// Whether it passed even once.
    is_flaky: bool,
    recording: Rc<Recording>,
    description: Description,
}

pub(super) fn investigate(
    subject: &mut Subject<'_>,
    input: Input,
    first: Fault,
    budget: u64,
) -> Box<Failure> {
    let original = rerun(subject, &input, "failed; running it again");
    let (fault, shrunk) = match &original.fault {
        Some(fault) if fault.generator.is_none() => {
            (fault, minimize(subject, &original.recording, fault, budget))
        }
        _ => return failure(subject, original, first),
    };
    let input = Input::Script(shrunk.recording.nodes.clone());
    let last = quiet::with_backtraces(|| rerun(subject, &input, "the shrunk case"));
    if !last.fault.as_ref().is_some_and(|last| is_same_failure(last, fault)) {
        return failure(subject, Rerun { is_flaky: true, ..original }, first);
    }
    let is_flaky = original.is_flaky || last.is_flaky;
    let mut failure = failure(subject, Rerun { is_flaky, ..last }, first);
    failure.original = original.description.bindings;
    failure.steps = shrunk.steps;
    failure.was_cut_short = shrunk.was_cut_short;
    failure
}

fn rerun(subject: &mut Subject<'_>, input: &Input, heading: &str) -> Rerun {
    let mut passes = 0;
    loop {
        let run = subject.describe(input.clone(), heading);
        let fault = match run.result {
            Err(Stop::Failed(fault)) => Some(*fault),
            _ => None,
        };
        passes += usize::from(fault.is_none());
        if fault.is_some() || passes == RERUNS {
            return Rerun {
                fault,
                is_flaky: passes > 0,
                recording: run.recording,
                description: run.description,
            };
        }
    }
}

fn minimize(
    subject: &mut Subject<'_>,
    start: &Rc<Recording>,
    fault: &Fault,
    budget: u64,
) -> Shrunk {
    let mut steps = 0;
    shrink::shrink(Rc::clone(start), budget, &mut |candidate| {
        let bar = candidate.bar.clone();
        let run = subject.attempt(candidate);
        match run.result {
            Err(Stop::Failed(other))
                if is_same_failure(&other, fault) && bar.admits(&run.recording) =>
            {
                if let Some(name) = &subject.verbose {
                    steps += 1;
                    print_uncaptured(&format!(
                        "{name}: shrink step {steps}: that case fails too\n"
                    ));
                }
                Trial::Fails(run.recording)
            }
            // Another failure hides whether this one would have happened.
            Err(Stop::Failed(_) | Stop::Rejected(_)) => Trial::Invalid,
            Ok(()) | Err(Stop::Skipped) => Trial::Passes,
        }
    })
}

fn is_same_failure(a: &Fault, b: &Fault) -> bool {
    a.place == b.place && a.generator == b.generator
}

/// The failure that shows `case`, with the `first` fault if it has none of its own.
fn failure(subject: &Subject<'_>, case: Rerun, first: Fault) -> Box<Failure> {
    let fault = case.fault.unwrap_or(first);
    let (kind, message) = match fault.generator {
        Some(name) => (
            FailureKind::GeneratorPanicked,
            format!("the strategy for `{name}` panicked: {}", fault.message),
        ),
        None if case.is_flaky => (FailureKind::Flaky, fault.message),
        None => (FailureKind::Falsified, fault.message),
    };
    Box::new(Failure {
        place: fault.place,
        backtrace: fault.backtrace.map(|backtrace| backtrace.to_string()),
        original: case.description.bindings.clone(),
        shrunk: case.description.bindings,
        notes: case.description.notes,
        recording: Some(Rc::unwrap_or_clone(case.recording)),
        example: subject.case.example.get(),
        ..*Failure::new(kind, message)
    })
}
