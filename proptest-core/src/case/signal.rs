//! What tells a search that one passing case is more promising than another.

use std::any::Any;

/// The score of each feature that a case had. Higher is better.
pub(crate) type Feedback = Vec<(String, f64)>;

/// A measure of each case, taken in the process that runs it.
pub(crate) trait Signal: Any {
    fn begin(&mut self) {}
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
