//! How large random collections and recursive values are.

use rand::Rng;

use super::{CaseSeed, Random, below, fields, spread};
use crate::recording::Lengths;

/// The room up to which a filter that keeps refusing is offered longer collections.
pub(super) const ROOM_TO_RETRY: usize = 300;
/// How far past its minimum a written range is explored.
const FARTHEST: usize = 1 << 20;
/// For about this many cases at the start of a run, the room grows by one at a time.
const WARM_UP: u64 = 32;
/// Two cases in three have no more room than this.
pub(super) const SMALL: usize = 40;
const MOST_FUEL: usize = 400;

fields! {
    // Of the bits of a length, whose highest are noise.
    shape: 0..4,
    quarter: 4..6,
    halvings: 6..8,
    // Of a case's evenness.
    grows_wide: 63..64,
}

/// The room of a case. Most are small, a few are large, and the first ones are smallest.
#[inline(always)]
pub(super) fn room(row: u64, seed: CaseSeed) -> usize {
    /// Each room, and in how many of 128 cases.
    const MIX: [(u16, usize); 7] =
        [(4, 20), (8, 26), (16, 22), (SMALL as u16, 20), (100, 26), (400, 11), (2500, 3)];
    static ROOMS: [u16; 128] = spread(&MIX);
    let room = ROOMS[row as usize] as usize;
    let age = seed.index.saturating_add(seed.size as u64 / 2);
    if age >= WARM_UP { room } else { room.min(2 + age as usize) }
}

impl Random {
    pub fn length(&mut self, Lengths { min, max }: Lengths) -> usize {
        let width = max - min;
        if width == 0 {
            return min;
        }
        let bits = self.rng.next_u64();
        // In how many cases of four the whole range is in reach, and not only the room.
        let quarters = match width {
            0..=128 => 4,
            129..=256 => 3,
            257..=1024 => 2,
            _ => (width < u32::MAX as usize) as u64,
        };
        let most = if quarter(bits) < quarters { FARTHEST } else { self.room };
        let reach = if width < most { width } else { most } as u64;
        let last = self.last_length;
        let length = match shape(bits) {
            0 => min,
            1 => min + reach as usize,
            2 | 3 if last > min && last - min <= reach as usize => last,
            4..7 => min + below(bits, (reach >> halvings(bits)) + 1) as usize,
            _ => min + below(bits, reach + 1) as usize,
        };
        self.last_length = length;
        length
    }

    /// Divides the room among `len` elements, and gives what it was before.
    #[inline(always)]
    pub fn share_room(&mut self, len: usize) -> usize {
        let room = self.room;
        if len > 1 {
            let least = if room < 12 { room * 2 / 3 } else { 8 };
            self.room = if room / len < least { least } else { room / len };
        }
        room
    }

    /// How many values may be nested in an outermost one.
    #[inline(always)]
    pub fn fuel(&self) -> usize {
        if self.room < MOST_FUEL / 2 { self.room * 2 } else { MOST_FUEL }
    }

    /// How much of `fuel` a value leaves to its later siblings; less than all.
    #[inline(always)]
    pub fn set_aside(&mut self, fuel: usize) -> usize {
        // Half the cases keep none, and so grow deep instead of wide.
        if grows_wide(self.evenness) == 0 { 0 } else { self.below(fuel) }
    }
}
