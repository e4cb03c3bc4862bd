//! A request to run one test case, and the result. Both can be sent between processes.

use std::rc::Rc;

use forall_protocol::wire;

use crate::choice::Recording;
use crate::engine::case::annotations::Annotations;
use crate::engine::case::{
    Description, FailedDuring, Fault, Feedback, Repeats, Status, TraceDepth,
};
use crate::generate::CaseSeed;
use crate::report::Origin;
use crate::shrink::ShrinkBound;
use crate::source::{ChoicePath, Input, Keep};

/// Tells an executor which case to run, why, and what to record of it.
#[derive(Clone)]
pub(crate) struct Request {
    /// Where the case's choices come from.
    pub input: Input,
    /// The form in which the case's choices are recorded.
    pub keep: Keep,
    pub purpose: Purpose,
    /// The index of the `#[example]` whose values are to be bound, or `None` to draw them.
    pub example: Option<usize>,
    pub detail: Detail,
    pub depth: TraceDepth,
    pub repeats: Repeats,
}

wire! { struct Request { input, keep, purpose, example, detail, depth, repeats } }

/// Why a case is run.
#[derive(Clone)]
pub(crate) enum Purpose {
    /// To find a failure. Only these cases count towards the number of cases in a run.
    Search(Origin),
    /// To learn which arguments the choices give. The body does not run.
    Probe,
    /// To see whether a case that has run before ends the same way again.
    Confirm,
    /// To try a shrink candidate. The body is skipped if the arguments already exceed the bound.
    /// The number counts the shrink steps accepted so far, and the string names the pass that made
    /// the candidate. Both are for the progress line and for verbose output.
    Shrink(ShrinkBound, u64, String),
    /// To try a variation of a shrunk case, and see whether it fails the same way.
    Vary,
    /// To run the shrunk case a last time, so that the output, files and backtrace left behind are
    /// its own. The number is that of the failure, if the report has several.
    Show(Option<usize>),
}

wire! { enum Purpose { Search(origin), Probe, Confirm, Shrink(bound, steps, pass), Vary, Show(nth) } }

/// Whether the values of a case are formatted, which is too slow to do for every case.
#[derive(Clone)]
pub(crate) enum Detail {
    /// The values are not formatted.
    Bare,
    /// The values' `Debug` text is returned in the execution's description.
    Described,
    /// The values are described, and also printed under this heading before the body gets them.
    Printed(String),
}

wire! { enum Detail { Bare, Described, Printed(heading) } }

impl Request {
    pub fn new(input: impl Into<Input>, keep: Keep, purpose: Purpose) -> Self {
        let example = if let Purpose::Search(origin) = &purpose { origin.example() } else { None };
        Self {
            input: input.into(),
            keep,
            purpose,
            example,
            detail: Detail::Bare,
            depth: TraceDepth::Edges,
            repeats: Repeats::Run,
        }
    }

    /// A request for the random case of `seed`.
    pub fn random(seed: CaseSeed, repeats: Repeats) -> Self {
        Self { repeats, ..Self::new(seed, Keep::Log, Purpose::Search(Origin::RANDOM)) }
    }

    /// Returns this request with the `Debug` text of its values asked for.
    pub fn described(self) -> Self {
        Self { detail: Detail::Described, ..self }
    }
}

impl Purpose {
    /// Whether a failure report may show this very run, so that it should capture a backtrace.
    pub fn is_shown(&self) -> bool {
        matches!(self, Self::Show(_) | Self::Search(Origin::Token))
    }
}

/// Everything that is known about one run of a test case.
#[derive(Clone, Default)]
pub(crate) struct Execution {
    pub status: Status,
    /// The value of each choice, in order. It is filled only if the case failed, was described, or
    /// has coverage but no recording.
    pub values: Vec<i128>,
    /// The tree of the case's choices. It is empty unless the request had `Keep::Tree`.
    pub recording: Rc<Recording>,
    pub description: Description,
    pub annotations: Annotations,
    pub feedback: Feedback,
    /// The branch points that an enumerated case passed. It is empty unless the request had
    /// `Keep::Trail`.
    pub choice_path: ChoicePath,
    /// The name of the first draw whose values could not be enumerated, if there was one.
    pub cut_by: Option<String>,
    /// True if the property drew arguments and none may have a user's destructor, so that the
    /// engine may generate them without running the body.
    pub can_probe_arguments: bool,
}

wire! {
    struct Execution {
        status, values, recording, description, annotations, feedback, choice_path, cut_by, can_probe_arguments,
    }
}

impl Execution {
    /// How the case failed, or `None` if it did not.
    pub fn fault(&self) -> Option<&Fault> {
        if let Status::Failed(fault) = &self.status { Some(fault) } else { None }
    }

    /// Whether the case failed by ending its process.
    pub fn has_crashed(&self) -> bool {
        self.fault().is_some_and(|fault| fault.mode.is_crash())
    }

    /// Whether the case's process died so early that its choices are unknown.
    pub fn has_unknown_choices(&self) -> bool {
        self.fault().is_some_and(|fault| {
            matches!(fault.during, FailedDuring::Arguments | FailedDuring::Idle)
        })
    }

    /// Whether the case failed with the same bug as `fault`, and in the same draw or in the body as
    /// that did.
    pub fn fails_like(&self, fault: &Fault) -> bool {
        self.fault().is_some_and(|own| own.is_like(fault) && own.during == fault.during)
    }
}

/// How a random case ended. The two common results have no [`Execution`], which saves time.
pub(crate) enum RandomOutcome {
    /// The case passed, and recorded no annotation or score.
    Passed,
    /// The case made the same choices as an earlier one that passed. `has_run` is true if its body
    /// ran anyway.
    Repeat {
        has_run: bool,
    },
    Other(Box<Execution>),
}

impl From<Execution> for RandomOutcome {
    fn from(execution: Execution) -> Self {
        match execution.status {
            Status::Skipped => Self::Repeat { has_run: true },
            _ => Self::Other(Box::new(execution)),
        }
    }
}
