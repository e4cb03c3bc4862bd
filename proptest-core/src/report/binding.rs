//! One named value of a test case, as a report shows it.

use std::fmt::{self, Debug};

use forall_protocol::wire;

use super::outline::PartPath;
use super::placeholders::Placeholders;
use super::pretty::{self, WIDTH};
use crate::panics;

/// A value whose `{:?}` text has more bytes than this is not laid out over several lines, since its
/// `{:#?}` text can be far longer still.
const MAX_PRETTY_BYTES: usize = 20_000;

/// A value of a case, as it was generated, and its name. It displays as `name = value`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding {
    pub(crate) name: String,
    pub(crate) value: String,
    /// The text that a report shows instead of `value`, such as a layout over several lines.
    pub(crate) pretty: Option<String>,
    /// True if `pretty` is an account of what the value did, and not a layout of its text.
    pub(crate) is_narrated: bool,
    /// True if the failure does not depend on this value.
    pub(crate) is_free: bool,
    /// The fields, or the arguments of a step, on which the failure does not depend.
    pub(crate) free_parts: Vec<PartPath>,
    /// The number of the step, from 1, if this binding is a step of a state machine.
    pub(crate) step: Option<usize>,
    /// True if this value was drawn within the state machine's step that is listed before it.
    pub(crate) is_in_step: bool,
}

wire! { struct Binding { name, value, pretty, is_narrated, is_free, free_parts, step, is_in_step } }

impl Binding {
    pub(crate) fn new(name: String, value: &dyn Debug) -> Self {
        let formatted = panics::catch(|| {
            let text = format!("{value:?}");
            let is_long =
                name.len() + text.chars().count() > WIDTH && text.len() <= MAX_PRETTY_BYTES;
            let pretty = is_long.then(|| pretty::refill(&format!("{value:#?}")));
            (text, pretty)
        });
        let (value, pretty) = formatted
            .unwrap_or_else(|panic| (format!("<its `Debug` panicked: {}>", panic.message), None));
        Self {
            name,
            value,
            pretty,
            is_narrated: false,
            is_free: false,
            free_parts: Vec::new(),
            step: None,
            is_in_step: false,
        }
    }

    /// Fills in the parts of the value's text that were not known until the body had run.
    pub(crate) fn fill(&mut self, placeholders: &Placeholders) {
        self.pretty.iter_mut().chain([&mut self.value]).for_each(|text| placeholders.fill(text));
    }

    /// The argument's name or pattern, or `step 1` and so on for a state machine.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The `{:?}` text of the value.
    pub fn value(&self) -> &str {
        &self.value
    }

    /// Whether the failure seems not to depend on this value: the shrunk case failed the same way
    /// with each of 80 random values in its place. A report marks such a binding with `// any
    /// value`.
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
