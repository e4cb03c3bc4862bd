//! Where the choices of the running case come from. No other file tells the kinds of feed apart.

use super::bytes::Bytes;
use super::input::Guide;
use crate::choice::{Domain, TreeReplay};

/// The origin of the running case's choices. Each variant is made from the [`Guide`] of the same
/// meaning.
pub(super) enum Feed {
    Random,
    Values(Vec<i128>),
    Prefix(Vec<i128>),
    Tree(TreeReplay),
    Bytes(Bytes),
}

/// How a choice is made when the feed has no value for it.
#[derive(Clone, Copy)]
pub(super) enum Fallback {
    Simplest,
    Random,
}

impl Feed {
    pub fn new(guide: Guide) -> Self {
        match guide {
            Guide::None => Self::Random,
            Guide::Prefix(values) if values.is_empty() => Self::Random,
            Guide::Prefix(values) => Self::Prefix(values),
            Guide::Values(values) => Self::Values(values),
            Guide::Tree(nodes) => Self::Tree(TreeReplay::new(nodes)),
            Guide::Bytes(bytes) => Self::Bytes(Bytes::new(bytes)),
        }
    }

    #[inline(always)]
    pub fn is_random(&self) -> bool {
        matches!(self, Self::Random)
    }

    /// Whether this feed gives some fixed choices and then only the simplest, as an ordered
    /// enumeration needs.
    pub fn is_in_order(&self) -> bool {
        matches!(self, Self::Values(_))
    }

    /// Makes an ordered enumeration continue along `path`, which lists the case's choices from its
    /// first one.
    pub fn follow_path(&mut self, path: Vec<i128>) {
        *self = Self::Values(path);
    }

    /// Whether the feed consumes the choices of a refused element, so that another try reads the
    /// next element.
    pub fn skips_refused_elements(&self) -> bool {
        matches!(self, Self::Tree(_) | Self::Bytes(_))
    }

    /// The recording that is being replayed, or `None` for any other feed. Its spans must be opened
    /// and closed together with those of the running case.
    #[inline(always)]
    pub fn replay(&mut self) -> Option<&mut TreeReplay> {
        if let Self::Tree(replay) = self { Some(replay) } else { None }
    }

    /// Returns the value for the choice at `position` in the log, or `None` if the feed has none. A
    /// recording is not read here, but through [`replay`](Self::replay).
    pub fn next(&mut self, domain: &Domain, position: usize) -> Option<i128> {
        match self {
            Self::Values(values) => Some(domain.fit(*values.get(position)?)),
            Self::Prefix(values) => {
                let value = domain.fit(values[position]);
                if position + 1 == values.len() {
                    *self = Self::Random;
                }
                Some(value)
            }
            Self::Bytes(bytes) if !bytes.is_spent() => Some(bytes.choose(domain)),
            Self::Random | Self::Tree(_) | Self::Bytes(_) => None,
        }
    }

    /// The elements of the list that starts at `position` of a replayed log, where its length is
    /// followed by its elements. Returns `None` if this feed is not [`Self::Values`], the length is
    /// not in `lengths`, or an element is missing or not a valid value of `domain`.
    pub fn list(&self, position: usize, lengths: &Domain, domain: &Domain) -> Option<&[i128]> {
        let Self::Values(values) = self else { return None };
        let (&len, later) = values.get(position..)?.split_first()?;
        let elements = later.get(..len as usize).filter(|_| lengths.contains(len))?;
        elements.iter().all(|&value| domain.fit(value) == value).then_some(elements)
    }

    /// Whether the feed has run out at `position`, so that a recursive value which starts there
    /// must end. `is_deep` is true if that value is already deeply nested. Returns `None` for a
    /// random feed, where fuel decides.
    #[inline(always)]
    pub fn is_spent(&self, position: usize, is_deep: bool) -> Option<bool> {
        match self {
            Self::Random => None,
            Self::Values(values) | Self::Prefix(values) => Some(position >= values.len()),
            Self::Tree(replay) => Some(replay.is_spent()),
            Self::Bytes(bytes) => Some(bytes.is_spent() || is_deep),
        }
    }

    /// Returns the fallback for another try after a refused value, or `None` if the feed dictated
    /// that value and would only repeat it. `supplied` is the number of values that a replayed
    /// recording had supplied before the try.
    pub fn fallback_for_retry(&self, supplied: usize) -> Option<Fallback> {
        match self {
            Self::Random => Some(Fallback::Random),
            Self::Bytes(bytes) if bytes.is_spent() => Some(Fallback::Random),
            Self::Bytes(_) => Some(Fallback::Simplest),
            Self::Tree(replay) => (replay.supplied == supplied).then_some(Fallback::Random),
            Self::Values(_) | Self::Prefix(_) => None,
        }
    }
}
