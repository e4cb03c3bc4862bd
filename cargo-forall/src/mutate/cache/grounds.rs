//! What the verdict on a mutant with a build of its own rests on.
//!
//! A test can notice the mutant of a function's body only if it runs that function, and the mutant of a constant only if it
//! runs one that names it. Those functions are the mutant's *doors*. Where we cannot name them all, any function may matter.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use super::Digests;
use crate::discover::Spot;
use crate::mutate::grading::{Baseline, Code, Stop};
use crate::mutate::plan::{Plan, Site};
use crate::report::results::{Kill, Verdict};
use crate::util::hash::hash;

pub struct Grounds<'a> {
    digests: &'a Digests<'a>,
    code: &'a Code,
    baseline: &'a Baseline<'a>,
    stop: Stop,
    /// The prints of [`Digests::types`], [`Digests::untraced`] and [`Digests::tests`].
    types: u64,
    untraced: u64,
    test_code: u64,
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
        stop: Stop,
    ) -> Self {
        let mut entries = HashMap::new();
        for source in &plan.sources {
            for (id, hook) in source.hooks() {
                if code.functions.contains_key(&id) && hook.needs.is_none() {
                    entries.insert((&*source.path, hook.function.end), id);
                }
            }
        }
        let tests = baseline.records.iter().map(|it| (it.number, code.print(it))).collect();
        let untraced = digests.untraced(|path, end| entries.contains_key(&(path, end)));
        let types = digests.types();
        let test_code = digests.tests();
        Self { digests, code, baseline, stop, types, untraced, test_code, entries, tests }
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

    /// Of what a verdict rests on, but for the code that its killers and its detours ran.
    pub(super) fn print(&self, site: Site, verdict: &Verdict) -> u64 {
        let doors = match verdict {
            // The compiler looks at all code, whether or not it runs.
            Verdict::Unviable(_) | Verdict::Killed(Kill { test: None, .. }) => None,
            _ => self.doors(site),
        };
        let killer =
            verdict.kill().and_then(|it| it.test).filter(|_| self.stop == Stop::AtFirstKill);
        let records = || self.baseline.records.iter();
        match (doors, killer) {
            (None, Some(killer)) => self.code.tests[killer].within_reach,
            (Some(doors), Some(_)) => self.behind(&doors),
            (None, None) => {
                let tests = records()
                    .map(|it| (self.tests[&it.number], self.code.tests[it.number].within_reach));
                hash((self.types, self.untraced, self.test_code, BTreeSet::from_iter(tests)))
            }
            (Some(doors), None) => {
                let Doors { entries, is_open_to_tests } = &doors;
                let witnesses = records().filter(|test| {
                    *is_open_to_tests || entries.iter().any(|&it| test.has_entered(it))
                });
                let witnesses = BTreeSet::from_iter(witnesses.map(|it| self.tests[&it.number]));
                hash((
                    self.types,
                    self.behind(&doors),
                    is_open_to_tests.then_some(self.test_code),
                    witnesses,
                ))
            }
        }
    }

    /// The print of the doors, and of the functions that might run unseen.
    fn behind(&self, doors: &Doors) -> u64 {
        hash((
            self.untraced,
            Vec::from_iter(doors.entries.iter().map(|it| self.code.functions[it])),
        ))
    }

    fn doors(&self, Site { source, mutation, .. }: Site) -> Option<Doors> {
        let mut doors = Doors::default();
        let mut names = HashSet::new();
        let mut pending =
            vec![(&*source.path, self.digests.spot_at(&source.path, mutation.range.start))];
        while let Some((path, spot)) = pending.pop() {
            match spot {
                Spot::Body(end) => drop(doors.entries.insert(*self.entries.get(&(path, *end))?)),
                // What a build script writes may name it.
                Spot::Value { .. } if self.digests.spots("OUT_DIR").next().is_some() => {
                    return None;
                }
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
