//! Shares the batches of a guided search between the features of coverage and those of comparisons.
//!
//! A parser has thousands of comparisons, and new code lies one small edit from the cases that have just
//! reached some. A checksum or a magic number is the other way round. So each kind of feature gets work in
//! proportion to the edges that its batches have lately found for that work.

/// Each batch leaves this share of what is known about earlier ones.
const DECAY: f64 = 0.998;
/// Neither kind gets more than this many times the work of the other.
const MAX_RATIO: f64 = 4.0;
/// The number of finds that each kind is credited with, so that the shares are even once nothing is found.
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
    /// The focus that is behind its share of the work.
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
