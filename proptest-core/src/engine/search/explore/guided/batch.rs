//! A batch: a series of edits that all start from the best case for one feature of the corpus.

use std::mem;
use std::rc::Rc;

use super::corpus::Corpus;
use super::feature::FeatureKind;
use super::focus::FocusChooser;
use super::sites::{PendingGuess, SiteSet, Sites};
use crate::choice::Recording;
use crate::engine::case::TraceDepth;
use crate::engine::case::trace::{CoverageTrace, IntComparison};
use crate::engine::execute::Execution;
use crate::engine::search::explore::edit::Editor;
use crate::generate::Rng;

/// A batch ends once its cases have cost this much, as measured by `corpus::work`, plus one for each feature
/// of the corpus.
const BATCH_WORK: u64 = 2000;
/// The number of times that a checksum or length may be repaired (*fixed up*) after one edit has
/// broken it.
const MAX_FIXUPS: usize = 4;
/// The share of edits that try to satisfy a recorded comparison.
const SOLVE_PERCENT: usize = 30;
/// The share of random edits that run with operand tracing, which is slower.
const TRACE_OPERANDS_PERCENT: usize = 20;
/// The chance that a case which is as good as the current one becomes the base of later edits.
const ADOPT_EQUAL_PERCENT: usize = 60;

/// The state of one batch. It first tries to shorten the feature's case, then traces its
/// comparisons, and then edits it.
pub(super) struct Batch {
    /// The index of the batch's feature in the corpus.
    feature: usize,
    kind: FeatureKind,
    /// The case that edits start from.
    case: Rc<Recording>,
    /// The comparisons that `case` makes.
    trace: CoverageTrace,
    /// The sites at which `case` compares two equal values that may be a checksum or a length.
    checksums: SiteSet,
    stage: Stage,
    /// What the batch's cases have cost so far.
    work: u64,
    /// The number of the batch's cases that have taken a new edge.
    finds: u32,
    /// The sites that have been fixed up since the latest edit of another kind.
    fixed_sites: Vec<u16>,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Shortening,
    /// The case's comparisons have just been traced. The batch makes at least one edit before it
    /// ends.
    Traced,
    Editing,
}

/// What was done to the case that a batch is running.
#[derive(Clone, Copy)]
pub(super) enum Edit {
    /// The case was shortened, in the hope that it still has the feature.
    Shorten,
    /// The case is unchanged, and runs to have its comparisons traced.
    TraceOperands,
    /// The case was edited at random or to satisfy a comparison, with the guess behind that if
    /// there was one.
    Change(Option<PendingGuess>),
    /// A checksum or length that an edit broke was fixed up.
    Fixup,
}

impl Batch {
    pub fn new(corpus: &mut Corpus, chooser: &FocusChooser, rng: &mut Rng) -> Self {
        let feature = corpus.choose(chooser.next(), rng);
        let kind = corpus.features[feature].kind;
        let case = corpus.features[feature].best.case.clone();
        Self {
            feature,
            kind,
            case,
            trace: CoverageTrace::default(),
            checksums: SiteSet::default(),
            stage: Stage::Shortening,
            work: 0,
            finds: 0,
            fixed_sites: Vec::new(),
        }
    }

    /// Ends the batch, and tells `chooser` how well it did.
    pub fn finish(self, chooser: &mut FocusChooser) {
        chooser.learn(self.kind.focus(), self.work, self.finds);
    }

    pub fn is_spent(&self, corpus: &Corpus) -> bool {
        self.work >= BATCH_WORK + corpus.features.len() as u64 && self.stage != Stage::Traced
    }

    /// Puts the batch's next case into `editor`. Returns what was done to it, and how closely to
    /// trace it.
    pub fn edit(
        &mut self,
        editor: &mut Editor,
        corpus: &Corpus,
        sites: &mut Sites,
    ) -> (Edit, TraceDepth) {
        let least = if self.kind.is_coverage() { TraceDepth::Edges } else { TraceDepth::Operands };
        if self.stage == Stage::Shortening {
            let best = &corpus.features[self.feature].best;
            editor.open(&best.case);
            while best.shortenings_left.get() > 0 {
                best.shortenings_left.update(|shortenings_left| shortenings_left - 1);
                if editor.shorten().is_some() {
                    return (Edit::Shorten, least);
                }
            }
            self.stage = Stage::Traced;
            return (Edit::TraceOperands, TraceDepth::Operands);
        }
        editor.open(&self.case);
        if mem::replace(&mut self.stage, Stage::Editing) == Stage::Traced
            && !self.trace.texts.is_empty()
        {
            editor.learn_words(&self.trace.texts);
        }
        if editor.rng.below(100) < SOLVE_PERCENT
            && let Some(guess) = sites.work_on(editor, &self.trace, self.kind)
        {
            return (Edit::Change(guess), TraceDepth::Operands);
        }
        editor.vary(corpus);
        (
            Edit::Change(None),
            if editor.rng.below(100) < TRACE_OPERANDS_PERCENT {
                TraceDepth::Operands
            } else {
                least
            },
        )
    }

    /// Offers the batch's latest case to `corpus`, and adds its cost to the batch and its feature.
    /// Returns whether the case had the feature.
    pub fn offer(&mut self, execution: &Execution, corpus: &mut Corpus, work: u64) -> bool {
        let edges = corpus.edges;
        let has_feature = corpus.offer_for(Some(self.feature), execution, work);
        self.finds += u32::from(corpus.edges > edges);
        self.work += work;
        has_feature
    }

    /// Takes the result of an edit. If the edit broke a checksum or length that can be fixed up,
    /// puts the fixed case into `editor` and returns that edit.
    pub fn learn(
        &mut self,
        edit: Edit,
        Execution { recording: case, feedback, .. }: &mut Execution,
        has_feature: bool,
        editor: &mut Editor,
        corpus: &Corpus,
        sites: &mut Sites,
    ) -> Option<Edit> {
        let trace = &mut feedback.trace;
        let best = &corpus.features[self.feature].best.case;
        if let Edit::Change(Some(guess)) = edit {
            sites.judge(guess, &self.trace, trace);
        }
        // An edited case that no longer has a comparison's feature may still reach that comparison.
        let is_own =
            |comparison: &IntComparison| FeatureKind::Comparison(comparison.site) == self.kind;
        let is_fixed =
            matches!(edit, Edit::Fixup) && (has_feature || trace.numbers.iter().any(is_own));
        if is_fixed {
            self.fixed_sites.drain(..).for_each(|site| sites.reward_fix_up(site));
        } else if !matches!(edit, Edit::Fixup) {
            self.fixed_sites.clear();
        }
        // Moving on to an equally good case lets edits accumulate where no single edit finds
        // anything new.
        let is_adopted = (has_feature || is_fixed)
            && !Corpus::is_bloated(case, best)
            && editor.rng.below(100) < ADOPT_EQUAL_PERCENT;
        let has_operands = !trace.numbers.is_empty();
        if matches!(edit, Edit::TraceOperands)
            || has_operands && (is_adopted || Rc::ptr_eq(best, case))
        {
            self.case = Rc::clone(case);
            self.trace = mem::take(trace);
            self.checksums = sites.checksums(&self.trace);
            return None;
        }
        if !has_operands
            || has_feature
            || is_fixed
            || matches!(edit, Edit::Shorten)
            || self.fixed_sites.len() == MAX_FIXUPS
            || trace.numbers.iter().any(is_own)
        {
            return None;
        }
        let broken = sites.choose_fix_up(&self.checksums, trace, &mut editor.rng)?;
        self.fixed_sites.push(broken.site);
        editor.open(case);
        sites.fix_up(editor, broken)?;
        (editor.case.nodes != self.case.nodes).then_some(Edit::Fixup)
    }
}
