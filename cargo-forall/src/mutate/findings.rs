//! What the build and the tests told of each hook, put together into verdicts.

use std::collections::{BTreeMap, HashSet};

use crate::build::Hooks;
use crate::find::Role;
use crate::plan::{Plan, Site, Source};
use crate::results::{File, Mutant, Retry, Test, Verdict};
use crate::suite::{Baseline, Trial};

#[derive(Default)]
pub struct Findings {
    pub tests: Vec<Test>,
    pub trials: BTreeMap<usize, Trial>,
    /// Those of survivors, with more cases.
    pub retrials: BTreeMap<usize, Trial>,
    hooks: Hooks,
    reached: HashSet<usize>,
}

impl Findings {
    pub fn new(hooks: Hooks, baseline: &Baseline) -> Self {
        let reached = (0..baseline.reach.len()).filter(|&hook| !baseline.reach[hook].is_empty());
        let mut records: Vec<_> = baseline.records.iter().collect();
        records.sort_by_key(|record| record.number);
        let tests = records
            .iter()
            .map(|it| Test { name: it.test.name.clone(), is_property: it.is_property });
        Self { tests: tests.collect(), hooks, reached: reached.collect(), ..Self::default() }
    }

    /// Whether the hook is in the programs.
    pub fn is_built(&self, hook: usize) -> bool {
        self.hooks.compiled.contains(&hook) || self.reached.contains(&hook)
    }

    pub fn survivors(&self) -> Vec<usize> {
        self.trials.iter().filter(|(_, trial)| trial.result.is_err()).map(|(&id, _)| id).collect()
    }

    pub fn take_file(&mut self, plan: &Plan, source: &Source) -> File {
        let mut lines = BTreeMap::new();
        for (id, hook) in plan.hooks(source) {
            if matches!(hook.role, Role::Line) && self.is_built(id) {
                let line = source.text.line_of(hook.range.start);
                *lines.entry(line).or_default() |= self.reached.contains(&id);
            }
        }
        let mutants =
            plan.sites_in(source).into_iter().map(|site| self.take_mutant(site)).collect();
        File { name: source.name.clone(), text: source.text.clone(), lines, mutants }
    }

    fn take_mutant(&mut self, Site { id, source, mutation }: Site) -> Mutant {
        let (verdict, reached_by, killed_by) = match self.trials.remove(&id) {
            Some(Trial { result, reached_by, killed_by }) => {
                let retry = self.retrials.remove(&id);
                let retry = retry.map(|it| it.result.map_or_else(Retry::Survived, Retry::Killed));
                let verdict =
                    result.map_or_else(|it| Verdict::Survived(it, retry), Verdict::Killed);
                (verdict, reached_by, killed_by)
            }
            None => {
                let skipped = mutation.skip.map(|skip| Verdict::Skipped(skip.reason().to_owned()));
                let verdict = skipped.or(self.hooks.refused.remove(&id).map(Verdict::Unviable));
                (verdict.unwrap_or(Verdict::NotCompiled), Vec::new(), Vec::new())
            }
        };
        Mutant {
            id,
            mutator: mutation.mutator,
            start: source.text.position(mutation.range.start),
            end: source.text.position(mutation.range.end),
            replacement: mutation.replacement.clone(),
            description: mutation.description.clone(),
            verdict,
            reached_by,
            killed_by,
        }
    }
}
