//! The flags of a pattern that change what a character or a class matches.

use regex_syntax::ast::{self, Flag};
use regex_syntax::hir::translate::{Translator, TranslatorBuilder};

use super::Output;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Flags {
    is_text: bool,
    pub is_case_insensitive: bool,
    dot_matches_new_line: bool,
    pub is_unicode: bool,
    is_crlf: bool,
}

impl Flags {
    pub fn new(output: Output) -> Self {
        Self {
            is_text: output == Output::Text,
            is_case_insensitive: false,
            dot_matches_new_line: false,
            is_unicode: true,
            is_crlf: false,
        }
    }

    pub fn apply(&mut self, written: &ast::Flags) {
        let fields = [
            (Flag::CaseInsensitive, &mut self.is_case_insensitive),
            (Flag::DotMatchesNewLine, &mut self.dot_matches_new_line),
            (Flag::Unicode, &mut self.is_unicode),
            (Flag::CRLF, &mut self.is_crlf),
        ];
        for (flag, is_on) in fields {
            *is_on = written.flag_state(flag).unwrap_or(*is_on);
        }
    }

    pub fn translator(&self) -> Translator {
        TranslatorBuilder::new()
            .utf8(self.is_text)
            .case_insensitive(self.is_case_insensitive)
            .dot_matches_new_line(self.dot_matches_new_line)
            .unicode(self.is_unicode)
            .crlf(self.is_crlf)
            .build()
    }
}
