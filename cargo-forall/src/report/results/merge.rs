//! Joins the results of shards into those of the whole run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::{File, Mutant, Results};
use crate::cli::shard::Shard;
use crate::testing::outcome::TestName;
use crate::util::files;

/// How many missing shards are named.
const NAMED: usize = 10;

/// Each shard of one run has to be there, once.
pub fn merge(paths: &[PathBuf]) -> Result<Results> {
    let (first, others) = paths.split_first().context("name the file of each shard")?;
    let (shard, mut whole) = read(first)?;
    let count = shard.count;
    let mut seen = BTreeMap::from([(shard.nth, first)]);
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
        if let Some(twin) = seen.insert(shard.nth, path) {
            bail!("shard {shard} is given twice: {} and {}", twin.display(), path.display());
        }
        whole.absorb(part);
    }
    let missing = (1..=count).filter(|nth| !seen.contains_key(nth)).take(NAMED);
    let missing: Vec<_> = missing.map(|nth| Shard { nth, count }.file_name()).collect();
    ensure!(
        missing.is_empty(),
        "a score needs all {count} shards. Missing: {}",
        missing.join(", ")
    );
    Ok(Results { shard: None, ..whole })
}

fn read(path: &Path) -> Result<(Shard, Results)> {
    let results = serde_json::from_str::<Results>(&files::read(path)?).ok();
    let results = results.filter(is_sound).and_then(|it| Some((it.shard?, it)));
    results.with_context(|| {
        format!(
            "{} is no shard of this version of cargo forall, or is damaged. `mutate --shard K/N` \
             writes one, as target/forall/shard-K-of-N.json",
            path.display()
        )
    })
}

/// Whether all that it refers to is there.
fn is_sound(results: &Results) -> bool {
    let is_sound = |(file, mutant): (&File, &Mutant)| {
        let killer = mutant.verdict.kill().and_then(|kill| kill.test.as_ref());
        let mut tests = mutant.reached_by.iter().chain(&mutant.killed_by).chain(killer);
        tests.all(|&test| test < results.tests.len())
            && file.text.offset(mutant.start) <= file.text.offset(mutant.end)
    };
    results.shard.is_some_and(|it| (1..=it.count).contains(&it.nth))
        && results.mutants().all(is_sound)
}

/// A shard with no mutants ran no tests.
fn difference(a: &Results, b: &Results) -> Option<&'static str> {
    let is_same = |(a, b): (&File, &File)| a.name == b.name && a.text.lines().eq(b.text.lines());
    let same_source = a.files.len() == b.files.len() && a.files.iter().zip(&b.files).all(is_same);
    let checks = [
        (a.shard.map(|it| it.count) == b.shard.map(|it| it.count), "the number of shards"),
        (same_source, "their source files"),
        (a.scope == b.scope, "their options"),
        (a.tests.is_empty() || b.tests.is_empty() || names(a).eq(names(b)), "their tests"),
    ];
    checks.into_iter().find(|(agree, _)| !agree).map(|(_, what)| what)
}

fn names(results: &Results) -> impl Iterator<Item = &TestName> {
    results.tests.iter().map(|test| &test.name)
}

impl Results {
    fn absorb(&mut self, other: Self) {
        self.reused += other.reused;
        self.is_cut_short |= other.is_cut_short;
        self.failures.extend(other.failures);
        if self.tests.is_empty() {
            self.tests = other.tests;
        } else {
            self.tests
                .iter_mut()
                .zip(other.tests)
                .for_each(|(it, more)| it.is_flaky |= more.is_flaky);
        }
        for (file, more) in self.files.iter_mut().zip(other.files) {
            for (line, ran) in more.lines {
                *file.lines.entry(line).or_default() |= ran;
            }
            file.mutants.extend(more.mutants);
            file.mutants.sort_by_key(|mutant| (mutant.start, mutant.id));
        }
    }
}
