//! What woven code calls. Each probe records what happened at its hook.

use core::ops::Neg;

use super::layout::{Reach, Word};
use super::shared::Shared;

/// The compiler's warning about a call of this tells that no `cfg` removed the code around it.
#[deprecated]
#[inline(always)]
pub fn compiled(hook: u32) -> u32 {
    hook
}

/// A statement runs.
pub fn line(hook: u32) {
    Shared::get().mark(hook, Reach::Same);
}

/// A loop goes round.
pub fn tick(_hook: u32) {
    Shared::get().step();
}

/// Whether the mutant is on.
pub(super) fn visit(hook: u32, reach: Reach) -> bool {
    let shared = Shared::get();
    shared.step();
    shared.mark(hook, reach);
    shared.is_on(hook)
}

fn reach(differs: bool) -> Reach {
    if differs { Reach::Different } else { Reach::Same }
}

/// Whether a mutant that always makes a difference is on.
pub fn on(hook: u32) -> bool {
    visit(hook, Reach::Different)
}

/// The condition, negated if the mutant is on.
pub fn flip(hook: u32, condition: bool) -> bool {
    on(hook) != condition
}

/// The number, negated if the mutant is on.
pub fn negate<T: Neg<Output = T> + Default + PartialEq>(hook: u32, number: T) -> T {
    if visit(hook, reach(number != T::default())) { -number } else { number }
}

/// Whether the mutant of a comparison is on.
pub fn boundary(hook: u32) -> bool {
    visit(hook, reach(Shared::get().word(Word::Compares) == 0))
}

/// Whether it is still worth evaluating a mutant beside the original.
pub fn curious(hook: u32) -> bool {
    !Shared::get().has(hook, Reach::Different)
}

/// The outcome of doing that.
pub fn compared(hook: u32, differs: bool) {
    Shared::get().mark(hook, reach(differs));
}

/// Whether `&&` (or else `||`) goes on to its right side, as the mutant has the operator.
pub fn left(hook: u32, is_and: bool, left: bool) -> bool {
    visit(hook, Reach::Unsure) != (left == is_and)
}

/// The value when it does not.
pub fn short(hook: u32, is_and: bool) -> bool {
    Shared::get().is_on(hook) == is_and
}

/// The value when it does. The two operators differ exactly when their sides do.
pub fn right(hook: u32, is_and: bool, right: bool) -> bool {
    compared(hook, right == short(hook, is_and));
    right
}
