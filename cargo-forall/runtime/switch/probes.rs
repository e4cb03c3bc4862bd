//! What woven code calls. Each probe records what happened at its hook.

use core::ops::Neg;

use super::control::Shared;
use super::layout::{Reach, Word};

/// How many steps a turn of a loop counts for, where a call is one. A mutant that never ends goes
/// round a loop, while one that only calls more, as when it loses a cache, deserves more patience.
const TURN: u64 = 10;

/// A function's body, once with its probes and once, as `__W` is false, without them.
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

/// A function is called. Tells whether its hooks, from `first` up to `end`, have work to do.
pub fn enter(first: u32, end: u32) -> bool {
    let shared = Shared::get();
    shared.step(1);
    let active = shared.word(Word::Active);
    shared.word(Word::Traces) != 0 || u64::from(first) < active && active <= u64::from(end)
}

/// A function runs.
pub fn entry(hook: u32) {
    Shared::get().mark(hook, Reach::Entered);
}

/// A statement runs.
pub fn line(hook: u32) {
    Shared::get().mark(hook, Reach::Same);
}

/// A loop goes round, or a closure is called.
pub fn tick() {
    Shared::get().step(TURN);
}

/// Whether the mutant is on.
pub(super) fn visit(hook: u32, reach: Reach) -> bool {
    let shared = Shared::get();
    shared.mark(hook, reach);
    shared.is_on(hook)
}

pub(super) fn is_watched(hook: u32) -> bool {
    Shared::get().word(Word::Watched) == u64::from(hook) + 1
}

pub(super) fn reach(differs: bool) -> Reach {
    if differs { Reach::Different } else { Reach::Same }
}

/// Whether a mutant that always gives another value is on.
pub fn on(hook: u32) -> bool {
    visit(hook, Reach::Different)
}

/// Whether a mutant is on whose effect cannot be seen from here.
pub fn blind(hook: u32) -> bool {
    visit(hook, Reach::Unmeasured)
}

/// Whether a mutant is on, and `differs` this time.
pub fn only_if(hook: u32, differs: bool) -> bool {
    visit(hook, reach(differs)) && differs
}

pub trait Signed: Neg<Output = Self> {
    /// A float never is, since zero has a sign.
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

/// The number, negated if the mutant is on.
pub fn negate<T: Signed>(hook: u32, number: T) -> T {
    if visit(hook, reach(!number.is_own_negative())) { -number } else { number }
}

/// Whether the mutant of a comparison is on.
pub fn boundary(hook: u32) -> bool {
    let compares = Shared::get().word(Word::Compares) != 0;
    visit(hook, if compares { Reach::Same } else { Reach::Unmeasured })
}

/// Whether it is still worth evaluating a mutant beside the original.
pub fn curious(hook: u32) -> bool {
    !Shared::get().has(hook, Reach::Unmeasured)
}

/// The outcome of doing that.
pub fn compared(hook: u32, differs: bool) {
    Shared::get().mark(hook, reach(differs));
}

/// Whether the mutant of `&&` or `||` is on.
pub fn logical(hook: u32) -> bool {
    visit(hook, Reach::Unsure)
}

/// The right side of `&&` (or else `||`) has run. The two operators differ exactly when their sides do.
pub fn right(hook: u32, is_and: bool, right: bool) {
    compared(hook, right == (Shared::get().is_on(hook) == is_and));
}
