//! Makes recursive values end.
//!
//! A random value has fuel, and each value nested in it uses some. One that finds none starts an
//! *ending*, within which no type may occur inside itself. Any type that has a finite value has one
//! of that form, and alternatives and collections find it by backing off from [`Reject::ENDLESS`].

use super::{HasSource, Obstacle, Reject, Source};

/// The depth at which a random value starts to end, whatever its fuel.
const RANDOM_DEPTH: usize = 48;
/// The depth past which a case is rejected, so that the stack cannot overflow.
const MAX_DEPTH: usize = 256;

#[derive(Default)]
pub(super) struct Nesting {
    depth: usize,
    /// How many of those levels are values that use fuel.
    levels: usize,
    fuel: usize,
    /// The values under way since the ending began; empty outside one.
    ending: Vec<TestBlock>,
    /// Whether there are any, which is quicker to ask in unoptimised builds.
    is_ending: bool,
}

/// A type's name, and a number that tells apart strategies for the same type.
pub(crate) type TestBlock = (&'static str, usize);

impl Nesting {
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

    #[inline(always)]
    pub(crate) fn deeper_in<H: HasSource, T>(
        holder: &mut H,
        inner: impl FnOnce(&mut H) -> Result<T, Reject>,
    ) -> Result<T, Reject> {
        if holder.source().nesting.depth >= MAX_DEPTH {
            holder.source().cut(Obstacle::Recursion);
            return Err(too_deep());
        }
        holder.source().nesting.depth += 1;
        let result = inner(holder);
        holder.source().nesting.depth -= 1;
        result
    }

    /// Runs `inner`, which makes a value that may hold others like it.
    #[inline]
    pub(crate) fn nested<T>(
        &mut self,
        identity: TestBlock,
        inner: impl FnOnce(&mut Self) -> Result<T, Reject>,
    ) -> Result<T, Reject> {
        let Some(set_aside) = self.enter(identity) else {
            self.cut(Obstacle::Recursion);
            return Err(Reject::ENDLESS);
        };
        let result = self.deeper(inner);
        let nesting = &mut self.nesting;
        nesting.levels -= 1;
        nesting.fuel += set_aside;
        if nesting.is_ending {
            nesting.ending.pop();
            nesting.is_ending = !nesting.ending.is_empty();
        }
        match &result {
            Err(reject) if nesting.levels == 0 && reject.is_endless() => Err(never_ends(identity)),
            _ => result,
        }
    }

    /// Gives the fuel that is set aside for later siblings, or `None` if the value may not start.
    fn enter(&mut self, identity: TestBlock) -> Option<usize> {
        let nesting = &mut self.nesting;
        let mut set_aside = 0;
        let is_deep = nesting.levels >= RANDOM_DEPTH;
        let ends = match self.feed.is_spent(self.log.len, is_deep) {
            _ if nesting.is_ending => true,
            Some(is_spent) => is_spent,
            None if nesting.levels == 0 => {
                nesting.fuel = self.random.fuel();
                false
            }
            None if nesting.fuel == 0 || is_deep => true,
            None => {
                set_aside = self.random.set_aside(nesting.fuel);
                nesting.fuel -= set_aside + 1;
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
        Some(set_aside)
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
fn never_ends((name, _): TestBlock) -> Reject {
    Reject::new(format!(
        "`{name}` has no value that ends; give it a variant or a length that does not recurse"
    ))
}
