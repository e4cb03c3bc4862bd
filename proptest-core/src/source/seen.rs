//! The short cases that have passed, so that they need not run again. A long one seldom repeats.

use crate::choice::{Log, scramble};

const LONGEST: usize = 24;
/// How many hashes are kept, at first and at most. A new one takes the place of any in its way.
const FIRST_SLOTS: usize = 1024;
const MOST_SLOTS: usize = 1 << 15;

#[derive(Default)]
pub(super) struct Seen {
    slots: Box<[u64]>,
    mask: usize,
    /// How many more may be added before it grows.
    room: usize,
    /// How many choices of the running case have been hashed, and their hash.
    pub hashed: (usize, u64),
}

impl Seen {
    /// Whether a case that made just these choices has passed.
    #[inline(always)]
    pub fn has(&mut self, log: &Log) -> bool {
        if log.len > LONGEST {
            return false;
        }
        let (mut at, mut hash) = self.hashed;
        while at < log.len {
            let value = log.buffer[at];
            hash = scramble(hash ^ value as u64).wrapping_add((value >> 64) as u64);
            at = at.wrapping_add(1);
        }
        self.hashed = (at, hash);
        self.mask != 0 && self.slots[hash as usize & self.mask] == hash
    }

    /// Adds a case that has ended, and says whether it is new.
    #[inline(always)]
    pub fn add(&mut self, log: &Log) -> bool {
        if self.has(log) {
            return false;
        } else if log.len <= LONGEST {
            if self.room == 0 {
                self.grow();
            }
            self.room -= 1;
            self.slots[self.hashed.1 as usize & self.mask] = self.hashed.1;
        }
        true
    }

    #[cold]
    fn grow(&mut self) {
        let len = (self.slots.len() * 4).clamp(FIRST_SLOTS, MOST_SLOTS);
        let old = std::mem::replace(&mut self.slots, vec![0; len].into());
        (self.mask, self.room) = (len - 1, if len == MOST_SLOTS { usize::MAX } else { len / 3 });
        old.iter().for_each(|&hash| self.slots[hash as usize & self.mask] = hash);
    }
}
