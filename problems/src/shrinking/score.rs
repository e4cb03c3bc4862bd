//! The figures for one problem over many seeds.

/// What one run came to.
#[derive(Debug)]
pub struct Outcome {
    pub ending: Ending,
    /// Runs of the body after the first failure.
    pub evaluations: u64,
}

/// The counterexample that a run ended on, as `Debug` text where it is not the minimum.
#[derive(Debug, PartialEq)]
pub enum Ending {
    Minimum,
    Tie(String),
    Larger(String),
    NotFound,
}

/// The outcomes of a problem, in the order of their seeds.
#[derive(Debug)]
pub struct Score {
    outcomes: Vec<Outcome>,
}

impl Score {
    pub(super) fn new(outcomes: Vec<Outcome>) -> Self {
        Self { outcomes }
    }

    /// Runs that ended on the minimum or on a tie.
    pub fn minimal(&self) -> usize {
        self.count(|ending| matches!(ending, Ending::Minimum | Ending::Tie(_)))
    }

    /// Runs that ended on the minimum itself.
    pub fn exact(&self) -> usize {
        self.count(|ending| *ending == Ending::Minimum)
    }

    /// Runs that found a failure at all.
    pub fn found(&self) -> usize {
        self.count(|ending| *ending != Ending::NotFound)
    }

    /// The mean evaluations of the runs that found a failure.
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
