//! Remembers the short cases that have passed, so that a repeat need not run or count. Long cases are
//! left out, as they seldom repeat.
//!
//! Every passing case is looked up here. So the set is a direct-mapped table of hashes, which is far
//! quicker than a `HashSet` in unoptimised builds and never outgrows a fixed size.

use crate::choice::{EMPTY_HASH, Log, hash_combine};

/// The most choices that a case may have to be remembered.
const MAX_CHOICES: usize = 24;
/// The size of the table when the first case is added.
const INITIAL_SLOTS: usize = 1024;
/// The size at which the table stops growing.
const MAX_SLOTS: usize = 1 << 15;

/// The hashes of cases that have passed. A new hash evicts any that is in its slot, so a repeat may be
/// missed, which only costs a run.
#[derive(Default)]
pub(super) struct Seen {
    slots: Box<[u64]>,
    /// One less than the number of slots, or 0 while there are none.
    mask: usize,
    /// The number of hashes that may still be added before the table grows.
    until_growth: usize,
    /// The hash of the running case's first `hashed_choices` choices.
    hash: u64,
    hashed_choices: usize,
}

impl Seen {
    /// Starts the hash of a new case.
    #[inline(always)]
    pub fn start_case(&mut self) {
        self.hash = EMPTY_HASH;
        self.hashed_choices = 0;
    }

    /// Whether a case that made exactly the choices in `log` has passed.
    #[inline(always)]
    pub fn has(&mut self, log: &Log) -> bool {
        if log.len > MAX_CHOICES {
            return false;
        }
        let mut hash = self.hash;
        let mut at = self.hashed_choices;
        while at < log.len {
            hash = hash_combine(hash, log.buffer[at]);
            at += 1;
        }
        self.hash = hash;
        self.hashed_choices = at;
        self.mask != 0 && self.slots[hash as usize & self.mask] == hash
    }

    /// Adds the case that has just passed with the choices in `log`. Returns false if it was already there.
    #[inline(always)]
    pub fn add(&mut self, log: &Log) -> bool {
        if self.has(log) {
            return false;
        }
        if log.len <= MAX_CHOICES {
            if self.until_growth == 0 {
                self.grow();
            }
            self.until_growth -= 1;
            self.slots[self.hash as usize & self.mask] = self.hash;
        }
        true
    }

    #[cold]
    fn grow(&mut self) {
        let len = (self.slots.len() * 4).clamp(INITIAL_SLOTS, MAX_SLOTS);
        let old = std::mem::replace(&mut self.slots, vec![0; len].into());
        self.mask = len - 1;
        self.until_growth = if len == MAX_SLOTS { usize::MAX } else { len / 3 };
        for hash in old {
            self.slots[hash as usize & self.mask] = hash;
        }
    }
}

#[test]
fn cases_that_differ_in_the_high_half_of_a_value_are_no_repeats() {
    let mut seen = Seen::default();
    let mut is_new = |wide: u128, flag: bool| {
        let mut log = Log::default();
        log.reserve(2);
        log.buffer[..2].copy_from_slice(&[wide as i128, flag.into()]);
        log.len = 2;
        seen.start_case();
        seen.add(&log)
    };
    for wide in [0, 1, u64::MAX.into(), 1 << 64, (1 << 64) + 1, 1 << 127, u128::MAX] {
        for flag in [false, true] {
            assert!(is_new(wide, flag), "({wide:#x}, {flag}) was taken for a repeat");
            assert!(!is_new(wide, flag));
        }
    }
}
