//! What a case says of itself with `classify!`, `collect!` and `cover!`.

use std::collections::BTreeMap;
use std::fmt::{self, Debug, Write};

use super::case::Case;
use crate::Reject;
use crate::report::{Key, Mark};

/// How many characters of a label are kept.
const LONGEST_LABEL: usize = 200;

#[derive(Default)]
pub(super) struct Marks {
    /// A class counts once for a case, however often that names it.
    pub classes: BTreeMap<Key, Mark>,
}

/// A fixed label is listed even if no case has it.
pub fn classify(holds: bool, label: fmt::Arguments<'_>) {
    if holds || label.as_str().is_some() {
        mark(None, label, Mark { holds, required: None });
    }
}

/// What `collect!` expands to.
pub fn collect(expression: &'static str, value: &dyn Debug) {
    mark(Some(expression), format_args!("{value:?}"), Mark { holds: true, required: None });
}

/// What `cover!` expands to.
pub fn cover(percent: f64, holds: bool, label: fmt::Arguments<'_>) {
    match Case::current() {
        Some(case) if !(0.0..=100.0).contains(&percent) => case.reject(Reject::misuse(format!(
            "`cover!` takes a percentage from 0 to 100, and \"{label}\" has {percent}"
        ))),
        _ => mark(None, label, Mark { holds, required: Some(percent) }),
    }
}

/// Outside a case nothing is counted, so a helper that classifies serves plain tests too.
fn mark(table: Option<&str>, label: fmt::Arguments<'_>, mark: Mark) {
    if let Some(case) = Case::current() {
        let mut short = Short(String::new(), LONGEST_LABEL);
        if short.write_fmt(label).is_err() {
            short.0 += "...";
        }
        case.mark(|marks| {
            marks.classes.entry((table.map(str::to_owned), short.0)).or_default().join(mark)
        });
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
