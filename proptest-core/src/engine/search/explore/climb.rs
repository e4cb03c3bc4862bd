//! Random cases, and once a signal gives scores, edits of the cases with the highest.

use super::vary::{Nudge, Varier};
use super::{Explorer, Next};
use crate::engine::execute::{Purpose, Request};
use crate::engine::search::run::{Abort, Run};
use crate::generate::Rng;
use crate::report::{Origin, Way};
use crate::source::{Guide, Input, Keep};

/// The first tenth of a run is random, up to so many cases, and after that one case in so many.
const MOST_SCOUTS: u64 = 200;
const FRESH_EVERY: usize = 5;

#[derive(Default)]
pub(super) struct Climb {
    /// For each feature, the edit that has just raised its best score, and so is worth taking further.
    leads: Vec<Option<Nudge>>,
    /// The last edit, the feature that it was for, and the score that it had to beat.
    last: Option<(Nudge, usize, f64)>,
}

impl Explorer for Climb {
    fn next(&mut self, run: &mut Run) -> Result<Next, Abort> {
        Ok(if run.corpus.0.is_empty() { Next::Random } else { self.steered(run).into() })
    }
}

impl Climb {
    #[inline(never)]
    fn steered(&mut self, run: &mut Run) -> Request {
        let seed = run.next_seed();
        let features = &run.corpus.0;
        self.leads.resize(features.len(), None);
        if let Some((nudge, nth, score)) = self.last.take() {
            self.leads[nth] = (features[nth].cases[0].0 > score).then_some(nudge);
        }
        let mut rng = Rng::new(!seed.run, seed.index);
        let nth = rng.below(features.len());
        let best = &features[nth].cases;
        if best.is_empty()
            || run.report.cases < (run.plan.cases / 10).min(MOST_SCOUTS)
            || rng.below(FRESH_EVERY) == 0
        {
            return Request::new(seed, Keep::Tree, Purpose::Search(Origin::RANDOM));
        }
        let lead = self.leads[nth].take();
        let is_other = lead.is_none() && rng.below(4) == 0;
        let start = if is_other { rng.below(best.len()) } else { 0 };
        let (nodes, nudge) = Varier(rng).vary(&best[start].1, lead);
        self.last = nudge.map(|nudge| (nudge, nth, best[0].0));
        let purpose = Purpose::Search(Origin::Generated(Way::Targeted));
        Request::new(Input { guide: Guide::Tree(nodes), seed }, Keep::Tree, purpose)
    }
}
