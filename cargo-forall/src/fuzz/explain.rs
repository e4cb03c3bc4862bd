//! Adds to the report of a failure the lines that only failing cases ran, which are often where the bug is.

use std::path::PathBuf;

use forall_protocol::fuzz::JobFolder;

use super::lines::{LineReader, SourceLine};
use crate::util::text::excerpt;

/// With more lines than this, too few cases have passed for the lines to point at anything.
const MAX_LINES: usize = 8;
/// The most characters that are shown of a line.
const MAX_LINE_CHARS: usize = 100;

/// The paragraph that lists the lines for the failure that a worker of `program` has just reported in `folder`.
/// Returns `None` if the worker left no counts there, or if they show no lines or too many.
pub fn lines_of_failure(
    reader: &LineReader,
    program: &PathBuf,
    folder: &JobFolder,
) -> Option<String> {
    let lines =
        reader.only_in(program, folder.failing_counts_file(), folder.passing_counts_file()).ok()?;
    let row = |SourceLine { file, line, text }: &SourceLine| {
        format!("\n    {file}:{line}: {}", excerpt(text, MAX_LINE_CHARS))
    };
    let rows = String::from_iter(lines.iter().map(row));
    (1..=MAX_LINES)
        .contains(&lines.len())
        .then(|| format!("Only failing cases ran these lines:{rows}"))
}
