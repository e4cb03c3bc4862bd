//! [`Source`]: the one place where choices are made. Strategies call it, and it knows none of them.
//!
//! The engine sets up each case along two independent lines. The [`Feed`] says where choices come from:
//! chance, a list of results, an edited recording, or a fuzzer's bytes. The [`Capture`] says what is kept
//! besides the log of results: nothing, a recording for the shrinker, or a path for an enumeration.
//!
//! # Invariants
//!
//! - **Every choice lies in the domain that was asked for,** whatever the feed holds. A value that does
//!   not fit is moved into the domain, and a missing one is replaced by the simplest. So any edit of a
//!   recording gives a value that the strategy could have made by itself.
//! - **Only results are kept.** The choices behind a value that a filter refused, or behind a duplicate
//!   element of a set, are rewound. Replaying the log therefore gives the same values at the first try,
//!   and saved cases do not depend on the random distributions.
//! - **Spans nest.** Each `open` is matched by a `close`, in the recording that is being made and in the
//!   one that is being replayed alike. An edit inside one span thus cannot shift the choices of the next.
//! - **The source never unwinds.** When an enumeration cannot go on, its path ends and the rest of the
//!   case is random, because the user's code may be holding a lock.
//! - **Shortcuts change nothing but speed.** [`Shortcuts`] are on only while the feed is random and nothing
//!   but the log is kept.
//!
//! A passing case spends most of its time here, often in an unoptimised build. The functions that it
//! calls for each choice are therefore `#[inline(always)]`, and use plain loops.

mod alternative;
mod bias;
mod bytes;
mod capture;
mod class;
mod dead_ends;
mod feed;
mod filter;
mod foreign;
mod has_source;
mod input;
mod nesting;
mod path;
mod reject;
mod schedule;
mod seen;
mod sequence;
mod spans;
mod steps;
mod tags;

use std::fmt;

use crate::choice::{Domain, Log, Node, Recording, STYLE_PERIOD};
use crate::generate::{CaseSeed, Dictionary, Literal, Random, Sampler};
use capture::Capture;
pub(crate) use class::Class;
use dead_ends::DeadEnds;
pub(crate) use dead_ends::{DeadEnd, RejectSite};
use feed::{Fallback, Feed};
pub(crate) use has_source::HasSource;
pub(crate) use input::{Guide, Input, Keep, PathLimits};
use nesting::Nesting;
pub(crate) use path::{ChoicePath, Fork, Obstacle, PathEnd, Remaining, next_path};
pub(crate) use reject::Cause;
pub use reject::Reject;
pub(crate) use schedule::{Cancel, ScheduleForm};
use seen::Seen;
pub(crate) use steps::Steps;
pub(crate) use tags::TagList;

/// The choices behind a case. A strategy builds its value from them with [`draw`](Self::draw).
///
/// The runner fills them at random, and shrinks a failure by editing them and generating again.
/// That is why no strategy needs shrinking code.
pub struct Source {
    feed: Feed,
    capture: Capture,
    shortcuts: Shortcuts,
    /// How a choice is made when a feed that is not random has no value for it.
    fallback: Fallback,
    /// The length of the log from which such a choice is random even if `fallback` says simplest, since
    /// a loop that draws may never end on the simplest values. It never falls during a run, so that a
    /// shrunk case may run as long as the case that it came from.
    simplest_until: usize,
    random: Random,
    log: Log,
    nesting: Nesting,
    /// The filters and alternatives that have not given a value in the whole run.
    pub(crate) dead_ends: DeadEnds,
    /// True if a filter of the running case has accepted a value after it refused a far larger one. If that
    /// happens in many cases, the filter keeps the run's values small.
    pub(crate) has_refused_larger: bool,
    /// The short cases of the run that have passed.
    seen: Seen,
}

/// The work that a case can skip because it is random and keeps only its log. These flags are derived
/// from the feed, the capture and the generator, so that the hot path tests one `bool` instead.
#[derive(Clone, Copy)]
struct Shortcuts {
    /// True if the next choice can go straight from the generator to the log. It is turned off for a
    /// while when the generator has planned the next choices.
    direct_choices: bool,
    /// True if nothing needs to know where values begin and end, so that draws open no groups.
    no_groups: bool,
}

impl Shortcuts {
    const NONE: Self = Self { direct_choices: false, no_groups: false };
    const ALL: Self = Self { direct_choices: true, no_groups: true };
}

/// A distribution for one choice. It is given the generator and the earlier choices of the case.
type Distribution<'a> = dyn Fn(&mut Random, &Log) -> i128 + 'a;

impl Source {
    /// Makes the source for a run. Random choices sometimes take the values of `literals`.
    pub(crate) fn new(literals: &'static [Literal]) -> Self {
        Self::with(Random::new(literals))
    }

    fn with(random: Random) -> Self {
        Self {
            feed: Feed::Random,
            capture: Capture::Log,
            shortcuts: Shortcuts::ALL,
            fallback: Fallback::Simplest,
            simplest_until: STYLE_PERIOD,
            random,
            log: Log::default(),
            nesting: Nesting::default(),
            dead_ends: DeadEnds::default(),
            has_refused_larger: false,
            seen: Seen::default(),
        }
    }

    /// Makes some random cases take their values from `dictionary`.
    pub(crate) fn use_dictionary(&mut self, dictionary: &'static Dictionary) {
        self.random.dictionary.entries = Some(dictionary);
    }

    /// Starts a random case that keeps only its log. If the previous case was begun with
    /// [`start`](Self::start), it must have been ended with [`finish`](Self::finish).
    #[inline]
    pub(crate) fn start_random(&mut self, seed: CaseSeed) {
        self.random.start(&seed);
        self.shortcuts =
            Shortcuts { direct_choices: true, no_groups: !self.random.earlier_values.is_copying };
        self.log.clear();
        self.nesting.reset();
        self.seen.start_case();
    }

    /// Starts a case that takes its choices from the input, and keeps what `keep` asks for.
    pub(crate) fn start(&mut self, Input { guide, seed }: Input, keep: Keep) {
        debug_assert!(matches!(keep, Keep::Tree) || !matches!(guide, Guide::Tree(_)));
        self.start_random(seed);
        let len = guide.max_choices();
        self.dead_ends.is_paused = matches!(guide, Guide::Tree(_));
        self.feed = Feed::new(guide);
        self.capture = Capture::new(keep, len, self.feed.is_random());
        self.fallback = Fallback::Simplest;
        self.simplest_until = self.simplest_until.max(len + STYLE_PERIOD);
        if !self.feed.is_random() || !matches!(keep, Keep::Log) {
            self.shortcuts = Shortcuts::NONE;
        }
    }

    /// Ends a case, and returns its recording and its path. Whichever was not kept is empty.
    pub(crate) fn finish(&mut self) -> (Recording, ChoicePath) {
        self.end_path(PathEnd::Leaf);
        self.feed = Feed::Random;
        self.dead_ends.is_paused = false;
        match std::mem::replace(&mut self.capture, Capture::Log) {
            Capture::Tree(recorder) => (recorder.finish(), ChoicePath::default()),
            Capture::EndedPath(path) => (Recording::default(), path),
            Capture::Log | Capture::Path(_) => Default::default(),
        }
    }

    /// The results of the case's choices so far.
    pub(crate) fn values(&self) -> &[i128] {
        self.log.values()
    }

    /// Whether an earlier case made exactly the choices that this one has made so far, and passed.
    #[inline(always)]
    pub(crate) fn is_repeat(&mut self) -> bool {
        self.seen.has(&self.log)
    }

    /// Notes that the running case has passed. Returns false if the same case had passed before.
    #[inline(always)]
    pub(crate) fn remember(&mut self) -> bool {
        self.seen.add(&self.log)
    }

    /// The recording of the case so far, or `None` if none is kept. Spans that are still open do not yet
    /// have their sizes.
    pub(crate) fn recording(&self) -> Option<&Recording> {
        if let Capture::Tree(recorder) = &self.capture { Some(&recorder.recording) } else { None }
    }

    /// Makes one choice among the values of `domain`.
    #[inline(always)]
    pub(crate) fn choose(&mut self, domain: &Domain) -> i128 {
        if !self.shortcuts.direct_choices {
            // With a copy, the optimiser can still treat the caller's domain as a constant below.
            let domain = *domain;
            return self.choose_by(&domain, &|random, log| random.choose(&domain, log));
        }
        let value = self.random.choose(domain, &self.log);
        self.push(value);
        value
    }

    /// Makes one choice, which `usual` samples when it is random. If `usual` returns `None` or a value
    /// outside `domain`, the default distribution is used.
    pub(crate) fn choose_usually(
        &mut self,
        domain: &Domain,
        usual: &dyn Fn(&mut Sampler<'_>) -> Option<i128>,
    ) -> i128 {
        self.choose_by(domain, &|random, log| match usual(&mut Sampler::new(random, log)) {
            Some(value) if domain.contains(value) => value,
            _ => random.choose(domain, log),
        })
    }

    /// Makes one choice, which comes from `distribution` when it is random.
    pub(crate) fn choose_by(&mut self, domain: &Domain, distribution: &Distribution<'_>) -> i128 {
        let replayed =
            if let Some(replay) = self.feed.replay() { replay.choose(domain) } else { None };
        let value = match replayed {
            Some(value) => value,
            None => self.next_value(domain, distribution),
        };
        match &mut self.capture {
            Capture::Tree(recorder) => recorder.push(Node::new(*domain, value)),
            _ => self.add_fork(self.log.len, domain),
        }
        self.push(value);
        value
    }

    /// The value of a choice that no replayed recording supplies. It comes from the first of these that has
    /// one: the feed, the fallback, the generator's plan, and `distribution`.
    fn next_value(&mut self, domain: &Domain, distribution: &Distribution<'_>) -> i128 {
        if !self.feed.is_random() {
            match (self.feed.next(domain, self.log.len), self.fallback) {
                (Some(value), _) => return value,
                (None, Fallback::Simplest) if self.log.len < self.simplest_until => {
                    return domain.simplest();
                }
                (None, _) => {}
            }
        }
        match self.random.planned(domain) {
            Some(value) => value,
            None => distribution(&mut self.random, &self.log),
        }
    }

    /// Appends the result of a choice to the log.
    #[inline(always)]
    fn push(&mut self, value: i128) {
        if self.log.len >= self.log.check_at && self.log.make_room_and_check_period() {
            self.random.redraw_style();
        }
        self.log.buffer[self.log.len] = value;
        self.log.len = self.log.len.wrapping_add(1);
    }

    /// Runs `string`, which draws a sequence of characters. If the feed is random, `plan` may first decide
    /// the whole text, and returns true if it did.
    #[inline]
    pub(crate) fn text<T>(
        &mut self,
        plan: impl FnOnce(&mut Random, &Log) -> bool,
        string: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let was_direct = self.shortcuts.direct_choices;
        if self.feed.is_random() && plan(&mut self.random, &self.log) {
            self.shortcuts.direct_choices = false;
        }
        let value = string(self);
        self.shortcuts.direct_choices = was_direct;
        value
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").finish_non_exhaustive()
    }
}
