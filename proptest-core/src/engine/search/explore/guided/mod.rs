//! The coverage-guided explorer of `cargo forall fuzz`.
//!
//! It first replays the stored corpus. Then it mixes batches of edits of the corpus's cases with blind cases,
//! with the strings of the sources, and with very long cases. Effort is shared out by [`work`] rather than
//! by the clock, so that a seed fixes the search, unless a long case is slow.

mod batch;
mod blind;
mod corpus;
mod encoding;
mod feature;
mod focus;
mod inputs;
mod resize;
mod sites;
mod slots;
mod solve;
mod stretch;
#[cfg(test)]
mod tests;

use std::mem;
use std::rc::Rc;
use std::time::Duration;

use super::edit::{Donors, Editor};
use super::{Explorer, Next};
use crate::choice::{Node, Recording};
use crate::engine::case::TraceDepth;
use crate::engine::execute::{Execution, Purpose, Request};
use crate::engine::search::run::{Abort, Run};
use crate::generate::{CaseSeed, Dictionary, Rng, ScheduleStats};
use crate::report::{Origin, SearchMethod};
use crate::source::{Guide, Input, Keep};
use batch::{Batch, Edit};
use blind::{BlindCase, BlindSearch};
use corpus::{Corpus, work};
use focus::FocusChooser;
use forall_protocol::fuzz::CorpusKind;
use sites::Sites;
use stretch::Stretcher;

/// A search with no stored corpus begins with this many random cases, as `cargo test` would.
const INITIAL_RANDOM_CASES: u64 = 256;
/// The share of the work that goes to blind cases once the search has a corpus.
const BLIND_PERCENT: i64 = 15;
/// The share of the work that goes to blind cases once the corpus has [`LARGE_CORPUS`] features. In
/// large code, blind cases seldom get past the first checks.
const BLIND_PERCENT_OF_LARGE_CORPUS: i64 = 4;
const LARGE_CORPUS: usize = 1500;
/// The share of the work that goes to blind cases if a precondition rejects most random ones. It is
/// high because the precondition rejects most edits of the corpus too.
const BLIND_PERCENT_WITH_PRECONDITION: i64 = 40;
/// The share of the work that goes to very long cases.
const STRETCH_PERCENT: i64 = 8;
/// A search with no stored corpus does this much work before its first very long case, which may take as
/// long as ten thousand others.
const WORK_BEFORE_STRETCHING: u64 = 1_000_000;
/// The work that counts towards the share of very long cases when no list is found to lengthen.
const SEARCH_FOR_LIST_WORK: i64 = 100;
/// Once each string of the sources has been tried as a whole input, one case in this many has one inserted.
const INPUT_ONE_IN: usize = 48;

/// What a guided search takes from the sources.
pub(crate) struct Hints {
    pub dictionary: &'static Dictionary,
    /// Strings and lists of bytes, any of which may be a whole input.
    pub inputs: Vec<Vec<u8>>,
    /// True if each of `inputs` is to be tried as a whole input. An earlier search may have done
    /// that already.
    pub tries_each_input: bool,
}

/// Chooses cases by the code coverage of earlier ones.
pub(crate) struct Guided {
    /// The cases of the stored corpus that have not run yet, last first.
    stored: Vec<Vec<Node>>,
    corpus: Corpus,
    sites: Sites,
    batch: Option<Batch>,
    focus: FocusChooser,
    blind: BlindSearch,
    editor: Editor,
    schedule_stats: ScheduleStats,
    initial_cases_left: u64,
    corpus_kind: CorpusKind,
    /// How far blind cases are behind their share of the work. One runs whenever this is positive.
    blind_work_due: i64,
    inputs: Vec<Vec<u8>>,
    /// The number of `inputs`, from the first, that have yet to be tried as whole inputs.
    untried_inputs: usize,
    stretcher: Stretcher,
    /// How far very long cases are behind their share of the work.
    stretch_work_due: i64,
    /// The work that is still to be done before the first very long case.
    work_before_stretching: u64,
    /// Work to charge for the latest case on top of its estimate, because it was very slow. That turns the
    /// search to other cases.
    pub extra_work: u64,
    /// The kind of the case that is running.
    step: Step,
    /// A case that must run next, because the result of the latest one called for it.
    follow_up: Option<(Step, Request)>,
}

/// The kinds of case that the guided search runs.
#[derive(Clone, Copy)]
enum Step {
    /// A random case. Its tree of choices is not built, since few random cases cover anything new.
    Random,
    /// A blind case whose tree of choices is built.
    RecordedBlind,
    /// A case of the stored corpus, or a rerun of a random case that turned out to be worth
    /// recording.
    Replay,
    Edit(Edit),
    /// A case in which some elements are repeated many times.
    Stretch,
}

/// The counts that show how a guided search is doing.
#[derive(Clone, Copy)]
pub(crate) struct GuidedProgress {
    /// The number of control-flow edges that any case has covered.
    pub edges: usize,
    /// How often a case has covered something new or raised a score.
    pub finds: u64,
}

impl Guided {
    /// Starts a search from the `stored` corpus. Among stored cases with the same coverage and
    /// length, the first is kept. Very long cases are kept short enough to take about `max_case_time`.
    pub fn new(
        seed: u64,
        Hints { dictionary, inputs, tries_each_input }: Hints,
        mut stored: Vec<Vec<Node>>,
        corpus_kind: CorpusKind,
        max_case_time: Duration,
    ) -> Self {
        stored.reverse();
        Self {
            initial_cases_left: if stored.is_empty() { INITIAL_RANDOM_CASES } else { 0 },
            work_before_stretching: if stored.is_empty() { WORK_BEFORE_STRETCHING } else { 0 },
            stretch_work_due: 0,
            stored,
            corpus: Corpus::default(),
            sites: Sites::default(),
            batch: None,
            focus: FocusChooser::default(),
            blind: BlindSearch::default(),
            editor: Editor::new(Rng::new(seed, u64::MAX), dictionary),
            schedule_stats: ScheduleStats::UNKNOWN,
            corpus_kind,
            blind_work_due: 0,
            untried_inputs: if tries_each_input { inputs.len() } else { 0 },
            inputs,
            stretcher: Stretcher::new(max_case_time),
            extra_work: 0,
            step: Step::Replay,
            follow_up: None,
        }
    }

    /// Adds `cases` to the stored cases, which run before any new one.
    #[cfg_attr(not(forall_fuzz = "3"), expect(dead_code, reason = "only a fuzz worker calls it"))]
    pub fn start_from(&mut self, cases: &[Rc<Recording>]) {
        self.stored.extend(cases.iter().map(|case| case.nodes.clone()));
    }

    /// Whether some stored case has yet to run.
    #[cfg_attr(not(forall_fuzz = "3"), expect(dead_code, reason = "only a fuzz worker calls it"))]
    pub fn is_replaying(&self) -> bool {
        !self.stored.is_empty()
    }

    /// Keeps a case that this search did not ask for, if it has a feature that the corpus lacks.
    #[cfg_attr(not(forall_fuzz = "3"), expect(dead_code, reason = "only a fuzz worker calls it"))]
    pub fn offer(&mut self, execution: &Execution) {
        self.corpus.offer(execution, work(execution));
    }

    pub fn progress(&self) -> GuidedProgress {
        GuidedProgress { edges: self.corpus.edges, finds: self.corpus.finds }
    }

    /// The cases that belong in the corpus on disk. Returns `None` until all the stored cases have
    /// been replayed.
    pub fn cases(&self) -> Option<Vec<Rc<Recording>>> {
        let keeps_all = self.corpus_kind == CorpusKind::CoverageAndComparisons;
        let kept =
            self.corpus.features.iter().filter(|feature| keeps_all || feature.kind.is_coverage());
        let mut cases = Vec::from_iter(kept.map(|feature| Rc::clone(&feature.best.case)));
        cases.sort_unstable_by_key(Rc::as_ptr);
        cases.dedup_by_key(|case| Rc::as_ptr(case));
        self.stored.is_empty().then_some(cases)
    }

    fn choose(&mut self, run: &mut Run) -> (Step, Request) {
        if let Some(nodes) = self.stored.pop() {
            return (Step::Replay, self.replay(nodes, TraceDepth::Operands));
        }
        if self.initial_cases_left > 0 || self.blind_work_due > 0 || self.corpus.features.is_empty()
        {
            return self.blind_case(run);
        }
        if self.write_input().is_some() {
            let nodes = mem::take(&mut self.editor.case.nodes);
            return (Step::Replay, self.replay(nodes, TraceDepth::Edges));
        }
        if self.stretch_work_due > 0 && self.work_before_stretching == 0 {
            let rng = &mut self.editor.rng;
            match self.stretcher.start(self.corpus.donor(rng), rng) {
                Some(nodes) => return (Step::Stretch, self.replay(nodes, TraceDepth::Operands)),
                None => self.stretch_work_due -= SEARCH_FOR_LIST_WORK * 100,
            }
        }
        if let Some(spent) = self.batch.take_if(|batch| batch.is_spent(&self.corpus)) {
            spent.finish(&mut self.focus);
        }
        let batch = self
            .batch
            .get_or_insert_with(|| Batch::new(&mut self.corpus, &self.focus, &mut self.editor.rng));
        let (edit, depth) = batch.edit(&mut self.editor, &self.corpus, &mut self.sites);
        self.edited(edit, depth)
    }

    fn blind_case(&mut self, run: &mut Run) -> (Step, Request) {
        let mut random = |keep| request(run.next_seed().into(), keep, TraceDepth::Edges);
        match self.blind.next(&mut self.editor.rng) {
            BlindCase::Random => (Step::Random, random(Keep::Log)),
            BlindCase::RecordedRandom => (Step::RecordedBlind, random(Keep::Tree)),
            BlindCase::Edit(nodes) => (Step::RecordedBlind, self.replay(nodes, TraceDepth::Edges)),
        }
    }

    fn learn_blind(&mut self, execution: &Execution, work: u64) {
        self.blind.learn(execution, &mut self.editor.rng);
        match self.initial_cases_left {
            0 => self.blind_work_due -= work as i64 * (100 - self.blind_percent()),
            _ => self.initial_cases_left -= 1,
        }
    }

    /// Puts a case with one of the sources' strings into the editor, or returns `None` if none is due. Untried
    /// strings get every second case, in a random order, so that a slow property is searched meanwhile.
    fn write_input(&mut self) -> Option<()> {
        let editor = &mut self.editor;
        let is_untried = self.untried_inputs > 0;
        if self.inputs.is_empty() || editor.rng.below(if is_untried { 2 } else { INPUT_ONE_IN }) > 0
        {
            return None;
        }
        let donor = self.corpus.donor(&mut editor.rng);
        editor.open(donor);
        let index =
            editor.rng.below(if is_untried { self.untried_inputs } else { self.inputs.len() });
        let is_whole = is_untried || editor.rng.below(8) == 0;
        editor.write_input(&self.inputs[index], is_whole)?;
        if is_untried {
            self.untried_inputs -= 1;
            self.inputs.swap(index, self.untried_inputs);
        }
        Some(())
    }

    /// Takes the result of a very long case, and schedules a still longer one if that is worth
    /// running.
    fn learn_stretched(&mut self, execution: &mut Execution, work: u64) {
        self.stretch_work_due -= work as i64 * (100 - STRETCH_PERCENT);
        let next = self.stretcher.learn(execution, &mut self.editor.rng);
        self.follow_up =
            next.map(|nodes| (Step::Stretch, self.replay(nodes, TraceDepth::Operands)));
        // Long cases would become the best cases for many comparisons of lengths, and slow the
        // search for little gain.
        if self.corpus.has_new_edge(execution) {
            execution.feedback.trace.numbers.clear();
            self.corpus.offer(execution, work);
        }
    }

    fn blind_percent(&self) -> i64 {
        if self.blind.has_precondition() {
            BLIND_PERCENT_WITH_PRECONDITION
        } else if self.corpus.features.len() < LARGE_CORPUS {
            BLIND_PERCENT
        } else {
            BLIND_PERCENT_OF_LARGE_CORPUS
        }
    }

    /// Asks for the case that the editor holds.
    fn edited(&mut self, edit: Edit, depth: TraceDepth) -> (Step, Request) {
        let nodes = mem::take(&mut self.editor.case.nodes);
        (Step::Edit(edit), self.replay(nodes, depth))
    }

    fn replay(&mut self, nodes: Vec<Node>, depth: TraceDepth) -> Request {
        // Holes in the case are filled as in the first cases of a run, whose values are small.
        let run = self.editor.rng.bits();
        let index = self.editor.rng.below(16) as u64;
        let input = Input {
            guide: Guide::Tree(nodes),
            seed: CaseSeed { run, index, size: 10, schedule_stats: self.schedule_stats },
        };
        request(input, Keep::Tree, depth)
    }
}

fn request(input: Input, keep: Keep, depth: TraceDepth) -> Request {
    let purpose = Purpose::Search(Origin::Generated(SearchMethod::Guided));
    Request { depth, ..Request::new(input, keep, purpose) }
}

impl Explorer for Guided {
    fn next(&mut self, run: &mut Run) -> Result<Next, Abort> {
        self.schedule_stats = run.schedule_stats;
        let (step, request) = self.follow_up.take().unwrap_or_else(|| self.choose(run));
        self.step = step;
        Ok(request.into())
    }

    fn learn(&mut self, execution: &mut Execution, _: &mut Run) -> Result<(), Abort> {
        let work = work(execution) + mem::take(&mut self.extra_work);
        let blind_percent = self.blind_percent();
        self.work_before_stretching = self.work_before_stretching.saturating_sub(work);
        match (self.step, &mut self.batch) {
            (Step::Stretch, _) => self.learn_stretched(execution, work),
            (Step::Random, _) => {
                if self.corpus.wants(execution) {
                    let input = Guide::Values(execution.values.clone()).into();
                    self.follow_up =
                        Some((Step::Replay, request(input, Keep::Tree, TraceDepth::Edges)));
                }
                self.learn_blind(execution, work);
            }
            (Step::RecordedBlind, _) => {
                self.corpus.offer(execution, work);
                self.learn_blind(execution, work);
            }
            (Step::Edit(edit), Some(batch)) => {
                self.blind_work_due += work as i64 * blind_percent;
                self.stretch_work_due += work as i64 * STRETCH_PERCENT;
                let has_feature = batch.offer(execution, &mut self.corpus, work);
                let editor = &mut self.editor;
                let sites = &mut self.sites;
                let fix_up = batch.learn(edit, execution, has_feature, editor, &self.corpus, sites);
                self.follow_up = fix_up.map(|fix_up| self.edited(fix_up, TraceDepth::Operands));
            }
            _ => self.corpus.offer(execution, work),
        }
        Ok(())
    }
}
