//! A batch of edits for one feature of the pool.

use std::mem;
use std::rc::Rc;

use super::edit::Editor;
use super::pool::{Pool, Sort};
use super::sites::{Guess, Sites};
use crate::choice::Recording;
use crate::engine::case::Depth;
use crate::engine::case::trace::Trace;
use crate::engine::execute::Execution;
use crate::generate::Rng;

/// The work of one batch.
const BATCH: u64 = 2000;
/// How many repairs may follow one edit.
const MOST_REPAIRS: u32 = 4;
/// In hundredths: the edits that work on a comparison; those of the others whose comparisons are watched;
/// and the cases that later edits start from, of those that are as good.
const SOLVED: usize = 30;
const WATCHED: usize = 30;
const DRIFTS: usize = 60;

pub(super) struct Focus {
    feature: usize,
    sort: Sort,
    /// What edits start from, and its comparisons.
    case: Rc<Recording>,
    trace: Trace,
    stage: Stage,
    work: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Cutting,
    /// It is not given up before one edit.
    Looked,
    Editing,
}

#[derive(Clone, Copy)]
pub(super) enum Edit {
    /// A try at a shorter case for the feature.
    Cut,
    /// The case as it is, for its comparisons.
    Look,
    Change(Option<Guess>),
    /// The first is 1.
    Repair(u32),
}

impl Focus {
    pub fn new(pool: &Pool, rng: &mut Rng) -> Self {
        let feature = pool.choose(rng);
        let sort = pool.features[feature].sort;
        let case = pool.features[feature].holder.case.clone();
        Self { feature, sort, case, trace: Trace::default(), stage: Stage::Cutting, work: 0 }
    }

    pub fn is_spent(&self) -> bool {
        self.work >= BATCH && self.stage != Stage::Looked
    }

    /// Leaves the next case in `editor`.
    pub fn edit(&mut self, editor: &mut Editor, pool: &Pool, sites: &mut Sites) -> (Edit, Depth) {
        let least = if self.sort.lasts() { Depth::Edges } else { Depth::Operands };
        if self.stage == Stage::Cutting {
            let holder = &pool.features[self.feature].holder;
            editor.open(&holder.case);
            while holder.cuts.get() > 0 {
                holder.cuts.update(|cuts| cuts - 1);
                if editor.cut().is_some() {
                    return (Edit::Cut, least);
                }
            }
            self.stage = Stage::Looked;
            return (Edit::Look, Depth::Operands);
        }
        self.stage = Stage::Editing;
        editor.open(&self.case);
        if editor.rng.below(100) < SOLVED
            && let Some(guess) = sites.work_on(editor, &self.trace, self.sort)
        {
            return (Edit::Change(guess), Depth::Operands);
        }
        editor.vary(pool);
        (Edit::Change(None), if editor.rng.below(100) < WATCHED { Depth::Operands } else { least })
    }

    /// Says whether the case that `pool` was last offered had the feature.
    pub fn charge(&mut self, pool: &mut Pool, work: u64) -> bool {
        self.work += work;
        pool.charge(self.feature, work)
    }

    /// If the edit has broken something that can be repaired, leaves the repaired case in `editor`.
    pub fn learn(
        &mut self,
        edit: Edit,
        Execution { recording: case, feedback, .. }: &mut Execution,
        has_feature: bool,
        editor: &mut Editor,
        pool: &Pool,
        sites: &mut Sites,
    ) -> Option<Edit> {
        let trace = &mut feedback.trace;
        let holder = &pool.features[self.feature].holder.case;
        let repairs = match edit {
            Edit::Cut | Edit::Look => MOST_REPAIRS,
            Edit::Change(guess) => {
                guess.into_iter().for_each(|guess| sites.judge(guess, &self.trace, trace));
                0
            }
            Edit::Repair(nth) => nth,
        };
        // To drift among cases that do the same lets edits add up, where none alone does anything new.
        let is_near = || trace.numbers.iter().any(|it| Sort::Miss(it.site) == self.sort);
        let drifts = (has_feature || matches!(edit, Edit::Repair(_)) && is_near())
            && !Pool::is_bloated(case, holder)
            && editor.rng.below(100) < DRIFTS;
        let is_watched = !trace.numbers.is_empty();
        if matches!(edit, Edit::Look) || is_watched && (drifts || Rc::ptr_eq(holder, case)) {
            (self.case, self.trace) = (Rc::clone(case), mem::take(trace));
            return None;
        }
        let may_repair = is_watched && repairs < MOST_REPAIRS;
        let broken = may_repair.then(|| sites.broken_seal(&self.trace, trace))??;
        editor.open(case);
        sites.repair(editor, broken)?;
        (editor.case.nodes != self.case.nodes).then_some(Edit::Repair(repairs + 1))
    }
}
