//! The cache of verdicts on mutants that need a build of their own.
//!
//! Such a build does not record which functions a test runs, and the compiler itself may give the
//! verdict. So the cache key covers whole packages, and any edit to one of them has the mutant
//! rebuilt.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Cache, HookKeys, WorkspaceDigest};
use crate::mutate::grading::MutantResult;
use crate::mutate::plan::Site;
use crate::report::results::Verdict;
use crate::testing::listing::Test;
use crate::testing::outcome::TestName;
use crate::util::hash::hash;

/// The verdict on a rebuilt mutant, in the form in which it is stored.
#[derive(Serialize, Deserialize)]
pub struct CachedVerdict {
    /// The cache key of the mutant's file, from [`RebuildKeys`].
    key: u64,
    verdict: Verdict,
    /// The tests that killed the mutant, starting with the one that the verdict names. They are
    /// stored by name, since their numbers change when tests are added.
    killers: Vec<TestName>,
}

/// The cache keys of the rebuilt mutants of one run. All mutants of a file have the same key.
pub struct RebuildKeys<'a> {
    hooks: &'a HookKeys,
    /// All tests of the run, by number.
    tests: &'a [Test],
    by_file: HashMap<&'a Path, u64>,
}

impl<'a> RebuildKeys<'a> {
    /// Computes the keys of `sites`. `tests` are all tests of the run, by number.
    pub fn new(
        digest: &WorkspaceDigest,
        hooks: &'a HookKeys,
        sites: &[Site<'a>],
        tests: &'a [Test],
    ) -> Self {
        let uses = digest.uses_of_members();
        let mut by_file = HashMap::new();
        for site in sites {
            let path = site.source.path.as_path();
            by_file.entry(path).or_insert_with(|| cache_key(digest, &uses, path, tests));
        }
        Self { hooks, tests, by_file }
    }

    /// The cached result of the mutant at `site`, or `None` if it has to be rebuilt.
    pub fn lookup(&self, cache: &Cache, site: Site) -> Option<MutantResult> {
        let cached = cache.rebuilt.get(&self.hooks.of(site.id))?;
        if cached.key != self.by_file[&*site.source.path] {
            return None;
        }
        let number = |name: &TestName| self.tests.iter().position(|test| test.name == *name);
        let mut killed_by = cached.killers.iter().map(number).collect::<Option<Vec<_>>>()?;
        let mut verdict = cached.verdict.clone();
        if let Verdict::Killed(kill) = &mut verdict {
            kill.test = killed_by.first().copied();
        }
        killed_by.sort_unstable();
        Some(MutantResult { verdict, reached_by: killed_by.clone(), killed_by, is_reused: true })
    }

    /// Stores the result of the mutant at `site`, unless it was skipped.
    pub fn store(&self, cache: &mut Cache, site: Site, result: &MutantResult) {
        if matches!(result.verdict, Verdict::Skipped(_)) {
            return;
        }
        let named = result.verdict.kill().and_then(|kill| kill.test);
        let others = result.killed_by.iter().copied().filter(|&test| Some(test) != named);
        let killers =
            named.into_iter().chain(others).map(|test| self.tests[test].name.clone()).collect();
        let key = self.by_file[&*site.source.path];
        let verdict = result.verdict.clone();
        cache.rebuilt.insert(self.hooks.of(site.id), CachedVerdict { key, verdict, killers });
    }
}

/// A hash of all that could change the verdict on a rebuilt mutant of the file at `path`. That is
/// each file and the name of each test, except in members that have nothing to do with the mutant.
/// `uses` has, for each member, the members whose files it may use.
fn cache_key(
    digest: &WorkspaceDigest,
    uses: &[BTreeSet<&str>],
    path: &Path,
    tests: &[Test],
) -> u64 {
    let files = digest.files;
    let mutated = files.owner(path).map(|package| package.name.as_str());
    let of_users = uses.iter().filter(|used| mutated.is_none_or(|mutated| used.contains(mutated)));
    let related: BTreeSet<&str> = of_users.flatten().copied().collect();
    let matters = |path: &Path| {
        files.private_owner(path).is_none_or(|package| related.contains(package.name.as_str()))
    };
    let names = tests.iter().map(|test| &test.name);
    let names =
        Vec::from_iter(names.filter(|name| matters(&files.project.root().join(&name.file))));
    hash((files.fingerprint(matters), names))
}
