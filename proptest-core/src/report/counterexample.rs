//! The text of one failure: its values, its notes and its message.

use std::fmt::{self, Display, Formatter};

use super::layout::Layout;
use super::words::write_indented;
use super::{Binding, Cutoff, Failure, FailureKind};
use super::{Count, difference};
use crate::choice::{Kind, Node};
use crate::panics::Panic;

/// The most values of a case that are shown, and the most characters of each.
struct Limit {
    bindings: usize,
    chars: usize,
}

const SHRUNK: Limit = Limit { bindings: 1000, chars: 50_000 };
const UNSHRUNK: Limit = Limit { bindings: 1000, chars: 600 };
const ORIGINAL: Limit = Limit { bindings: 20, chars: 600 };

/// The greatest values of the ranges that are taken to be of bytes: printable ASCII, all ASCII, and any byte.
const BYTE_MAXIMA: [i128; 3] = [126, 127, 255];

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
            self.write_bindings(
                f,
                &self.shrunk,
                if self.leak.is_some() { &UNSHRUNK } else { &SHRUNK },
            )?;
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
        let (message, differences) =
            difference::of_message(&self.panic.message, self.may_have_bytes());
        writeln!(f, "\n{}{differences}", Panic { message, ..self.panic.clone() })?;
        if let Some(backtrace) = &self.panic.backtrace {
            writeln!(f, "\nstack backtrace:\n{}", backtrace.trim_end())?;
        }
        if self.steps > 0 && !self.original.is_empty() {
            writeln!(f, "\nFirst found as:")?;
            self.write_bindings(f, &self.original, &ORIGINAL)?;
        }
        Ok(())
    }
}

impl Failure {
    /// The values of the shrunk case as indented lines of `name = value`.
    pub(crate) fn values(&self) -> String {
        struct Values<'a>(&'a Failure);
        impl Display for Values<'_> {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                self.0.write_bindings(f, &self.0.shrunk, &SHRUNK)
            }
        }
        Values(self).to_string()
    }

    /// Whether a list of small numbers in this case may be a byte buffer, which `Debug` text does not tell. It is not if
    /// the case has drawn collections, and yet neither bytes nor characters.
    fn may_have_bytes(&self) -> bool {
        let is_byte = |node: &Node| {
            node.kind() == Kind::Char
                || node.kind() == Kind::Unsigned && BYTE_MAXIMA.contains(&node.domain.max)
        };
        let is_collection = |node: &Node| node.kind() == Kind::Sequence && node.descendants > 0;
        self.recording.as_ref().is_none_or(|recording| {
            !recording.iter().any(is_collection) || recording.iter().any(is_byte)
        })
    }

    fn write_bindings(
        &self,
        f: &mut Formatter<'_>,
        bindings: &[Binding],
        limit: &Limit,
    ) -> fmt::Result {
        let shows_bytes = self.may_have_bytes();
        for binding in bindings.iter().take(limit.bindings) {
            let start = match binding.step {
                Some(step) => format!("{step}. "),
                None => format!("{} = ", binding.name()),
            };
            let layout =
                Layout { free_parts: &binding.free_parts, shows_bytes, max_chars: limit.chars };
            let improved = if binding.is_narrated {
                None
            } else {
                layout.of(binding.value(), binding.name().len())
            };
            let text = improved.unwrap_or_else(|| plain(binding, limit));
            let comment =
                if binding.is_free() && binding.step.is_none() { "  // any value" } else { "" };
            let margin = if binding.is_in_step { "    " } else { "" };
            format!("{start}{text}{comment}")
                .lines()
                .try_for_each(|line| writeln!(f, "    {margin}{line}"))?;
        }
        match bindings.len().saturating_sub(limit.bindings) {
            0 => Ok(()),
            rest => writeln!(f, "    ... and {rest} more"),
        }
    }
}

/// The text of a value that has nothing to fold or to mark, cut off if it is over the `limit`.
fn plain(binding: &Binding, limit: &Limit) -> String {
    let value = binding.value();
    match value.char_indices().nth(limit.chars) {
        Some((end, _)) => {
            format!("{} ... ({} more characters)", &value[..end], value[end..].chars().count())
        }
        None => binding.laid_out().to_owned(),
    }
}
