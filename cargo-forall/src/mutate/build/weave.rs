//! Writes hooks into the text of a file. No line changes its number.

use std::collections::HashMap;
use std::ops::Range;

use cargo_metadata::Edition;

use crate::discover::{Hook, Source, template};
use crate::workspace::switch_crate;

pub struct Woven<'a> {
    pub source: &'a Source,
    pub text: String,
    /// In order.
    pieces: Vec<Piece>,
}

/// A stretch of the woven text that is ours.
struct Piece {
    hook: usize,
    at: Range<usize>,
    /// The part of it that only the mutant runs.
    own: Range<usize>,
    replaces: Range<usize>,
}

/// A hook is woven if it `is_wanted`, and so is all that it needs. One that `tells` has its value told, if it is an
/// expression.
pub fn weave(
    source: &Source,
    is_wanted: impl Fn(usize) -> bool,
    tells: impl Fn(&Hook) -> bool,
) -> Woven<'_> {
    let mut is_woven = Vec::new();
    for (id, hook) in source.hooks() {
        is_woven.push(is_wanted(id) && hook.needs.is_none_or(|it| is_woven[it]));
    }
    // In that edition, a leading `::` means the crate's own root.
    let root = if source.edition == Edition::E2015 { "" } else { "::" };
    let path = &format!("{root}{}::", switch_crate::CRATE);
    let mut text = String::new();
    let mut pieces = Vec::new();
    let mut done = 0;
    let edits = Vec::from_iter(source.found.edits.iter().filter(|edit| is_woven[edit.hook]));
    let mut ends = HashMap::new();
    for (nth, edit) in edits.iter().enumerate().filter(|it| tells(&source.found.hooks[it.1.hook])) {
        ends.entry(edit.hook).or_insert([nth; 2])[1] = nth;
    }
    ends.retain(|_, it| {
        edits[it[0]].template.starts_with('(') && edits[it[1]].template.ends_with(')')
    });
    for (nth, edit) in edits.iter().enumerate() {
        let is_end = |side: usize| ends.get(&edit.hook).is_some_and(|it| it[side] == nth);
        let before = if is_end(0) { "(@tell(#, " } else { "" };
        let after = if is_end(1) { "))" } else { "" };
        let has_twin = source.found.hooks[edit.hook].twin.is_some_and(|it| is_woven[it]);
        let hook = source.first + edit.hook;
        let is_live = if has_twin { "__W" } else { "true" };
        text += &source.text[done..edit.replaces.start];
        let start = text.len();
        let own = template::fill(
            &[before, &edit.template, after].concat(),
            &template::Values { path, hook, is_live },
            &mut text,
        );
        pieces.push(Piece { hook, at: start..text.len(), own, replaces: edit.replaces.clone() });
        done = edit.replaces.end;
    }
    text += &source.text[done..];
    Woven { source, text, pieces }
}

impl<'a> Woven<'a> {
    pub fn hook(&self, id: usize) -> (usize, &'a Hook) {
        (id, &self.source.found.hooks[id - self.source.first])
    }

    /// Those that are in the text.
    pub fn hooks(&self) -> Vec<(usize, &'a Hook)> {
        let mut ids: Vec<_> = self.pieces.iter().map(|piece| piece.hook).collect();
        ids.sort_unstable();
        ids.dedup();
        ids.into_iter().map(|id| self.hook(id)).collect()
    }

    /// The hook whose own text has this byte.
    pub fn owner(&self, offset: usize) -> Option<(usize, &'a Hook)> {
        let piece = self.piece_up_to(offset).filter(|piece| offset < piece.at.end)?;
        Some(self.hook(piece.hook))
    }

    /// Whether these bytes are run only by a mutant.
    pub fn is_mutated(&self, bytes: &Range<usize>) -> bool {
        let own = self.piece_up_to(bytes.start).map_or(0..0, |piece| piece.own.clone());
        own.start <= bytes.start && bytes.end <= own.end
    }

    /// Where this byte was before weaving.
    pub fn original(&self, offset: usize) -> usize {
        self.piece_up_to(offset).map_or(offset, |piece| match offset.checked_sub(piece.at.end) {
            Some(past) => piece.replaces.end + past,
            None => piece.replaces.start,
        })
    }

    fn piece_up_to(&self, offset: usize) -> Option<&Piece> {
        self.pieces[..self.pieces.partition_point(|piece| piece.at.start <= offset)].last()
    }
}
