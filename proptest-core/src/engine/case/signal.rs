//! What tells a search that one passing case is more promising than another.

use std::any::Any;

use forall_protocol::wire;

/// What the signals say of one case.
#[derive(Clone, Default)]
pub(crate) struct Feedback {
    /// For each feature that has a name. Higher is better.
    pub scores: Vec<(String, f64)>,
    /// It stays in the process that ran the case.
    #[cfg(any(test, forall_fuzz = "1"))]
    pub trace: super::trace::Trace,
}

impl wire::Wire for Feedback {
    fn put(&self, line: &mut String) {
        wire::Wire::put(&self.scores, line);
    }

    fn take(line: &mut &str) -> Option<Self> {
        Some(Self {
            scores: wire::Wire::take(line)?,
            #[cfg(any(test, forall_fuzz = "1"))]
            trace: Default::default(),
        })
    }
}

impl Feedback {
    #[inline(always)]
    pub fn is_traced(&self) -> bool {
        #[cfg(any(test, forall_fuzz = "1"))]
        return !self.trace.edges.is_empty();
        #[cfg(not(any(test, forall_fuzz = "1")))]
        false
    }
}

/// How closely signals watch a case.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    Edges,
    /// And what the code compares, which slows it down.
    Operands,
}

wire!(
    enum Depth {
        Edges,
        Operands,
    }
);

/// A measure of each case, taken in the process that runs it.
pub(crate) trait Signal: Any {
    fn begin(&mut self, _: Depth) {}
    /// The body is about to run, or to go on after a draw. A sampled case does not say so.
    fn resume(&mut self) {}
    /// The body is about to draw.
    fn pause(&mut self) {}
    fn end(&mut self, into: &mut Feedback);
}

/// Those that are on. The others cost nothing.
#[derive(Default)]
pub(crate) struct Signals(pub Vec<Box<dyn Signal>>);

impl Signals {
    /// Turns a signal on for the rest of the run, unless it is.
    pub fn on<S: Signal + Default>(&mut self) -> &mut S {
        let at = self.0.iter().position(|it| (&**it as &dyn Any).is::<S>()).unwrap_or_else(|| {
            self.0.push(Box::new(S::default()));
            self.0.len() - 1
        });
        (&mut *self.0[at] as &mut dyn Any).downcast_mut().expect("it was found by its type")
    }
}
