//! The results of one shrinking problem over many seeds.

/// The result of one run of a shrinking problem.
#[derive(Debug)]
pub struct Outcome {
    pub ending: Ending,
    /// The number of times that the body ran after the first failure.
    pub evaluations: u64,
}

/// How the counterexample that a run ended on compares with the minimum. Any other counterexample
/// is given as its `Debug` text.
#[derive(Debug, PartialEq)]
pub enum Ending {
    Minimum,
    Tie(String),
    Larger(String),
    NotFound,
}

/// The results of all runs of one problem, in the order of their seeds.
#[derive(Debug)]
pub struct Score {
    outcomes: Vec<Outcome>,
}

impl Score {
    pub(super) fn new(outcomes: Vec<Outcome>) -> Self {
        Self { outcomes }
    }

    /// The number of runs that ended on the minimum, or on an input that counts as equally simple.
    pub fn minimal(&self) -> usize {
        self.count(|ending| matches!(ending, Ending::Minimum | Ending::Tie(_)))
    }

    /// The number of runs that ended on exactly the minimum.
    pub fn exact(&self) -> usize {
        self.count(|ending| *ending == Ending::Minimum)
    }

    /// The number of runs that found any failure.
    pub fn found(&self) -> usize {
        self.count(|ending| *ending != Ending::NotFound)
    }

    /// The mean number of times that the body ran during shrinking, over the runs that found a
    /// failure.
    pub fn evaluations(&self) -> f64 {
        let total: u64 = self.outcomes.iter().map(|run| run.evaluations).sum();
        total as f64 / self.found().max(1) as f64
    }

    /// A `seed: result` line for each run that did not end on the minimum itself, ties last.
    pub fn misses(&self) -> Vec<String> {
        let mut misses = Vec::new();
        let mut ties = Vec::new();
        for (seed, outcome) in self.outcomes.iter().enumerate() {
            match &outcome.ending {
                Ending::Minimum => {}
                Ending::Tie(text) => ties.push(format!("{seed}: {text:.200} (a tie)")),
                Ending::Larger(text) => misses.push(format!("{seed}: {text:.200}")),
                Ending::NotFound => misses.push(format!("{seed}: no failure found")),
            }
        }
        [misses, ties].concat()
    }

    fn count(&self, counts: impl Fn(&Ending) -> bool) -> usize {
        self.outcomes.iter().filter(|run| counts(&run.ending)).count()
    }
}
