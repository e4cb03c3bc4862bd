//! [`Gen`], the source of choices that `arbitrary` receives, and its guard against endless
//! recursion.
//!
//! A recursive `arbitrary` cannot return an error, and may rely on uniform odds to end. The
//! engine's biased choices could keep it recursing, so a value that grows large gets uniform
//! choices, and one that still nears a stack overflow is abandoned.

use std::panic::{self, AssertUnwindSafe};
use std::ptr;

use proptest_core::ext::{Chooser, Supply, platform};
use proptest_core::{Reject, Source, Strategy};

/// After this many draws for one value, the remaining choices are uniform.
const MAX_BIASED_DRAWS: usize = 1000;
/// Once one value has used this many bytes of stack, the remaining choices are uniform.
const MAX_BIASED_STACK_BYTES: usize = 32 << 10;
/// A value that uses more than this many bytes of stack is abandoned, and its test case rejected.
const MAX_STACK_BYTES: usize = 1 << 20;
/// Stack use is measured from this draw on. Before it, a deep stack is due to large values rather
/// than to recursion.
const STACK_BASELINE_DRAW: usize = 16;
/// The limits are checked once in this many draws. It is a power of two, and divides the numbers of draws above.
const DRAWS_PER_CHECK: usize = 4;

pub struct Gen {
    supply: Supply,
    size: usize,
    pub(crate) seed: Option<u64>,
    /// The progress of the value that is being generated, or `None` outside of a test case.
    progress: Option<Progress>,
    /// True if any value was abandoned because it used too much stack.
    pub(crate) has_given_up: bool,
}

/// How far the generation of one value has gone.
#[derive(Default)]
struct Progress {
    /// The stack position at draw number [`STACK_BASELINE_DRAW`].
    stack_baseline: usize,
    draws: usize,
}

impl Progress {
    fn apply_limits(&mut self, supply: &mut Supply) {
        if self.draws == STACK_BASELINE_DRAW {
            self.stack_baseline = stack_position();
        } else if self.draws > STACK_BASELINE_DRAW {
            let stack = self.stack_baseline.abs_diff(stack_position());
            if stack > MAX_STACK_BYTES && platform::CAN_UNWIND {
                panic::resume_unwind(Box::new(StackLimitExceeded));
            } else if stack > MAX_BIASED_STACK_BYTES || self.draws == MAX_BIASED_DRAWS {
                supply.even_out();
            }
        }
    }
}

/// The panic payload that unwinds an `arbitrary` which has exceeded [`MAX_STACK_BYTES`].
struct StackLimitExceeded;

impl Gen {
    /// Creates a generator with a random seed. Generated collections are shorter than `size`.
    pub fn new(size: usize) -> Self {
        Self { supply: Supply::new(None), size, seed: None, progress: None, has_given_up: false }
    }

    pub fn from_size_and_seed(size: usize, seed: u64) -> Self {
        Self {
            supply: Supply::new(Some(seed)),
            size,
            seed: Some(seed),
            progress: None,
            has_given_up: false,
        }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// Picks an element, or returns `None` if `slice` is empty. The choice shrinks towards the
    /// first element.
    pub fn choose<'a, T>(&mut self, slice: &'a [T]) -> Option<&'a T> {
        (!slice.is_empty()).then(|| &slice[self.index(slice.len())])
    }

    /// Chooses an index below `count`, which must not be 0.
    pub(crate) fn index(&mut self, count: usize) -> usize {
        self.check_recursion();
        self.supply.index(count)
    }

    /// Draws a value from one of forall's strategies. Panics if the strategy rejects the draw.
    #[inline(always)]
    pub(crate) fn value<S: Strategy>(&mut self, strategy: &S) -> S::Value {
        self.check_recursion();
        match self.draw(strategy) {
            Ok(value) => value,
            Err(reject) => panic!("`arbitrary` has no value to give: {reject}"),
        }
    }

    /// Returns the range of lengths that a generated collection may have.
    pub(crate) fn sizes(&self) -> std::ops::RangeInclusive<usize> {
        0..=self.size.saturating_sub(1)
    }

    /// Counts one draw, and applies the limits on draws and stack use. Unwinds if the value has
    /// exceeded [`MAX_STACK_BYTES`].
    #[inline(always)]
    pub(crate) fn check_recursion(&mut self) {
        if let Some(progress) = &mut self.progress {
            progress.draws += 1;
            if progress.draws & (DRAWS_PER_CHECK - 1) == 0 {
                progress.apply_limits(&mut self.supply);
            }
        }
    }

    /// Runs `make` to generate one value of a test case from the choices of `source`. Rejects the
    /// case if `make` uses too much stack.
    #[inline]
    pub(crate) fn generate_from<T>(
        &mut self,
        source: &mut Source,
        make: impl FnOnce(&mut Self) -> T,
    ) -> Result<T, Reject> {
        self.progress = Some(Progress::default());
        let value = panic::catch_unwind(AssertUnwindSafe(|| self.borrowing(source, make)));
        self.progress = None;
        match value {
            Ok(value) => Ok(value),
            Err(payload) if payload.is::<StackLimitExceeded>() => {
                self.has_given_up = true;
                Err(Reject::new("`arbitrary` took over 1 MiB of stack"))
            }
            Err(payload) => panic::resume_unwind(payload),
        }
    }
}

/// Returns an address in the current stack frame, or 0 under Miri, whose addresses do not follow the stack.
#[inline(always)]
fn stack_position() -> usize {
    let local = 0u8;
    if platform::IS_INTERPRETED { 0 } else { ptr::from_ref(&local).addr() }
}

impl Chooser for Gen {
    #[inline(always)]
    fn supply(&mut self) -> &mut Supply {
        &mut self.supply
    }
}
