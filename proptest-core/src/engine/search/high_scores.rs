//! The best cases so far for each `target!`, which hill climbing edits in search of higher scores.

use std::rc::Rc;

use crate::choice::Recording;
use crate::engine::execute::Execution;

/// The number of cases that are kept for each target. No two of them have the same score.
const KEPT_PER_TARGET: usize = 8;

#[derive(Default)]
pub(super) struct HighScores(pub Vec<Target>);

/// The best cases for one `target!`, which is identified by the text of its expression.
pub(super) struct Target {
    pub name: String,
    /// The highest score of any case, including cases that were not recorded.
    pub highest: f64,
    /// The kept cases with their scores, best first.
    pub cases: Vec<(f64, Rc<Recording>)>,
}

impl HighScores {
    /// Keeps a case for each target at which it is among the best.
    pub fn offer(&mut self, execution: &Execution) {
        for (name, score) in &execution.feedback.scores {
            let at = self.0.iter().position(|known| known.name == *name).unwrap_or_else(|| {
                self.0.push(Target { name: name.clone(), highest: *score, cases: Vec::new() });
                self.0.len() - 1
            });
            self.0[at].highest = self.0[at].highest.max(*score);
            // Editing a known failure would only find case again.
            if execution.recording.weight > 0 && execution.fault().is_none() {
                self.0[at].offer(*score, &execution.recording);
            }
        }
    }
}

impl Target {
    /// Adds a case in the order of its score. It replaces a case with the same score, so that the
    /// search can cross a plateau, unless it is longer, since extra choices make each edit less
    /// likely to matter.
    fn offer(&mut self, score: f64, recording: &Rc<Recording>) {
        let at = self.cases.partition_point(|case| case.0 > score);
        let case = (score, Rc::clone(recording));
        match self.cases.get_mut(at) {
            Some(tied) if tied.0 == score && recording.len() > tied.1.len() => {}
            Some(tied) if tied.0 == score => *tied = case,
            _ => self.cases.insert(at, case),
        }
        self.cases.truncate(KEPT_PER_TARGET);
    }
}
