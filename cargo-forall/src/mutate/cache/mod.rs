//! What one run leaves for the next: a verdict is reused while all that it rests on is the same.

mod code;
mod environment;
mod file;
mod grounds;
mod keys;
mod tree;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

pub use code::Digests;
pub use environment::Circumstances;
pub use file::Place;
pub use grounds::Grounds;
pub use keys::Keys;
pub use tree::Tree;

use super::build::Refusal;
use super::grading::{Hearing, Memory, MutantResult};
use super::plan::Site;
use crate::report::results::{Results, Verdict};

/// Hooks go by their [`Keys`].
#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    circumstances: Circumstances,
    /// The results of the last run, if it was whole, with the print of every file and option that it had.
    pub last: Option<(u64, Results)>,
    /// With the print of the frames and signatures that the compiler saw.
    refusals: (u64, BTreeMap<u64, Refusal>),
    hearings: BTreeMap<u64, Vec<Hearing>>,
    rebuilt: BTreeMap<u64, Rebuilt>,
}

/// The verdict on a mutant that had a build of its own.
#[derive(Serialize, Deserialize)]
struct Rebuilt {
    verdict: Verdict,
    /// The print of its [`Grounds`], those of the tests that killed it, and those of the functions that only it led them to.
    ground: u64,
    killers: Vec<u64>,
    detours: BTreeSet<u64>,
}

impl Record {
    pub fn refusals(&self, keys: &Keys, types: u64) -> HashMap<usize, Refusal> {
        if self.refusals.0 == types { keys.numbered(&self.refusals.1) } else { HashMap::new() }
    }

    pub fn add_refusals(&mut self, keys: &Keys, types: u64, refusals: &HashMap<usize, Refusal>) {
        self.refusals =
            (types, refusals.iter().map(|(&hook, it)| (keys.of(hook), it.clone())).collect());
    }

    pub fn hearings(&self, keys: &Keys) -> HashMap<usize, Vec<Hearing>> {
        keys.numbered(&self.hearings)
    }

    pub fn add_hearings(&mut self, keys: &Keys, hearings: Vec<(usize, Vec<Hearing>)>) {
        self.hearings.extend(hearings.into_iter().map(|(mutant, it)| (keys.of(mutant), it)));
    }

    pub fn rebuilt(
        &self,
        keys: &Keys,
        site: Site,
        grounds: &Grounds,
        memory: &Memory,
    ) -> Option<MutantResult> {
        let Rebuilt { verdict, ground, killers, detours } = self.rebuilt.get(&keys.of(site.id))?;
        let killed_by =
            killers.iter().map(|&it| grounds.test_with(it)).collect::<Option<Vec<_>>>()?;
        let mut verdict = verdict.clone();
        if let Verdict::Killed(kill) = &mut verdict {
            kill.test = killed_by.first().copied();
        }
        let holds = grounds.print(site, &verdict) == *ground && memory.has_functions(detours);
        holds.then(|| MutantResult {
            reached_by: killed_by.clone(),
            killed_by,
            is_reused: true,
            ..verdict.into()
        })
    }

    pub fn add_rebuilt(
        &mut self,
        keys: &Keys,
        site: Site,
        trial: &MutantResult,
        grounds: &Grounds,
    ) {
        let MutantResult { verdict, killed_by, detours, .. } = trial;
        if matches!(verdict, Verdict::Skipped(_)) {
            return;
        }
        let first = verdict.kill().and_then(|it| it.test);
        let others = killed_by.iter().filter(|&&it| Some(it) != first);
        let rebuilt = Rebuilt {
            verdict: verdict.clone(),
            ground: grounds.print(site, verdict),
            killers: first.iter().chain(others).filter_map(|&it| grounds.print_of(it)).collect(),
            detours: detours.clone(),
        };
        self.rebuilt.insert(keys.of(site.id), rebuilt);
    }

    /// Forgets the mutants that are gone.
    pub fn prune(&mut self, keys: &Keys) {
        self.hearings.retain(|&key, hearings| keys.has(key) && !hearings.is_empty());
        self.rebuilt.retain(|&key, _| keys.has(key));
    }
}
