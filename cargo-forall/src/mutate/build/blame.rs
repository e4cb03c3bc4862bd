//! Traces the compiler's messages back to hooks.

use std::collections::{HashMap, HashSet};
use std::iter;
use std::ops::Range;
use std::path::{Path, PathBuf};

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticSpan};
use serde::{Deserialize, Serialize};

use super::constants;
use super::weave::Woven;
use crate::cli::mutator::Mutator;
use crate::discover::{Hook, HookKind, template};
use crate::testing::cargo::Log;
use crate::workspace::scratch::Scratch;

/// After this many builds, an error that is not in a hook's own text costs its function all mutants.
const PATIENT_ROUNDS: usize = 8;

/// In what only a mutant runs, these errors mean that its real edit would not compile. Others, such as
/// those of inference and borrowing, may come from the weaving.
const TYPE_ERRORS: [&str; 8] =
    ["E0061", "E0271", "E0277", "E0368", "E0369", "E0425", "E0599", "E0600"];

const MISMATCH: &str = "E0308";

/// Why a hook is taken out.
#[derive(Clone, Serialize, Deserialize)]
pub enum Refusal {
    /// With the compiler's message.
    Unviable(String),
    /// Only a build of the real edit can tell.
    Unwoven,
}

/// The files of one build.
pub struct Weaving<'a> {
    files: HashMap<PathBuf, &'a Woven<'a>>,
    root: &'a Path,
}

/// Some bytes of a woven file.
struct Place<'a> {
    file: &'a Woven<'a>,
    bytes: Range<usize>,
}

impl<'a> Weaving<'a> {
    pub fn new(files: &'a [Woven<'a>], scratch: &'a Scratch) -> Self {
        let files = files.iter().map(|file| (scratch.copy_of(&file.source.path), file));
        Self { files: files.collect(), root: &scratch.root }
    }

    /// The hooks, woven or not, in scopes whose mark drew no warning.
    pub fn absent(&self, log: &Log) -> HashSet<usize> {
        let seen: HashSet<_> =
            log.messages.iter().filter_map(|it| template::marked(&it.message.message)).collect();
        let absent = |file: &&Woven<'a>| -> Vec<_> {
            let is_silent =
                |(id, hook): &(_, &Hook)| matches!(hook.kind, HookKind::Mark) && !seen.contains(id);
            let scopes: HashSet<_> =
                file.hooks().into_iter().filter(is_silent).map(|it| it.1.scope).collect();
            file.source
                .hooks()
                .filter(|(_, it)| scopes.contains(&it.scope))
                .map(|it| it.0)
                .collect()
        };
        self.files.values().flat_map(absent).collect()
    }

    /// The hooks that keep a constant from being evaluated. Other errors often only follow from these.
    pub fn in_constants(&self, log: &Log) -> Vec<usize> {
        let errors = log
            .compiler_errors()
            .map(|it| &it.message)
            .filter(|it| error_code(it) == constants::CALL);
        let suspects = |error: &Diagnostic| {
            let places = self.places(error);
            match places.first().filter(|it| it.file.owner(it.bytes.start).is_some()) {
                Some(probe) => probe.hooks(|it| !matches!(it.kind, HookKind::Mark)),
                None => constants::called(self.files.values().copied(), &error.message),
            }
        };
        errors.flat_map(suspects).collect()
    }

    /// The hooks to take out. While an error of a function is in a hook's own text, its others wait,
    /// since they often only follow from that.
    pub fn culprits(&self, log: &Log, round: usize) -> HashMap<usize, Refusal> {
        let mut culprits = HashMap::new();
        let mut settled = HashSet::new();
        let mut others = Vec::new();
        for error in log.compiler_errors().map(|it| &it.message) {
            let places = self.places(error);
            let Some((place, (id, hook))) = places.iter().find_map(|it| Some((it, owner(it)?)))
            else {
                others.push(places);
                continue;
            };
            settled.insert((place.file.source.first, hook.function.clone()));
            if is_own_fault(error, hook) && place.file.is_mutated(&place.bytes) {
                culprits.entry(id).or_insert(Refusal::Unviable(error.message.clone()));
            } else {
                culprits.insert(id, Refusal::Unwoven);
            }
        }
        let is_settled = |place: &Place| {
            let start = place.file.original(place.bytes.start);
            settled.iter().any(|(file, it)| *file == place.file.source.first && it.contains(&start))
        };
        for places in others.iter().filter(|places| !places.iter().any(is_settled)) {
            let close = places.iter().filter(|_| round < PATIENT_ROUNDS).flat_map(close_circles);
            let wide = places.iter().filter(|_| settled.is_empty()).flat_map(wide_circles);
            let circle = close.chain(wide).find(|circle| !circle.is_empty());
            culprits.extend(circle.into_iter().flatten().map(|id| (id, Refusal::Unwoven)));
        }
        culprits
    }

    /// What a message points at, the main place first. A place in a macro is followed by its call.
    fn places(&self, diagnostic: &Diagnostic) -> Vec<Place<'a>> {
        let notes = diagnostic.children.iter().flat_map(|note| &note.spans);
        let (main, others): (Vec<_>, Vec<_>) =
            diagnostic.spans.iter().partition(|it| it.is_primary);
        let spans = main.into_iter().chain(others).chain(notes);
        let calls = |span| {
            iter::successors(Some(span), |it: &&DiagnosticSpan| Some(&it.expansion.as_ref()?.span))
        };
        spans.flat_map(calls).filter_map(|span| self.place(span)).collect()
    }

    fn place(&self, span: &DiagnosticSpan) -> Option<Place<'a>> {
        let path = self.root.join(&span.file_name);
        let file = self.files.get(&path).or_else(|| self.files.get(&path.canonicalize().ok()?))?;
        Some(Place { file, bytes: span.byte_start as usize..span.byte_end as usize })
    }
}

/// A woven mutant has to keep the type of the original, which only a replaced body has to in its real edit.
fn is_own_fault(error: &Diagnostic, hook: &Hook) -> bool {
    TYPE_ERRORS.contains(&error_code(error)) || error_code(error) == MISMATCH && !is_edit(hook)
}

pub fn error_code(error: &Diagnostic) -> &str {
    error.code.as_ref().map_or("", |it| &it.code)
}

/// The mutant in whose own text a place starts and ends.
fn owner<'a>(place: &Place<'a>) -> Option<(usize, &'a Hook)> {
    let (first, hook) = place.file.owner(place.bytes.start)?;
    let (last, _) = place.file.owner(place.bytes.end.saturating_sub(1))?;
    (first == last && hook.mutation().is_some()).then_some((first, hook))
}

impl Place<'_> {
    /// The hooks of the function around it that pass `test`.
    fn hooks(&self, test: impl Fn(&Hook) -> bool) -> Vec<usize> {
        let start = self.file.original(self.bytes.start);
        let hooks = self.file.hooks().into_iter();
        hooks.filter(|(_, it)| it.function.contains(&start) && test(it)).map(|(id, _)| id).collect()
    }
}

/// A replaced body changes nothing of the code after it.
fn is_edit(hook: &Hook) -> bool {
    hook.mutation().is_some_and(|it| it.mutator != Mutator::ReplaceReturn)
}

/// The likeliest causes of an error at `place`, in ever wider circles.
fn close_circles(place: &Place) -> [Vec<usize>; 5] {
    let file = place.file;
    let text = &place.file.source.text;
    let start = file.original(place.bytes.start);
    let end = file.original(place.bytes.end);
    let edits = |test: &dyn Fn(&Hook) -> bool| place.hooks(|it| is_edit(it) && test(it));
    let last = |ids: Vec<usize>| Vec::from_iter(ids.last().copied());
    let is_inside = |hook: &Hook| start <= hook.range.start && hook.range.end <= end;
    let ends_block = |hook: &Hook| hook.mutation().is_some_and(|it| it.ends_block);
    let lines = text.line_of(start)..=text.line_of(end);
    [
        last(edits(&|hook| is_inside(hook) && ends_block(hook))),
        edits(&is_inside),
        last(edits(&|hook| hook.range.start <= start && end <= hook.range.end)),
        edits(&|hook| lines.contains(&text.line_of(hook.range.start))),
        last(edits(&ends_block)),
    ]
}

fn wide_circles(place: &Place) -> [Vec<usize>; 4] {
    let removes = |hook: &Hook| {
        hook.mutation()
            .is_some_and(|it| matches!(it.mutator, Mutator::RemoveAssignment | Mutator::RemoveCall))
    };
    [
        place.hooks(|it| matches!(it.kind, HookKind::Twin) || removes(it)),
        place.hooks(is_edit),
        place.hooks(|_| true),
        place.file.hooks().into_iter().map(|(id, _)| id).collect(),
    ]
}
