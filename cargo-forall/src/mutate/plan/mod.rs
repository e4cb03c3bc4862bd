//! Finds the mutants of the selected packages, and applies the options that choose which ones this
//! run tries. It is the first step of `mutate`, and builds nothing.

mod changes;
mod file_filter;
mod name_filter;

use std::collections::{HashMap, HashSet};
use std::iter;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::cli::Mutants;
use crate::cli::mutator::Mutator;
use crate::discover::{Handling, Hook, HookKind, Mutation, Skip, Source, discover};
use crate::workspace::project::Project;
use changes::Changes;
use name_filter::NameFilter;

/// The source files of a run, and which of their hooks the run needs.
pub struct Plan {
    pub sources: Vec<Source>,
    /// The mutators that the options leave on.
    pub mutators: Vec<Mutator>,
    /// For each hook by its number, whether this run needs it.
    pub wanted: Vec<bool>,
    /// The number of chosen mutants, in all shards together.
    pub total: usize,
    /// Whether every chosen file could be parsed.
    pub is_complete: bool,
    /// For each of `sources`, `None` if it is left out of the report. Otherwise, the first line of
    /// each piece of chosen code in it that could not be parsed.
    reported: Vec<Option<Vec<usize>>>,
}

/// A mutant, together with the file that it is in.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    /// The number of the mutant's hook, which identifies the mutant within one run.
    pub id: usize,
    pub source: &'a Source,
    pub mutation: &'a Mutation,
}

impl<'a> Site<'a> {
    fn all_in(source: &'a Source) -> impl Iterator<Item = Self> {
        let site =
            move |(id, hook): (_, &'a Hook)| Some(Self { id, source, mutation: hook.mutation()? });
        source.hooks().filter_map(site)
    }

    /// The hook that carries this mutant.
    pub fn hook(self) -> &'a Hook {
        &self.source.found.hooks[self.id - self.source.first]
    }
}

impl Plan {
    /// Parses the selected packages, and chooses the mutants.
    pub fn new(project: &Project, options: &Mutants) -> Result<Self> {
        let is_active = |mutator: &Mutator| {
            (options.mutator.is_empty() || options.mutator.contains(mutator))
                && !options.skip_mutator.contains(mutator)
        };
        let mutators: Vec<_> =
            Mutator::value_variants().iter().copied().filter(is_active).collect();
        ensure!(!mutators.is_empty(), "--skip-mutator leaves no mutator to use");
        let since = options.since.as_ref().map(|revision| Changes::since(revision, project.root()));
        let changes = since.transpose()?;
        let sources = discover(project, &Vec::from_iter(&project.selected))?;
        name_filter::check(&sources, options)?;
        let chosen = file_filter::choose(&sources, options)?;

        let mut wanted = Vec::new();
        let mut total = 0;
        let mut is_complete = true;
        let mut reported = Vec::new();
        for (source, is_chosen) in sources.iter().zip(chosen) {
            let touches = |first, last| {
                is_chosen
                    && changes
                        .as_ref()
                        .is_none_or(|changes| changes.touch(&source.path, first..=last))
            };
            let is_reported = touches(1, usize::MAX);
            let unparsed = source.unparsed().filter(|&[first, last]| touches(first, last));
            reported.push(is_reported.then(|| unparsed.map(|[first, _]| first).collect()));
            if let Some(problem) = source.problem.as_ref().filter(|_| is_reported) {
                eprintln!("warning: {problem}. This file and its modules get no mutants");
                is_complete = false;
            }
            let names = NameFilter::new(source, options);
            let mut counts = HashMap::<_, u64>::new();
            let mut with_tables = HashSet::new();
            wanted.resize(source.first, false);
            for hook in &source.found.hooks {
                let is_wanted = match &hook.kind {
                    HookKind::Tick | HookKind::RemoveConst { .. } => true,
                    HookKind::Entry => is_chosen,
                    HookKind::Line
                    | HookKind::ScopeMarker
                    | HookKind::FastPath
                    | HookKind::Scaffold => is_reported,
                    HookKind::Mutant(mutation @ Mutation { mutator, range, function, .. }) => {
                        let first = source.text.line_of(range.start);
                        let last = source.text.line_of(range.end);
                        if mutators.contains(mutator)
                            && touches(first, last)
                            && names.admits(mutation)
                        {
                            let in_function = counts.entry(&hook.function).or_default();
                            let index = shard_offset(&source.name, function) + *in_function;
                            *in_function += 1;
                            // One skipped mutant stands for all those in the tables of a function or constant.
                            let is_listed = mutation.handling != Handling::Skip(Skip::Table)
                                || with_tables.insert(&hook.function);
                            total += usize::from(is_listed);
                            is_listed && options.shard.is_none_or(|shard| shard.contains(index))
                        } else {
                            false
                        }
                    }
                };
                wanted.push(is_wanted);
            }
        }
        Ok(Self { sources, mutators, wanted, total, is_complete, reported })
    }

    /// The hooks of one file that this run needs, each with its number.
    pub fn hooks<'a>(&'a self, source: &'a Source) -> impl Iterator<Item = (usize, &'a Hook)> {
        source.hooks().filter(|&(id, _)| self.wanted[id])
    }

    /// The chosen mutants of one file, in the order of its text.
    pub fn sites_in<'a>(&'a self, source: &'a Source) -> Vec<Site<'a>> {
        let mut sites = Vec::from_iter(Site::all_in(source).filter(|site| self.wanted[site.id]));
        sites.sort_by_key(|site| site.mutation.range.start);
        sites
    }

    /// The mutants of one file that a run without filters or shards would have, and this one lacks.
    pub fn left_out_of<'a>(&'a self, source: &'a Source) -> impl Iterator<Item = Site<'a>> {
        Site::all_in(source).filter(|site| {
            !self.wanted[site.id] && site.mutation.handling != Handling::Skip(Skip::Table)
        })
    }

    /// Whether a mutant's real edit may have an effect that its woven form lacks. The edit may
    /// change what a `move` closure captures. Or it may be in a `const fn`, and let a
    /// `compile_fail` doctest compile.
    pub fn may_do_more(&self, Site { id, source, mutation }: Site) -> bool {
        let hooks = &source.found.hooks;
        let mut needs = iter::successors(Some(id - source.first), |&hook| hooks[hook].needs);
        mutation.may_free_a_capture
            || needs.any(|hook| matches!(hooks[hook].kind, HookKind::RemoveConst { .. }))
                && self.sources.iter().any(|source| source.text.contains("compile_fail"))
    }

    /// The files into which at least one hook is to be woven.
    pub fn woven(&self) -> impl Iterator<Item = &Source> {
        self.sources.iter().filter(|source| self.hooks(source).next().is_some())
    }

    /// The files that the report covers, each with the first lines of the code in it that could not
    /// be parsed.
    pub fn reported(&self) -> impl Iterator<Item = (&Source, Vec<usize>)> {
        self.sources
            .iter()
            .zip(&self.reported)
            .filter_map(|(source, lines)| Some((source, lines.clone()?)))
    }

    /// All chosen mutants, by file and then in the order of the text.
    pub fn sites(&self) -> impl Iterator<Item = Site<'_>> {
        self.sources.iter().flat_map(|source| self.sites_in(source))
    }
}

/// The number that decides which shard gets the first mutant of a function. The others are dealt
/// out in turn from there, so that each shard gets some of the slow ones. The number depends only
/// on the names, so that editing one function moves no mutant of another away from its shard's
/// cache.
fn shard_offset(file: &str, function: &str) -> u64 {
    // This formula is fixed, so that an upgrade leaves each mutant in its shard.
    file.bytes().chain(function.bytes()).fold(0, |sum, byte| (31 * sum + u64::from(byte)) % 65_521)
}
