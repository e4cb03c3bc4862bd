//! `target!`: later cases are edits of those with the highest scores.

use std::rc::Rc;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::job::{Detail, Job, Run};
use super::marks::raise;
use super::search::{Search, Step};
use super::vary::{Nudge, Varier};
use crate::choice::{Input, Recording, absorb};
use crate::report::{Origin, Way};

/// The first tenth of a run is random, up to so many cases, and after that one case in so many.
const MOST_SCOUTS: u64 = 200;
const FRESH_EVERY: u64 = 5;
/// How many of the best cases are kept, of which no two have the same score.
const KEPT: usize = 8;

/// The best cases for one `target!`, best first.
#[derive(Default)]
pub(super) struct Climb {
    best: Vec<(f64, Rc<Recording>)>,
    /// The edit that has just raised the highest score, and so is worth taking further.
    lead: Option<Nudge>,
}

impl Climb {
    fn highest(&self) -> Option<f64> {
        self.best.first().map(|best| best.0)
    }

    /// A case replaces one of the same score, so that the search drifts across a plateau.
    fn offer(&mut self, score: f64, recording: &Rc<Recording>) {
        let (at, case) =
            (self.best.partition_point(|best| best.0 > score), (score, Rc::clone(recording)));
        match self.best.get_mut(at) {
            Some(tied) if tied.0 == score => *tied = case,
            _ => self.best.insert(at, case),
        }
        self.best.truncate(KEPT);
    }
}

impl Search<'_> {
    pub(super) fn take_scores(&mut self, run: &Run) {
        for (target, score) in &run.marks.scores {
            let nth = raise(&mut self.report.scores, target, *score);
            self.climbs.resize_with(self.report.scores.len(), Climb::default);
            if run.recording.len() > 1 {
                self.climbs[nth].offer(*score, &run.recording);
            }
        }
    }

    pub(super) fn climbing_case(&mut self) -> Step {
        let seed = self.next_seed();
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(absorb(seed.run, seed.index.into()));
        let (nth, cases) = (rng.random_range(0..self.climbs.len()), self.report.cases);
        let climb = &mut self.climbs[nth];
        if climb.best.is_empty()
            || cases < (self.plan.cases / 10).min(MOST_SCOUTS)
            || rng.random_range(0..FRESH_EVERY) == 0
        {
            let run = self.run_case(Job::new(Input::Random(seed), Detail::Recording));
            return self.settle(run, Origin::RANDOM);
        }
        let (lead, highest) = (climb.lead.take(), climb.highest());
        let is_other = lead.is_none() && rng.random_range(0..4u64) == 0;
        let start = if is_other { rng.random_range(0..climb.best.len()) } else { 0 };
        let (nodes, nudge) = Varier(rng).vary(&climb.best[start].1, lead);
        let run = self.run_case(Job::new(Input::Varied(nodes, seed), Detail::Recording));
        self.settle(run, Origin::Generated(Way::Targeted))?;
        let climb = &mut self.climbs[nth];
        climb.lead = nudge.filter(|_| climb.highest() > highest);
        Ok(())
    }
}
