//! Parses the user's source files, and finds their mutants. `mutate` calls [`discover`] to make its
//! plan, and `fuzz` calls it to learn which lines hold statements.
//!
//! Each mutant is found in two forms. A [`Mutation`] is the real edit, which reports show. Its
//! [`Edit`]s are the text that *weaves* it into the original code, behind a call to the switch, so
//! that one build holds all mutants. Both belong to a [`Hook`]. Other kinds of hook record coverage
//! and count steps.
//!
//! # Adding a mutator
//!
//! 1. Add a variant to [`Mutator`](crate::cli::mutator::Mutator), with a one-line doc comment.
//! 2. Find the method of `Finder` that visits the syntax: `expressions.rs` dispatches on
//!    expressions, `statements.rs` has statements, and `patterns.rs` has match arms.
//! 3. There, describe the real edit with `Finder::mutant`, and weave it with `Finder::wrap`. The
//!    text from `template::either` suits any expression that is replaced by one of the same type.
//!    `Finder::jump` is a short example.
//! 4. Add a row to `each_mutator_makes_its_edits` in `tests.rs`, and to the table in
//!    `docs/mutation.md`. Make sure that a function listed in `ALL` in
//!    `tests/fixtures/forms/src/forms.rs` has the syntax, since `tests/cli/weaving.rs` compares
//!    each woven mutant of that file with its real edit.
//!    That test also lists by name the mutants that do not compile.

mod attributes;
mod calls;
mod digest;
mod drops;
mod effects;
mod expressions;
mod file_context;
mod finder;
mod functions;
mod generators;
mod hook;
mod items;
mod literals;
mod macro_rules;
mod macros;
mod modules;
mod names;
mod operators;
mod patterns;
mod returns;
mod simple;
mod skip_comments;
mod sources;
mod statements;
mod tables;
pub mod template;
#[cfg(test)]
mod tests;
pub mod tokens;

use std::ops::Range;
use std::{panic, thread};

use anyhow::{Result, anyhow};
use syn::visit::Visit;

pub use digest::{Digest, Function, Part};
pub use file_context::{FileContext, FileKind};
pub use hook::{Edit, Handling, Hook, HookKind, Mutation, Skip};
pub use modules::Module;
pub use sources::{Source, discover};

use crate::util::text::Text;

/// Everything that was found in one source file.
#[derive(Debug, Default)]
pub struct Found {
    pub hooks: Vec<Hook>,
    /// The edits that weave the hooks in, in the order of the text.
    pub edits: Vec<Edit>,
    /// The modules and `include!`d files that this file declares.
    pub modules: Vec<Module>,
    /// The name and the byte range of each `macro_rules!` definition.
    pub macros: Vec<(String, Range<usize>)>,
    /// The byte ranges of code inside macros that could not be parsed, and so has no mutants.
    pub unparsed: Vec<Range<usize>>,
    /// Each call of a function, a method or a macro, for `--skip-call`.
    pub calls: Vec<Call>,
    /// The names that the file declares or imports, each with the inline modules around it.
    declarations: Vec<(names::Segments, names::Declaration)>,
    /// The items that may only generate test data, which depends on the other files of the crate.
    candidates: Vec<generators::Candidate>,
}

/// A call of a function, a method or a macro.
#[derive(Debug)]
pub struct Call {
    /// The callee as it is written, such as `log::info` or `push`.
    pub name: String,
    /// The byte range of the arguments, including their brackets.
    pub arguments: Range<usize>,
}

/// Runs `parse` on a thread with a very large stack. Parsing recurses once for each operator in a
/// chain such as `a + b + c`, however long the chain is.
pub fn on_a_deep_stack<T: Send>(parse: impl FnOnce() -> T + Send) -> Result<T> {
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(1 << 30).spawn_scoped(scope, parse)?;
        Ok(thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload)))
    })
}

/// Parses one file, and finds its hooks. The message of a syntax error starts with its line and
/// column.
pub fn find(text: &Text, file_context: FileContext) -> Result<Found> {
    find_except(text, file_context, Vec::new())
}

/// Like [`find`], but makes no mutants within the byte ranges `unmutated`.
fn find_except(
    text: &Text,
    file_context: FileContext,
    unmutated: Vec<Range<usize>>,
) -> Result<Found> {
    let located =
        |error: syn::Error| anyhow!("{}: {error}", text.position(error.span().byte_range().start));
    let tokens = tokens::lex(text).map_err(located)?;
    let skip_comments = skip_comments::SkipComments::read(
        text,
        &tokens::literals(tokens.clone()).map_err(located)?,
    );
    let mut finder = finder::Finder::new(text, skip_comments, file_context);
    finder.unmutated = unmutated;
    if file_context.form == FileKind::Items {
        let file: syn::File = syn::parse2(tokens).map_err(located)?;
        if !file.attrs.iter().any(|attribute| attributes::is_test(&attribute.meta)) {
            finder.visit_file(&file);
        }
    } else {
        finder.visit_expr(&syn::parse2(tokens).map_err(located)?);
    }
    Ok(finder.finish())
}
