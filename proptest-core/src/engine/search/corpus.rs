//! The best cases so far for each feature that a signal has scored.

use std::rc::Rc;

use crate::choice::Recording;
use crate::engine::execute::Execution;

/// How many cases are kept for a feature, of which no two have the same score.
const KEPT: usize = 8;

#[derive(Default)]
pub(super) struct Corpus(pub Vec<Feature>);

pub(super) struct Feature {
    pub name: String,
    /// Of any case, recorded or not.
    pub highest: f64,
    /// Best first.
    pub cases: Vec<(f64, Rc<Recording>)>,
}

impl Corpus {
    pub fn offer(&mut self, execution: &Execution) {
        for (name, score) in &execution.feedback.scores {
            let at = self.0.iter().position(|known| known.name == *name).unwrap_or_else(|| {
                self.0.push(Feature { name: name.clone(), highest: *score, cases: Vec::new() });
                self.0.len() - 1
            });
            self.0[at].highest = self.0[at].highest.max(*score);
            // Editing a known failure would only find it again.
            if execution.recording.weight > 0 && execution.fault().is_none() {
                self.0[at].offer(*score, &execution.recording);
            }
        }
    }
}

impl Feature {
    /// A case replaces one of the same score, so that the search drifts across a plateau. A longer
    /// one does not, as what it adds would dilute the edits.
    fn offer(&mut self, score: f64, recording: &Rc<Recording>) {
        let at = self.cases.partition_point(|it| it.0 > score);
        let case = (score, Rc::clone(recording));
        match self.cases.get_mut(at) {
            Some(tied) if tied.0 == score && recording.len() > tied.1.len() => {}
            Some(tied) if tied.0 == score => *tied = case,
            _ => self.cases.insert(at, case),
        }
        self.cases.truncate(KEPT);
    }
}
