//! What the verdict on a mutant with a build of its own rests on.
//!
//! A test can notice the mutant of a function's body only if it runs that function, and the mutant of a constant only if it
//! runs one that names it. Those functions are the mutant's *doors*. Where we cannot name them all, any function may matter.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use super::Digests;
use crate::find::{Role, Spot};
use crate::hash::hash;
use crate::plan::{Plan, Site};
use crate::suite::{Baseline, Code};

pub struct Grounds<'a> {
    digests: &'a Digests<'a>,
    code: &'a Code,
    baseline: &'a Baseline<'a>,
    types: u64,
    /// The hooks of the functions that can tell that they run in such a build, by their files and ends. A `const fn` cannot.
    entries: HashMap<(&'a Path, usize), usize>,
    /// The prints of the tests, by their numbers.
    tests: HashMap<usize, u64>,
}

#[derive(Default)]
struct Doors {
    entries: BTreeSet<usize>,
    /// Whether a test may also name the constant itself.
    is_open_to_tests: bool,
}

impl<'a> Grounds<'a> {
    pub fn new(
        digests: &'a Digests,
        plan: &'a Plan,
        code: &'a Code,
        baseline: &'a Baseline,
    ) -> Self {
        let mut entries = HashMap::new();
        for source in &plan.sources {
            for (id, hook) in source.hooks().filter(|it| code.functions.contains_key(&it.0)) {
                if matches!(hook.role, Role::Entry) && hook.needs.is_none() {
                    entries.insert((&*source.path, hook.function.end), id);
                }
            }
        }
        let tests = baseline.records.iter().map(|it| (it.number, code.print(it))).collect();
        Self { digests, code, baseline, types: digests.types(), entries, tests }
    }

    pub fn entries(&self) -> HashSet<usize> {
        self.entries.values().copied().collect()
    }

    pub(super) fn print_of(&self, test: usize) -> Option<u64> {
        self.tests.get(&test).copied()
    }

    pub(super) fn test_with(&self, print: u64) -> Option<usize> {
        self.tests.iter().find(|it| *it.1 == print).map(|it| *it.0)
    }

    pub(super) fn has_functions(&self, prints: &[u64]) -> bool {
        let all = HashSet::<&u64>::from_iter(self.code.functions.values());
        prints.iter().all(|it| all.contains(it))
    }

    /// Of what a verdict rests on, but for the code that its killers and its detours ran. One `killer` is enough for a kill.
    pub(super) fn print(&self, site: Site, killer: Option<usize>) -> u64 {
        let doors = self.doors(site);
        let functions = |test: usize| match &doors {
            Some(doors) => {
                hash(Vec::from_iter(doors.entries.iter().map(|it| self.code.functions[it])))
            }
            None => self.code.tests[test].within_reach,
        };
        if let Some(killer) = killer {
            return functions(killer);
        }
        let witnesses = self.baseline.records.iter().filter(|test| {
            doors.as_ref().is_none_or(|it| {
                it.is_open_to_tests || it.entries.iter().any(|&it| test.has_entered(it))
            })
        });
        let witnesses =
            BTreeSet::from_iter(witnesses.map(|it| (self.tests[&it.number], functions(it.number))));
        hash((self.types, doors.is_some().then(|| functions(0)), witnesses))
    }

    fn doors(&self, Site { source, mutation, .. }: Site) -> Option<Doors> {
        let (mut doors, mut names) = (Doors::default(), HashSet::new());
        let mut pending =
            vec![(&*source.path, self.digests.spot_at(&source.path, mutation.range.start))];
        while let Some((path, spot)) = pending.pop() {
            match spot {
                Spot::Body(end) => drop(doors.entries.insert(*self.entries.get(&(path, *end))?)),
                Spot::Value { name, is_public } => {
                    doors.is_open_to_tests |= is_public;
                    if name != "_" && names.insert(name) {
                        pending.extend(self.digests.spots(name));
                    }
                }
                Spot::Naming => {}
                Spot::Tests => doors.is_open_to_tests = true,
                Spot::Elsewhere => return None,
            }
        }
        Some(doors)
    }
}
