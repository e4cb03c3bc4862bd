//! Writes hooks into the text of a file. No line changes its number.

use std::collections::HashSet;
use std::ops::Range;

use crate::find::Hook;
use crate::plan::Source;
use crate::switch;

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
    replaces: Range<usize>,
}

pub fn weave(source: &Source, is_woven: impl Fn(usize) -> bool) -> Woven<'_> {
    let (mut text, mut pieces, mut done) = (String::new(), Vec::new(), 0);
    let mut counted_scopes = HashSet::new();
    let path = format!("::{}::", switch::CRATE);
    for edit in source.found.edits.iter().filter(|edit| is_woven(source.first + edit.hook)) {
        let hook = source.first + edit.hook;
        let mut template = edit.template.clone();
        if template.contains('#') && counted_scopes.insert(source.found.hooks[edit.hook].scope) {
            template = template.replacen('#', "@compiled(#)", 1);
        }
        text += &source.text[done..edit.replaces.start];
        let start = text.len();
        text += &template.replace('@', &path).replace('#', &hook.to_string());
        pieces.push(Piece { hook, at: start..text.len(), replaces: edit.replaces.clone() });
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
