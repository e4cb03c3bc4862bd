//! Fills a whole list of numbers or characters at once. For speed, only some elements of a long
//! list get a shape from the style, and cheap uniform values lie between them.

use super::bits::{below, fields};
use super::formula::{ONLY_STEPS, ONLY_UNIFORM};
use super::{Random, text};
use crate::choice::{Domain, Kind, Log};

/// In a list of at most this many elements, every element gets a shape from the style.
const SHORT: usize = 5;

/// The uniform values that lie between the shaped elements of a list. They come from the `count`
/// consecutive values that start at `first`.
struct Background {
    first: i128,
    count: u64,
    /// The number of uniform values between two shaped elements.
    gap: usize,
}

/// The background of a list in which every element is shaped.
const NONE: Background = Background { first: 0, count: 0, gap: 0 };

fields! {
    // Fields of the random word of a background. Its highest bits give the width of the range.
    gap_row: 0..3,
    narrowing_odds: 3..4,
    class_slot: 4..10,
}

impl Random {
    /// Appends `len` random values of `domain` to the log.
    #[inline(always)]
    pub fn fill(&mut self, domain: &Domain, log: &mut Log, len: usize) {
        log.reserve(len);
        let taken = self.dictionary.enter_list();
        let start = log.len;
        let end = log.len + len;
        let Background { first, count, gap } =
            if len > SHORT { self.background(domain) } else { NONE };
        let mut next_shaped = start + if gap == 0 { 0 } else { self.below(gap + 1) };
        // A style with a pool has few distinct values, so later elements can be copies of the first
        // ones.
        let pool = 2 * self.style.pool_size as usize;
        let shaped_end = if pool == 0 || pool > len { end } else { start + pool };
        loop {
            let stop = if next_shaped < shaped_end { next_shaped } else { shaped_end };
            if log.len < stop {
                self.rng.fill(&mut log.buffer[log.len..stop], first, count);
            }
            log.len = stop;
            if stop == shaped_end {
                break;
            }
            let entry =
                if self.dictionary.gives_values { self.dictionary_element(domain) } else { None };
            log.buffer[stop] = match entry {
                Some(value) => value,
                None => self.styled_value(domain, log),
            };
            log.len += 1;
            next_shaped = log.len + gap;
        }
        while log.len < end {
            log.buffer[log.len] = log.buffer[start + self.below(pool)];
            log.len += 1;
        }
        self.dictionary.taken = taken;
    }

    /// Draws the background of a long list whose elements lie in `domain`.
    fn background(&mut self, domain: &Domain) -> Background {
        static GAPS: [usize; 8] = [0, 4, 8, 12, 16, 24, 32, 48];
        if self.style.pool_size != 0 || self.style.shapes == ONLY_STEPS {
            return NONE;
        }
        let bits = self.rng.bits();
        let width = domain.width();
        let (first, count) = match domain.kind {
            Kind::Signed | Kind::Unsigned
                if width >= u16::MAX as u128
                    && narrowing_odds(bits) == 0
                    && self.style.shapes != ONLY_UNIFORM =>
            {
                // Half of the lists of a wide type keep close to its simplest value.
                let count = 2 << below(bits, width.ilog2().min(63).into());
                let first = domain.simplest().wrapping_sub(count as i128 / 2);
                (if domain.contains(first) { first } else { domain.min }, count)
            }
            Kind::Signed | Kind::Unsigned => {
                (domain.min, width.saturating_add(1).min(u64::MAX.into()) as u64)
            }
            Kind::Char => {
                text::class(self.style.slot(self.style.character_shapes(), class_slot(bits)), bits)
            }
            _ => return NONE,
        };
        let is_inside =
            domain.contains(first) && domain.contains(first.wrapping_add(count as i128 - 1));
        if is_inside && width <= u64::MAX as u128 {
            Background { first, count, gap: GAPS[gap_row(bits) as usize] }
        } else {
            NONE
        }
    }
}
