//! Reads the files that `mutate --shard` writes, and joins them into the results of the whole run,
//! for `merge`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use forall_protocol::shard::Shard;

use super::{File, Mutant, Results};
use crate::testing::outcome::TestName;
use crate::util::files;

/// An error names at most this many missing shards.
const MAX_NAMED: usize = 10;

/// The name of the file to which a shard writes its results.
pub fn shard_file_name(shard: Shard) -> String {
    format!("shard-{}-of-{}.json", shard.first + 1, shard.count)
}

/// Joins the shards in the files at `paths`. It is an error unless they are all the shards of one
/// run, each given once.
pub fn merge(paths: &[PathBuf]) -> Result<Results> {
    let (first, others) = paths.split_first().context("name the file of each shard")?;
    let (shard, mut whole) = read(first)?;
    let count = shard.count;
    let mut seen = BTreeMap::from([(shard.first, first)]);
    for path in others {
        let (shard, part) = read(path)?;
        if let Some(what) = difference(&whole, &part) {
            bail!(
                "{} and {} are not of one run: they differ in {what}. Run all shards on the same \
                 code, with the same options",
                first.display(),
                path.display()
            );
        }
        if let Some(other) = seen.insert(shard.first, path) {
            bail!("shard {shard} is given twice: {} and {}", other.display(), path.display());
        }
        whole.absorb(part);
    }
    let missing = (0..count).filter(|first| !seen.contains_key(first)).take(MAX_NAMED);
    let missing: Vec<_> = missing.map(|first| shard_file_name(Shard { first, count })).collect();
    ensure!(
        missing.is_empty(),
        "a score needs all {count} shards. Missing: {}",
        missing.join(", ")
    );
    let distinct = BTreeSet::from_iter(whole.mutants().map(|(_, mutant)| mutant.id)).len();
    ensure!(
        distinct == whole.scope.mutants && distinct == whole.mutants().count(),
        "the shards do not have each mutant once. Run all shards with the same build of cargo forall, and the same options"
    );
    Ok(Results { shard: None, ..whole })
}

fn read(path: &Path) -> Result<(Shard, Results)> {
    let results = serde_json::from_str::<Results>(&files::read(path)?).ok();
    let results = results.filter(is_sound).and_then(|results| Some((results.shard?, results)));
    results.with_context(|| {
        format!(
            "{} is no shard of this version of cargo forall, or is damaged. `mutate --shard K/N` \
             writes one, as target/forall/shard-K-of-N.json",
            path.display()
        )
    })
}

/// Whether every test number and position in the results is valid, so that a damaged file cannot
/// cause a panic later.
fn is_sound(results: &Results) -> bool {
    let is_sound = |(file, mutant): (&File, &Mutant)| {
        let killer = mutant.verdict.kill().and_then(|kill| kill.test.as_ref());
        let mut tests = mutant.reached_by.iter().chain(&mutant.killed_by).chain(killer);
        tests.all(|&test| test < results.tests.len())
            && file.text.offset(mutant.start) <= file.text.offset(mutant.end)
    };
    results.mutants().all(is_sound)
}

/// What keeps two shards from being parts of one run, in words, or `None` if nothing does. A shard
/// with no mutants has run no tests, so its tests and its inputs are not compared.
fn difference<'a>(a: &'a Results, b: &'a Results) -> Option<&'a str> {
    let is_same = |(a, b): (&File, &File)| a.name == b.name && a.text.lines().eq(b.text.lines());
    let same_source = a.files.len() == b.files.len() && a.files.iter().zip(&b.files).all(is_same);
    let checks = [
        (
            a.shard.map(|shard| shard.count) == b.shard.map(|shard| shard.count),
            "the number of shards",
        ),
        (same_source, "their source files"),
        (a.scope == b.scope, "their options"),
        (a.tests.is_empty() || b.tests.is_empty() || names(a).eq(names(b)), "their tests"),
    ];
    let have_inputs = !a.inputs.0.is_empty() && !b.inputs.0.is_empty();
    let input = a.inputs.first_difference(&b.inputs).filter(|_| have_inputs);
    checks.into_iter().find(|(agree, _)| !agree).map(|(_, what)| what).or(input)
}

fn names(results: &Results) -> impl Iterator<Item = &TestName> {
    results.tests.iter().map(|test| &test.name)
}

impl Results {
    /// Adds the results of another shard of the same run.
    fn absorb(&mut self, other: Self) {
        self.reused += other.reused;
        self.is_cut_short |= other.is_cut_short;
        self.failures.extend(other.failures);
        if self.inputs.0.is_empty() {
            self.inputs = other.inputs;
        }
        if self.tests.is_empty() {
            self.tests = other.tests;
        } else {
            for (test, same_test) in self.tests.iter_mut().zip(other.tests) {
                test.is_flaky |= same_test.is_flaky;
            }
        }
        for (file, more) in self.files.iter_mut().zip(other.files) {
            for (line, ran) in more.lines {
                *file.lines.entry(line).or_default() |= ran;
            }
            file.left_out.extend(more.left_out);
            file.mutants.extend(more.mutants);
            file.mutants.sort_by_key(|mutant| (mutant.start, mutant.id));
        }
    }
}

/// Stores a shard as the text `k/n`, for serde's attribute `with`.
pub(super) mod as_text {
    use forall_protocol::shard::Shard;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(
        shard: &Option<Shard>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        shard.map(|shard| shard.to_string()).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Option<Shard>, D::Error> {
        let text = Option::<String>::deserialize(deserializer)?;
        text.map(|text| text.parse().map_err(D::Error::custom)).transpose()
    }
}
