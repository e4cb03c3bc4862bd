//! The choices by which a step of a state machine refers to a value that an earlier step produced.
//!
//! In a recording, the producing step and each step that uses the value hold the same number, a
//! *tag*. The link therefore survives when the shrinker deletes other steps. The log is never
//! edited, so it holds only the value's index among those available, which an enumeration can go
//! through.

use std::collections::HashSet;

use super::Source;
use super::capture::Capture;
use crate::choice::{Domain, Kind, Log, Node};
use crate::generate::Random;

const TAGS: Domain = Domain::up_to(Kind::Unsigned, u32::MAX as usize);

/// The tags of the values that a step may choose among, oldest first.
pub(crate) trait TagList {
    fn len(&self) -> usize;
    fn tag(&self, place: usize) -> usize;
    /// The position of `tag` in the list, or `None` if it is not there.
    fn place_of(&self, tag: usize) -> Option<usize>;
}

impl Source {
    /// Returns the tag for a newly produced value: the replayed one if it is not among `used`, or
    /// else a fresh one.
    pub(crate) fn new_tag(&mut self, used: &HashSet<usize>) -> usize {
        let mut tags = self.replayed_tag().into_iter().chain(used.len()..);
        let tag = tags.find(|tag| !used.contains(tag)).expect("finitely many tags are used");
        if let Capture::Tree(recorder) = &mut self.capture {
            recorder.push(Node::new(TAGS, tag as i128));
        }
        tag
    }

    /// Chooses one of `tags`, and returns its position. Returns `None` if there are none, or
    /// if the replayed recording names a tag whose producing step has been deleted.
    pub(crate) fn known_tag(&mut self, tags: &dyn TagList) -> Option<usize> {
        let replayed = self.replayed_tag();
        let last = tags.len().checked_sub(1)?;
        let places = Domain::up_to(Kind::Unsigned, last);
        let distribution = |random: &mut Random, _: &Log| match random.below(3) {
            0 => last as i128,
            _ => random.below(last + 1) as i128,
        };
        let place = match replayed {
            Some(tag) => tags.place_of(tag)?,
            None => self.next_value(&places, &distribution) as usize,
        };
        match &mut self.capture {
            Capture::Tree(recorder) => recorder.push(Node::new(TAGS, tags.tag(place) as i128)),
            _ => self.add_fork(self.log.len, &places),
        }
        self.push(place as i128);
        Some(place)
    }

    /// Reads the next tag of the replayed recording, or returns `None` if there is none.
    fn replayed_tag(&mut self) -> Option<usize> {
        Some(self.feed.replay()?.choose(&TAGS)? as usize)
    }
}
