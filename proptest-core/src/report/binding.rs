//! One named value of a case.

use std::fmt::{self, Debug};

use forall_protocol::wire;

use super::late::Gaps;
use super::pretty::{self, WIDTH};
use crate::panics;

/// Past this many bytes, a value is not laid out over lines, as `{:#?}` can be far longer still.
const LONGEST_PRETTY: usize = 20_000;

/// A value of a case, as it was generated, and its name. It displays as `name = value`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding {
    pub(crate) name: String,
    pub(crate) value: String,
    /// The value over several lines, if it does not fit on one.
    pub(crate) pretty: Option<String>,
    pub(crate) is_free: bool,
    /// Its number from 1, if it is a step of a state machine.
    pub(crate) step: Option<usize>,
    /// Whether it was drawn within the step before it.
    pub(crate) is_in_step: bool,
}

wire! { struct Binding { name, value, pretty, is_free, step, is_in_step } }

impl Binding {
    pub(crate) fn new(name: String, value: &dyn Debug) -> Self {
        let formatted = panics::catch(|| {
            let text = format!("{value:?}");
            let is_long = name.len() + text.chars().count() > WIDTH && text.len() <= LONGEST_PRETTY;
            let pretty = is_long.then(|| pretty::refill(&format!("{value:#?}")));
            (text, pretty)
        });
        let (value, pretty) = formatted
            .unwrap_or_else(|panic| (format!("<its `Debug` panicked: {}>", panic.message), None));
        Self { name, value, pretty, is_free: false, step: None, is_in_step: false }
    }

    pub(crate) fn fill(&mut self, gaps: &Gaps) {
        self.pretty.iter_mut().chain([&mut self.value]).for_each(|text| gaps.fill(text));
    }

    /// The argument's name or pattern, or `step 1` and so on for a state machine.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The `{:?}` text of the value.
    pub fn value(&self) -> &str {
        &self.value
    }

    /// Whether the shrunk case failed alike with each of 80 random values in this one's place.
    /// A report marks such a binding with `// any value`.
    pub fn is_free(&self) -> bool {
        self.is_free
    }

    /// The value as a report shows it.
    pub(super) fn laid_out(&self) -> &str {
        self.pretty.as_ref().unwrap_or(&self.value)
    }
}

impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {}", self.name, self.value)
    }
}
