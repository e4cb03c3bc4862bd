//! Shares the batches of a guided search between the features of coverage and those of comparisons.
//!
//! Which kind is worth more depends on the code. A parser has thousands of comparisons, but most
//! new edges are found by small edits of cases that have just found others. To pass a checksum or a
//! magic number, the work must go to comparisons. So each kind of feature gets work in proportion
//! to the edges that its batches have lately found for each unit of work.

/// After each batch, the results of all earlier batches are multiplied by this, so that recent ones
/// count for more.
const DECAY: f64 = 0.998;
/// Neither focus gets more than this many times the work of the other.
const MAX_RATIO: f64 = 4.0;
/// The number of finds that is added to each focus's count, so that the shares are even once
/// nothing is found.
const PRIOR_FINDS: f64 = 1.0;

/// The kind of feature that a batch works on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Focus {
    Coverage,
    Comparisons,
}

/// The recent results of the batches of each focus.
#[derive(Default)]
pub(super) struct FocusChooser {
    coverage: Results,
    comparisons: Results,
}

/// Sums over some batches, in which older ones count for less.
#[derive(Default)]
struct Results {
    work: f64,
    finds: f64,
}

impl Results {
    fn finds_per_work(&self) -> f64 {
        (self.finds + PRIOR_FINDS) / (self.work + 1.0)
    }
}

impl FocusChooser {
    /// The focus for the next batch: the one that has had less than its share of the work.
    pub fn next(&self) -> Focus {
        let ratio = self.coverage.finds_per_work() / self.comparisons.finds_per_work();
        if self.coverage.work <= self.comparisons.work * ratio.clamp(1.0 / MAX_RATIO, MAX_RATIO) {
            Focus::Coverage
        } else {
            Focus::Comparisons
        }
    }

    /// Takes the result of a batch: what it cost, and how many of its cases took a new edge.
    pub fn learn(&mut self, focus: Focus, work: u64, finds: u32) {
        for results in [&mut self.coverage, &mut self.comparisons] {
            results.work *= DECAY;
            results.finds *= DECAY;
        }
        let results = match focus {
            Focus::Coverage => &mut self.coverage,
            Focus::Comparisons => &mut self.comparisons,
        };
        results.work += work as f64;
        results.finds += f64::from(finds);
    }
}

#[test]
fn work_goes_where_edges_are_found_and_neither_focus_starves() {
    let share_of_coverage = |finds: [u32; 2]| {
        let mut chooser = FocusChooser::default();
        let mut batches = [0; 2];
        for _ in 0..10_000 {
            let focus = chooser.next();
            batches[focus as usize] += 1;
            chooser.learn(focus, 1000, finds[focus as usize]);
        }
        (batches[0] + 50) / 100
    };
    assert_eq!([[0, 0], [1, 0], [0, 1], [2, 1]].map(share_of_coverage), [50, 80, 20, 67]);
}
