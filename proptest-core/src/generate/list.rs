//! Long lists of numbers or characters: shaped values at intervals, among cheap uniform ones.

use super::recipe::{ONLY_STEPS, ONLY_UNIFORM};
use super::{Domain, Kind, Random, below, fields, text};
use crate::choice::Log;

/// A list up to this long has only shaped values.
const SHORT: usize = 5;

/// What lies between the shaped values of a list.
struct Background {
    first: i128,
    count: u64,
    /// How many values in a row.
    gap: usize,
}

const NONE: Background = Background { first: 0, count: 0, gap: 0 };

fields! {
    // Of the bits of a background, whose highest are noise.
    gap_row: 0..3,
    narrowing_odds: 3..4,
    class_slot: 4..10,
}

impl Random {
    /// Adds `len` values of `domain` to the log.
    #[inline(always)]
    pub fn fill(&mut self, domain: &Domain, log: &mut Log, len: usize) {
        log.reserve(len);
        let quoted = self.turn.enter_list();
        let start = log.len;
        let end = log.len + len;
        let Background { first, count, gap } =
            if len > SHORT { self.background(domain) } else { NONE };
        let mut next_shaped = start + if gap == 0 { 0 } else { self.below(gap + 1) };
        // A pool has few values to give, so later ones can be copies of the first.
        let pool = 2 * self.pool as usize;
        let shaped_end = if pool == 0 || pool > len { end } else { start + pool };
        loop {
            let stop = if next_shaped < shaped_end { next_shaped } else { shaped_end };
            let values = &mut *log.buffer;
            let mut at = log.len;
            while at < stop {
                values[at] = first.wrapping_add(below(self.rng.bits(), count) as i128);
                at += 1;
            }
            log.len = stop;
            if stop == shaped_end {
                break;
            }
            let quote = if self.is_quoting { self.quote_element(domain) } else { None };
            log.buffer[stop] = match quote {
                Some(it) => it,
                None => self.unquoted(domain, log),
            };
            log.len += 1;
            next_shaped = log.len + gap;
        }
        while log.len < end {
            log.buffer[log.len] = log.buffer[start + self.below(pool)];
            log.len += 1;
        }
        self.turn.quoted = quoted;
    }

    fn background(&mut self, domain: &Domain) -> Background {
        static GAPS: [usize; 8] = [0, 4, 8, 12, 16, 24, 32, 48];
        if self.pool != 0 || self.shapes == ONLY_STEPS {
            return NONE;
        }
        let bits = self.rng.bits();
        let width = domain.width();
        let (first, count) = match domain.kind {
            Kind::Signed | Kind::Unsigned
                if width >= u16::MAX as u128
                    && narrowing_odds(bits) == 0
                    && self.shapes != ONLY_UNIFORM =>
            {
                // Half the lists of a wide type keep near its simplest value.
                let count = 2 << below(bits, width.ilog2().min(63).into());
                let first = domain.simplest().wrapping_sub(count as i128 / 2);
                (if domain.contains(first) { first } else { domain.min }, count)
            }
            Kind::Signed | Kind::Unsigned => {
                (domain.min, width.saturating_add(1).min(u64::MAX.into()) as u64)
            }
            Kind::Char => text::class(self.slot(self.class_shapes(), class_slot(bits)), bits),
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
