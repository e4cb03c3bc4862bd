//! The file in which a property tells `cargo forall write` of its failures.
//!
//! The tool names the file in [`TRIAL`](crate::variables::internal::TRIAL), and runs one property.
//! That property writes a list of [`TrialFailure`]s there, as one line of [`wire`](mod@crate::wire) text.

use crate::wire;

/// One reason for which a property did not pass.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TrialFailure {
    /// A case failed.
    Case(FailedCase),
    /// The property could not draw its arguments. This has the messages that say why, the most telling first.
    NoValue(Vec<String>),
}

/// A failing case, after shrinking.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FailedCase {
    /// The values and the panic, as a report shows them.
    pub text: String,
    /// The place of the panic as `file:line:column`, and then the place of its caller if it is in a dependency.
    pub places: Vec<String>,
    /// The number of steps that a state machine took. It is 0 for other properties.
    pub steps: usize,
}

wire! { enum TrialFailure { Case(case), NoValue(messages) } }
wire! { struct FailedCase { text, places, steps } }
