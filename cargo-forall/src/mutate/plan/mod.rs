//! Which mutants there are, and which of them this run tries.

mod changes;
mod file_filter;
mod name_filter;

use std::collections::HashMap;
use std::iter;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::cli::Mutants;
use crate::cli::mutator::Mutator;
use crate::discover::{Hook, HookKind, Mutation, Source, discover};
use crate::workspace::project::Project;
use changes::Changes;
use name_filter::Names;

pub struct Plan {
    pub sources: Vec<Source>,
    pub mutators: Vec<Mutator>,
    /// For each hook, whether this run has a use for it.
    pub wanted: Vec<bool>,
    /// How many mutants all shards have together.
    pub total: usize,
    /// Whether every file could be parsed.
    pub is_complete: bool,
    /// For each source that the report is about, the lines where selected code starts that we cannot parse.
    reported: Vec<Option<Vec<usize>>>,
}

/// A mutant where it stands.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    /// The number of its hook.
    pub id: usize,
    pub source: &'a Source,
    pub mutation: &'a Mutation,
}

impl<'a> Site<'a> {
    /// The hook that carries this mutant.
    pub fn hook(self) -> &'a Hook {
        &self.source.found.hooks[self.id - self.source.first]
    }
}

impl Plan {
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
                is_chosen && changes.as_ref().is_none_or(|it| it.touch(&source.path, first..=last))
            };
            let is_reported = touches(1, usize::MAX);
            let unread = source.unread().filter(|&[first, last]| touches(first, last));
            reported.push(is_reported.then(|| unread.map(|[first, _]| first).collect()));
            if let Some(problem) = source.problem.as_ref().filter(|_| is_reported) {
                eprintln!("warning: {problem}. This file and its modules get no mutants");
                is_complete = false;
            }
            let names = Names::new(source, options);
            let mut counts = HashMap::<_, u64>::new();
            wanted.resize(source.first, false);
            wanted.extend(source.found.hooks.iter().map(|hook| match &hook.kind {
                HookKind::Tick | HookKind::Demotion { .. } => true,
                HookKind::Entry => is_chosen,
                HookKind::Line | HookKind::Mark | HookKind::Twin | HookKind::Frame => is_reported,
                HookKind::Mutant(mutation @ Mutation { mutator, range, function, .. }) => {
                    let [first, last] = [range.start, range.end].map(|at| source.text.line_of(at));
                    let is_one =
                        mutators.contains(mutator) && touches(first, last) && names.admit(mutation);
                    total += usize::from(is_one);
                    is_one
                        && options.shard.is_none_or(|shard| {
                            let index =
                                counts.entry(&hook.function).and_modify(|it| *it += 1).or_default();
                            shard.contains(shard_offset(&source.name, function) + *index)
                        })
                }
            }));
        }
        Ok(Self { sources, mutators, wanted, total, is_complete, reported })
    }

    /// The wanted hooks of one file, with their numbers.
    pub fn hooks<'a>(&'a self, source: &'a Source) -> impl Iterator<Item = (usize, &'a Hook)> {
        source.hooks().filter(|&(id, _)| self.wanted[id])
    }

    /// The mutants of one file, in the order of its text.
    pub fn sites_in<'a>(&'a self, source: &'a Source) -> Vec<Site<'a>> {
        let site =
            |(id, hook): (_, &'a Hook)| Some(Site { id, source, mutation: hook.mutation()? });
        let mut sites: Vec<_> = self.hooks(source).filter_map(site).collect();
        sites.sort_by_key(|site| site.mutation.range.start);
        sites
    }

    /// Whether the real edit may do more than the switched mutant does. It may change what a closure
    /// captures, or let a `const fn` through a doctest that is meant not to compile.
    pub fn may_do_more(&self, Site { id, source, mutation }: Site) -> bool {
        let hooks = &source.found.hooks;
        let mut needs = iter::successors(Some(id - source.first), |&hook| hooks[hook].needs);
        mutation.may_free_a_capture
            || needs.any(|hook| matches!(hooks[hook].kind, HookKind::Demotion { .. }))
                && self.sources.iter().any(|it| it.text.contains("compile_fail"))
    }

    /// The files that have a wanted hook.
    pub fn woven(&self) -> impl Iterator<Item = &Source> {
        self.sources.iter().filter(|source| self.hooks(source).next().is_some())
    }

    /// The files that the report is about, each with the lines where code starts that we cannot parse.
    pub fn reported(&self) -> impl Iterator<Item = (&Source, Vec<usize>)> {
        self.sources
            .iter()
            .zip(&self.reported)
            .filter_map(|(source, it)| Some((source, it.clone()?)))
    }

    pub fn sites(&self) -> impl Iterator<Item = Site<'_>> {
        self.sources.iter().flat_map(|source| self.sites_in(source))
    }
}

/// The number that decides which shard gets the first mutant of a function. The others are dealt out
/// in turn from there, so that each shard gets some of the slow ones. The number depends only on the
/// names, so that editing one function moves no mutant of another away from its shard's cache.
fn shard_offset(file: &str, function: &str) -> u64 {
    // This formula is fixed, so that an upgrade leaves each mutant in its shard.
    file.bytes().chain(function.bytes()).fold(0, |sum, byte| (31 * sum + u64::from(byte)) % 65_521)
}
