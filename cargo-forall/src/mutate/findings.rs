//! Collects what the stages of `mutate` learn about each hook, and turns that into the final
//! [`Results`].

use std::collections::{BTreeMap, HashSet};

use super::build::{Refusal, WovenHooks};
use super::grading::{Baseline, MutantResult};
use super::plan::{Plan, Site};
use crate::cli::Mutate;
use crate::discover::{Handling, HookKind, Skip, Source};
use crate::report::results::{
    Change, Diagnosis, File, Fingerprints, Mutant, Results, Retry, Scope, Test, Verdict,
};
use crate::testing::switch::Reach;
use crate::workspace::project::Project;

/// What the builds and the tests have shown so far. Mutants and hooks are given by their numbers.
#[derive(Default)]
pub struct Findings {
    pub tests: Vec<Test>,
    /// The result of each mutant that has been tried.
    pub results: BTreeMap<usize, MutantResult>,
    /// The result of the second try of each survivor, with `--more-cases` or `--hunt`.
    pub retries: BTreeMap<usize, Retry>,
    /// The reports of properties that failed on the real code during a hunt.
    pub failures: Vec<String>,
    /// Whether Ctrl-C cut the second try of the survivors short.
    pub is_cut_short: bool,
    pub hooks: WovenHooks,
    /// The hooks that a test or the build itself has reached.
    reached: HashSet<usize>,
}

impl Findings {
    pub fn new(hooks: WovenHooks, baseline: &Baseline) -> Self {
        let reached = baseline.reached_hooks().chain(hooks.reached.keys().copied()).collect();
        let mut passed: Vec<_> = baseline.passed.iter().collect();
        passed.sort_by_key(|test| test.number);
        let tests = passed.iter().map(|passed| Test {
            name: passed.test.name.clone(),
            is_property: passed.is_property,
            is_flaky: false,
        });
        Self { tests: tests.collect(), hooks, reached, ..Self::default() }
    }

    /// Whether the code of a hook was compiled. Code that the build left out still counts if a
    /// doctest has reached it.
    fn is_compiled(&self, hook: usize) -> bool {
        !self.hooks.absent.contains(&hook) || self.reached.contains(&hook)
    }

    /// Whether a hook is part of the test programs.
    pub fn is_woven(&self, hook: usize) -> bool {
        self.hooks.woven.contains(&hook) && self.is_compiled(hook)
    }

    /// The mutants that have been tried and have survived.
    pub fn survivors(&self) -> Vec<usize> {
        let survivors =
            self.results.iter().filter(|(_, result)| result.verdict.status().is_survivor());
        survivors.map(|(&id, _)| id).collect()
    }

    /// Whether a mutant can be graded by switching it on. It cannot if it is not woven in, or if it
    /// would change what a procedural macro or a build script does during the build.
    pub fn is_switchable(&self, mutant: usize) -> bool {
        self.is_woven(mutant)
            && self.hooks.reached.get(&mutant).is_none_or(|reach| *reach == Reach::Same)
    }

    /// Adds the results of switched mutants. A mutant that no test reached, but the build did,
    /// counts as not triggered.
    pub fn add_switched(&mut self, results: BTreeMap<usize, MutantResult>) {
        for (id, mut result) in results {
            if let Verdict::Survived(diagnosis @ Diagnosis::Unreached, _) = &mut result.verdict
                && self.hooks.reached.contains_key(&id)
            {
                *diagnosis = Diagnosis::Untriggered;
            }
            self.results.insert(id, result);
        }
    }

    /// Adds the results of rebuilt mutants. A mutant that has survived both ways keeps its switched
    /// result, which has the better diagnosis.
    pub fn add_rebuilt(&mut self, mut results: BTreeMap<usize, MutantResult>) {
        results.retain(|id, result| {
            !(result.verdict.status().is_survivor() && self.results.contains_key(id))
        });
        self.results.extend(results);
    }

    /// Whether a mutant still needs a build of its own, because it could not be switched on, or
    /// because it survived that and its real edit may do more.
    pub fn needs_rebuild(&self, site: Site, plan: &Plan) -> bool {
        match self.results.get(&site.id) {
            Some(result) => result.verdict.status().is_survivor() && plan.may_do_more(site),
            None => self.untried(site).is_none(),
        }
    }

    /// The verdict on a mutant that needs no test run, since it is skipped, unviable or not
    /// compiled. It is `None` for any other mutant.
    pub fn untried(&self, Site { id, mutation, .. }: Site) -> Option<Verdict> {
        match (mutation.handling, self.hooks.refused.get(&id)) {
            (Handling::Skip(skip), _) => Some(Verdict::Skipped(skip)),
            (_, Some(Refusal::Unviable(message))) => Some(Verdict::Unviable(message.clone())),
            _ => (!self.is_compiled(id)).then_some(Verdict::NotCompiled),
        }
    }

    /// The results of the run, for the reports.
    pub fn into_results(mut self, project: &Project, plan: &Plan, options: &Mutate) -> Results {
        let scope = Scope {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            mutators: plan.mutators.clone(),
            mutants: plan.total,
            has_matrix: options.matrix,
            more_cases: options.more_cases,
            min_score: options.min_score_of_settings,
        };
        let reused = self.results.values().filter(|result| result.is_reused).count();
        let files = plan
            .reported()
            .map(|(source, unparsed)| self.take_file(plan, source, unparsed))
            .collect();
        Results {
            title: project.title(),
            scope,
            inputs: Fingerprints::default(),
            shard: options.mutants.shard,
            tests: self.tests,
            files,
            reused,
            failures: self.failures,
            is_cut_short: self.is_cut_short,
        }
    }

    /// Removes the findings on one file, and returns them. `unparsed` are the lines where code
    /// could not be parsed.
    fn take_file(&mut self, plan: &Plan, source: &Source, unparsed: Vec<usize>) -> File {
        let mut lines = BTreeMap::new();
        for (id, hook) in plan.hooks(source) {
            if matches!(hook.kind, HookKind::Line) && self.is_woven(id) {
                let line = source.text.line_of(hook.range.start);
                *lines.entry(line).or_default() |= self.reached.contains(&id);
            }
        }
        let mutants =
            Vec::from_iter(plan.sites_in(source).into_iter().map(|site| self.take_mutant(site)));
        let descriptions =
            HashSet::<_>::from_iter(mutants.iter().map(|mutant| &mutant.description));
        let left_out = plan.left_out_of(source);
        let left_out = left_out.filter(|site| descriptions.contains(&site.mutation.description));
        let left_out = left_out.map(change).collect();
        let name = source.name.clone();
        let text = source.text.clone();
        File { name, text, lines, unparsed, mutants, left_out }
    }

    /// Removes the findings on one mutant, and returns them. A kill by none but flaky tests becomes
    /// a skip.
    fn take_mutant(&mut self, site: Site) -> Mutant {
        let Site { id, source, mutation } = site;
        let untried = self.untried(site).unwrap_or(Verdict::Skipped(Skip::NoRebuild));
        let MutantResult { mut verdict, reached_by, mut killed_by, .. } =
            self.results.remove(&id).unwrap_or(untried.into());
        if let Verdict::Survived(_, retry) = &mut verdict {
            *retry = self.retries.remove(&id);
        }
        if !killed_by.is_empty() && killed_by.iter().all(|&test| self.tests[test].is_flaky) {
            verdict = Verdict::Skipped(Skip::Flaky);
            killed_by.clear();
        }
        let Change { start, function_line, description, .. } = change(site);
        Mutant {
            id,
            mutator: mutation.mutator,
            start,
            end: source.text.position(mutation.range.end),
            function_line,
            replacement: mutation.replacement.clone(),
            description,
            verdict,
            reached_by,
            killed_by,
        }
    }
}

fn change(site @ Site { id, source, mutation }: Site) -> Change {
    Change {
        id,
        start: source.text.position(mutation.range.start),
        function_line: source.text.line_of(site.hook().function.start),
        description: mutation.description.clone(),
    }
}
