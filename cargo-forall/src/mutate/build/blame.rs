//! Works out from the compiler's messages which hooks keep a woven build from compiling, and which
//! ones a `cfg` has removed. The schemata build takes the former out, and tries again.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticSpan};
use serde::{Deserialize, Serialize};

use super::constants;
use super::weave::Woven;
use crate::cli::mutator::Mutator;
use crate::discover::{Hook, HookKind, template};
use crate::testing::cargo::Log;
use crate::testing::diagnostics;
use crate::workspace::scratch::Scratch;

/// For this many failed builds, an error outside the hooks' own text is blamed on as few hooks as
/// possible. After that it is blamed on many at once, so that the number of builds stays small.
const NARROW_ROUNDS: usize = 8;

/// The error codes that, in text which only a mutant runs, show that its real edit would not
/// compile either. Other errors, such as those of inference and borrowing, may be caused by the
/// weaving.
const TYPE_ERRORS: [&str; 8] =
    ["E0061", "E0271", "E0277", "E0368", "E0369", "E0425", "E0599", "E0600"];

/// The error code for mismatched types.
const MISMATCH: &str = "E0308";

/// The reason for which a hook is left out of the woven build.
#[derive(Clone, Serialize, Deserialize)]
pub enum Refusal {
    /// The mutant's real edit would not compile either. This is the compiler's message.
    Unviable(String),
    /// The woven form does not compile, and only a build of the real edit can tell whether that
    /// does.
    Unwoven,
}

/// The woven files of one build, by the paths of their copies, against which the compiler's
/// messages are read.
pub struct WovenFiles<'a> {
    files: HashMap<PathBuf, &'a Woven<'a>>,
    /// The root of the copy, where the compiler's relative paths start.
    root: &'a Path,
}

/// A range of bytes in a woven file, which a compiler message points at.
struct WovenSpan<'a> {
    file: &'a Woven<'a>,
    bytes: Range<usize>,
}

impl<'a> WovenFiles<'a> {
    pub fn new(files: &'a [Woven<'a>], scratch: &'a Scratch) -> Self {
        let files = files.iter().map(|file| (scratch.copy_of(&file.source.path), file));
        Self { files: files.collect(), root: &scratch.root }
    }

    /// The hooks, woven or not, whose code was not compiled. Those are the hooks of each scope
    /// whose marker caused no warning.
    pub fn absent(&self, log: &Log) -> HashSet<usize> {
        let seen: HashSet<_> = log
            .messages
            .iter()
            .filter_map(|warning| template::marked(&warning.message.message))
            .collect();
        let absent = |file: &&Woven<'a>| -> Vec<_> {
            let is_silent = |(id, hook): &(_, &Hook)| {
                matches!(hook.kind, HookKind::ScopeMarker) && !seen.contains(id)
            };
            let scopes: HashSet<_> =
                file.hooks().into_iter().filter(is_silent).map(|(_, hook)| hook.scope).collect();
            file.source
                .hooks()
                .filter(|(_, hook)| scopes.contains(&hook.scope))
                .map(|(id, _)| id)
                .collect()
        };
        self.files.values().flat_map(absent).collect()
    }

    /// The hooks that keep the compiler from evaluating a constant. They are taken out before any
    /// others, since other errors often only follow from these.
    pub fn in_constants(&self, log: &Log) -> Vec<usize> {
        let errors = log
            .compiler_errors()
            .map(|error| &error.message)
            .filter(|error| error_code(error) == constants::NON_CONST_CALL);
        let suspects = |error: &Diagnostic| {
            let spans = self.spans(error);
            match spans.first().filter(|span| span.file.owner(span.bytes.start).is_some()) {
                Some(in_hook) => in_hook.hooks(|hook| !matches!(hook.kind, HookKind::ScopeMarker)),
                None => constants::called(self.files.values().copied(), &error.message),
            }
        };
        errors.flat_map(suspects).collect()
    }

    /// The hooks to take out after the failed build number `round`, counted from 0. If a function
    /// has an error in a hook's own text, its other errors are ignored in this round, since they
    /// often only follow from that one.
    pub fn culprits(&self, log: &Log, round: usize) -> HashMap<usize, Refusal> {
        let mut culprits = HashMap::new();
        let mut settled = HashSet::new();
        let mut others = Vec::new();
        let of_rustdoc = log.rustdoc_errors();
        for error in log.compiler_errors().map(|error| &error.message).chain(&of_rustdoc) {
            let spans = self.spans(error);
            let Some((span, (id, hook))) = spans.iter().find_map(|span| Some((span, owner(span)?)))
            else {
                others.push(spans);
                continue;
            };
            settled.insert((span.file.source.first, hook.function.clone()));
            if shows_unviable(error, hook) && span.file.is_mutated(&span.bytes) {
                culprits.entry(id).or_insert(Refusal::Unviable(error.message.clone()));
            } else {
                culprits.insert(id, Refusal::Unwoven);
            }
        }
        let is_settled = |span: &WovenSpan| {
            let start = span.file.original(span.bytes.start);
            settled.iter().any(|(file, function)| {
                *file == span.file.source.first && function.contains(&start)
            })
        };
        for spans in others.iter().filter(|spans| !spans.iter().any(is_settled)) {
            let narrow = spans.iter().filter(|_| round < NARROW_ROUNDS).flat_map(narrow_suspects);
            let wide = spans.iter().filter(|_| settled.is_empty()).flat_map(wide_suspects);
            let suspects = narrow.chain(wide).find(|suspects| !suspects.is_empty());
            culprits.extend(suspects.into_iter().flatten().map(|id| (id, Refusal::Unwoven)));
        }
        culprits
    }

    /// The spans in woven files that a message points at, the primary one first. A span inside a
    /// macro is followed by the span of the macro's call.
    fn spans(&self, diagnostic: &Diagnostic) -> Vec<WovenSpan<'a>> {
        diagnostics::spans(diagnostic).filter_map(|span| self.span(span)).collect()
    }

    /// The woven file and the bytes that one of the compiler's spans refers to, or `None` if that
    /// file is not woven.
    fn span(&self, span: &DiagnosticSpan) -> Option<WovenSpan<'a>> {
        let path = self.root.join(&span.file_name);
        let file = self.files.get(&path).or_else(|| self.files.get(&path.canonicalize().ok()?))?;
        Some(WovenSpan { file, bytes: span.byte_start as usize..span.byte_end as usize })
    }
}

/// Whether an error in the text of the mutant `hook` would also arise from its real edit. A
/// mismatch of types counts only for a replaced body, since any other real edit is free to change
/// the type of its expression.
fn shows_unviable(error: &Diagnostic, hook: &Hook) -> bool {
    TYPE_ERRORS.contains(&error_code(error)) || error_code(error) == MISMATCH && !is_edit(hook)
}

/// The code of an error, such as `E0308`, or an empty string if it has none.
pub fn error_code(error: &Diagnostic) -> &str {
    error.code.as_ref().map_or("", |code| &code.code)
}

/// The mutant in whose woven text a span both starts and ends, with its number, if there is one.
fn owner<'a>(span: &WovenSpan<'a>) -> Option<(usize, &'a Hook)> {
    let (first, hook) = span.file.owner(span.bytes.start)?;
    let (last, _) = span.file.owner(span.bytes.end.saturating_sub(1))?;
    (first == last && hook.mutation().is_some()).then_some((first, hook))
}

impl WovenSpan<'_> {
    /// The numbers of the woven hooks that satisfy `test`, in the function around this span.
    fn hooks(&self, test: impl Fn(&Hook) -> bool) -> Vec<usize> {
        let start = self.file.original(self.bytes.start);
        let hooks = self.file.hooks().into_iter();
        hooks
            .filter(|(_, hook)| hook.function.contains(&start) && test(hook))
            .map(|(id, _)| id)
            .collect()
    }
}

/// Whether a hook is a mutant that changes code in place. A replaced body does not: it is an early
/// `return`, and cannot cause an error in the code after it.
fn is_edit(hook: &Hook) -> bool {
    hook.mutation().is_some_and(|mutation| mutation.mutator != Mutator::ReplaceReturn)
}

/// Sets of hooks that may have caused an error at a span, from the likeliest set to the least
/// likely. Some sets may be empty.
fn narrow_suspects(span: &WovenSpan) -> [Vec<usize>; 5] {
    let file = span.file;
    let text = &span.file.source.text;
    let start = file.original(span.bytes.start);
    let end = file.original(span.bytes.end);
    let edits = |test: &dyn Fn(&Hook) -> bool| span.hooks(|hook| is_edit(hook) && test(hook));
    let last = |ids: Vec<usize>| Vec::from_iter(ids.last().copied());
    let is_inside = |hook: &Hook| start <= hook.range.start && hook.range.end <= end;
    let ends_block = |hook: &Hook| hook.mutation().is_some_and(|mutation| mutation.ends_block);
    let lines = text.line_of(start)..=text.line_of(end);
    [
        last(edits(&|hook| is_inside(hook) && ends_block(hook))),
        edits(&is_inside),
        last(edits(&|hook| hook.range.start <= start && end <= hook.range.end)),
        edits(&|hook| lines.contains(&text.line_of(hook.range.start))),
        last(edits(&ends_block)),
    ]
}

/// Ever larger sets of hooks to blame for an error at a span when no narrow set is left, ending
/// with all hooks of the file.
fn wide_suspects(span: &WovenSpan) -> [Vec<usize>; 4] {
    let removes = |hook: &Hook| {
        hook.mutation().is_some_and(|mutation| {
            matches!(mutation.mutator, Mutator::RemoveAssignment | Mutator::RemoveCall)
        })
    };
    [
        span.hooks(|hook| matches!(hook.kind, HookKind::FastPath) || removes(hook)),
        span.hooks(is_edit),
        span.hooks(|_| true),
        span.file.hooks().into_iter().map(|(id, _)| id).collect(),
    ]
}
