//! Where the choices of the running case come from. No other file tells the kinds apart.

use super::bytes::Bytes;
use super::input::Guide;
use crate::choice::{Domain, Script};

pub(super) enum Feed {
    Random,
    Values(Vec<i128>),
    Prefix(Vec<i128>),
    Script(Script),
    Bytes(Bytes),
}

/// What becomes of a choice for which the feed has nothing.
#[derive(Clone, Copy)]
pub(super) enum Fallback {
    Simplest,
    Random,
}

impl Feed {
    /// Also says how many choices the guide holds, at most.
    pub fn new(guide: Guide) -> (usize, Self) {
        match guide {
            Guide::None => (0, Self::Random),
            Guide::Prefix(values) if values.is_empty() => (0, Self::Random),
            Guide::Prefix(values) => (values.len(), Self::Prefix(values)),
            Guide::Values(values) => (values.len(), Self::Values(values)),
            Guide::Tree(nodes) => (nodes.len(), Self::Script(Script::new(nodes))),
            Guide::Bytes(bytes) => (bytes.len(), Self::Bytes(Bytes::new(bytes))),
        }
    }

    #[inline(always)]
    pub fn is_random(&self) -> bool {
        matches!(self, Self::Random)
    }

    /// Whether it gives the simplest case that begins as it says, as an enumeration in order needs.
    pub fn is_in_order(&self) -> bool {
        matches!(self, Self::Values(_))
    }

    /// Has a walk in order take `path` instead.
    pub fn reroute(&mut self, path: Vec<i128>) {
        *self = Self::Values(path);
    }

    /// Whether a refused element is used up, so that the next try takes the one after it.
    pub fn moves_on(&self) -> bool {
        matches!(self, Self::Script(_) | Self::Bytes(_))
    }

    /// Only a script has spans, which must open and close with those of the case.
    #[inline(always)]
    pub fn script(&mut self) -> Option<&mut Script> {
        if let Self::Script(script) = self { Some(script) } else { None }
    }

    /// The choice at `position` of the log, unless a script has it.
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
            Self::Random | Self::Script(_) | Self::Bytes(_) => None,
        }
    }

    /// Whether a recursive value that starts at `position` must end, unless fuel is to decide that.
    #[inline(always)]
    pub fn is_spent(&self, position: usize, is_deep: bool) -> Option<bool> {
        match self {
            Self::Random => None,
            Self::Values(values) | Self::Prefix(values) => Some(position >= values.len()),
            Self::Script(script) => Some(script.is_spent()),
            Self::Bytes(bytes) => Some(bytes.is_spent() || is_deep),
        }
    }

    /// How a second try can differ from one that began when a script had `supplied` so many values.
    /// Choices that were dictated cannot.
    pub fn retry(&self, supplied: usize) -> Option<Fallback> {
        match self {
            Self::Random => Some(Fallback::Random),
            Self::Bytes(bytes) if bytes.is_spent() => Some(Fallback::Random),
            Self::Bytes(_) => Some(Fallback::Simplest),
            Self::Script(script) => (script.supplied == supplied).then_some(Fallback::Random),
            Self::Values(_) | Self::Prefix(_) => None,
        }
    }
}
