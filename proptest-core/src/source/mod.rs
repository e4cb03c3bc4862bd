//! The one place where choices are made, whatever feeds them. It knows no strategy.

mod alternative;
mod bytes;
#[cfg(feature = "regex")]
mod class;
mod dead_ends;
mod feed;
mod holder;
mod input;
mod nesting;
mod refusal;
mod reject;
mod schedule;
mod seen;
mod sequence;
mod steps;
mod supply;
mod tags;
mod walk;

use std::{fmt, mem};

use crate::choice::{Domain, Log, Node, Recorder, Recording, STRETCH};
use crate::generate::{CaseSeed, Dictionary, Literal, Random, Sampler};
#[cfg(feature = "regex")]
pub(crate) use class::Class;
use dead_ends::DeadEnds;
pub(crate) use dead_ends::{DeadEnd, RejectSite};
use feed::{Fallback, Feed};
pub(crate) use holder::HasSource;
pub(crate) use input::{Guide, Input, Keep, PathLimits};
use nesting::Nesting;
pub(crate) use reject::Cause;
pub use reject::Reject;
pub(crate) use schedule::{Cancel, ScheduleForm};
use seen::Seen;
pub(crate) use steps::Steps;
use walk::Walker;
pub(crate) use walk::{ChoicePath, Fork, Obstacle, PathEnd, Remaining, next_path};

/// The choices behind a case. A strategy builds its value from them with [`draw`](Self::draw).
///
/// The runner fills them at random, and shrinks a failure by editing them and generating again.
/// That is why no strategy needs shrinking code.
pub struct Source {
    feed: Feed,
    /// Whether choices are random and unplanned, and nothing but the log follows them: the hot path.
    plain: bool,
    /// Whether that holds throughout, so that nothing needs to know where values begin and end.
    is_flat: bool,
    fallback: Fallback,
    /// After how many choices that is random anyway, since a loop may not end on the simplest. It
    /// never falls, so that a shrunk case may run as long as the one that it came from.
    patience: usize,
    random: Random,
    log: Log,
    recorder: Option<Recorder>,
    walker: Option<Walker>,
    /// What the walker left, once it has ended.
    choice_path: Option<ChoicePath>,
    nesting: Nesting,
    /// These last for the whole run.
    pub(crate) dead_ends: DeadEnds,
    seen: Seen,
}

/// The choices of one value, while it is drawn.
pub(crate) struct Group {
    label: &'static str,
    start: usize,
    was_plain: bool,
    /// The script that waits while its hole is filled.
    suspended: Option<Box<Feed>>,
}

/// A moment that [`Source::rewind`] can return to.
#[derive(Clone, Copy)]
struct Checkpoint {
    choices: usize,
    nodes: usize,
    weight: usize,
    supplied: usize,
}

/// Gives the value of a choice when it is random.
type Roll<'a> = dyn Fn(&mut Random, &Log) -> i128 + 'a;

impl Source {
    /// `literals` are values that random choices sometimes take.
    pub(crate) fn new(literals: &'static [Literal]) -> Self {
        Self {
            feed: Feed::Random,
            plain: true,
            is_flat: true,
            fallback: Fallback::Simplest,
            patience: STRETCH,
            random: Random::new(literals),
            log: Log::default(),
            recorder: None,
            walker: None,
            choice_path: None,
            nesting: Nesting::default(),
            dead_ends: DeadEnds::default(),
            seen: Seen::default(),
        }
    }

    /// Has some random cases take their values from `dictionary`.
    pub(crate) fn use_dictionary(&mut self, dictionary: &'static Dictionary) {
        self.random.dictionary = Some(dictionary);
    }

    /// Starts a random case that keeps only its log. One that kept more must have been finished.
    #[inline]
    pub(crate) fn start_random(&mut self, seed: CaseSeed) {
        self.random.start(seed);
        (self.plain, self.is_flat) = (true, !self.random.echo.is_on);
        self.log.clear();
        self.nesting.reset();
        self.seen.hashed = (0, 1);
    }

    pub(crate) fn start(&mut self, Input { guide, seed }: Input, keep: Keep) {
        self.start_random(seed);
        debug_assert!(
            matches!((&guide, keep), (_, Keep::Tree)) || !matches!(guide, Guide::Tree(_))
        );
        let len;
        (len, self.feed) = Feed::new(guide);
        (self.fallback, self.patience) = (Fallback::Simplest, self.patience.max(len + STRETCH));
        match keep {
            Keep::Log => {}
            Keep::Path(reach) => {
                self.walker =
                    Some(Walker { forks: Vec::new(), reach, may_prune: !self.feed.is_random() })
            }
            Keep::Tree => self.recorder = Some(Recorder::with_room(len)),
        }
        self.plain &= self.feed.is_random() && matches!(keep, Keep::Log);
        self.is_flat &= self.plain;
    }

    /// Ends a case, and gives what was kept of it. The rest is empty.
    pub(crate) fn finish(&mut self) -> (Recording, ChoicePath) {
        self.end_walk(PathEnd::Leaf);
        self.feed = Feed::Random;
        (
            self.recorder.take().unwrap_or_default().finish(),
            self.choice_path.take().unwrap_or_default(),
        )
    }

    /// The results of the case's choices so far.
    pub(crate) fn values(&self) -> &[i128] {
        self.log.values()
    }

    /// Whether a case that made just the choices so far has passed.
    #[inline(always)]
    pub(crate) fn is_repeat(&mut self) -> bool {
        self.seen.has(&self.log)
    }

    /// Notes that the case has passed, and says whether it is the first such.
    #[inline(always)]
    pub(crate) fn remember(&mut self) -> bool {
        self.seen.add(&self.log)
    }

    /// The case so far, if it is being recorded. Spans that are still open are not yet right.
    pub(crate) fn recording(&self) -> Option<&Recording> {
        self.recorder.as_ref().map(|recorder| &recorder.recording)
    }

    /// Makes one choice.
    #[inline(always)]
    pub(crate) fn choose(&mut self, domain: &Domain) -> i128 {
        if !self.plain {
            return self.choose_by(domain, &|random, log| random.choose(domain, log));
        }
        let value = self.random.choose(domain, &self.log);
        self.push(value);
        value
    }

    /// Makes one choice. When it is random, `usual` may say what it is; a value outside `domain`
    /// counts as none.
    pub(crate) fn choose_usually(
        &mut self,
        domain: &Domain,
        usual: &dyn Fn(&mut Sampler<'_>) -> Option<i128>,
    ) -> i128 {
        self.choose_by(domain, &|random, log| {
            let usual = usual(&mut Sampler::new(random, log));
            usual.filter(|&it| domain.contains(it)).unwrap_or_else(|| random.choose(domain, log))
        })
    }

    /// Makes one choice, with a distribution of its own for when it is random.
    pub(crate) fn choose_by(&mut self, domain: &Domain, roll: &Roll<'_>) -> i128 {
        let scripted =
            if let Some(script) = self.feed.script() { script.choose(domain) } else { None };
        let value = match scripted {
            Some(value) => value,
            None => self.unscripted(domain, roll),
        };
        match &mut self.recorder {
            Some(recorder) => recorder.push(Node::new(*domain, value)),
            None => self.fork(self.log.len, domain),
        }
        self.push(value);
        value
    }

    /// Makes the choice that opens a pick or a sequence.
    #[inline(always)]
    fn open(&mut self, domain: &Domain, roll: impl Fn(&mut Random) -> i128) -> usize {
        let value = if self.plain {
            roll(&mut self.random)
        } else {
            self.open_followed(domain, &|random, _| roll(random))
        };
        self.push(value);
        value as usize
    }

    fn open_followed(&mut self, domain: &Domain, roll: &Roll<'_>) -> i128 {
        let scripted = self.feed.script().and_then(|script| script.open(domain));
        let value = scripted.unwrap_or_else(|| self.unscripted(domain, roll));
        match &mut self.recorder {
            Some(recorder) => recorder.open(Node::new(*domain, value)),
            None => self.fork(self.log.len, domain),
        }
        value
    }

    fn unscripted(&mut self, domain: &Domain, roll: &Roll<'_>) -> i128 {
        if !self.feed.is_random() {
            match (self.feed.next(domain, self.log.len), self.fallback) {
                (Some(value), _) => return value,
                (None, Fallback::Simplest) if self.log.len < self.patience => {
                    return domain.simplest();
                }
                (None, _) => {}
            }
        }
        match self.random.planned(domain) {
            Some(value) => value,
            None => roll(&mut self.random, &self.log),
        }
    }

    #[inline(always)]
    fn push(&mut self, value: i128) {
        if self.log.len >= self.log.pause_at && self.log.pause() {
            self.random.set_style();
        }
        self.log.buffer[self.log.len] = value;
        self.log.len = self.log.len.wrapping_add(1);
    }

    /// Opens a span whose choice is already settled.
    fn open_as(&mut self, node: Node) {
        if let Some(script) = self.feed.script() {
            script.open_empty();
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.open(node);
        }
        self.push(node.value);
    }

    #[inline(always)]
    fn close(&mut self) {
        if let Some(recorder) = &mut self.recorder {
            recorder.close();
            if let Some(script) = self.feed.script() {
                script.close();
            }
        }
    }

    /// Whether [`open_group`](Self::open_group) and its twin may be left out.
    #[inline(always)]
    pub(crate) fn is_flat(&self) -> bool {
        self.is_flat
    }

    /// If not, a group serves only to echo a value of several choices.
    #[inline(always)]
    pub(crate) fn is_recording(&self) -> bool {
        self.recorder.is_some()
    }

    /// Starts the choices of one value of the type named `label`.
    pub(crate) fn open_group(&mut self, label: &'static str) -> Group {
        let mut suspended = None;
        if let Some(script) = self.feed.script() {
            if script.skip_hole() {
                suspended = Some(Box::new(mem::replace(&mut self.feed, Feed::Random)));
            } else {
                script.open(&Domain::GROUP);
            }
        }
        let was_plain = self.plain;
        if self.random.echo.is_on && self.feed.is_random() {
            self.plain &= !self.random.plan_echo(label, &self.log);
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.open(Node::GROUP);
        }
        Group { label, start: self.log.len, was_plain, suspended }
    }

    pub(crate) fn close_group(&mut self, Group { label, start, was_plain, suspended }: Group) {
        self.plain |= was_plain && !self.random.has_plan();
        if self.random.echo.is_on {
            self.random.echo.remember(label, start..self.log.len);
        }
        self.close();
        if let Some(feed) = suspended {
            self.feed = *feed;
        }
    }

    /// Runs `string`, which draws a sequence of characters. When that is random, `plan` may settle
    /// what it spells, and says whether it did.
    #[inline]
    pub(crate) fn text<T>(
        &mut self,
        plan: impl FnOnce(&mut Random, &Log) -> bool,
        string: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let plain = self.plain;
        self.plain &= !(self.feed.is_random() && plan(&mut self.random, &self.log));
        let value = string(self);
        self.plain = plain;
        value
    }

    #[inline(always)]
    fn mark(&mut self) -> Checkpoint {
        let mut mark = Checkpoint { choices: self.log.len, nodes: 0, weight: 0, supplied: 0 };
        if let Some(Recorder { recording, .. }) = &self.recorder {
            (mark.nodes, mark.weight) = (recording.nodes.len(), recording.weight);
            if let Some(script) = self.feed.script() {
                mark.supplied = script.supplied;
            }
        }
        mark
    }

    /// Forgets the choices since `mark`, so that only results are recorded, never failed tries.
    fn rewind(&mut self, mark: &Checkpoint) {
        self.log.len = mark.choices;
        if !(self.plain && self.is_flat) {
            self.random.forget_after(mark.choices);
        }
        if let Some(Recorder { recording, .. }) = &mut self.recorder {
            recording.nodes.truncate(mark.nodes);
            recording.weight = mark.weight;
        }
    }

    #[inline(always)]
    fn fork(&mut self, position: usize, domain: &Domain) {
        if let Some(walker) = &mut self.walker
            && let Err(obstacle) = walker.fork(position, domain)
        {
            self.cut(obstacle);
        }
    }

    pub(crate) fn cut(&mut self, obstacle: Obstacle) {
        self.end_walk(PathEnd::Cut(obstacle));
    }

    pub(crate) fn path_end(&self) -> PathEnd {
        self.choice_path.as_ref().map_or(PathEnd::Leaf, |choice_path| choice_path.end)
    }

    fn end_walk(&mut self, end: PathEnd) {
        if let Some(walker) = self.walker.take() {
            (self.choice_path, self.feed) =
                (Some(walker.end(end, self.log.values())), Feed::Random);
        }
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").finish_non_exhaustive()
    }
}
