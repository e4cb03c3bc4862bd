//! The work that a case does besides running. There is none while random cases pass.

use std::fmt::Display;
use std::time::Instant;

use forall_protocol::wire;

use super::fault::Verdict;
use crate::report::{Binding, print_uncaptured};
use crate::source::{End, Source};

/// Sees the choices of the arguments, and may give the verdict without running the body. That is the
/// only moment at which a case can end early at no risk: later, it may hold locks.
pub(crate) type Gate = Box<dyn Fn(&Source) -> Option<Verdict>>;

#[derive(Default)]
pub(crate) struct Inspection {
    pub description: Option<Description>,
    pub gate: Option<Gate>,
    /// Whether a report may show this very run.
    pub is_shown: bool,
    /// For verbose output: the heading, until it is printed, and how many bindings have been.
    pub printing: Option<(String, usize)>,
    /// Where in the recording, and when, the latest draw began.
    pub draw: (Option<usize>, Option<Instant>),
    /// The name of the draw at which a walk was cut.
    pub cut_by: Option<String>,
    /// Whether any choice came before the gate, for values that may be dropped there.
    pub has_arguments: bool,
}

/// What a case says of itself, when it is asked to.
#[derive(Clone, Default)]
pub(crate) struct Description {
    pub bindings: Vec<Binding>,
    /// The node of the recording that each binding was drawn from, unless it was given.
    pub nodes: Vec<Option<usize>>,
    /// How long each took to draw, and the whole case to run.
    pub seconds: (Vec<f64>, f64),
    /// How many were bound before the body began.
    pub arguments: Option<usize>,
    pub notes: Vec<String>,
}

wire!(struct Description { bindings, nodes, seconds, arguments, notes });

impl Inspection {
    pub(super) fn begin_draw(&mut self, source: &Source) {
        if self.description.is_some() {
            self.draw = (source.recording().map(|it| it.len()), Some(Instant::now()));
        }
    }

    pub(super) fn end_draw(&mut self, name: &dyn Display, source: &Source) {
        if let (Some(description), (_, Some(start))) = (&mut self.description, self.draw) {
            description.seconds.0.resize(description.bindings.len(), 0.0);
            description.seconds.0.push(start.elapsed().as_secs_f64());
        }
        if let End::Cut(_) = source.walk_end() {
            self.cut_by.get_or_insert_with(|| name.to_string());
        }
    }

    /// Adds the value of the latest draw, or one that was given.
    pub(super) fn bind(&mut self, binding: Binding) {
        if let Some(description) = &mut self.description {
            description.bindings.push(binding);
            description.nodes.push(self.draw.0.take());
        }
    }

    pub(super) fn enter(&mut self) {
        let Some(description) = &mut self.description else { return };
        description.arguments.get_or_insert(description.bindings.len());
        if let Some((heading, printed)) = &mut self.printing {
            let lines = description.bindings[*printed..].iter().map(|it| format!("    {it}\n"));
            print_uncaptured(&lines.fold(std::mem::take(heading), |text, line| text + &line));
            *printed = description.bindings.len();
        }
    }
}
