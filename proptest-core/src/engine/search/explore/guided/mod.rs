//! The search that coverage guides: stored cases, then edits of those that did something new, among random ones.
//! Effort is shared out by [`work`] and not by the clock, so that a seed fixes the search.

mod edit;
mod focus;
mod pool;
mod sites;
mod solve;
mod spell;
#[cfg(test)]
mod tests;

use std::mem;
use std::rc::Rc;

use super::{Explorer, Next};
use crate::choice::{Node, Recording};
use crate::engine::case::Depth;
use crate::engine::execute::{Execution, Purpose, Request};
use crate::engine::search::run::{Abort, Run};
use crate::generate::{CaseSeed, Dictionary, Pace, Rng};
use crate::report::{Origin, Way};
use crate::source::{Guide, Input, Keep};
use edit::Editor;
use focus::{Edit, Focus};
use pool::{Pool, Sort, work};
use sites::Sites;

/// A search with no stored case begins with so many random ones, as `cargo test` does.
const SCOUTS: u64 = 256;
/// After those, random cases usually get so many hundredths of the work.
pub(crate) const RANDOM_SHARE: i64 = 15;

pub(crate) struct Guided {
    /// Those that have yet to run, last first.
    stored: Vec<Vec<Node>>,
    pool: Pool,
    sites: Sites,
    focus: Option<Focus>,
    editor: Editor,
    pace: Pace,
    scouts: u64,
    random_share: i64,
    /// The work that random cases are owed.
    credit: i64,
    /// What the running case is, and what is to follow it.
    step: Step,
    sequel: Option<(Step, Request)>,
}

#[derive(Clone, Copy)]
enum Step {
    /// It is not recorded, as few are of any use.
    Random,
    /// A stored case, or a random one that was of use.
    Replay,
    Edit(Edit),
}

/// How far a search has come.
#[derive(Clone, Copy)]
pub(crate) struct Progress {
    pub edges: usize,
    /// How often a case has done something new.
    pub finds: u64,
}

impl Guided {
    /// Of `stored` cases that do the same and are as long, the first is kept.
    pub fn new(
        seed: u64,
        dictionary: &'static Dictionary,
        mut stored: Vec<Vec<Node>>,
        random_share: i64,
    ) -> Self {
        stored.reverse();
        Self {
            scouts: if stored.is_empty() { SCOUTS } else { 0 },
            stored,
            pool: Pool::default(),
            sites: Sites::default(),
            focus: None,
            editor: Editor::new(Rng::new(seed, u64::MAX), dictionary),
            pace: Pace::UNKNOWN,
            random_share,
            credit: 0,
            step: Step::Replay,
            sequel: None,
        }
    }

    pub fn progress(&self) -> Progress {
        let edges = self.pool.features.iter().filter(|it| it.sort == Sort::Edge).count();
        Progress { edges, finds: self.pool.finds }
    }

    /// Those that are worth storing. There is no telling until all the stored ones have run.
    pub fn cases(&self) -> Option<Vec<Rc<Recording>>> {
        let lasting = self.pool.features.iter().filter(|it| it.sort.lasts());
        let mut cases = Vec::from_iter(lasting.map(|it| Rc::clone(&it.holder.case)));
        cases.sort_unstable_by_key(Rc::as_ptr);
        cases.dedup_by_key(|case| Rc::as_ptr(case));
        self.stored.is_empty().then_some(cases)
    }

    fn choose(&mut self, run: &mut Run) -> (Step, Request) {
        if let Some(nodes) = self.stored.pop() {
            return (Step::Replay, self.replay(nodes, Depth::Operands));
        }
        if self.scouts > 0 || self.credit > 0 || self.pool.features.is_empty() {
            return (Step::Random, request(run.next_seed().into(), Keep::Log, Depth::Edges));
        }
        let focus = self.focus.take().filter(|focus| !focus.is_spent());
        let focus = focus.unwrap_or_else(|| Focus::new(&self.pool, &mut self.editor.rng));
        let (edit, depth) =
            self.focus.insert(focus).edit(&mut self.editor, &self.pool, &mut self.sites);
        self.edited(edit, depth)
    }

    /// The case that the editor has made.
    fn edited(&mut self, edit: Edit, depth: Depth) -> (Step, Request) {
        let nodes = mem::take(&mut self.editor.case.nodes);
        (Step::Edit(edit), self.replay(nodes, depth))
    }

    fn replay(&mut self, nodes: Vec<Node>, depth: Depth) -> Request {
        // The first cases of a run are small, and so will be what fills the holes.
        let run = self.editor.rng.bits();
        let index = self.editor.rng.below(16) as u64;
        let input = Input {
            guide: Guide::Tree(nodes),
            seed: CaseSeed { run, index, size: 10, pace: self.pace },
        };
        request(input, Keep::Tree, depth)
    }
}

fn request(input: Input, keep: Keep, depth: Depth) -> Request {
    let purpose = Purpose::Search(Origin::Generated(Way::Guided));
    Request { depth, ..Request::new(input, keep, purpose) }
}

impl Explorer for Guided {
    fn next(&mut self, run: &mut Run) -> Result<Next, Abort> {
        self.pace = run.pace;
        let (step, request) = self.sequel.take().unwrap_or_else(|| self.choose(run));
        self.step = step;
        Ok(request.into())
    }

    fn learn(&mut self, execution: &mut Execution, _: &mut Run) -> Result<(), Abort> {
        let work = work(execution);
        match (self.step, &mut self.focus) {
            (Step::Random, _) => {
                if self.pool.wants(execution) {
                    let input = Guide::Values(execution.values.clone()).into();
                    self.sequel = Some((Step::Replay, request(input, Keep::Tree, Depth::Edges)));
                }
                match self.scouts {
                    0 => self.credit -= work as i64 * (100 - self.random_share),
                    _ => self.scouts -= 1,
                }
            }
            (Step::Edit(edit), Some(focus)) => {
                self.credit += work as i64 * self.random_share;
                self.pool.offer(execution, work);
                let has_feature = focus.charge(&mut self.pool, work);
                let editor = &mut self.editor;
                let sites = &mut self.sites;
                let repair = focus.learn(edit, execution, has_feature, editor, &self.pool, sites);
                self.sequel = repair.map(|repair| self.edited(repair, Depth::Operands));
            }
            _ => self.pool.offer(execution, work),
        }
        Ok(())
    }
}
