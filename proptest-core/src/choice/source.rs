//! The one place where choices are made, whatever feeds them.

use std::{fmt, mem};

use super::bytes::Bytes;
use super::log::{Log, STRETCH};
use super::nesting::Nesting;
use super::random::{CaseSeed, Literal, Random};
use super::recorder::Recorder;
use super::retry::Filters;
use super::script::Script;
use super::walk::{Walk, Walker};
use super::{Domain, Node, Recording};

/// What the choices of a case are to be.
#[derive(Clone, Debug)]
pub(crate) enum Input {
    Random(CaseSeed),
    /// These results in order, and then the simplest.
    Values(Vec<i128>),
    /// The nodes of a recording, followed as far as they fit.
    Script(Vec<Node>),
    /// A script whose holes are filled at random.
    Varied(Vec<Node>, CaseSeed),
    Walk(Walk),
    Bytes(Vec<u8>),
}

pub(super) enum Feed {
    Random,
    Values(Vec<i128>),
    Script(Script),
    Bytes(Bytes),
}

/// The choices behind a case. A strategy builds its value from them with [`draw`](Self::draw).
///
/// The runner fills them at random, and shrinks a failure by editing them and generating again.
/// That is why no strategy needs shrinking code.
pub struct Source {
    pub(super) feed: Feed,
    /// Whether choices are random, and nothing but the log follows them: the hot path.
    pub(super) plain: bool,
    /// Whether what a script lacks is filled at random, because the simplest was refused.
    pub(super) improvising: bool,
    /// After how many choices that is so anyway, since a loop may not end on the simplest.
    pub(super) patience: usize,
    pub(super) random: Random,
    pub(super) log: Log,
    pub(super) recorder: Option<Recorder>,
    pub(super) walker: Option<Walker>,
    pub(super) nesting: Nesting,
    pub(super) filters: Filters,
}

/// The choices of one value, while it is drawn.
pub(crate) struct Group {
    label: &'static str,
    start: usize,
    /// The script that waits while its hole is filled.
    suspended: Option<Box<Feed>>,
}

/// A moment that [`Source::rewind`] can return to.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub choices: usize,
    nodes: usize,
    weight: usize,
    pub supplied: usize,
}

impl Source {
    /// `literals` are values that random choices sometimes take.
    pub(crate) fn new(literals: &'static [Literal]) -> Self {
        Self {
            feed: Feed::Random,
            plain: true,
            improvising: false,
            patience: STRETCH,
            random: Random::new(literals),
            log: Log::default(),
            recorder: None,
            walker: None,
            nesting: Nesting::default(),
            filters: Filters::default(),
        }
    }

    /// Starts a random case that keeps only its log.
    #[inline]
    pub(crate) fn start(&mut self, seed: CaseSeed) {
        if !self.plain {
            self.feed = Feed::Random;
            self.recorder = None;
        }
        self.random.start(seed);
        self.plain = !self.random.echo.is_on;
        self.log.clear();
        self.nesting.reset();
    }

    /// Starts a case that keeps no more than it needs to follow `input`.
    pub(crate) fn start_from(&mut self, input: Input) {
        match input {
            Input::Random(seed) => self.start(seed),
            Input::Walk(walk) => self.start_walk(walk),
            Input::Bytes(_) => self.follow(input),
            _ => self.start_recording(input),
        }
    }

    /// Starts a case that is recorded in full.
    pub(crate) fn start_recording(&mut self, input: Input) {
        self.follow(input);
        self.recorder = Some(Recorder::default());
    }

    fn follow(&mut self, input: Input) {
        let len = match &input {
            Input::Random(_) => 0,
            Input::Bytes(bytes) => bytes.len(),
            Input::Values(values) | Input::Walk(Walk { path: values, .. }) => values.len(),
            Input::Script(nodes) | Input::Varied(nodes, _) => nodes.len(),
        };
        self.patience = self.patience.max(len + STRETCH);
        let (seed, feed) = match input {
            Input::Random(seed) => (seed, Feed::Random),
            Input::Walk(walk) => (CaseSeed::FILLER, Feed::Values(walk.path)),
            Input::Values(values) => (CaseSeed::FILLER, Feed::Values(values)),
            Input::Script(nodes) => (CaseSeed::FILLER, Feed::Script(Script::new(nodes))),
            Input::Bytes(bytes) => (CaseSeed::FILLER, Feed::Bytes(Bytes::new(bytes))),
            Input::Varied(nodes, seed) => (seed, Feed::Script(Script::new(nodes))),
        };
        self.start(seed);
        self.feed = feed;
        self.plain = false;
        self.improvising = false;
    }

    /// Ends a case that was begun with [`start_recording`](Self::start_recording).
    pub(crate) fn finish(&mut self) -> Recording {
        self.feed = Feed::Random;
        self.recorder.take().unwrap_or_default().finish()
    }

    /// The results of the case's choices so far.
    pub(crate) fn values(&self) -> &[i128] {
        self.log.values()
    }

    /// The case so far, if it is being recorded. Spans that are still open are not yet right.
    pub(crate) fn recording(&self) -> Option<&Recording> {
        self.recorder.as_ref().map(|recorder| &recorder.recording)
    }

    /// Makes one choice.
    #[inline(always)]
    pub(crate) fn choose(&mut self, domain: &Domain) -> i128 {
        let value = if self.plain {
            self.random.choose(domain, &self.log)
        } else {
            self.choose_recorded(domain, &|random, log| random.choose(domain, log))
        };
        self.push(value);
        value
    }

    /// Makes one choice, with a distribution of its own for when it is random.
    pub(crate) fn choose_by(
        &mut self,
        domain: &Domain,
        roll: impl Fn(&mut Random) -> i128,
    ) -> i128 {
        let value = self.choose_recorded(domain, &|random, _| roll(random));
        self.push(value);
        value
    }

    pub(super) fn choose_recorded(&mut self, domain: &Domain, roll: &Roll<'_>) -> i128 {
        let scripted = match &mut self.feed {
            Feed::Script(script) => script.choose(domain),
            _ => None,
        };
        let value = match scripted {
            Some(value) => value,
            None => self.unscripted(domain, roll),
        };
        if let Some(recorder) = &mut self.recorder {
            recorder.push(Node::new(*domain, value));
        } else if self.walker.is_some() {
            self.fork(self.log.len, domain);
        }
        value
    }

    fn unscripted(&mut self, domain: &Domain, roll: &Roll<'_>) -> i128 {
        let (at, is_patient) = (self.log.len, self.log.len < self.patience);
        if let Feed::Bytes(bytes) = &mut self.feed
            && !bytes.is_spent()
        {
            return bytes.choose(domain);
        }
        match &self.feed {
            Feed::Values(values) if at < values.len() => domain.fit(values[at]),
            Feed::Values(_) if is_patient => domain.simplest(),
            Feed::Script(_) | Feed::Bytes(_) if !self.improvising && is_patient => {
                domain.simplest()
            }
            _ => match self.random.planned(domain) {
                Some(value) => value,
                None => roll(&mut self.random, &self.log),
            },
        }
    }

    /// Makes the choice that opens a pick or a sequence.
    #[inline(always)]
    pub(super) fn open(&mut self, domain: &Domain, roll: impl Fn(&mut Random) -> i128) -> usize {
        let value = if self.plain {
            roll(&mut self.random)
        } else {
            self.open_recorded(domain, &|random, _| roll(random))
        };
        self.push(value);
        value as usize
    }

    fn open_recorded(&mut self, domain: &Domain, roll: &Roll<'_>) -> i128 {
        let scripted = match &mut self.feed {
            Feed::Script(script) => script.open(domain),
            _ => None,
        };
        let value = scripted.unwrap_or_else(|| self.unscripted(domain, roll));
        if let Some(recorder) = &mut self.recorder {
            recorder.open(Node::new(*domain, value));
        } else if self.walker.is_some() {
            self.fork(self.log.len, domain);
        }
        value
    }

    /// Opens a span whose choice is already settled.
    pub(super) fn open_as(&mut self, node: Node) {
        if let Feed::Script(script) = &mut self.feed {
            script.open_empty();
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.open(node);
        }
        self.push(node.value);
    }

    #[inline(always)]
    pub(super) fn close(&mut self) {
        if let Some(recorder) = &mut self.recorder {
            recorder.close();
            if let Feed::Script(script) = &mut self.feed {
                script.close();
            }
        }
    }

    /// Whether [`open_group`](Self::open_group) and its twin may be left out.
    #[inline(always)]
    pub(crate) fn is_plain(&self) -> bool {
        self.plain
    }

    /// If not, a group serves only to echo a value of several choices.
    #[inline(always)]
    pub(crate) fn is_recording(&self) -> bool {
        self.recorder.is_some()
    }

    /// Starts the choices of one value of the type named `label`.
    pub(crate) fn open_group(&mut self, label: &'static str) -> Group {
        let is_hole =
            if let Feed::Script(script) = &mut self.feed { script.skip_hole() } else { false };
        let suspended = is_hole.then(|| Box::new(mem::replace(&mut self.feed, Feed::Random)));
        match &mut self.feed {
            Feed::Script(script) => drop(script.open(&Domain::GROUP)),
            Feed::Random if self.random.echo.is_on => self.random.plan_echo(label, &self.log),
            _ => {}
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.open(Node::GROUP);
        }
        Group { label, start: self.log.len, suspended }
    }

    pub(crate) fn close_group(&mut self, Group { label, start, suspended }: Group) {
        if self.random.echo.is_on {
            self.random.echo.remember(label, start..self.log.len);
        }
        self.close();
        if let Some(feed) = suspended {
            self.feed = *feed;
        }
    }

    /// Runs `string`, which draws a sequence of characters, and may steer it to spell a phrase.
    #[inline]
    pub(crate) fn text<T>(&mut self, string: impl FnOnce(&mut Self) -> T) -> T {
        let plain = self.plain;
        if matches!(self.feed, Feed::Random) && self.random.plan_phrase() {
            self.plain = false;
        }
        let value = string(self);
        self.plain = plain;
        value
    }

    #[inline(always)]
    pub(super) fn mark(&self) -> Mark {
        let mut mark = Mark { choices: self.log.len, nodes: 0, weight: 0, supplied: 0 };
        if let Some(Recorder { recording, .. }) = &self.recorder {
            (mark.nodes, mark.weight) = (recording.nodes.len(), recording.weight);
            if let Feed::Script(script) = &self.feed {
                mark.supplied = script.supplied;
            }
        }
        mark
    }

    /// Forgets the choices since `mark`, so that only results are recorded, never failed tries.
    pub(super) fn rewind(&mut self, mark: &Mark) {
        self.log.len = mark.choices;
        if !self.plain {
            self.random.forget_after(mark.choices);
        }
        if let Some(Recorder { recording, .. }) = &mut self.recorder {
            recording.nodes.truncate(mark.nodes);
            recording.weight = mark.weight;
        }
    }
}

/// Gives the value of a choice when it is random.
type Roll<'a> = dyn Fn(&mut Random, &Log) -> i128 + 'a;

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").finish_non_exhaustive()
    }
}
