//! The functions behind `classify!`, `collect!` and `cover!`, which put the running case in a class.

use std::fmt::{self, Debug, Write};

use super::CaseContext;
use super::outside::case_for;
use crate::report::Mark;
use crate::source::Reject;

/// A label is cut to this many characters.
const MAX_LABEL_CHARS: usize = 200;

/// The expansion of `classify!`. A label without format arguments is recorded even when the
/// condition is false, so that the report can list it with a share of 0%.
#[track_caller]
pub fn classify(holds: bool, label: fmt::Arguments<'_>) {
    if let Some(case) = case_for("classify!").filter(|_| holds || label.as_str().is_some()) {
        mark(&case, None, label, holds, None);
    }
}

/// The expansion of `collect!`: counts the case under the `Debug` text of `value`, in the table for
/// `expression`.
#[track_caller]
pub fn collect(expression: &'static str, value: &dyn Debug) {
    if let Some(case) = case_for("collect!") {
        mark(&case, Some(expression), format_args!("{value:?}"), true, None);
    }
}

/// The expansion of `cover!`: like [`classify`], and also requires that `percent` of all cases have
/// the label. `key` identifies this `cover!` among those of the property.
#[track_caller]
pub fn cover(key: u64, percent: f64, holds: bool, label: fmt::Arguments<'_>) {
    match case_for("cover!") {
        Some(case) if (0.0..=100.0).contains(&percent) => {
            mark(&case, None, label, holds, Some((key, percent)))
        }
        Some(case) => case.discard(Reject::misuse(format!(
            "`cover!` takes a percentage from 0 to 100, and \"{label}\" has {percent}"
        ))),
        None => {}
    }
}

/// Notes that a macro named `cover!` has just run, whose label has this `key`. If the macro has not
/// marked the case, it is the user's own, and requires nothing.
pub fn reached_cover(key: u64) {
    let Some(case) = CaseContext::current() else { return };
    case.annotate(|annotations| {
        let last = annotations.classes.last().and_then(|mark| mark.cover);
        if last.is_none_or(|(marked, _)| marked != key) {
            annotations.foreign_covers.push(key);
        }
    });
}

fn mark(
    case: &CaseContext,
    table: Option<&str>,
    label: fmt::Arguments<'_>,
    holds: bool,
    cover: Option<(u64, f64)>,
) {
    let mut buffer = LabelBuffer { text: String::new(), chars_left: MAX_LABEL_CHARS };
    if buffer.write_fmt(label).is_err() {
        buffer.text += "...";
    }
    let mark = Mark { table: table.map(str::to_owned), label: buffer.text, holds, cover };
    case.annotate(|annotations| annotations.classes.push(mark));
}

/// A buffer that keeps text on one line and refuses it past a limit, which stops the formatting of
/// a huge value.
struct LabelBuffer {
    text: String,
    chars_left: usize,
}

impl Write for LabelBuffer {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.chars().try_for_each(|c| {
            self.chars_left = self.chars_left.checked_sub(1).ok_or(fmt::Error)?;
            self.text.push(if c.is_control() { ' ' } else { c });
            Ok(())
        })
    }
}
