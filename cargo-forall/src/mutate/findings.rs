//! What the build and the tests told of each hook, put together into verdicts.

use std::collections::{BTreeMap, HashSet};

use crate::build::{Hooks, Refusal};
use crate::find::{Role, Skip, Way};
use crate::plan::{Plan, Site, Source};
use crate::results::{Diagnosis, File, Mutant, Retry, Test, Verdict};
use crate::suite::{Baseline, Trial};
use crate::switch::Reach;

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
        let reached = reached.chain(hooks.reached.keys().copied()).collect();
        let mut records: Vec<_> = baseline.records.iter().collect();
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
        let survivors = self.trials.iter().filter(|(_, it)| it.verdict.status().is_survivor());
        survivors.map(|(&id, _)| id).collect()
    }

    /// Forgets each survivor that would have changed the build itself, so that it is rebuilt.
    pub fn reopen_build_time_survivors(&mut self) {
        for id in self.survivors() {
            match (self.hooks.reached.get(&id), self.trials.get_mut(&id).map(|it| &mut it.verdict))
            {
                (Some(Reach::Same), Some(Verdict::Survived(it @ Diagnosis::Unreached, _))) => {
                    *it = Diagnosis::Untriggered;
                }
                (Some(Reach::Same) | None, _) => {}
                _ => drop(self.trials.remove(&id)),
            }
        }
    }

    /// The verdict on a mutant that has had no trial. None if it needs a build of its own.
    pub fn untried(&self, Site { id, mutation, .. }: Site) -> Option<Verdict> {
        match (mutation.way, self.hooks.refused.get(&id)) {
            (Way::Skip(skip), _) => Some(Verdict::Skipped(skip)),
            (_, Some(Refusal::Unviable(message))) => Some(Verdict::Unviable(message.clone())),
            _ => (!self.is_compiled(id)).then_some(Verdict::NotCompiled),
        }
    }

    pub fn take_file(&mut self, plan: &Plan, source: &Source) -> File {
        let mut lines = BTreeMap::new();
        for (id, hook) in plan.hooks(source) {
            if matches!(hook.role, Role::Line) && self.is_woven(id) {
                let line = source.text.line_of(hook.range.start);
                *lines.entry(line).or_default() |= self.reached.contains(&id);
            }
        }
        let mutants =
            plan.sites_in(source).into_iter().map(|site| self.take_mutant(site)).collect();
        let (name, text, unread) = (source.name.clone(), source.text.clone(), source.unread());
        File { name, text, lines, unread, mutants }
    }

    fn take_mutant(&mut self, site: Site) -> Mutant {
        let Site { id, source, mutation } = site;
        let untried = self.untried(site).unwrap_or(Verdict::Skipped(Skip::NoRebuild));
        let Trial { mut verdict, reached_by, mut killed_by } =
            self.trials.remove(&id).unwrap_or(untried.into());
        if let Verdict::Survived(_, retry) = &mut verdict {
            *retry = self.retrials.remove(&id).and_then(|it| match it.verdict {
                Verdict::Killed(kill) => Some(Retry::Killed(kill)),
                Verdict::Survived(diagnosis, _) => Some(Retry::Survived(diagnosis)),
                _ => None,
            });
        }
        if !killed_by.is_empty() && killed_by.iter().all(|&test| self.tests[test].is_flaky) {
            (verdict, killed_by) = (Verdict::Skipped(Skip::Flaky), Vec::new());
        }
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
