//! Makes recursive values finite.
//!
//! A random recursive value starts with some *fuel*, and each value nested in it uses some up. A
//! nested value that finds none left must *end*: within it, no type may occur inside itself. Every
//! type that has a finite value has one of that form. Alternatives and collections find it by
//! trying another arm, or fewer elements, when they get [`Reject::ENDLESS`].

use super::{HasSource, Obstacle, Reject, Source};

/// A random value that is nested this deep must end, however much fuel is left.
const RANDOM_DEPTH: usize = 48;
/// A case with a value nested deeper than this is rejected, so that the stack cannot overflow.
const MAX_DEPTH: usize = 256;

/// How deeply the value that is being drawn is nested in others.
#[derive(Default)]
pub(super) struct Nesting {
    /// The number of open calls of [`Source::deeper`], which guards the stack.
    depth: usize,
    /// The number of open calls of [`Source::nested`], which use fuel.
    levels: usize,
    fuel: usize,
    /// The values that are being drawn, from the outermost one that must end inwards. It is empty
    /// if none must.
    ending: Vec<Identity>,
    /// True if `ending` is not empty. Reading a field is quicker than `is_empty` in unoptimised
    /// builds.
    is_ending: bool,
}

/// Identifies a recursive strategy: its type's name, and a number that tells apart strategies for
/// one type.
pub(crate) type Identity = (&'static str, usize);

impl Nesting {
    /// Clears what a case that panicked while drawing has left behind.
    #[inline(always)]
    pub fn reset(&mut self) {
        if self.depth != 0 {
            *self = Self::default();
        }
    }
}

impl Source {
    /// Runs `inner`, which may call itself, and rejects the case if that goes too deep.
    #[inline(always)]
    pub(crate) fn deeper<T>(
        &mut self,
        inner: impl FnOnce(&mut Self) -> Result<T, Reject>,
    ) -> Result<T, Reject> {
        Self::deeper_in(self, inner)
    }

    /// Does [`deeper`](Self::deeper) on the source of `owner`, which is passed on to `inner`.
    #[inline(always)]
    pub(crate) fn deeper_in<H: HasSource, T>(
        owner: &mut H,
        inner: impl FnOnce(&mut H) -> Result<T, Reject>,
    ) -> Result<T, Reject> {
        if owner.source().nesting.depth >= MAX_DEPTH {
            owner.source().cut(Obstacle::Recursion);
            return Err(too_deep());
        }
        owner.source().nesting.depth += 1;
        let result = inner(owner);
        owner.source().nesting.depth -= 1;
        result
    }

    /// Runs `inner`, which makes a value that may contain others of its kind, and charges it fuel.
    /// Returns [`Reject::ENDLESS`] if a value of this `identity` may not be nested here.
    #[inline]
    pub(crate) fn nested<T>(
        &mut self,
        identity: Identity,
        inner: impl FnOnce(&mut Self) -> Result<T, Reject>,
    ) -> Result<T, Reject> {
        let Some(reserved) = self.enter(identity) else {
            self.cut(Obstacle::Recursion);
            return Err(Reject::ENDLESS);
        };
        let result = self.deeper(inner);
        let nesting = &mut self.nesting;
        nesting.levels -= 1;
        nesting.fuel += reserved;
        if nesting.is_ending {
            nesting.ending.pop();
            nesting.is_ending = !nesting.ending.is_empty();
        }
        match &result {
            Err(reject) if nesting.levels == 0 && reject.is_endless() => Err(never_ends(identity)),
            _ => result,
        }
    }

    /// Uses up the fuel, so that the random values nested in the present one must end.
    #[cfg(feature = "serde")]
    pub(crate) fn spend_fuel(&mut self) {
        self.nesting.fuel = 0;
    }

    /// Starts a value that may be recursive. Returns the fuel that is reserved for its later siblings, or
    /// `None` if the fuel is spent and the value would occur inside another with the same `identity`.
    fn enter(&mut self, identity: Identity) -> Option<usize> {
        let nesting = &mut self.nesting;
        let mut reserved = 0;
        let is_deep = nesting.levels >= RANDOM_DEPTH;
        let ends = match self.feed.is_spent(self.log.len, is_deep) {
            _ if nesting.is_ending => true,
            Some(is_spent) => {
                // The fuel is for the holes that a replayed value may have.
                if nesting.levels == 0 {
                    nesting.fuel = self.random.fuel();
                }
                is_spent
            }
            None if nesting.levels == 0 => {
                nesting.fuel = self.random.fuel();
                false
            }
            None if nesting.fuel == 0 || is_deep => true,
            None => {
                reserved = self.random.reserve_fuel(nesting.fuel);
                nesting.fuel -= reserved + 1;
                false
            }
        };
        if ends {
            if nesting.is_ending && nesting.ending.contains(&identity) {
                return None;
            }
            nesting.ending.push(identity);
            nesting.is_ending = true;
        }
        nesting.levels += 1;
        Some(reserved)
    }
}

#[cold]
fn too_deep() -> Reject {
    Reject::new(format!(
        "a value was nested more than {MAX_DEPTH} levels deep; \
         `recursive` and `derive(Arbitrary)` make recursive values that end"
    ))
}

#[cold]
fn never_ends((name, _): Identity) -> Reject {
    Reject::new(format!(
        "`{name}` has no value that ends; give it a variant or a length that does not recurse"
    ))
}
