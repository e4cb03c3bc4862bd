//! Weaves hooks into the text of a file, and maps offsets in the woven text back to the hooks and
//! to the original. No line changes its number, so panic locations and the names of doctests stay
//! the same.

use std::ops::Range;

use cargo_metadata::Edition;

use crate::discover::{Hook, Source, template};
use crate::workspace::switch_crate;

/// The text of a source file with hooks woven in.
pub struct Woven<'a> {
    pub source: &'a Source,
    pub text: String,
    /// The pieces of text that weaving has added, in the order of the text.
    pieces: Vec<Piece>,
}

/// One piece of text that weaving has added.
struct Piece {
    /// The number of the hook that the piece belongs to.
    hook: usize,
    /// The byte range of the piece in the woven text.
    at: Range<usize>,
    /// The byte range, within `at`, of the code that only the mutant runs. It is empty if there is
    /// none.
    own: Range<usize>,
    /// The byte range of the original text that the piece replaces.
    replaces: Range<usize>,
}

/// Weaves each hook whose number satisfies `is_wanted`, provided that the hook which it needs is
/// woven too.
pub fn weave(source: &Source, is_wanted: impl Fn(usize) -> bool) -> Woven<'_> {
    let mut is_woven = Vec::new();
    for (id, hook) in source.hooks() {
        is_woven.push(is_wanted(id) && hook.needs.is_none_or(|needed| is_woven[needed]));
    }
    // In the 2015 edition, a leading `::` means the crate's own root.
    let root = if source.edition == Edition::E2015 { "" } else { "::" };
    let path = &format!("{root}{}::", switch_crate::CRATE);
    let mut text = String::new();
    let mut pieces = Vec::new();
    let mut done = 0;
    for edit in source.found.edits.iter().filter(|edit| is_woven[edit.hook]) {
        let has_fast_path =
            source.found.hooks[edit.hook].fast_path.is_some_and(|fast_path| is_woven[fast_path]);
        let hook = source.first + edit.hook;
        let is_live = if has_fast_path { "__W" } else { "true" };
        text += &source.text[done..edit.replaces.start];
        let start = text.len();
        let own =
            template::fill(&edit.template, &template::Values { path, hook, is_live }, &mut text);
        pieces.push(Piece { hook, at: start..text.len(), own, replaces: edit.replaces.clone() });
        done = edit.replaces.end;
    }
    text += &source.text[done..];
    Woven { source, text, pieces }
}

impl<'a> Woven<'a> {
    /// The hook with this number, paired with the number.
    pub fn hook(&self, id: usize) -> (usize, &'a Hook) {
        (id, &self.source.found.hooks[id - self.source.first])
    }

    /// The hooks that are in the woven text, each with its number, in ascending order.
    pub fn hooks(&self) -> Vec<(usize, &'a Hook)> {
        let mut ids: Vec<_> = self.pieces.iter().map(|piece| piece.hook).collect();
        ids.sort_unstable();
        ids.dedup();
        ids.into_iter().map(|id| self.hook(id)).collect()
    }

    /// The hook that added the byte at `offset` of the woven text, or `None` if that byte is the
    /// user's own.
    pub fn owner(&self, offset: usize) -> Option<(usize, &'a Hook)> {
        let piece = self.piece_up_to(offset).filter(|piece| offset < piece.at.end)?;
        Some(self.hook(piece.hook))
    }

    /// Whether a byte range of the woven text lies within code that only a mutant runs.
    pub fn is_mutated(&self, bytes: &Range<usize>) -> bool {
        let own = self.piece_up_to(bytes.start).map_or(0..0, |piece| piece.own.clone());
        own.start <= bytes.start && bytes.end <= own.end
    }

    /// The offset in the original text of a byte of the woven text. A byte that weaving added maps
    /// to the place where it was added.
    pub fn original(&self, offset: usize) -> usize {
        self.piece_up_to(offset).map_or(offset, |piece| match offset.checked_sub(piece.at.end) {
            Some(past) => piece.replaces.end + past,
            None => piece.replaces.start,
        })
    }

    /// The last piece that starts at or before `offset`.
    fn piece_up_to(&self, offset: usize) -> Option<&Piece> {
        self.pieces[..self.pieces.partition_point(|piece| piece.at.start <= offset)].last()
    }
}
