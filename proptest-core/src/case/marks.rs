//! What a case says of itself, as with `classify!` and `cover!`.

use std::fmt::{self, Debug, Write};

use super::Case;
use crate::panics::Panic;
use crate::report::{Mark, Rules};
use crate::source::Reject;

/// How many characters of a label are kept.
const LONGEST_LABEL: usize = 200;

#[derive(Clone, Default)]
pub(crate) struct Marks {
    pub classes: Vec<Mark>,
    /// For each run of a state machine.
    pub rules: Vec<Rules>,
    /// Whether it ran threads, and so may pass after it has failed.
    pub is_race: bool,
    /// The first panic that its own code caught.
    pub caught: Option<Panic>,
}

/// A fixed label is listed even if no case has it.
pub fn classify(holds: bool, label: fmt::Arguments<'_>) {
    if holds || label.as_str().is_some() {
        mark(None, label, holds, None);
    }
}

/// What `collect!` expands to.
pub fn collect(expression: &'static str, value: &dyn Debug) {
    mark(Some(expression), format_args!("{value:?}"), true, None);
}

/// What `cover!` expands to.
pub fn cover(percent: f64, holds: bool, label: fmt::Arguments<'_>) {
    match Case::current() {
        Some(case) if !(0.0..=100.0).contains(&percent) => case.reject(Reject::misuse(format!(
            "`cover!` takes a percentage from 0 to 100, and \"{label}\" has {percent}"
        ))),
        _ => mark(None, label, holds, Some(percent)),
    }
}

/// Outside a case nothing is counted, so a helper that classifies serves plain tests too.
fn mark(table: Option<&str>, label: fmt::Arguments<'_>, holds: bool, required: Option<f64>) {
    if let Some(case) = Case::current() {
        let mut short = Short(String::new(), LONGEST_LABEL);
        if short.write_fmt(label).is_err() {
            short.0 += "...";
        }
        let mark = Mark { table: table.map(str::to_owned), label: short.0, holds, required };
        case.mark(|marks| marks.classes.push(mark));
    }
}

/// One line, with room for so many more characters. It stops the formatting of a huge value.
struct Short(String, usize);

impl Write for Short {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.chars().try_for_each(|c| {
            self.1 = self.1.checked_sub(1).ok_or(fmt::Error)?;
            self.0.push(if c.is_control() { ' ' } else { c });
            Ok(())
        })
    }
}
