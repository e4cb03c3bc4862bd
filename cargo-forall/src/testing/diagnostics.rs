//! Finds the places that a message of the compiler points at, for the commands that blame an error
//! on code which they have written.

use std::iter;

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticSpan};

/// The spans that a message points at, the primary one first. A span inside a macro is followed by
/// the span of the macro's call.
pub fn spans(diagnostic: &Diagnostic) -> impl Iterator<Item = &DiagnosticSpan> {
    let notes = diagnostic.children.iter().flat_map(|note| &note.spans);
    let (main, others): (Vec<_>, Vec<_>) =
        diagnostic.spans.iter().partition(|span| span.is_primary);
    let calls = |span| {
        iter::successors(Some(span), |inner: &&DiagnosticSpan| {
            Some(&inner.expansion.as_ref()?.span)
        })
    };
    main.into_iter().chain(others).chain(notes).flat_map(calls)
}
