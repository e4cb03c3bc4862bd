//! The source of choices that `arbitrary` is given.

use std::panic::{self, AssertUnwindSafe};
use std::ptr;

use proptest_core::ext::{Chooser, Supply};
use proptest_core::{Reject, Source, Strategy};

/// A recursive `arbitrary` may count on even odds to end, and cannot fail. So a value gets those once
/// it has made so many draws or taken so many bytes of the stack, and is given up at that many.
const STYLED_DRAWS: usize = 1000;
const STYLED_STACK: usize = 32 << 10;
const MOST_STACK: usize = 1 << 20;
/// Before so many draws, a deep stack holds large values rather than a recursion.
const FEW_DRAWS: usize = 16;

pub struct Gen {
    supply: Supply,
    size: usize,
    pub(crate) seed: Option<u64>,
    /// Within a case: where the stack was after the first draws of a value, and its draws so far.
    progress: Option<(usize, usize)>,
    /// Whether a value has been given up.
    pub(crate) has_given_up: bool,
}

/// Unwinds an `arbitrary` that does not end.
struct Endless;

impl Gen {
    /// Collections are shorter than `size`.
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

    /// Earlier ones are simpler.
    pub fn choose<'a, T>(&mut self, slice: &'a [T]) -> Option<&'a T> {
        (!slice.is_empty()).then(|| &slice[self.index(slice.len())])
    }

    pub(crate) fn index(&mut self, count: usize) -> usize {
        self.keep_watch();
        self.supply.index(count)
    }

    /// A value of a strategy that always has one.
    #[inline(always)]
    pub(crate) fn value<S: Strategy>(&mut self, strategy: &S) -> S::Value {
        self.keep_watch();
        match self.draw(strategy) {
            Ok(value) => value,
            Err(reject) => panic!("`arbitrary` has no value to give: {reject}"),
        }
    }

    /// The sizes of a collection.
    pub(crate) fn sizes(&self) -> std::ops::RangeInclusive<usize> {
        0..=self.size.saturating_sub(1)
    }

    #[inline(always)]
    pub(crate) fn keep_watch(&mut self) {
        let Some((start, draws)) = &mut self.progress else { return };
        *draws += 1;
        if *draws == FEW_DRAWS {
            *start = stack_position();
        } else if *draws > FEW_DRAWS {
            let stack = start.abs_diff(stack_position());
            if stack > MOST_STACK {
                panic::resume_unwind(Box::new(Endless));
            } else if stack > STYLED_STACK || *draws == STYLED_DRAWS {
                self.supply.even_out();
            }
        }
    }

    /// Makes one value of a case, from the choices of `source`.
    #[inline]
    pub(crate) fn within<T>(
        &mut self,
        source: &mut Source,
        make: impl FnOnce(&mut Self) -> T,
    ) -> Result<T, Reject> {
        self.progress = Some((0, 0));
        let value = panic::catch_unwind(AssertUnwindSafe(|| self.borrowing(source, make)));
        self.progress = None;
        match value {
            Ok(value) => Ok(value),
            Err(payload) if payload.is::<Endless>() => {
                self.has_given_up = true;
                Err(Reject::new("`arbitrary` took over 1 MiB of stack"))
            }
            Err(payload) => panic::resume_unwind(payload),
        }
    }
}

#[inline(always)]
fn stack_position() -> usize {
    let local = 0u8;
    ptr::from_ref(&local).addr()
}

impl Chooser for Gen {
    #[inline(always)]
    fn supply(&mut self) -> &mut Supply {
        &mut self.supply
    }
}
