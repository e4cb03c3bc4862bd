//! Random bits: a counter, scrambled. It costs nothing to seed, which every case does.
//!
//! Saved cases of other libraries' strategies may hold a seed, so the bits that follow from one stay.

use super::bits::below;
use crate::choice::scramble;

#[derive(Clone)]
pub(crate) struct Rng(u64);

impl Rng {
    #[inline(always)]
    pub fn new(run: u64, index: u64) -> Self {
        Self(scramble(scramble(run) ^ index))
    }

    #[inline(always)]
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        scramble(self.0)
    }

    #[inline(always)]
    pub fn below(&mut self, bound: usize) -> usize {
        below(self.bits(), bound as u64) as usize
    }
}
