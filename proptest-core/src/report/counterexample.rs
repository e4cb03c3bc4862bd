//! The text of one failure: its values, its notes and its message.

use std::fmt::{self, Display, Formatter};

use super::Count;
use super::words::write_indented;
use super::{Binding, Cutoff, Failure, FailureKind};

/// The most values of a case that are shown, and the most characters of each.
struct Limit {
    bindings: usize,
    chars: usize,
}

const SHRUNK: Limit = Limit { bindings: 1000, chars: 50_000 };
const UNSHRUNK: Limit = Limit { bindings: 1000, chars: 600 };
const ORIGINAL: Limit = Limit { bindings: 20, chars: 600 };

impl Display for Failure {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.shrunk.is_empty() {
            match (self.kind, self.steps) {
                (FailureKind::GeneratorPanicked, _) => writeln!(f, "\nDrawn before it:")?,
                (_, 0) => writeln!(f, "\nCounterexample:")?,
                (_, steps) => {
                    writeln!(f, "\nCounterexample (shrunk in {}):", Count(steps, "step"))?
                }
            }
            write_bindings(f, &self.shrunk, if self.leak.is_some() { &UNSHRUNK } else { &SHRUNK })?;
        }
        if let Some(limit) = self.cut_by {
            let advice = match limit {
                Cutoff::Candidates => {
                    "To go on, run again with a higher FORALL_MAX_SHRINK_ITERS, or raise `max_shrink_iters`"
                }
                Cutoff::Time => {
                    "To go on, run again with a longer FORALL_MAX_SHRINK_TIME, or raise `max_shrink_time`"
                }
            };
            writeln!(f, "\nShrinking was cut short, so a simpler one may exist. {advice}.")?;
        }
        if !self.notes.is_empty() {
            writeln!(f, "\nNotes:")?;
            self.notes.iter().try_for_each(|note| write_indented(f, note))?;
        }
        if let Some(caught) = &self.caught {
            writeln!(f, "\nA panic that was caught before:")?;
            write_indented(f, &caught.to_string())?;
        }
        writeln!(f, "\n{}", self.panic)?;
        if let Some(backtrace) = &self.panic.backtrace {
            writeln!(f, "\nstack backtrace:\n{}", backtrace.trim_end())?;
        }
        if self.steps > 0 && !self.original.is_empty() {
            writeln!(f, "\nFirst found as:")?;
            write_bindings(f, &self.original, &ORIGINAL)?;
        }
        Ok(())
    }
}

impl Failure {
    /// The values of the shrunk case as indented lines of `name = value`.
    pub(crate) fn values(&self) -> String {
        struct Values<'a>(&'a [Binding]);
        impl Display for Values<'_> {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                write_bindings(f, self.0, &SHRUNK)
            }
        }
        Values(&self.shrunk).to_string()
    }
}

fn write_bindings(f: &mut Formatter<'_>, bindings: &[Binding], limit: &Limit) -> fmt::Result {
    for binding in bindings.iter().take(limit.bindings) {
        let name = binding.name();
        let value = binding.value();
        let text = match value.char_indices().nth(limit.chars) {
            Some((end, _)) => {
                format!("{} ... ({} more characters)", &value[..end], value[end..].chars().count())
            }
            None => binding.laid_out().to_owned(),
        };
        let comment = if binding.is_free() { "  // any value" } else { "" };
        let text = match binding.step {
            Some(step) => format!("{step}. {text}"),
            None => format!("{name} = {text}{comment}"),
        };
        let margin = if binding.is_in_step { "    " } else { "" };
        text.lines().try_for_each(|line| writeln!(f, "    {margin}{line}"))?;
    }
    match bindings.len().saturating_sub(limit.bindings) {
        0 => Ok(()),
        rest => writeln!(f, "    ... and {rest} more"),
    }
}
