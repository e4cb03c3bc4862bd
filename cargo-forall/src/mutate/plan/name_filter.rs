//! `--function`, `--skip-function` and `--skip-call`.

use std::ops::Range;

use anyhow::{Result, ensure};
use glob::Pattern;

use crate::cli::Mutants;
use crate::cli::mutator::Mutator;
use crate::discover::{Mutation, Source};

/// No test is meant to notice these. The macros of logging get no mutants in the first place.
const HINTS: [&str; 8] = [
    "reserve",
    "reserve_exact",
    "shrink_to",
    "shrink_to_fit",
    "try_reserve",
    "try_reserve_exact",
    "with_capacity",
    "with_capacity_and_hasher",
];

/// The filters, for one file.
pub struct Names<'a> {
    options: &'a Mutants,
    source: &'a Source,
    /// The arguments of the calls that are skipped.
    skipped: Vec<Range<usize>>,
}

impl<'a> Names<'a> {
    pub fn new(source: &'a Source, options: &'a Mutants) -> Self {
        let is_skipped = |path: &str| {
            let name = path.rsplit("::").next().unwrap_or(path);
            HINTS.contains(&name) || options.skip_call.iter().any(|it| is_call_of(it, path))
        };
        let calls = source.found.calls.iter().filter(|call| is_skipped(&call.name));
        Self { options, source, skipped: calls.map(|call| call.arguments.clone()).collect() }
    }

    pub fn admit(&self, Mutation { function, range, mutator, .. }: &Mutation) -> bool {
        let Mutants { function: only, skip_function, .. } = self.options;
        let removes = |call: &Range<usize>| {
            let rest =
                self.source.text.get(call.end..range.end).filter(|_| range.start <= call.start);
            *mutator == Mutator::RemoveCall
                && rest.is_some_and(|it| {
                    it.replace(".await", "").trim_matches([' ', '?', ';']).is_empty()
                })
        };
        (only.is_empty() || only.iter().any(|it| matches(it, function)))
            && !skip_function.iter().any(|it| matches(it, function))
            && !self
                .skipped
                .iter()
                .any(|it| it.start < range.start && range.end < it.end || removes(it))
    }
}

/// A callee that is written with no `path` may have been imported, or be a method.
fn is_call_of(pattern: &Pattern, path: &str) -> bool {
    let whole = pattern.as_str().trim_end_matches('!');
    let last = whole.rsplit("::").next().filter(|it| *it != "*" && !path.contains("::"));
    [whole].into_iter().chain(last).flat_map(Pattern::new).any(|it| matches(&it, path))
}

/// The whole name, such as `Stack::push`, or its start or end.
fn matches(pattern: &Pattern, name: &str) -> bool {
    let cuts = name.match_indices("::").flat_map(|(at, _)| [&name[..at], &name[at + 2..]]);
    cuts.chain([name]).any(|part| pattern.matches(part))
}

/// A name that is mistyped must not pass for a run with no survivors.
pub fn check(sources: &[Source], options: &Mutants) -> Result<()> {
    let hooks = || sources.iter().flat_map(|source| &source.found.hooks);
    let is_known =
        |pattern| hooks().filter_map(|it| it.mutation()).any(|it| matches(pattern, &it.function));
    for pattern in &options.function {
        ensure!(
            is_known(pattern),
            "--function `{pattern}` matches no function with a mutant. `--list` shows their names"
        );
    }
    for pattern in options.skip_function.iter().filter(|it| !is_known(it)) {
        eprintln!("warning: --skip-function `{pattern}` matches no function with a mutant");
    }
    Ok(())
}
