//! What the build and the tests told of each hook, put together into verdicts.

use std::collections::{BTreeMap, HashSet};

use super::build::{Refusal, WovenHooks};
use super::grading::{Baseline, MutantResult};
use super::plan::{Plan, Site};
use crate::cli::Mutate;
use crate::discover::{HookKind, Skip, Source, Way};
use crate::report::results::{Diagnosis, File, Mutant, Results, Retry, Scope, Test, Verdict};
use crate::testing::switch::Reach;
use crate::workspace::project::Project;

#[derive(Default)]
pub struct Findings {
    pub tests: Vec<Test>,
    pub results: BTreeMap<usize, MutantResult>,
    pub retries: BTreeMap<usize, Retry>,
    pub failures: Vec<String>,
    pub is_cut_short: bool,
    pub hooks: WovenHooks,
    reached: HashSet<usize>,
}

impl Findings {
    pub fn new(hooks: WovenHooks, baseline: &Baseline) -> Self {
        let reached = baseline.reached_hooks().chain(hooks.reached.keys().copied()).collect();
        let mut records: Vec<_> = baseline.passed.iter().collect();
        records.sort_by_key(|record| record.number);
        let tests = records.iter().map(|it| Test {
            name: it.test.name.clone(),
            is_property: it.is_property,
            is_flaky: false,
        });
        Self { tests: tests.collect(), hooks, reached, ..Self::default() }
    }

    /// A doctest may use code that the build itself does not.
    fn is_compiled(&self, hook: usize) -> bool {
        !self.hooks.absent.contains(&hook) || self.reached.contains(&hook)
    }

    /// Whether the hook is in the programs.
    pub fn is_woven(&self, hook: usize) -> bool {
        self.hooks.woven.contains(&hook) && self.is_compiled(hook)
    }

    /// The mutants that were switched on, and lived.
    pub fn survivors(&self) -> Vec<usize> {
        let survivors = self.results.iter().filter(|(_, it)| it.verdict.status().is_survivor());
        survivors.map(|(&id, _)| id).collect()
    }

    /// Whether to switch the mutant on is to make its edit. It is not if the build itself would change.
    pub fn is_switchable(&self, mutant: usize) -> bool {
        self.is_woven(mutant) && self.hooks.reached.get(&mutant).is_none_or(|it| *it == Reach::Same)
    }

    /// What only the build has reached, with no difference, is reached all the same.
    pub fn add_switched(&mut self, results: BTreeMap<usize, MutantResult>) {
        for (id, mut result) in results {
            if let Verdict::Survived(it @ Diagnosis::Unreached, _) = &mut result.verdict
                && self.hooks.reached.contains_key(&id)
            {
                *it = Diagnosis::Untriggered;
            }
            self.results.insert(id, result);
        }
    }

    /// Of a mutant that has survived both, the switched result tells more.
    pub fn add_rebuilt(&mut self, mut results: BTreeMap<usize, MutantResult>) {
        results
            .retain(|id, it| !(it.verdict.status().is_survivor() && self.results.contains_key(id)));
        self.results.extend(results);
    }

    /// Whether only a build of its own can settle it.
    pub fn needs_rebuild(&self, site: Site, plan: &Plan) -> bool {
        match self.results.get(&site.id) {
            Some(result) => result.verdict.status().is_survivor() && plan.may_do_more(site),
            None => self.untried(site).is_none(),
        }
    }

    /// The verdict on a mutant that has had no result. None if it needs a build of its own.
    pub fn untried(&self, Site { id, mutation, .. }: Site) -> Option<Verdict> {
        match (mutation.way, self.hooks.refused.get(&id)) {
            (Way::Skip(skip), _) => Some(Verdict::Skipped(skip)),
            (_, Some(Refusal::Unviable(message))) => Some(Verdict::Unviable(message.clone())),
            _ => (!self.is_compiled(id)).then_some(Verdict::NotCompiled),
        }
    }

    pub fn into_results(mut self, project: &Project, plan: &Plan, options: &Mutate) -> Results {
        let scope = Scope {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            mutators: plan.mutators.clone(),
            mutants: plan.total,
            has_matrix: options.matrix,
            more_cases: options.more_cases,
        };
        let reused = self.results.values().filter(|it| it.is_reused).count();
        let files =
            plan.reported().map(|(source, unread)| self.take_file(plan, source, unread)).collect();
        Results {
            title: project.title(),
            scope,
            shard: options.mutants.shard,
            tests: self.tests,
            files,
            reused,
            failures: self.failures,
            is_cut_short: self.is_cut_short,
        }
    }

    fn take_file(&mut self, plan: &Plan, source: &Source, unread: Vec<usize>) -> File {
        let mut lines = BTreeMap::new();
        for (id, hook) in plan.hooks(source) {
            if matches!(hook.kind, HookKind::Line) && self.is_woven(id) {
                let line = source.text.line_of(hook.range.start);
                *lines.entry(line).or_default() |= self.reached.contains(&id);
            }
        }
        let mutants =
            plan.sites_in(source).into_iter().map(|site| self.take_mutant(site)).collect();
        let name = source.name.clone();
        let text = source.text.clone();
        File { name, text, lines, unread, mutants }
    }

    fn take_mutant(&mut self, site: Site) -> Mutant {
        let Site { id, source, mutation } = site;
        let untried = self.untried(site).unwrap_or(Verdict::Skipped(Skip::NoRebuild));
        let MutantResult { mut verdict, reached_by, mut killed_by, .. } =
            self.results.remove(&id).unwrap_or(untried.into());
        if let Verdict::Survived(_, retry) = &mut verdict {
            *retry = self.retries.remove(&id);
        }
        if !killed_by.is_empty() && killed_by.iter().all(|&test| self.tests[test].is_flaky) {
            (verdict, killed_by) = (Verdict::Skipped(Skip::Flaky), Vec::new());
        }
        Mutant {
            id,
            mutator: mutation.mutator,
            start: source.text.position(mutation.range.start),
            end: source.text.position(mutation.range.end),
            function_line: source.text.line_of(site.hook().function.start),
            replacement: mutation.replacement.clone(),
            description: mutation.description.clone(),
            verdict,
            reached_by,
            killed_by,
        }
    }
}
