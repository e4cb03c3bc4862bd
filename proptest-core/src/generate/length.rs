//! How large random collections and recursive values are.

use super::recipe::ONLY_UNIFORM;
use super::{CaseSeed, Random, below, fields, spread};
use crate::choice::Lengths;

/// The room up to which a filter that keeps refusing is offered longer collections.
pub(super) const ROOM_TO_RETRY: usize = 300;
/// How far past its minimum a written range is explored.
const FARTHEST: usize = 1 << 20;
/// For about this many cases at the start of a run, the room is still growing.
const WARM_UP: u64 = 32;
/// Most cases have no more room than this.
const SMALL: usize = 40;
const MOST_FUEL: usize = 400;

fields! {
    // Of the bits of a length, whose highest are noise.
    shape: 0..4,
    quarter: 4..6,
    halvings: 6..8,
    // Of a case's evenness.
    grows_wide: 63..64,
}

/// How large the collections of the default size may be now.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    /// The greatest length.
    pub(super) length: usize,
    /// The position in the log past which they are empty. Those within one share it.
    pub(super) end: usize,
}

/// The room of a case. Most are small, a few are large, and the first ones are smallest.
#[inline(always)]
pub(super) fn room(row: u64, seed: CaseSeed) -> usize {
    /// Each room, and in how many of 128 cases.
    const MIX: [(u16, usize); 7] =
        [(4, 18), (8, 22), (16, 18), (SMALL as u16, 16), (100, 6), (400, 46), (2500, 2)];
    static ROOMS: [u16; 128] = spread(&MIX);
    let room = ROOMS[row as usize] as usize;
    let age = seed.index.saturating_add(seed.size as u64 / 2);
    if age >= WARM_UP { room } else { room.min(2 + (age + (age / 8).pow(5)) as usize) }
}

impl Random {
    /// That of a collection at `position` in the log.
    pub fn length(&mut self, Lengths { min, max }: Lengths, position: usize) -> usize {
        let width = max - min;
        if width == 0 {
            return min;
        }
        if self.is_even && width <= FARTHEST {
            return min + self.below(width + 1);
        }
        if self.quotes_length
            && let Some(length) = self.quote_length(min, max)
        {
            return length;
        }
        let bits = self.rng.bits();
        // In how many cases of four the whole range is in reach, and not only the room.
        let quarters = match width {
            0..=128 => 4,
            129..=256 => 3,
            257..=1024 => 2,
            _ => (width < u32::MAX as usize) as u64,
        };
        let room = if position < self.room.end { self.room.length } else { 0 };
        let most = if quarter(bits) < quarters { FARTHEST } else { room };
        let reach = if width < most { width } else { most } as u64;
        let last = self.last_length;
        let length = match shape(bits) {
            0 => min,
            1 => min + reach as usize,
            2 | 3 if last > min && last - min <= reach as usize => last,
            _ if reach == 0 => min,
            // The least has its own share, unless it is one of a few written lengths.
            _ if width < 16 => min + below(bits, reach + 1) as usize,
            // The rooms already give a default length its many scales.
            4..7 if most != room || shape(bits) == 4 => {
                min + 1 + below(bits, reach >> halvings(bits)) as usize
            }
            _ => min + 1 + below(bits, reach) as usize,
        };
        self.last_length = length;
        // Or few long collections would have many distinct elements, and values among them.
        if length > SMALL && self.spreads {
            (self.shapes, self.pool) = (ONLY_UNIFORM, 0);
        }
        length
    }

    /// Divides the room among `len` elements, and gives what it was before.
    #[inline(always)]
    pub fn share_room(&mut self, lengths: Lengths, len: usize, position: usize) -> Room {
        let outer = self.room;
        let Room { length, end } = outer;
        if len > 1 {
            let least = if length < 12 { length * 2 / 3 } else { 8 };
            self.room.length = if length / len < least { least } else { length / len };
        }
        if end == usize::MAX && lengths.max >= u32::MAX as usize {
            self.room.end = position + 1000 + 8 * (length + lengths.min);
        }
        outer
    }

    /// How many values may be nested in an outermost one.
    #[inline(always)]
    pub fn fuel(&self) -> usize {
        if self.room.length < MOST_FUEL / 2 { self.room.length * 2 } else { MOST_FUEL }
    }

    /// How much of `fuel` a value leaves to its later siblings; less than all.
    #[inline(always)]
    pub fn set_aside(&mut self, fuel: usize) -> usize {
        // Half the cases keep none, and so grow deep instead of wide.
        if grows_wide(self.evenness) == 0 { 0 } else { self.below(fuel) }
    }
}
