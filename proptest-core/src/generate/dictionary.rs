//! Random values that are taken from the dictionary: the constants in the code under test.
//!
//! One case in four uses the dictionary for its values, however large the dictionary is. Those cases go
//! through the entries in order, so that a short run tries every constant of a small crate. On later
//! rounds an entry may be off by one, or surrounded by other elements.

use super::{CaseSeed, Random};
use crate::choice::{Domain, Kind, Lengths, hash_values};

/// One case in this many takes its values from the dictionary.
const VALUES_EVERY: u64 = 4;
/// One case in this many takes the length of its first collection from the dictionary, and no values.
const LENGTH_EVERY: u64 = 8;
/// The first this many values of a case go through the dictionary in order. Later values take a random
/// entry, and only a quarter of them do.
const IN_ORDER_VALUES: usize = 4;
/// The most entries that are examined in search of one that fits a choice.
const MAX_EXAMINED: usize = 64;
/// The largest constant that is used as the length of a collection.
const MAX_LENGTH: usize = 5000;

/// The constants in the source files of the crate under test, by type.
#[derive(Clone, Default)]
pub(crate) struct Dictionary {
    pub integers: Vec<i128>,
    pub floats: Vec<f64>,
    /// Characters, as code points.
    pub chars: Vec<i128>,
    /// Strings, as lists of code points.
    pub texts: Vec<Vec<i128>>,
    /// Strings and byte strings, as lists of bytes.
    pub bytes: Vec<Vec<i128>>,
}

impl Dictionary {
    /// The dictionary of a run that reads no sources.
    pub const EMPTY: &Self = &Self {
        integers: Vec::new(),
        floats: Vec::new(),
        chars: Vec::new(),
        texts: Vec::new(),
        bytes: Vec::new(),
    };

    /// This dictionary, followed by the entries of `other`.
    #[cfg(forall_fuzz = "3")]
    pub fn joined(mut self, other: &Self) -> Self {
        self.integers.extend(&other.integers);
        self.floats.extend(&other.floats);
        self.chars.extend(&other.chars);
        self.texts.extend_from_slice(&other.texts);
        self.bytes.extend_from_slice(&other.bytes);
        self
    }

    /// A short hash of all entries in their order, or `None` if there are none. A seed gives the same
    /// cases only with the same dictionary, so failure reports print this hash below the seed.
    pub fn fingerprint(&self) -> Option<u32> {
        let floats = Vec::from_iter(self.floats.iter().map(|float| i128::from(float.to_bits())));
        let scalars = [&self.integers, &floats, &self.chars];
        let lists = || scalars.into_iter().chain(&self.texts).chain(&self.bytes);
        if lists().all(Vec::is_empty) {
            return None;
        }
        let words = lists().flat_map(|list| list.iter().copied().chain([list.len() as i128]));
        Some(hash_values(&Vec::from_iter(words.chain([self.texts.len() as i128]))) as u32)
    }
}

/// Whether the running case uses the dictionary, and which entry it takes next.
#[derive(Default)]
pub(crate) struct DictionaryCursor {
    /// The dictionary, or `None` if the run has none.
    pub entries: Option<&'static Dictionary>,
    /// True if the running case takes values from the dictionary.
    pub gives_values: bool,
    /// True if the running case is yet to take a collection's length from the dictionary.
    pub(super) gives_length: bool,
    /// The number of earlier cases of the run that used the dictionary in the same way as this one.
    earlier_cases: usize,
    /// The number of values that the running case has taken from the dictionary.
    pub(super) taken: usize,
    /// True if the latest entry is past its first, exact use, so that it may be altered a little.
    may_vary: bool,
}

impl DictionaryCursor {
    /// Decides from its index whether a new case takes values, a length or nothing from the dictionary.
    #[inline(always)]
    pub(super) fn start(&mut self, seed: &CaseSeed) {
        if matches!(self.entries, Some(Dictionary { .. })) {
            self.gives_values = seed.index % VALUES_EVERY == 3;
            self.gives_length = seed.index % LENGTH_EVERY == 5;
            let period = if self.gives_values { VALUES_EVERY } else { LENGTH_EVERY };
            self.earlier_cases = (seed.index / period) as usize;
            self.taken = 0;
            self.may_vary = false;
        }
    }

    /// Stops using the dictionary for the rest of the case.
    pub(super) fn stop(&mut self) {
        self.gives_values = false;
        self.gives_length = false;
    }

    /// Makes the elements of a list take only occasional entries, so that the values after the list still
    /// go through the dictionary in order. Returns the value of `taken` to restore after the list.
    #[inline(always)]
    pub(super) fn enter_list(&mut self) -> usize {
        let taken = self.taken;
        self.taken = IN_ORDER_VALUES;
        taken
    }
}

impl Random {
    /// Takes the next entry of a dictionary list with `count` entries. `fit` is given indices in turn, and
    /// returns the entry if it suits the choice. Returns `None` if none of those does, or if this choice
    /// is by chance not to use the dictionary.
    fn take_entry<T>(
        &mut self,
        count: usize,
        fit: &mut dyn FnMut(usize) -> Option<T>,
    ) -> Option<T> {
        let DictionaryCursor { earlier_cases, taken, .. } = self.dictionary;
        let is_in_order = taken < IN_ORDER_VALUES;
        let is_later_round = earlier_cases >= count;
        if count == 0 || !is_in_order && self.below(4) > 0 || is_later_round && self.below(2) == 0 {
            return None;
        }
        let start = if is_in_order {
            earlier_cases + self.rng.derive(self.seed.run ^ taken as u64) as usize % count
        } else {
            self.below(count)
        };
        self.dictionary.taken += 1;
        self.dictionary.may_vary = is_later_round || !is_in_order;
        (start..start + count.min(MAX_EXAMINED)).find_map(|at| fit(at % count))
    }

    /// Returns a constant that lies in `domain`, or a neighbour of one. `None` leaves the choice to the style.
    ///
    /// The domain is passed by value, so that the optimiser can still treat the caller's as a constant.
    #[cold]
    pub(super) fn dictionary_value(&mut self, domain: Domain) -> Option<i128> {
        let Dictionary { integers, floats, chars, .. } = self.dictionary.entries?;
        let inside = |value| domain.contains(value).then_some(value);
        let value = match domain.kind {
            // Random values soon cover a narrow range.
            _ if domain.width() < 32 => None,
            Kind::Signed | Kind::Unsigned => {
                self.take_entry(integers.len(), &mut |at| inside(integers[at]))
            }
            Kind::Char => return self.take_entry(chars.len(), &mut |at| inside(chars[at])),
            Kind::Float(precision) => {
                self.take_entry(floats.len(), &mut |at| inside(precision.key(floats[at])))
            }
            _ => None,
        }?;
        let offset = if self.dictionary.may_vary { self.below(3) as i128 - 1 } else { 0 };
        inside(domain.canonical(value.wrapping_add(offset)))
    }

    /// Calls [`dictionary_value`](Self::dictionary_value) for an element of a list. The loop that fills
    /// the list would be a quarter slower if it copied the domain itself.
    #[cold]
    pub(super) fn dictionary_element(&mut self, domain: &Domain) -> Option<i128> {
        self.dictionary_value(*domain)
    }

    /// Returns an integer constant in `min..=max` as the length of a collection, or `None` to leave the
    /// length to chance. A case asks only once.
    #[cold]
    pub(super) fn dictionary_length(&mut self, min: usize, max: usize) -> Option<usize> {
        let integers = &self.dictionary.entries?.integers;
        let lengths = min as i128..=max.min(MAX_LENGTH) as i128;
        self.dictionary.gives_length = false;
        self.take_entry(integers.len(), &mut |at| {
            lengths.contains(&integers[at]).then_some(integers[at] as usize)
        })
    }

    /// Returns a string or byte string of the dictionary that fits in a list with these `lengths` and with
    /// elements of `domain`. `None` means that the list is to be wholly random.
    pub fn dictionary_list(
        &mut self,
        domain: &Domain,
        lengths: Lengths,
    ) -> Option<&'static [i128]> {
        if !self.dictionary.gives_values || self.has_plan() {
            return None;
        }
        let dictionary = self.dictionary.entries?;
        let all = match domain.kind {
            Kind::Char => &dictionary.texts,
            Kind::Unsigned if domain.max <= 255 && domain.width() >= 32 => &dictionary.bytes,
            _ => return None,
        };
        let fits = |list: &&[i128]| {
            list.len() <= lengths.max && list.iter().all(|&element| domain.contains(element))
        };
        self.take_entry(all.len(), &mut |at| Some(all[at].as_slice()).filter(fits))
    }

    /// The length of a list that is to contain a dictionary entry of `len` elements. The first time that an
    /// entry is used, the list is as short as it can be. Later its length is random, so that the entry
    /// appears amid other elements.
    pub fn length_around(&mut self, len: usize, lengths: Lengths, position: usize) -> usize {
        len.max(if self.dictionary.may_vary { self.length(lengths, position) } else { lengths.min })
    }

    /// Writes a dictionary `entry` over the start of `list`, over its end, or somewhere between.
    pub fn embed(&mut self, entry: &[i128], list: &mut [i128]) {
        let spare = list.len() - entry.len();
        let at = if self.dictionary.may_vary {
            [0, 0, spare, self.below(spare + 1)][self.below(4)]
        } else {
            0
        };
        list[at..at + entry.len()].copy_from_slice(entry);
    }

    /// May plan the next choices so that a regex strategy generates a string of the dictionary. `to_choices`
    /// returns the choices that give a string, or `None` if the regex does not match it. Returns true if
    /// a plan was made.
    #[cfg(feature = "regex")]
    pub fn plan_dictionary_text(
        &mut self,
        to_choices: &dyn Fn(&[i128]) -> Option<Vec<i128>>,
    ) -> bool {
        let cursor = &self.dictionary;
        if !cursor.gives_values || cursor.taken >= 2 * IN_ORDER_VALUES || self.has_plan() {
            return false;
        }
        let Some(Dictionary { texts, .. }) = cursor.entries else { return false };
        let Some(choices) = self.take_entry(texts.len(), &mut |at| to_choices(&texts[at])) else {
            return false;
        };
        self.plan.extend(choices.into_iter().rev());
        true
    }
}

#[test]
fn the_fingerprint_changes_with_any_entry_and_is_absent_without_one() {
    let empty = Dictionary::default;
    assert_eq!(empty().fingerprint(), None);
    let dictionaries = [
        Dictionary { integers: vec![97], ..empty() },
        Dictionary { integers: vec![98], ..empty() },
        Dictionary { floats: vec![97.0], ..empty() },
        Dictionary { chars: vec![97], ..empty() },
        Dictionary { texts: vec![vec![97]], ..empty() },
        Dictionary { bytes: vec![vec![97]], ..empty() },
    ];
    let distinct = std::collections::BTreeSet::from_iter(
        dictionaries.iter().filter_map(Dictionary::fingerprint),
    );
    assert_eq!(distinct.len(), dictionaries.len());
}
