//! Finds the places in a file where we hook in: mutants, lines and loops.

mod attributes;
mod calls;
mod definitions;
mod digest;
mod expressions;
mod finder;
mod functions;
mod hook;
mod items;
mod literals;
mod macros;
mod marks;
mod modules;
mod operators;
mod order;
mod patterns;
mod returns;
mod simple;
mod sources;
mod statements;
mod surroundings;
pub mod template;
#[cfg(test)]
mod tests;
mod tokens;

use std::ops::Range;
use std::{panic, thread};

use anyhow::{Result, anyhow};
use syn::visit::Visit;

pub use digest::{Digest, Function, Part};
pub use hook::{Edit, Hook, HookKind, Mutation, Skip, Way};
pub use modules::Module;
pub use sources::{Source, discover};
pub use surroundings::{Form, Surroundings};

use crate::util::text::Text;

#[derive(Debug, Default)]
pub struct Found {
    pub hooks: Vec<Hook>,
    /// In the order of the text.
    pub edits: Vec<Edit>,
    pub modules: Vec<Module>,
    /// The name and the extent of each `macro_rules!`.
    pub macros: Vec<(String, Range<usize>)>,
    /// The stretches of macros with code that we cannot parse.
    pub unread: Vec<Range<usize>>,
    /// Each call of a function, a method or a macro.
    pub calls: Vec<Call>,
}

#[derive(Debug)]
pub struct Call {
    pub name: String,
    /// Its arguments, with their brackets.
    pub arguments: Range<usize>,
}

/// Parsing recurses once for each operator of a chain, however long that is.
pub fn on_a_deep_stack<T: Send>(parse: impl FnOnce() -> T + Send) -> Result<T> {
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(1 << 30).spawn_scoped(scope, parse)?;
        Ok(thread.join().unwrap_or_else(|it| panic::resume_unwind(it)))
    })
}

/// The error starts with a line and a column.
pub fn find(text: &Text, surroundings: Surroundings) -> Result<Found> {
    let located =
        |error: syn::Error| anyhow!("{}: {error}", text.position(error.span().byte_range().start));
    let tokens = tokens::lex(text).map_err(located)?;
    let marks = marks::Marks::read(text, &tokens::literals(tokens.clone()).map_err(located)?);
    let mut finder = finder::Finder::new(text, marks, surroundings);
    if surroundings.form == Form::Items {
        let file: syn::File = syn::parse2(tokens).map_err(located)?;
        if !file.attrs.iter().any(|attribute| attributes::is_test(&attribute.meta)) {
            finder.visit_file(&file);
        }
    } else {
        finder.visit_expr(&syn::parse2(tokens).map_err(located)?);
    }
    Ok(finder.finish())
}
