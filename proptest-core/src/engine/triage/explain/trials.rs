//! Reruns a shrunk case with some of its nodes drawn at random. Each such rerun is a *trial*, by
//! which `explain` learns whether those nodes matter.

use crate::choice::{Node, Recording};
use crate::engine::execute::Purpose;
use crate::engine::triage::rerun::{OriginalFailure, Rerunner};
use crate::generate::{CaseSeed, MAX_SIZE};
use crate::platform::Instant;
use crate::report::Binding;
use crate::source::{Guide, Input};

/// A value is taken not to matter if the case still fails with this many random replacements of it.
pub(super) const TRIALS: u64 = 80;

pub(super) struct Trials<'a, 'b> {
    pub rerunner: &'a mut Rerunner<'b>,
    pub original: &'a OriginalFailure,
    pub shrunk: &'a Recording,
    /// True if all values are arguments, and may be drawn without running the body.
    pub can_probe: bool,
    /// No trial begins after this time.
    pub deadline: Instant,
}

/// Whether the value at `node` is worth testing: it has shrunk to its simplest form, and has other
/// forms. A value that could not be shrunk that far must matter.
pub(super) fn may_be_free(shrunk: &Recording, node: usize) -> bool {
    let nodes = shrunk.subtree(node);
    nodes.iter().all(Node::is_simplest) && nodes.iter().any(|choice| choice.domain.width() > 0)
}

impl Trials<'_, '_> {
    pub fn has_time(&self) -> bool {
        Instant::now() < self.deadline
    }

    /// Whether the case fails the same way in each of `count` trials with the nodes `holes` drawn at random. `observe` gets
    /// the recording of each trial.
    pub fn always_fail(
        &mut self,
        holes: &[usize],
        count: u64,
        mut observe: impl FnMut(&Recording),
    ) -> bool {
        (0..count).all(|index| {
            if !self.has_time() {
                return false;
            }
            let execution =
                self.rerunner.run_variant(self.original, self.input(holes, index), Purpose::Vary);
            observe(&execution.recording);
            execution.fails_like(&self.original.fault)
        })
    }

    /// The values of the trial `index` with the nodes `holes` drawn at random, however it ends.
    pub fn values(&mut self, holes: &[usize], index: u64) -> Vec<Binding> {
        let purpose = if self.can_probe { Purpose::Probe } else { Purpose::Vary };
        let request = self.original.request(self.input(holes, index), purpose).described();
        self.rerunner.run(request).description.bindings
    }

    fn input(&self, holes: &[usize], index: u64) -> Input {
        let mut nodes = self.shrunk.nodes.clone();
        holes.iter().for_each(|&node| nodes[node].make_hole());
        let seed = CaseSeed {
            run: !self.rerunner.report.seed,
            index: index + TRIALS * holes.len() as u64,
            // Large sizes come first: they are likeliest to differ in a way that matters.
            size: MAX_SIZE - (index as usize * 37) % MAX_SIZE,
            schedule_stats: self.original.schedule_stats,
        };
        Input { guide: Guide::Tree(nodes), seed }
    }
}
