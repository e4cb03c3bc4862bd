//! What one run leaves for the next: a verdict is reused while all that it rests on is the same.

mod circumstances;
mod code;
mod file;
mod keys;
mod tree;

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

pub use circumstances::Circumstances;
pub use code::Digests;
pub use file::Place;
pub use keys::Keys;
pub use tree::Tree;

use crate::build::Refusal;
use crate::hash::hash;
use crate::results::{Results, Verdict};
use crate::suite::{Baseline, Code, Hearing, Trial};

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
    /// One of the [`Grounds`], and the prints of the tests that killed it.
    ground: u64,
    killers: Vec<u64>,
}

/// What the verdict on a rebuilt mutant may rest on.
pub struct Grounds {
    /// Its build does not tell what runs. So a kill rests on all that its test might run, and all else on all tests.
    tests: Vec<(u64, usize)>,
    all: u64,
}

impl Grounds {
    pub fn new(types: u64, code: &Code, baseline: &Baseline) -> Self {
        let mut tests = Vec::from_iter(
            baseline
                .records
                .iter()
                .map(|it| (hash((code.print(it), code.tests[it.number].within_reach)), it.number)),
        );
        tests.sort_unstable();
        Self { all: hash((types, Vec::from_iter(tests.iter().map(|it| it.0)))), tests }
    }

    fn test(&self, print: u64) -> Option<usize> {
        self.tests.binary_search_by_key(&print, |it| it.0).ok().map(|at| self.tests[at].1)
    }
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

    pub fn rebuilt(&self, key: u64, grounds: &Grounds) -> Option<Trial> {
        let Rebuilt { verdict, ground, killers } = self.rebuilt.get(&key)?;
        let killed_by = killers.iter().map(|&it| grounds.test(it)).collect::<Option<Vec<_>>>()?;
        let mut trial =
            Trial { reached_by: killed_by.clone(), is_reused: true, ..verdict.clone().into() };
        if let Verdict::Killed(kill) = &mut trial.verdict {
            kill.test = killed_by.first().copied();
        }
        let holds = grounds.all == *ground || grounds.test(*ground).is_some();
        holds.then_some(Trial { killed_by, ..trial })
    }

    pub fn add_rebuilt(&mut self, key: u64, trial: &Trial, grounds: &Grounds, has_matrix: bool) {
        let print = |test: &usize| grounds.tests.iter().find(|it| it.1 == *test).map(|it| it.0);
        let first = trial.verdict.kill().and_then(|it| it.test);
        let others = trial.killed_by.iter().filter(|&&it| Some(it) != first);
        let killers = Vec::from_iter(first.iter().chain(others).filter_map(print));
        let ground = match (&trial.verdict, killers.first()) {
            (Verdict::Skipped(_), _) => return,
            (_, Some(&killer)) if !has_matrix => killer,
            _ => grounds.all,
        };
        self.rebuilt.insert(key, Rebuilt { verdict: trial.verdict.clone(), ground, killers });
    }

    /// Forgets the mutants that are gone.
    pub fn prune(&mut self, keys: &Keys) {
        self.hearings.retain(|&key, hearings| keys.has(key) && !hearings.is_empty());
        self.rebuilt.retain(|&key, _| keys.has(key));
    }
}
