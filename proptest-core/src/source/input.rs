//! What the engine tells a source at the start of a case: where its choices come from, and what to keep.

use forall_protocol::wire;

use crate::choice::Node;
use crate::generate::CaseSeed;

/// Everything that determines the choices of one case.
#[derive(Clone, Debug)]
pub(crate) struct Input {
    pub guide: Guide,
    /// The seed for the choices that the guide leaves to chance.
    pub seed: CaseSeed,
}

wire! { struct Input { guide, seed } }

/// The choices that a case is told to make.
#[derive(Clone, Debug)]
pub(crate) enum Guide {
    /// All choices are random.
    None,
    /// The first choices take these values, and all later ones take their simplest value.
    Values(Vec<i128>),
    /// The first choices take these values, and all later ones are random.
    Prefix(Vec<i128>),
    /// The choices follow the nodes of a recording as far as they fit, and its holes are filled at random.
    /// The case must use [`Keep::Tree`].
    Tree(Vec<Node>),
    /// The choices are decoded from the input of a byte-level fuzzer such as libFuzzer.
    Bytes(Vec<u8>),
}

wire! { enum Guide { None, Values(values), Prefix(values), Tree(nodes), Bytes(bytes) } }

impl Guide {
    /// An upper bound on the number of choices that this guide holds.
    pub(super) fn max_choices(&self) -> usize {
        match self {
            Self::None => 0,
            Self::Values(values) | Self::Prefix(values) => values.len(),
            Self::Tree(nodes) => nodes.len(),
            Self::Bytes(bytes) => bytes.len(),
        }
    }
}

/// What a source is to keep of a case. The log of results is always kept.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Keep {
    /// Only the log, which is the fastest.
    Log,
    /// Also the path, for an enumeration. A seed gives the same values as with `Log`.
    Path(PathLimits),
    /// Also a recording, for shrinking or saving. A seed may give other values than with `Log`, since
    /// lists are then drawn element by element.
    Tree,
}

wire! { enum Keep { Log, Path(limits), Tree } }

/// The limits on the size of an enumeration.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PathLimits {
    /// A path is cut when the sizes of its choices' domains multiply to more than this. If no path is cut,
    /// the property has at most this many cases, not counting the variants that preemptions add.
    pub cases: u64,
    /// The most preemptions that an enumerated schedule may have.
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
