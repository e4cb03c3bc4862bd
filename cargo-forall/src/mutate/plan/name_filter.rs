//! Applies `--function`, `--skip-function` and `--skip-call` to the mutants, for the plan.

use std::ops::Range;

use anyhow::{Result, ensure};
use glob::Pattern;

use crate::cli::Mutants;
use crate::cli::mutator::Mutator;
use crate::discover::{Mutation, Source};
use crate::util::text::matches_path;

/// The functions whose calls are always skipped, because they only manage capacity and no test is
/// meant to notice them.
const CAPACITY_HINTS: [&str; 8] = [
    "reserve",
    "reserve_exact",
    "shrink_to",
    "shrink_to_fit",
    "try_reserve",
    "try_reserve_exact",
    "with_capacity",
    "with_capacity_and_hasher",
];

/// The filters by name, prepared for one file.
pub struct NameFilter<'a> {
    options: &'a Mutants,
    source: &'a Source,
    /// The byte range of the arguments, with their brackets, of each call that is skipped.
    skipped: Vec<Range<usize>>,
}

impl<'a> NameFilter<'a> {
    pub fn new(source: &'a Source, options: &'a Mutants) -> Self {
        let is_skipped = |path: &str| {
            let name = path.rsplit("::").next().unwrap_or(path);
            CAPACITY_HINTS.contains(&name)
                || options.skip_call.iter().any(|pattern| is_call_of(pattern, path))
        };
        let calls = source.found.calls.iter().filter(|call| is_skipped(&call.name));
        Self { options, source, skipped: calls.map(|call| call.arguments.clone()).collect() }
    }

    /// Whether a mutant passes the filters. A skipped call protects its arguments, and cannot be
    /// removed as a statement.
    pub fn admits(&self, Mutation { function, range, mutator, .. }: &Mutation) -> bool {
        let Mutants { function: only, skip_function, .. } = self.options;
        let removes = |call: &Range<usize>| {
            let rest =
                self.source.text.get(call.end..range.end).filter(|_| range.start <= call.start);
            *mutator == Mutator::RemoveCall
                && rest.is_some_and(|rest| {
                    rest.replace(".await", "").trim_matches([' ', '?', ';']).is_empty()
                })
        };
        (only.is_empty() || only.iter().any(|pattern| matches_path(pattern, function)))
            && !skip_function.iter().any(|pattern| matches_path(pattern, function))
            && !self
                .skipped
                .iter()
                .any(|call| call.start < range.start && range.end < call.end || removes(call))
    }
}

/// Whether a pattern of `--skip-call` matches a callee that is written as `path`. A callee with a
/// single name may have been imported, or be a method, so it is also compared with the last name of
/// the pattern.
fn is_call_of(pattern: &Pattern, path: &str) -> bool {
    let whole = pattern.as_str().trim_end_matches('!');
    let last = whole.rsplit("::").next().filter(|last| *last != "*" && !path.contains("::"));
    [whole]
        .into_iter()
        .chain(last)
        .flat_map(Pattern::new)
        .any(|pattern| matches_path(&pattern, path))
}

/// Fails if a `--function` matches no mutant, so that a mistyped name cannot pass for a run with no
/// survivors. A `--skip-function` that matches none gets a warning.
pub fn check(sources: &[Source], options: &Mutants) -> Result<()> {
    let hooks = || sources.iter().flat_map(|source| &source.found.hooks);
    let is_known = |pattern| {
        hooks()
            .filter_map(|hook| hook.mutation())
            .any(|mutation| matches_path(pattern, &mutation.function))
    };
    for pattern in &options.function {
        ensure!(
            is_known(pattern),
            "--function `{pattern}` matches no function with a mutant. `--list` shows their names"
        );
    }
    for pattern in options.skip_function.iter().filter(|pattern| !is_known(pattern)) {
        eprintln!("warning: --skip-function `{pattern}` matches no function with a mutant");
    }
    Ok(())
}
