//! Opens and closes the spans that give a recording its tree shape, and rewinds choices that led nowhere.

use std::mem;

use super::capture::Capture;
use super::feed::Feed;
use super::{Distribution, Source};
use crate::choice::{Domain, Node};
use crate::generate::Random;

/// The span of one value while it is being drawn. It must be passed to [`Source::close_group`].
pub(crate) struct Group {
    type_name: &'static str,
    /// The position in the log of the value's first choice.
    start: usize,
    /// Whether choices went straight from the generator to the log before this value.
    was_direct: bool,
    /// If the replayed recording has a hole here, its feed, set aside while the value is drawn at random.
    suspended: Option<Box<Feed>>,
}

/// A point in the running case to which [`Source::rewind`] can return.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint {
    /// The length of the log.
    pub choices: usize,
    /// The number of nodes in the recording, if one is kept.
    nodes: usize,
    /// The weight of the recording, if one is kept.
    weight: usize,
    /// The number of values that the replayed recording had supplied, if there is one.
    pub supplied: usize,
}

impl Source {
    /// Opens the span of an alternative or a sequence, and returns its index or its length. When that
    /// choice is random, it comes from `distribution`.
    #[inline(always)]
    pub(super) fn open(
        &mut self,
        domain: &Domain,
        distribution: impl Fn(&mut Random) -> i128,
    ) -> usize {
        let value = if self.shortcuts.direct_choices {
            distribution(&mut self.random)
        } else {
            self.open_in_full(domain, &|random, _| distribution(random))
        };
        self.push(value);
        value as usize
    }

    /// The part of [`open`](Self::open) that consults the feed and updates the capture.
    fn open_in_full(&mut self, domain: &Domain, distribution: &Distribution<'_>) -> i128 {
        let replayed = self.feed.replay().and_then(|replay| replay.open(domain));
        let value = replayed.unwrap_or_else(|| self.next_value(domain, distribution));
        match &mut self.capture {
            Capture::Tree(recorder) => recorder.open(Node::new(*domain, value)),
            _ => self.add_fork(self.log.len, domain),
        }
        value
    }

    /// Opens a span whose choice is the value of `node`, without consulting the feed.
    pub(super) fn open_as(&mut self, node: Node) {
        if let Some(replay) = self.feed.replay() {
            replay.open_empty();
        }
        if let Capture::Tree(recorder) = &mut self.capture {
            recorder.open(node);
        }
        self.push(node.value);
    }

    /// Closes the innermost open span.
    #[inline(always)]
    pub(super) fn close(&mut self) {
        if let Capture::Tree(recorder) = &mut self.capture {
            recorder.close();
            if let Some(replay) = self.feed.replay() {
                replay.close();
            }
        }
    }

    /// Whether a draw may skip [`open_group`](Self::open_group) and [`close_group`](Self::close_group),
    /// because nothing in this case needs to know where values begin and end.
    #[inline(always)]
    pub(crate) fn is_flat(&self) -> bool {
        self.shortcuts.no_groups
    }

    /// Opens the span for the choices of one value. A random value may become a copy of an earlier one
    /// with the same `type_name`.
    pub(crate) fn open_group(&mut self, type_name: &'static str) -> Group {
        let mut suspended = None;
        if let Some(replay) = self.feed.replay() {
            if replay.skip_hole() {
                suspended = Some(Box::new(mem::replace(&mut self.feed, Feed::Random)));
            } else {
                replay.open(&Domain::GROUP);
            }
        }
        let was_direct = self.shortcuts.direct_choices;
        if self.random.earlier_values.is_copying
            && self.feed.is_random()
            && self.random.plan_copy(type_name, &self.log)
        {
            self.shortcuts.direct_choices = false;
        }
        if let Capture::Tree(recorder) = &mut self.capture {
            recorder.open(Node::GROUP);
        }
        Group { type_name, start: self.log.len, was_direct, suspended }
    }

    /// Closes the span of a value that has been drawn.
    pub(crate) fn close_group(&mut self, Group { type_name, start, was_direct, suspended }: Group) {
        self.shortcuts.direct_choices |= was_direct && !self.random.has_plan();
        if self.random.earlier_values.is_copying {
            self.random.earlier_values.remember(type_name, start..self.log.len);
        }
        self.close();
        if let Some(feed) = suspended {
            self.feed = *feed;
        }
    }

    /// Runs `draw` inside a group called `name`, unless this source keeps no groups.
    #[cfg(any(feature = "abnf", feature = "serde"))]
    pub(crate) fn in_group<T>(
        &mut self,
        name: &'static str,
        draw: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if self.is_flat() {
            return draw(self);
        }
        let group = self.open_group(name);
        let value = draw(self);
        self.close_group(group);
        value
    }

    /// Returns the present point of the case, so that the choices after it can be rewound.
    #[inline(always)]
    pub(super) fn checkpoint(&mut self) -> Checkpoint {
        let mut checkpoint = Checkpoint { choices: self.log.len, nodes: 0, weight: 0, supplied: 0 };
        if let Capture::Tree(recorder) = &self.capture {
            checkpoint.nodes = recorder.recording.nodes.len();
            checkpoint.weight = recorder.recording.weight;
            if let Some(replay) = self.feed.replay() {
                checkpoint.supplied = replay.supplied;
            }
        }
        checkpoint
    }

    /// Forgets the choices made since `checkpoint`, so that failed tries are never recorded.
    pub(super) fn rewind(&mut self, checkpoint: &Checkpoint) {
        self.log.len = checkpoint.choices;
        if !(self.shortcuts.direct_choices && self.shortcuts.no_groups) {
            self.random.forget_after(checkpoint.choices);
        }
        if let Capture::Tree(recorder) = &mut self.capture {
            recorder.recording.nodes.truncate(checkpoint.nodes);
            recorder.recording.weight = checkpoint.weight;
        }
    }
}
