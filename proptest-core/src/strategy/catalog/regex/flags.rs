//! The flags of a pattern that change what a character or a class matches.

use regex_syntax::ast::{self, Flag};
use regex_syntax::hir::translate::{Translator, TranslatorBuilder};

use super::Output;

#[derive(Clone)]
pub(super) struct Flags(TranslatorBuilder);

impl Flags {
    pub fn new(output: Output) -> Self {
        let mut builder = TranslatorBuilder::new();
        builder.utf8(output == Output::Text);
        Self(builder)
    }

    pub fn apply(&mut self, written: &ast::Flags) {
        type Setter = fn(&mut TranslatorBuilder, bool) -> &mut TranslatorBuilder;
        const SETTERS: [(Flag, Setter); 4] = [
            (Flag::CaseInsensitive, TranslatorBuilder::case_insensitive),
            (Flag::DotMatchesNewLine, TranslatorBuilder::dot_matches_new_line),
            (Flag::Unicode, TranslatorBuilder::unicode),
            (Flag::CRLF, TranslatorBuilder::crlf),
        ];
        for (flag, set) in SETTERS {
            if let Some(is_on) = written.flag_state(flag) {
                set(&mut self.0, is_on);
            }
        }
    }

    pub fn translator(&self) -> Translator {
        self.0.build()
    }
}
