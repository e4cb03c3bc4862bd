//! The choices by which a step names a value that an earlier one gave.
//!
//! A tree holds a *tag* with the giver and with each user, so the link outlives the deletion of other steps.
//! A log is never edited, and holds only the place among the values at hand, which can be enumerated.

use super::Source;
use crate::choice::{Domain, Kind, Log, Node};
use crate::generate::Random;

const TAGS: Domain = Domain::up_to(Kind::Unsigned, u32::MAX as usize);

impl Source {
    /// One that is not among those `used`.
    pub(crate) fn new_tag(&mut self, used: &[usize]) -> usize {
        let mut tags = self.scripted_tag().into_iter().chain(used.len()..);
        let tag = tags.find(|tag| !used.contains(tag)).expect("only so many are used");
        self.recorder.iter_mut().for_each(|it| it.push(Node::new(TAGS, tag as i128)));
        tag
    }

    /// One of `tags`, unless a script names another.
    pub(crate) fn known_tag(&mut self, tags: &[usize]) -> Option<usize> {
        let scripted = self.scripted_tag();
        let last = tags.len().checked_sub(1)?;
        let places = Domain::up_to(Kind::Unsigned, last);
        let roll = |random: &mut Random, _: &Log| match random.below(3) {
            0 => last as i128,
            _ => random.below(tags.len()) as i128,
        };
        let place = match scripted {
            Some(tag) => tags.iter().position(|&it| it == tag)?,
            None => self.unscripted(&places, &roll) as usize,
        };
        match &mut self.recorder {
            Some(recorder) => recorder.push(Node::new(TAGS, tags[place] as i128)),
            None => self.fork(self.log.len, &places),
        }
        self.push(place as i128);
        Some(tags[place])
    }

    fn scripted_tag(&mut self) -> Option<usize> {
        Some(self.feed.script()?.choose(&TAGS)? as usize)
    }
}
