//! A request to run one case, and what came of it. Both can cross to another process.

use std::rc::Rc;

use forall_protocol::wire;

use crate::choice::Recording;
use crate::engine::case::marks::Marks;
use crate::engine::case::{Depth, Description, Fault, Feedback, Phase, Verdict};
use crate::generate::CaseSeed;
use crate::report::Origin;
use crate::shrink::Bar;
use crate::source::{Input, Keep, Trail};

#[derive(Clone)]
pub(crate) struct Request {
    pub input: Input,
    pub keep: Keep,
    pub purpose: Purpose,
    /// The index of the `#[example]` to bind.
    pub example: Option<usize>,
    pub detail: Detail,
    pub depth: Depth,
    pub repeats: Repeats,
}

wire!(struct Request { input, keep, purpose, example, detail, depth, repeats });

/// What becomes of a case whose choices have passed before.
#[derive(Clone, Copy)]
pub(crate) enum Repeats {
    Run,
    Skip,
}

wire!(
    enum Repeats {
        Run,
        Skip,
    }
);

#[derive(Clone)]
pub(crate) enum Purpose {
    /// To find a failure. Only these cases count.
    Search(Origin),
    /// To learn the choices of the arguments. The body does not run.
    Probe,
    /// To see whether a case ends as it did before.
    Confirm,
    /// To take the next of so many steps. The body need not run on choices that miss the bar.
    Shrink(Bar, u64),
    /// To learn what else fails as a shrunk case does.
    Vary,
    /// To leave the output, the files and the backtrace of the case that a report shows, with its
    /// number if there are several.
    Show(Option<usize>),
}

wire!(
    enum Purpose {
        Search(origin),
        Probe,
        Confirm,
        Shrink(bar, steps),
        Vary,
        Show(nth),
    }
);

#[derive(Clone)]
pub(crate) enum Detail {
    Bare,
    Described,
    /// And printed under this heading, before the user's code has it.
    Printed(String),
}

wire!(
    enum Detail {
        Bare,
        Described,
        Printed(heading),
    }
);

impl Request {
    pub fn new(input: impl Into<Input>, keep: Keep, purpose: Purpose) -> Self {
        let example = if let Purpose::Search(origin) = &purpose { origin.example() } else { None };
        Self {
            input: input.into(),
            keep,
            purpose,
            example,
            detail: Detail::Bare,
            depth: Depth::Edges,
            repeats: Repeats::Run,
        }
    }

    pub fn random(seed: CaseSeed, repeats: Repeats) -> Self {
        Self { repeats, ..Self::new(seed, Keep::Log, Purpose::Search(Origin::RANDOM)) }
    }

    pub fn described(self) -> Self {
        Self { detail: Detail::Described, ..self }
    }
}

impl Purpose {
    /// Whether a report may show this very run.
    pub fn is_shown(&self) -> bool {
        matches!(self, Self::Show(_) | Self::Search(Origin::Token))
    }
}

#[derive(Clone, Default)]
pub(crate) struct Execution {
    pub verdict: Verdict,
    /// The results of the choices, if the case failed, was described, or has a trace and no recording.
    pub values: Vec<i128>,
    pub recording: Rc<Recording>,
    pub description: Description,
    pub marks: Marks,
    pub feedback: Feedback,
    /// Of a walk, with the name of the draw that cut it.
    pub trail: Trail,
    pub cut_by: Option<String>,
    /// Whether any choice came before the body, for values that a probe may drop.
    pub has_arguments: bool,
}

wire!(struct Execution {
    verdict, values, recording, description, marks, feedback, trail, cut_by, has_arguments,
});

impl Execution {
    pub fn fault(&self) -> Option<&Fault> {
        if let Verdict::Failed(fault) = &self.verdict { Some(fault) } else { None }
    }

    /// Whether it failed so early that its choices are unknown.
    pub fn is_blank(&self) -> bool {
        self.fault().is_some_and(|fault| matches!(fault.phase, Phase::Arguments | Phase::Idle))
    }

    pub fn fails_like(&self, fault: &Fault) -> bool {
        self.fault().is_some_and(|own| own.is_like(fault) && own.phase == fault.phase)
    }
}

/// How a random case ended. To be quick, one that said nothing need not build an [`Execution`].
pub(crate) enum Sample {
    Passed,
    Repeat { has_run: bool },
    Other(Box<Execution>),
}

impl From<Execution> for Sample {
    fn from(execution: Execution) -> Self {
        match execution.verdict {
            Verdict::Skipped => Self::Repeat { has_run: true },
            _ => Self::Other(Box::new(execution)),
        }
    }
}
