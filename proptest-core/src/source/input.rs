//! What a case is to be made from, and how much of it is kept.

use forall_protocol::wire;

use crate::choice::Node;
use crate::generate::CaseSeed;

#[derive(Clone, Debug)]
pub(crate) struct Input {
    pub guide: Guide,
    /// For the choices that are left to chance.
    pub seed: CaseSeed,
}

wire! { struct Input { guide, seed } }

#[derive(Clone, Debug)]
pub(crate) enum Guide {
    None,
    /// These results in order, and then the simplest.
    Values(Vec<i128>),
    /// These results in order, and then random ones.
    Prefix(Vec<i128>),
    /// The nodes of a recording, followed as far as they fit. Its holes are filled at random.
    /// It needs [`Keep::Tree`].
    Tree(Vec<Node>),
    Bytes(Vec<u8>),
}

wire! { enum Guide { None, Values(values), Prefix(values), Tree(nodes), Bytes(bytes) } }

/// The log of results is always kept. A tree changes what a seed gives, and a trail does not.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Keep {
    Log,
    /// The forks on the way.
    Path(PathLimits),
    Tree,
}

wire! { enum Keep { Log, Path(reach), Tree } }

/// How far a trail goes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PathLimits {
    /// It is cut where the widths of its forks multiply to more. A domain whose every trail keeps to that
    /// has no more cases than that, preemptions aside.
    pub cases: u64,
    /// No schedule forks into more.
    pub preemptions: usize,
}

wire! { struct PathLimits { cases, preemptions } }

impl From<CaseSeed> for Input {
    fn from(seed: CaseSeed) -> Self {
        Self { guide: Guide::None, seed }
    }
}

impl From<Guide> for Input {
    fn from(guide: Guide) -> Self {
        Self { guide, seed: CaseSeed::FILLER }
    }
}
