//! Traces the compiler's messages back to hooks.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticSpan};

use super::weave::Woven;
use crate::find::Hook;
use crate::mutator::Mutator;
use crate::scratch::Scratch;

/// After this many builds, an error that is not in a hook's own text costs its function all mutants.
const PATIENT_ROUNDS: usize = 8;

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

    /// The hooks in scopes whose call of `compiled` drew a warning.
    pub fn compiled(&self, diagnostics: &[Diagnostic]) -> HashSet<usize> {
        let scope = |place: Place<'_>| {
            Some((place.file.source.first, place.file.owner(place.bytes.start)?.1.scope))
        };
        let places = diagnostics.iter().filter_map(|it| self.places(it).into_iter().next());
        let scopes: HashSet<_> = places.filter_map(scope).collect();
        let compiled = |file: &&Woven<'_>| -> Vec<_> {
            let is_seen = |hook: &Hook| scopes.contains(&(file.source.first, hook.scope));
            file.hooks().into_iter().filter(|(_, hook)| is_seen(hook)).map(|(id, _)| id).collect()
        };
        self.files.values().flat_map(compiled).collect()
    }

    /// The hooks to take out, each with its error. While any error is in a hook's own text, the
    /// others wait, since they often only follow from it.
    pub fn culprits<'d>(
        &self,
        errors: impl Iterator<Item = &'d Diagnostic>,
        round: usize,
    ) -> Vec<(usize, String)> {
        let errors: Vec<_> = errors.map(|error| (self.places(error), &error.message)).collect();
        let blame = |suspects: &dyn Fn(&[Place<'_>]) -> Vec<usize>| -> Vec<_> {
            let charge = |(places, message): &(Vec<_>, &String)| {
                suspects(places).into_iter().map(|id| (id, (*message).clone())).collect::<Vec<_>>()
            };
            errors.iter().flat_map(charge).collect()
        };
        let certain = blame(&|places| places.iter().find_map(owner).into_iter().collect());
        if !certain.is_empty() {
            return certain;
        }
        blame(&|places| places.first().map(|it| nearby(it, round)).unwrap_or_default())
    }

    /// What a message points at, the main place first. A place in a macro stands for its call.
    fn places(&self, diagnostic: &Diagnostic) -> Vec<Place<'a>> {
        let notes = diagnostic.children.iter().flat_map(|note| &note.spans);
        let (main, others): (Vec<_>, Vec<_>) =
            diagnostic.spans.iter().partition(|it| it.is_primary);
        main.into_iter().chain(others).chain(notes).filter_map(|span| self.place(span)).collect()
    }

    fn place(&self, span: &DiagnosticSpan) -> Option<Place<'a>> {
        let called_at = span.expansion.as_ref().and_then(|it| self.place(&it.span));
        let here = || {
            let path = self.root.join(&span.file_name);
            let file =
                self.files.get(&path).or_else(|| self.files.get(&path.canonicalize().ok()?))?;
            Some(Place { file, bytes: span.byte_start as usize..span.byte_end as usize })
        };
        // An attribute macro hands on the places of the code under it, so ours are found as they are.
        here().filter(|place| owner(place).is_some()).or(called_at).or_else(here)
    }
}

/// The mutant in whose own text a place starts and ends.
fn owner(place: &Place<'_>) -> Option<usize> {
    let (first, hook) = place.file.owner(place.bytes.start)?;
    let (last, _) = place.file.owner(place.bytes.end.saturating_sub(1))?;
    (first == last && hook.mutation().is_some()).then_some(first)
}

/// The likeliest causes of an error at `place`: the first of ever wider circles that has a hook.
fn nearby(place: &Place<'_>, round: usize) -> Vec<usize> {
    let (file, text) = (place.file, &place.file.source.text);
    let (start, end) = (file.original(place.bytes.start), file.original(place.bytes.end));
    let all = file.hooks();
    let function: Vec<_> = all.iter().filter(|(_, hook)| hook.function.contains(&start)).collect();
    // A replaced body changes nothing of the code after it.
    let is_edit =
        |hook: &Hook| hook.mutation().is_some_and(|it| it.mutator != Mutator::ReplaceReturn);
    let edits = |test: &dyn Fn(&Hook) -> bool| -> Vec<usize> {
        function.iter().filter(|(_, it)| is_edit(it) && test(it)).map(|(id, _)| *id).collect()
    };
    let last = |ids: Vec<usize>| Vec::from_iter(ids.last().copied());
    let is_inside = |hook: &Hook| start <= hook.range.start && hook.range.end <= end;
    let ends_block = |hook: &Hook| hook.mutation().is_some_and(|it| it.ends_block);
    let lines = text.line_of(start)..=text.line_of(end);
    let close = [
        last(edits(&|hook| is_inside(hook) && ends_block(hook))),
        edits(&is_inside),
        last(edits(&|hook| hook.range.start <= start && end <= hook.range.end)),
        edits(&|hook| lines.contains(&text.line_of(hook.range.start))),
        last(edits(&ends_block)),
    ];
    let wide = [
        edits(&|_| true),
        function.iter().map(|(id, _)| *id).collect(),
        all.iter().map(|(id, _)| *id).collect(),
    ];
    let close = close.into_iter().filter(|_| round < PATIENT_ROUNDS);
    close.chain(wide).find(|circle| !circle.is_empty()).unwrap_or_default()
}
