//! Finds the places in a file where we hook in: mutants, lines and loops.

mod attributes;
mod expressions;
mod finder;
mod items;
mod marks;
mod modules;
mod operators;
mod returns;
mod statements;
#[cfg(test)]
mod tests;
mod tokens;

use std::ops::Range;

use anyhow::{Result, anyhow};
use syn::visit::Visit;

pub use modules::Module;

use crate::mutator::Mutator;
use crate::text::Text;

/// One call into the switch.
#[derive(Debug)]
pub struct Hook {
    pub role: Role,
    /// The code that it wraps, or the point where it stands.
    pub range: Range<usize>,
    pub function: Range<usize>,
    /// Hooks of one scope are all compiled, or all removed by a `cfg`.
    pub scope: usize,
}

#[derive(Debug)]
pub enum Role {
    Line,
    Loop,
    Mutant(Mutation),
}

/// A planted bug, as an edit of the original text.
#[derive(Debug)]
pub struct Mutation {
    pub mutator: Mutator,
    pub range: Range<usize>,
    pub replacement: String,
    pub description: String,
    pub skip: Option<Skip>,
    /// It removes the last statement of a block, whose type may depend on that never returning.
    pub ends_block: bool,
}

/// Why a mutant is not run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skip {
    Marked,
    Constant,
    ProcMacro,
    TooDeep,
}

impl Skip {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Marked => "skipped: marked in the source",
            Self::Constant => "skipped: const code cannot be switched at run time",
            Self::ProcMacro => "skipped: a procedural macro runs inside the compiler",
            Self::TooDeep => "skipped: inside more than 64 other operators",
        }
    }
}

/// A piece of a hook's woven text, in which `@` stands for the switch and `#` for the hook's number.
#[derive(Debug)]
pub struct Edit {
    pub hook: usize,
    pub replaces: Range<usize>,
    pub template: String,
}

#[derive(Debug, Default)]
pub struct Found {
    pub hooks: Vec<Hook>,
    /// In the order of the text.
    pub edits: Vec<Edit>,
    pub modules: Vec<Module>,
}

impl Hook {
    pub fn mutation(&self) -> Option<&Mutation> {
        match &self.role {
            Role::Mutant(mutation) => Some(mutation),
            Role::Line | Role::Loop => None,
        }
    }
}

/// `skip` applies to the whole file. The error starts with a line and a column.
pub fn find(text: &Text, skip: Option<Skip>) -> Result<Found> {
    let located =
        |error: syn::Error| anyhow!("{}: {error}", text.position(error.span().byte_range().start));
    let tokens = tokens::lex(text).map_err(located)?;
    let marks = marks::Marks::read(text, &tokens::literals(tokens.clone()).map_err(located)?);
    let file: syn::File = syn::parse2(tokens).map_err(located)?;
    let mut finder = finder::Finder::new(text, marks, skip);
    if !file.attrs.iter().any(|attribute| attributes::is_test(&attribute.meta)) {
        finder.visit_file(&file);
    }
    Ok(finder.finish())
}
