//! The extra work that an executor can ask of a case: to describe its values, print them, or stop
//! before its body. Passing random cases are not inspected, and pay for none of this.

use std::fmt::{self, Display};
use std::mem;
use std::panic::Location;

use forall_protocol::wire;

use super::status::Status;
use crate::platform::Instant;
use crate::report::{Binding, print_uncaptured};
use crate::source::{PathEnd, Source};

/// A function that sees the choices of a case's arguments, and may return a status to end the case
/// before its body runs. Later the body may hold locks, so ending it early would not be safe.
pub(crate) type PreBodyCheck = Box<dyn Fn(&Source) -> Option<Status>>;

/// What to do with a repeat, which is a case whose choices have already passed in this run.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Repeats {
    /// Run the repeat, and count it like any other case.
    #[default]
    Run,
    /// Do not count the repeat, and skip its body if that is safe.
    Skip,
}

wire! { enum Repeats { Run, Skip } }

/// What a drawn value is called in the report.
#[derive(Clone, Copy)]
pub(crate) enum Name {
    /// The pattern of an argument or of a `forall!` binding, as the user wrote it.
    Pattern(&'static str),
    /// The location of a call of `draw`, which has no name of its own.
    Draw(&'static Location<'static>),
    /// The number, from 1, of a state machine's step.
    Step(usize),
}

impl Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pattern(pattern) => f.write_str(pattern),
            Self::Step(step) => write!(f, "step {step}"),
            Self::Draw(location) => write!(f, "draw at {}:{}", location.file(), location.line()),
        }
    }
}

/// What the executor asks of one inspected case, and what the case has collected for it so far.
#[derive(Default)]
pub(crate) struct Inspection {
    /// The index of the `#[example]` whose values the case is to bind, if it is an example.
    pub example: Option<usize>,
    pub repeats: Repeats,
    /// True if the case has failed before or is derived from one that has. A race between real
    /// threads is then tried many times, since it may not show on each try.
    pub is_likely_to_fail: bool,
    /// Collects the `Debug` text of the case's values, or is `None` if they are not wanted.
    pub description: Option<Description>,
    pub pre_body_check: Option<PreBodyCheck>,
    /// True if a failure report may show this very run of the case.
    pub is_shown: bool,
    /// Prints the values before the body gets them. It is present under `FORALL_VERBOSE`.
    pub printer: Option<Printer>,
    /// The index of the recording's node at which the latest draw began.
    pub draw_node: Option<usize>,
    /// The time at which the latest draw began.
    pub draw_start: Option<Instant>,
    /// During an enumeration, the name of the first draw whose values could not be enumerated.
    pub cut_by: Option<String>,
    /// True if the property drew arguments and none may have a user's destructor, so that the engine
    /// may generate them without running the body.
    pub can_probe_arguments: bool,
}

/// The progress of printing one case's values as they are drawn.
pub(crate) struct Printer {
    /// The line to print before the first value. It is empty once it has been printed.
    heading: String,
    /// The number of values that have been printed.
    printed: usize,
}

impl Printer {
    pub fn new(heading: String) -> Self {
        Self { heading, printed: 0 }
    }
}

/// The values, notes and timings of one case, for reports and for `FORALL_OBSERVE`.
#[derive(Clone, Default)]
pub(crate) struct Description {
    pub bindings: Vec<Binding>,
    /// For each binding, the index of the recording's node that it was drawn from. The values of an
    /// `#[example]` were not drawn, and have `None`.
    pub nodes: Vec<Option<usize>>,
    /// For each binding, how long it took to draw.
    pub draw_seconds: Vec<f64>,
    /// How long the whole case took, including its draws.
    pub total_seconds: f64,
    /// The number of bindings that are arguments, or `None` if the body never began.
    pub arguments: Option<usize>,
    pub notes: Vec<String>,
}

wire! { struct Description { bindings, nodes, draw_seconds, total_seconds, arguments, notes } }

impl Inspection {
    pub(super) fn begin_draw(&mut self, source: &Source) {
        if self.description.is_some() {
            self.draw_node = source.recording().map(|recording| recording.len());
            self.draw_start = Some(Instant::now());
        }
    }

    pub(super) fn end_draw(&mut self, name: &dyn Display, source: &Source) {
        if let (Some(description), Some(start)) = (&mut self.description, self.draw_start) {
            description.draw_seconds.resize(description.bindings.len(), 0.0);
            description.draw_seconds.push(start.elapsed().as_secs_f64());
        }
        if let PathEnd::Cut(_) = source.path_end() {
            self.cut_by.get_or_insert_with(|| name.to_string());
        }
    }

    /// Adds the value of the latest draw, or a value of an `#[example]`, to the description.
    pub(super) fn add_binding(&mut self, binding: Binding) {
        if let Some(description) = &mut self.description {
            description.bindings.push(binding);
            description.nodes.push(self.draw_node.take());
        }
    }

    /// Notes that the user's code is about to run, and prints any new values if that was asked for.
    pub(super) fn enter(&mut self) {
        let Some(description) = &mut self.description else { return };
        description.arguments.get_or_insert(description.bindings.len());
        if let Some(Printer { heading, printed }) = &mut self.printer {
            let mut text = mem::take(heading);
            text.extend(
                description.bindings[*printed..].iter().map(|value| format!("    {value}\n")),
            );
            print_uncaptured(&text);
            *printed = description.bindings.len();
        }
    }
}
