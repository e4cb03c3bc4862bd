//! Signals: measurements of a passing case that tell a search which cases are worth editing.
//! `target!` and code coverage are the two kinds.

use std::any::Any;

use forall_protocol::wire;

/// The measurements that all signals made of one case.
#[derive(Clone, Default)]
pub(crate) struct Feedback {
    /// The score of each `target!`, with the text of its expression. Higher is better.
    pub scores: Vec<(String, f64)>,
    /// The case's code coverage. It is not sent from a child process to its parent.
    #[cfg(any(test, forall_fuzz = "3"))]
    pub trace: super::trace::CoverageTrace,
}

impl wire::Wire for Feedback {
    fn put(&self, line: &mut String) {
        wire::Wire::put(&self.scores, line);
    }

    fn take(line: &mut &str) -> Option<Self> {
        Some(Self {
            scores: wire::Wire::take(line)?,
            #[cfg(any(test, forall_fuzz = "3"))]
            trace: Default::default(),
        })
    }
}

impl Feedback {
    /// Whether the case has any code coverage, which is so only in an instrumented build.
    #[inline(always)]
    pub fn is_traced(&self) -> bool {
        #[cfg(any(test, forall_fuzz = "3"))]
        return !self.trace.edges.is_empty();
        #[cfg(not(any(test, forall_fuzz = "3")))]
        false
    }
}

/// How much of a case's execution the coverage signal records.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TraceDepth {
    /// Only the control-flow edges that the case takes.
    Edges,
    /// The edges, and also the operands of comparisons, which slows the case down.
    Operands,
}

wire! { enum TraceDepth { Edges, Operands } }

/// A measurement that is taken of each case, in the process that runs the case.
pub(crate) trait Signal: Any {
    /// Called before each case.
    fn begin(&mut self, _: TraceDepth) {}
    /// Called when the body is about to start, or to continue after a draw. It is not called for
    /// sampled cases.
    fn resume(&mut self) {}
    /// Called when an inspected case is about to draw a value, be it an argument or a value of the body.
    fn pause(&mut self) {}
    /// Called after each case, to move the measurement into `into`.
    fn end(&mut self, into: &mut Feedback);
}

/// The signals that are on in a run. A signal that is off costs nothing.
#[derive(Default)]
pub(crate) struct Signals(pub Vec<Box<dyn Signal>>);

impl Signals {
    /// Returns the signal of type `S`, first turning it on for the rest of the run if it is off.
    pub fn get_or_enable<S: Signal + Default>(&mut self) -> &mut S {
        let at = self.0.iter().position(|signal| (&**signal as &dyn Any).is::<S>()).unwrap_or_else(
            || {
                self.0.push(Box::new(S::default()));
                self.0.len() - 1
            },
        );
        (&mut *self.0[at] as &mut dyn Any).downcast_mut().expect("the signal was found by its type")
    }
}
