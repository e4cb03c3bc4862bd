//! The search that coverage guides: stored cases, then edits of those that did something new, among random ones.

mod edit;
mod pool;
mod solve;
mod spell;

use std::collections::HashMap;
use std::mem;
use std::rc::Rc;

use super::{Explorer, Next};
use crate::case::Depth;
use crate::case::trace::{Numbers, Trace};
use crate::execute::{Execution, Purpose, Request};
use crate::random::{CaseSeed, Dictionary, Rng};
use crate::recording::{Node, Recording};
use crate::report::{Origin, Way};
use crate::search::run::{Abort, Run};
use crate::source::{Guide, Input, Keep};
use edit::Editor;
use pool::{Kind, Pool, work};
use solve::Lever;

macro_rules! knob {
    ($name:ident, $default:expr) => {{
        static IT: std::sync::LazyLock<u64> = std::sync::LazyLock::new(|| {
            std::env::var(concat!("K_", stringify!($name)))
                .map_or($default, |it| it.parse().unwrap())
        });
        let mut typed = $default;
        typed = typed * 0 + TryInto::try_into(*IT).ok().unwrap_or(typed);
        typed
    }};
}
pub(crate) use knob;

/// How many edits are made for one feature, before the next is chosen.
const EDITS: u32 = 32;
/// How many edits in a row may each follow from the comparisons of the one before.
const LONGEST_CHAIN: u32 = 4;
/// A search with no stored case begins with so many random ones, as `cargo test` does.
const SCOUTS: u64 = 256;

pub(crate) struct Guided {
    /// Those that have yet to run, last first.
    stored: Vec<Vec<Node>>,
    pool: Pool,
    dictionary: &'static Dictionary,
    /// The values of a random case that is to run again, and be recorded.
    wanted: Option<Vec<i128>>,
    rng: Rng,
    /// How often the comparisons at each site have been worked on.
    tries: Vec<u32>,
    levers: HashMap<u16, Lever>,
    /// The work that random cases are owed.
    credit: i64,
    scouts: u64,
    focus: Option<Focus>,
    /// What the running case is, and one that is to follow it.
    step: Step,
    sequel: Option<(Recording, Step)>,
}

/// The feature that edits are for, and the case that they start from.
struct Focus {
    feature: usize,
    case: Rc<Recording>,
    trace: Trace,
    edits: u32,
    work: u64,
}

#[derive(Clone, Copy)]
enum Step {
    Stored,
    Random,
    Cut,
    /// The case of the focus as it is, for its comparisons.
    Survey,
    /// A move of the number at this node.
    Nudge(usize),
    /// After so many others in a row.
    Edit(u32, Option<(u16, Lever)>),
}

/// How far a search has come.
#[derive(Clone, Copy, Default)]
pub(crate) struct Progress {
    pub edges: usize,
    /// How often a case has done something new.
    pub finds: u64,
}

impl Guided {
    /// Of `stored` cases that do the same and are as long, the first is kept.
    pub fn new(seed: u64, dictionary: &'static Dictionary, mut stored: Vec<Vec<Node>>) -> Self {
        stored.reverse();
        Self {
            scouts: if stored.is_empty() { SCOUTS } else { 0 },
            stored,
            pool: Pool::default(),
            dictionary,
            wanted: None,
            rng: Rng::new(seed, u64::MAX),
            tries: vec![0; 1 << u16::BITS],
            levers: HashMap::new(),
            credit: 0,
            focus: None,
            step: Step::Stored,
            sequel: None,
        }
    }

    pub fn progress(&self) -> Progress {
        let edges = self.pool.features.iter().filter(|it| it.kind == Kind::Edge).count();
        Progress { edges, finds: self.pool.finds }
    }

    /// Those that are worth storing. There is no telling until all the stored ones have run.
    pub fn cases(&self) -> Option<Vec<Rc<Recording>>> {
        let lasting = self.pool.features.iter().filter(|it| it.kind.lasts());
        let mut cases = Vec::from_iter(lasting.map(|it| Rc::clone(&it.holder.case)));
        cases.sort_unstable_by_key(Rc::as_ptr);
        cases.dedup_by_key(|case| Rc::as_ptr(case));
        self.stored.is_empty().then_some(cases)
    }

    fn edited(&mut self) -> (Recording, Step, Depth) {
        let (dictionary, Self { pool, rng, tries, focus: slot, .. }) =
            (self.dictionary, &mut *self);
        let focus = match slot {
            Some(focus) if focus.work < knob!(BATCH, 2000) || focus.edits == 1 => focus,
            focus => {
                let feature = pool.choose(rng);
                let case = Rc::clone(&pool.features[feature].holder.case);
                focus.insert(Focus { feature, case, trace: Trace::default(), edits: 0, work: 0 })
            }
        };
        let pool::Feature { holder, kind, .. } = &pool.features[focus.feature];
        if focus.edits == 0 {
            let mut editor = Editor { case: (*holder.case).clone(), rng, dictionary };
            while holder.cuts.get() > 0 {
                holder.cuts.update(|cuts| cuts - 1);
                if editor.cut().is_some() {
                    let depth = if kind.lasts() { Depth::Edges } else { Depth::Operands };
                    return (editor.case, Step::Cut, depth);
                }
            }
            focus.edits = 1;
            return (editor.case, Step::Survey, Depth::Operands);
        }
        focus.edits += 1;
        let mut editor = Editor { case: (*focus.case).clone(), rng, dictionary };
        let roll = editor.rng.below(100);
        if roll < knob!(SOLVE, 30) {
            let site = if let Kind::Miss(site) = kind { Some(*site) } else { None };
            if let Some(guess) = work_on(&mut editor, &focus.trace, site, tries) {
                return (editor.case, Step::Edit(0, guess), Depth::Operands);
            }
        } else if roll >= 100 - knob!(NUDGE, 8)
            && let Some(at) = editor.nudge()
        {
            return (editor.case, Step::Nudge(at), Depth::Operands);
        }
        editor.vary(pool);
        let is_watched = !kind.lasts() || editor.rng.below(100) < knob!(WATCH, 30);
        (editor.case, Step::Edit(0, None), if is_watched { Depth::Operands } else { Depth::Edges })
    }

    /// An edit of the case that has just run, if its comparisons differ from those of the focus in a way that
    /// suggests one.
    fn sequel(&mut self, case: &Recording, trace: &Trace) -> Option<(Recording, Step)> {
        let (dictionary, Self { focus, rng, tries, step, levers, pool, .. }) = (self.dictionary, self);
        let focus = focus.as_ref()?;
        let (before, after) = (&focus.trace.numbers, &trace.numbers);
        match *step {
            Step::Nudge(at) => {
                let pairs = before.iter().zip(after).take_while(|(a, b)| a.site == b.site);
                let moved = pairs.filter(|(a, b)| a.gap() != b.gap() && b.gap() != 0);
                let moved = Vec::from_iter(moved.map(|(a, b)| [*a, *b]));
                let own = moved.iter().rfind(|it| Kind::Miss(it[0].site) == pool.features[focus.feature].kind);
                let pair = own.or_else(|| least_tried(&moved, |it| it[0].site, rng, tries))?;
                let mut editor = Editor { case: case.clone(), rng, dictionary };
                editor.extrapolate(at, focus.case[at].value, *pair)?;
                Some((editor.case, Step::Edit(1, None)))
            }
            Step::Edit(nth, _) if nth < LONGEST_CHAIN && knob!(CHAIN, 1) == 1 => {
                let (mut known, mut sealed, mut later) = <(Sites, Sites, Sites)>::default();
                for numbers in before.iter().rev() {
                    if known.add(numbers.site)
                        && numbers.gap() == 0
                        && (!numbers.is_constant || levers.contains_key(&numbers.site))
                    {
                        sealed.add(numbers.site);
                    }
                }
                focus.trace.texts.iter().for_each(|it| _ = known.add(it.site));
                // A checksum or a length that agreed with the rest before the edit.
                let is_broken =
                    |it: &&Numbers| later.add(it.site) && sealed.has(it.site) && it.gap() != 0;
                let broken = after.iter().rev().filter(is_broken).last();
                let editor = |rng| Editor { case: case.clone(), rng, dictionary };
                if let Some(&broken) = broken.filter(|_| knob!(REPAIR, 1) == 1) {
                    let mut editor = editor(rng);
                    let lever = levers.get(&broken.site).copied();
                    let substituted =
                        (!broken.is_constant).then(|| editor.substitute(broken, 0)).flatten();
                    substituted.or_else(|| editor.pull(lever?, broken))?;
                    return (editor.case.nodes != focus.case.nodes)
                        .then_some((editor.case, Step::Edit(nth + 1, None)));
                }
                if rng.below(100) >= knob!(FRESH, 50) {
                    return None;
                }
                let fresh = Trace {
                    edges: Vec::new(),
                    numbers: after.iter().filter(|it| !known.has(it.site)).copied().collect(),
                    texts: trace.texts.iter().filter(|it| !known.has(it.site)).cloned().collect(),
                };
                if fresh.numbers.is_empty() && fresh.texts.is_empty() {
                    return None;
                }
                let mut editor = editor(rng);
                let guess = work_on(&mut editor, &fresh, None, tries)?;
                Some((editor.case, Step::Edit(nth + 1, guess)))
            }
            _ => None,
        }
    }

    fn request(&mut self, nodes: Vec<Node>, depth: Depth) -> Request {
        // The first cases of a run are small, and so will be what fills the holes.
        let (run, index) = (self.rng.bits(), self.rng.below(16) as u64);
        let input = Input { guide: Guide::Tree(nodes), seed: CaseSeed { run, index, size: 10 } };
        request(input, depth)
    }
}

fn request(input: Input, depth: Depth) -> Request {
    let purpose = Purpose::Search(Origin::Generated(Way::Guided));
    Request { depth, ..Request::new(input, Keep::Tree, purpose) }
}

/// A set that may take one site for another.
#[derive(Default)]
struct Sites([u64; 32]);

impl Sites {
    fn has(&self, site: u16) -> bool {
        self.0[usize::from(site) / 64 % 32] >> (site % 64) & 1 == 1
    }

    /// Says whether it is new.
    fn add(&mut self, site: u16) -> bool {
        let is_new = !self.has(site);
        self.0[usize::from(site) / 64 % 32] |= 1 << (site % 64);
        is_new
    }
}

fn work_on(
    editor: &mut Editor<'_>,
    trace: &Trace,
    site: Option<u16>,
    tries: &mut [u32],
) -> Option<Option<(u16, Lever)>> {
    let Trace { numbers, texts, .. } = trace;
    if !texts.is_empty() && (numbers.is_empty() || editor.rng.below(3) == 0) {
        let texts = least_tried(texts, |it| it.site, editor.rng, tries)?;
        return editor.solve_texts(texts).map(|()| None);
    }
    let own = numbers.iter().filter(|it| Some(it.site) == site).min_by_key(|it| it.gap().abs());
    let own = own.filter(|_| editor.rng.below(2) == 0);
    let numbers = own.or_else(|| least_tried(numbers, |it| it.site, editor.rng, tries))?;
    Some(editor.solve(*numbers)?.filter(|_| numbers.gap() != 0).map(|lever| (numbers.site, lever)))
}

/// Among a few of `all`.
fn least_tried<'a, T>(
    all: &'a [T],
    site: impl Fn(&T) -> u16,
    rng: &mut Rng,
    tries: &mut [u32],
) -> Option<&'a T> {
    let few = (0..knob!(FEW, 4)).filter_map(|_| all.get(rng.below(all.len().max(1))));
    let chosen = few.min_by_key(|it| tries[usize::from(site(it))])?;
    let tries = &mut tries[usize::from(site(chosen))];
    *tries = tries.saturating_add(1);
    Some(chosen)
}

impl Explorer for Guided {
    fn next(&mut self, run: &mut Run) -> Result<Next, Abort> {
        let (nodes, depth);
        if let Some(stored) = self.stored.pop() {
            (nodes, self.step, depth) = (stored, Step::Stored, Depth::Operands);
        } else if let Some(values) = self.wanted.take() {
            self.step = Step::Stored;
            return Ok(request(Guide::Values(values).into(), Depth::Edges).into());
        } else if let Some((case, step)) = self.sequel.take() {
            (nodes, self.step, depth) = (case.nodes, step, Depth::Operands);
        } else if self.scouts > 0 || self.credit > 0 || knob!(BLIND, 15) == 100 || self.pool.features.is_empty() {
            self.step = Step::Random;
            return Ok(Request {
                keep: Keep::Log,
                ..request(run.next_seed().into(), Depth::Edges)
            }
            .into());
        } else {
            (Recording { nodes, .. }, self.step, depth) = self.edited();
        }
        Ok(self.request(nodes, depth).into())
    }

    fn learn(&mut self, execution: &mut Execution, _: &mut Run) -> Result<(), Abort> {
        let work = work(execution);
        if let Step::Random = self.step {
            self.wanted = self.pool.wants(execution).then(|| mem::take(&mut execution.values));
            self.credit -= if self.scouts > 0 { 0 } else { work as i64 * (100 - knob!(BLIND, 15)) };
            self.scouts = self.scouts.saturating_sub(1);
            return Ok(());
        }
        self.pool.offer(execution, work);
        let (case, trace) = (&execution.recording, mem::take(&mut execution.feedback.trace));
        let Some(focus) = self.focus.as_mut().filter(|_| !matches!(self.step, Step::Stored)) else {
            return Ok(());
        };
        (self.credit, focus.work) =
            (self.credit + work as i64 * knob!(BLIND, 15), focus.work + work);
        if let Step::Edit(_, Some((site, lever))) = self.step
            && knob!(LEVER, 1) == 1
        {
            let hits = |trace: &Trace| {
                trace.numbers.iter().filter(|it| it.site == site && it.gap() == 0).count()
            };
            if hits(&trace) > hits(&focus.trace) {
                self.levers.insert(site, lever);
            }
        }
        let has_feature = self.pool.charge(focus.feature, work);
        let holder = &self.pool.features[focus.feature].holder.case;
        // To drift among cases that do the same lets edits add up, where none alone does anything new.
        let kind = self.pool.features[focus.feature].kind;
        let is_near = || trace.numbers.iter().any(|it| Kind::Miss(it.site) == kind);
        let drifts = (has_feature || matches!(self.step, Step::Edit(1.., _)) && knob!(NEAR, 1) == 1 && is_near())
            && !trace.numbers.is_empty()
            && case.len() <= 2 * holder.len() + 16
            && self.rng.below(100) < knob!(DRIFT, 60);
        if matches!(self.step, Step::Survey)
            || Rc::ptr_eq(holder, case) && !trace.numbers.is_empty()
            || drifts
        {
            (focus.case, focus.trace) = (Rc::clone(case), trace);
        } else if !(trace.numbers.is_empty() && trace.texts.is_empty()) {
            self.sequel = self.sequel(case, &trace);
        }
        Ok(())
    }
}
