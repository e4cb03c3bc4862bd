//! Values from the constants of the code under test.
//!
//! One case in four quotes them, however many there are. Such cases go through the constants in turn,
//! so that a short run meets each of a small crate's.

use super::{CaseSeed, Random};
use crate::choice::{Domain, Kind, Lengths, scramble};

/// One case in so many quotes values, and one in so many, which is none of those, a length.
const VALUES_EVERY: u64 = 4;
const LENGTH_EVERY: u64 = 8;
/// So many values of a case are sure to be quoted on the first time through, and later ones seldom.
const SURE: usize = 4;
/// How many constants are looked at for one that fits.
const REACH: usize = 64;
const LONGEST_LENGTH: usize = 5000;

#[derive(Clone, Default)]
pub(crate) struct Dictionary {
    pub integers: Vec<i128>,
    pub floats: Vec<f64>,
    pub chars: Vec<i128>,
    /// By code point, and by byte.
    pub texts: Vec<Vec<i128>>,
    pub bytes: Vec<Vec<i128>>,
}

#[derive(Default)]
pub(super) struct Turn {
    run: u64,
    /// How many cases of its kind came before this one.
    nth: usize,
    /// How many values it has quoted.
    pub quoted: usize,
    /// Whether the last constant has had a turn as it is, so that it may now be varied.
    is_again: bool,
}

impl Turn {
    /// The elements of a list leave the sure quotes to what follows it. Gives the count to restore.
    #[inline(always)]
    pub fn enter_list(&mut self) -> usize {
        let quoted = self.quoted;
        self.quoted = SURE;
        quoted
    }
}

impl Random {
    pub(super) fn start_quoting(&mut self, CaseSeed { run, index, .. }: CaseSeed) {
        (self.is_quoting, self.quotes_length) =
            (index % VALUES_EVERY == 3, index % LENGTH_EVERY == 5);
        let nth = (index / if self.is_quoting { VALUES_EVERY } else { LENGTH_EVERY }) as usize;
        self.turn = Turn { run, nth, quoted: 0, is_again: false };
    }

    /// Gives `fit` the index of each of `count` constants, from the one whose turn it is.
    fn find<T>(&mut self, count: usize, fit: &mut dyn FnMut(usize) -> Option<T>) -> Option<T> {
        let Turn { run, nth, quoted, .. } = self.turn;
        if count == 0 || quoted >= SURE && self.below(4) > 0 || nth >= count && self.below(2) == 0 {
            return None;
        }
        let start = if quoted < SURE {
            nth + scramble(run ^ quoted as u64) as usize % count
        } else {
            self.below(count)
        };
        (self.turn.quoted, self.turn.is_again) = (quoted + 1, nth >= count || quoted >= SURE);
        (start..start + count.min(REACH)).find_map(|at| fit(at % count))
    }

    /// It takes a copy, so that the compiler still knows the caller's domain afterwards.
    #[cold]
    pub(super) fn quote(&mut self, domain: Domain) -> Option<i128> {
        let Dictionary { integers, floats, chars, .. } = self.dictionary?;
        let inside = |value| Some(value).filter(|&it| domain.contains(it));
        let value = match domain.kind {
            // A narrow range is soon covered.
            _ if domain.width() < 32 => None,
            Kind::Signed | Kind::Unsigned => {
                self.find(integers.len(), &mut |at| inside(integers[at]))
            }
            Kind::Char => return self.find(chars.len(), &mut |at| inside(chars[at])),
            Kind::Float(it) => self.find(floats.len(), &mut |at| inside(it.key(floats[at]))),
            _ => None,
        }?;
        let nudge = if self.turn.is_again { self.below(3) as i128 - 1 } else { 0 };
        inside(domain.canonical(value.wrapping_add(nudge)))
    }

    /// For the loop that fills a list, which would be a quarter slower if it made the copy itself.
    #[cold]
    pub(super) fn quote_element(&mut self, domain: &Domain) -> Option<i128> {
        self.quote(*domain)
    }

    #[cold]
    pub(super) fn quote_length(&mut self, min: usize, max: usize) -> Option<usize> {
        let integers = &self.dictionary?.integers;
        let lengths = min as i128..=max.min(LONGEST_LENGTH) as i128;
        self.quotes_length = false;
        self.find(integers.len(), &mut |at| {
            lengths.contains(&integers[at]).then_some(integers[at] as usize)
        })
    }

    /// A string or a byte string that a list of `domain` can hold.
    pub fn quote_list(&mut self, domain: &Domain, lengths: Lengths) -> Option<&'static [i128]> {
        let dictionary = self.dictionary.filter(|_| self.is_quoting && self.plan.is_empty())?;
        let all = match domain.kind {
            Kind::Char => &dictionary.texts,
            Kind::Unsigned if domain.max <= 255 && domain.width() >= 32 => &dictionary.bytes,
            _ => return None,
        };
        let fits = |list: &&[i128]| {
            list.len() <= lengths.max && list.iter().all(|&it| domain.contains(it))
        };
        self.find(all.len(), &mut |at| Some(all[at].as_slice()).filter(fits))
    }

    /// That of a list that holds a quote of `len` values, which at first is all that it holds.
    pub fn length_around(&mut self, len: usize, lengths: Lengths, position: usize) -> usize {
        len.max(if self.turn.is_again { self.length(lengths, position) } else { lengths.min })
    }

    /// Writes `quote` over the start of `list`, its end, or somewhere between.
    pub fn embed(&mut self, quote: &[i128], list: &mut [i128]) {
        let spare = list.len() - quote.len();
        let at = if self.turn.is_again {
            [0, 0, spare, self.below(spare + 1)][self.below(4)]
        } else {
            0
        };
        list[at..at + quote.len()].copy_from_slice(quote);
    }

    /// May plan the text that starts now as a string for which `spell` gives the choices. Says whether it did.
    #[cfg(feature = "regex")]
    pub fn plan_dictionary_text(&mut self, spell: &dyn Fn(&[i128]) -> Option<Vec<i128>>) -> bool {
        let is_wanted = self.is_quoting && self.plan.is_empty() && self.turn.quoted < 2 * SURE;
        let Some(Dictionary { texts, .. }) = self.dictionary.filter(|_| is_wanted) else {
            return false;
        };
        let Some(choices) = self.find(texts.len(), &mut |at| spell(&texts[at])) else {
            return false;
        };
        self.plan.extend(choices.into_iter().rev());
        true
    }
}
