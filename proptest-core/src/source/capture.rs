//! What a source keeps of the running case besides its log, and how the path of an enumeration ends.

use std::mem;

use super::feed::Feed;
use super::path::PathRecorder;
use super::{ChoicePath, Keep, Obstacle, PathEnd, Source};
use crate::choice::{Domain, Recorder};

/// What is being kept of the running case, besides the log of results that every case has.
// With a tag of its own, the hot path tests the variant in one instruction.
#[repr(u8)]
pub(super) enum Capture {
    /// Nothing but the log.
    Log,
    /// A recording, which can be shrunk and saved.
    Tree(Recorder),
    /// The domain of each choice, from which an enumeration finds its next case.
    Path(PathRecorder),
    /// A path that is complete, perhaps before its case is. Any further choices are random.
    EndedPath(ChoicePath),
}

impl Capture {
    /// Starts to keep what `keep` asks for, in a case of about `choices` choices. `is_random` is true if
    /// nothing guides the case.
    pub fn new(keep: Keep, choices: usize, is_random: bool) -> Self {
        match keep {
            Keep::Log => Self::Log,
            Keep::Tree => Self::Tree(Recorder::with_capacity(choices)),
            Keep::Path(limits) => {
                Self::Path(PathRecorder { forks: Vec::new(), limits, may_prune: !is_random })
            }
        }
    }
}

impl Source {
    /// Whether the running case keeps a recording.
    #[inline(always)]
    pub(crate) fn is_recording(&self) -> bool {
        matches!(self.capture, Capture::Tree(_))
    }

    /// Whether the running case keeps a path that has not ended.
    #[inline(always)]
    pub(super) fn is_on_path(&self) -> bool {
        matches!(self.capture, Capture::Path(_))
    }

    /// If a path is kept, adds to it the choice at `position` in the log. A choice that would make the
    /// enumeration too large cuts the path.
    #[inline(always)]
    pub(super) fn add_fork(&mut self, position: usize, domain: &Domain) {
        if let Capture::Path(path) = &mut self.capture
            && let Err(obstacle) = path.add_fork(position, domain)
        {
            self.cut(obstacle);
        }
    }

    /// If a path is kept, ends it with the verdict that the property's cases cannot be enumerated.
    pub(crate) fn cut(&mut self, obstacle: Obstacle) {
        self.end_path(PathEnd::Cut(obstacle));
    }

    /// Ends the path at a refused value, unless the case is wholly random. Returns true if the path has
    /// ended in this way, now or earlier. The case still gets its remaining values, since the user's code
    /// may have begun and must not be unwound.
    pub(super) fn prune(&mut self) -> bool {
        if matches!(&self.capture, Capture::Path(path) if path.may_prune) {
            self.end_path(PathEnd::Pruned);
        }
        self.path_end() == PathEnd::Pruned
    }

    /// How the path of the running case has ended. It is [`PathEnd::Leaf`] if it has not, or none is kept.
    pub(crate) fn path_end(&self) -> PathEnd {
        if let Capture::EndedPath(path) = &self.capture { path.end } else { PathEnd::Leaf }
    }

    /// If a path is kept and has not ended, ends it here and makes the rest of the case random.
    pub(super) fn end_path(&mut self, end: PathEnd) {
        if let Capture::Path(path) = &mut self.capture {
            let forks = mem::take(&mut path.forks);
            self.capture = Capture::EndedPath(ChoicePath::new(forks, self.log.values(), end));
            self.feed = Feed::Random;
        }
    }
}
