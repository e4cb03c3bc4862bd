//! The probes: the functions that woven code calls. Each takes the number of its hook, and records
//! in the switch file what happened there.

use core::ops::Neg;

use super::control::Shared;
use super::layout::{Reach, Word};

/// The number of steps that one turn of a loop counts for, where a call counts for one. An endless
/// mutant goes round a loop, whereas one that only makes more calls, as when it loses a cache,
/// should be given longer.
const TURN: u64 = 10;

/// Compiles a function's body twice: once with its probes, and once as a fast path in which `__W`
/// is false and the probes are optimised away.
#[macro_export]
#[doc(hidden)]
macro_rules! twice {
    ($body:tt, $first:tt, $end:tt) => {
        if $crate::enter($first, $end) {
            const __W: bool = true;
            $body
        } else {
            const __W: bool = false;
            $body
        }
    };
}

/// Counts the call of a function as a step. Returns whether the function has to run with its
/// probes, because all hooks are recording or one of the hooks `first..end` is the active mutant.
pub fn enter(first: u32, end: u32) -> bool {
    let shared = Shared::get();
    shared.step(1);
    let active = shared.word(Word::Active);
    shared.word(Word::Traces) != 0 || u64::from(first) < active && active <= u64::from(end)
}

/// Records that a function has been called.
pub fn entry(hook: u32) {
    Shared::get().mark(hook, Reach::Entered);
}

/// Records that a statement has run.
pub fn line(hook: u32) {
    Shared::get().mark(hook, Reach::Same);
}

/// Counts a turn of a loop, or a call of a closure, towards the limit of steps.
pub fn tick() {
    Shared::get().step(TURN);
}

/// Records `reach` for a mutant's hook, and returns whether that mutant is on.
pub(super) fn visit(hook: u32, reach: Reach) -> bool {
    let shared = Shared::get();
    shared.mark(hook, reach);
    shared.is_on(hook)
}

pub(super) fn reach(differs: bool) -> Reach {
    if differs { Reach::Different } else { Reach::Same }
}

/// Returns whether a mutant is on. This probe is for mutants that always give another value than
/// the original.
pub fn on(hook: u32) -> bool {
    visit(hook, Reach::Different)
}

/// Returns whether a mutant is on. This probe is for mutants of which it cannot be seen whether
/// they change anything.
pub fn blind(hook: u32) -> bool {
    visit(hook, Reach::Unmeasured)
}

/// Returns whether a mutant is on and also `differs` from the original this time.
pub fn only_if(hook: u32, differs: bool) -> bool {
    visit(hook, reach(differs)) && differs
}

/// A type of number whose returned values `negate-return` can negate.
pub trait Signed: Neg<Output = Self> {
    /// Whether negating this number leaves it unchanged. That is never so for a float, whose zero
    /// has a sign.
    fn is_own_negative(&self) -> bool {
        false
    }
}

macro_rules! signed {
    ($($integer:ty)*) => {
        $(impl Signed for $integer {
            fn is_own_negative(&self) -> bool {
                *self == 0
            }
        })*
    };
}
signed!(i8 i16 i32 i64 i128 isize);
impl Signed for f32 {}
impl Signed for f64 {}

/// Returns `number`, negated if the mutant is on.
pub fn negate<T: Signed>(hook: u32, number: T) -> T {
    if visit(hook, reach(!number.is_own_negative())) { -number } else { number }
}

/// Returns whether a mutant that moves the boundary of a comparison is on.
pub fn boundary(hook: u32) -> bool {
    let compares = Shared::get().word(Word::Compares) != 0;
    visit(hook, if compares { Reach::Same } else { Reach::Unmeasured })
}

/// Whether it is still worth evaluating a mutant beside the original, because it has not yet been
/// seen to differ.
pub fn needs_comparing(hook: u32) -> bool {
    !Shared::get().has(hook, Reach::Unmeasured)
}

/// Records whether a mutant that was evaluated beside the original gave another value.
pub fn compared(hook: u32, differs: bool) {
    Shared::get().mark(hook, reach(differs));
}

/// Returns whether a mutant that swaps `&&` and `||` is on.
pub fn logical(hook: u32) -> bool {
    visit(hook, Reach::Unsure)
}

/// Records the value of the right side of an `&&`, or of an `||` if `is_and` is false. The two
/// operators give different results exactly when their two sides differ.
pub fn right(hook: u32, is_and: bool, right: bool) {
    compared(hook, right == (Shared::get().is_on(hook) == is_and));
}
