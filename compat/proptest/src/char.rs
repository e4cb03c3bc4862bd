//! Strategies for `char`.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use proptest_core::ext::Chooser;
use proptest_core::{Reject, Source};
use rand::{Rng, RngExt};

use crate::strategy::Leaf;
use crate::test_runner::{RngAlgorithm, TestRng};

type CharRange = RangeInclusive<char>;

pub type CharValueTree = Leaf<char>;

/// Characters to pass to `CharStrategy::new` as `special`. The other strategies of this module do
/// not use this list, because the engine already favours such characters.
pub const DEFAULT_SPECIAL_CHARS: &[char] =
    &['\0', '\t', '\n', '\r', '"', '\'', '/', '\\', '\u{FEFF}', '\u{FFFD}'];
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
        let favourites =
            special.iter().map(|&character| character..=character).chain(preferred.iter().cloned());
        let shared = favourites.flat_map(|favourite| {
            let (first, last) = favourite.into_inner();
            ranges.iter().map(move |range| first.max(*range.start())..=last.min(*range.end()))
        });
        let shared = Vec::from_iter(shared.filter(|range| !range.is_empty()));
        // Repeat `ranges`, so that they are picked at least as often as the favourites.
        let copies = shared.len().div_ceil(ranges.len().max(1)).max(1);
        Self(Ranges([vec![&*ranges; copies].concat(), shared].concat().into()))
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

delegate_strategy!(['a] CharStrategy<'a> => char, |chars| &chars.0);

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
