//! Strategies for `char`.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use proptest_core::ext::Chooser;
use proptest_core::{Reject, Source};
use rand::{Rng, RngExt};

use crate::strategy::{Leaf, NewTree, Strategy};
use crate::test_runner::{Reason, RngAlgorithm, TestRng, TestRunner};

type CharRange = RangeInclusive<char>;

pub type CharValueTree = Leaf<char>;

/// Characters that often reveal bugs, which [`any`] and arbitrary strings favour.
pub const DEFAULT_SPECIAL_CHARS: &[char] = &[
    '\0', '\t', '\n', '\r', '"', '\'', '/', '\\', '\u{FEFF}', '\u{FFFD}', '\x0B', '\x1B', '$', '%',
    '&', '*', '.', ':', '<', '=', '?', '`', '{', '\x7F', '¥', 'Ⱥ', 'Ѩ', '\u{202E}', '🕴',
];
/// The number of `DEFAULT_SPECIAL_CHARS` that come before the preferred ranges in a strategy's list of
/// ranges. Saved cases hold indices into that list, so the others come at its end.
const LEADING_SPECIAL_CHARS: usize = 10;
pub const DEFAULT_PREFERRED_RANGES: &[CharRange] = &[' '..='~', '\0'..='ÿ'];

#[derive(Clone, Debug)]
#[must_use = "strategies do nothing unless used"]
pub struct CharStrategy<'a>(Ranges<'a>);

/// A forall strategy that picks one of the ranges, with equal odds, and then a character in it.
#[derive(Clone, Debug)]
struct Ranges<'a>(Cow<'a, [CharRange]>);

impl<'a> CharStrategy<'a> {
    /// Creates a strategy for the characters of `ranges`. Characters that are also in `special` or
    /// `preferred` are generated more often.
    pub fn new(
        special: Cow<'a, [char]>,
        preferred: Cow<'a, [CharRange]>,
        ranges: Cow<'a, [CharRange]>,
    ) -> Self {
        let leading =
            if *special == *DEFAULT_SPECIAL_CHARS { LEADING_SPECIAL_CHARS } else { special.len() };
        let special = Vec::from_iter(special.iter().map(|&character| character..=character));
        let within_ranges = |favourites: &[CharRange]| {
            let shared = favourites.iter().flat_map(|favourite| {
                let (&first, &last) = (favourite.start(), favourite.end());
                ranges.iter().map(move |range| first.max(*range.start())..=last.min(*range.end()))
            });
            Vec::from_iter(shared.filter(|range| !range.is_empty()))
        };
        let shared = within_ranges(&[&special[..leading], &preferred].concat());
        let trailing = within_ranges(&special[leading..]);
        // Repeat `ranges`, so that they are picked at least as often as the favourites.
        let copies = shared.len().div_ceil(ranges.len().max(1)).max(1);
        Self(Ranges([vec![&*ranges; copies].concat(), shared, trailing].concat().into()))
    }

    pub fn new_borrowed(
        special: &'a [char],
        preferred: &'a [CharRange],
        ranges: &'a [CharRange],
    ) -> Self {
        Self::new(special.into(), preferred.into(), ranges.into())
    }
}

pub fn any() -> CharStrategy<'static> {
    const ALL: &[CharRange] = &[char::MIN..=char::MAX];
    ranges(ALL.into())
}

pub fn range(start: char, end: char) -> CharStrategy<'static> {
    ranges(vec![start..=end].into())
}

pub fn ranges(ranges: Cow<'_, [CharRange]>) -> CharStrategy<'_> {
    CharStrategy(Ranges(ranges))
}

impl proptest_core::Strategy for Ranges<'_> {
    type Value = char;

    fn generate(&self, source: &mut Source) -> Result<char, Reject> {
        let at = if self.0.len() == 1 { 0 } else { source.draw(&(0..self.0.len()))? };
        self.0[at].generate(source)
    }
}

impl Strategy for CharStrategy<'_> {
    type Tree = CharValueTree;
    type Value = char;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        if let [only] = &*self.0 .0 {
            runner.supply().suggest(|below| {
                let special = DEFAULT_SPECIAL_CHARS.get(below(4 * DEFAULT_SPECIAL_CHARS.len()));
                Vec::from_iter(special.filter(|c| only.contains(c)).map(|&c| c as i128))
            });
        }
        Ok(Leaf(runner.draw(&self.0)?))
    }

    fn __trees(
        &self,
        size: RangeInclusive<usize>,
        runner: &mut TestRunner,
    ) -> Result<Vec<Self::Tree>, Reason> {
        Ok(Leaf::wrap_all(runner.draw(&proptest_core::collection::vec(&self.0, size))?))
    }
}

pub fn select_char(
    rnd: &mut impl Rng,
    special: &[char],
    preferred: &[CharRange],
    ranges: &[CharRange],
) -> char {
    let mut rng = TestRng::from_seed(RngAlgorithm::default(), &rnd.random::<[u8; 8]>());
    rng.draw(&CharStrategy::new_borrowed(special, preferred, ranges).0)
        .expect("no range has a character")
}
