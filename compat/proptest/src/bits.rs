//! Strategies for bit sets. A set shrinks by clearing bits.

use std::fmt::Debug;
use std::marker::PhantomData;

use proptest_core::collection::vec;
use proptest_core::ext::Chooser;
use proptest_core::sample::subsequence;

use crate::collection::SizeRange;
use crate::strategy::{Leaf, NewTree, Strategy};
use crate::test_runner::TestRunner;

#[allow(clippy::len_without_is_empty)]
pub trait BitSetLike: Clone + Debug {
    /// Returns an empty set with room for the bits below `max`.
    fn new_bitset(max: usize) -> Self;
    /// Returns an upper bound on the set bits: every bit at this index or above is clear.
    fn len(&self) -> usize;
    fn test(&self, ix: usize) -> bool;
    fn set(&mut self, ix: usize);
    fn clear(&mut self, ix: usize);

    fn count(&self) -> usize {
        (0..self.len()).filter(|&ix| self.test(ix)).count()
    }
}

pub type BitSetValueTree<T> = Leaf<T>;

/// Returns a set with room for the bits below `max`, in which exactly `bits` are set.
fn with_bits<T: BitSetLike>(max: usize, bits: impl IntoIterator<Item = usize>) -> T {
    let mut set = T::new_bitset(max);
    for ix in bits {
        set.set(ix);
    }
    set
}

#[derive(Clone, Copy, Debug)]
#[must_use = "strategies do nothing unless used"]
pub struct BitSetStrategy<T: BitSetLike> {
    min: usize,
    max: usize,
    mask: Option<T>,
}

impl<T: BitSetLike> BitSetStrategy<T> {
    pub fn new(min: usize, max: usize) -> Self {
        Self { min, max, mask: None }
    }

    pub fn masked(mask: T) -> Self {
        Self { min: 0, max: mask.len(), mask: Some(mask) }
    }
}

impl<T: BitSetLike> Strategy for BitSetStrategy<T> {
    type Tree = Leaf<T>;
    type Value = T;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let is_allowed = |&ix: &usize| self.mask.as_ref().is_none_or(|mask| mask.test(ix));
        let allowed = Vec::from_iter((self.min..self.max).rev().filter(is_allowed));
        let flags = runner.draw(&vec(0..=1, allowed.len()))?;
        let chosen =
            allowed.into_iter().zip(flags).filter(|&(_, flag)| flag == 1).map(|(ix, _)| ix);
        Ok(Leaf(with_bits(self.max, chosen)))
    }
}

#[derive(Clone, Debug)]
#[must_use = "strategies do nothing unless used"]
pub struct SampledBitSetStrategy<T: BitSetLike> {
    size: SizeRange,
    bits: SizeRange,
    set: PhantomData<T>,
}

impl<T: BitSetLike> SampledBitSetStrategy<T> {
    /// Creates a strategy that sets a number of bits in the range `size`, chosen among the
    /// positions `bits`.
    pub fn new(size: impl Into<SizeRange>, bits: impl Into<SizeRange>) -> Self {
        Self { size: size.into(), bits: bits.into(), set: PhantomData }
    }
}

impl<T: BitSetLike> Strategy for SampledBitSetStrategy<T> {
    type Tree = Leaf<T>;
    type Value = T;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let bits = subsequence(Vec::from_iter(self.bits.inclusive()), self.size.inclusive());
        Ok(Leaf(with_bits(self.bits.end_excl(), runner.draw(&bits)?)))
    }
}

/// Implements `BitSetLike` for a type, and defines the module with that type's strategies. The five
/// expressions are the bodies of `new_bitset`, `len`, `test`, `set` and `clear`. Any items after
/// them are added to the module.
macro_rules! bit_set {
    ($module:ident: $ty:ty, |$set:ident, $ix:ident| $new:expr, $len:expr, $test:expr, $on:expr, $off:expr; $($more:item)*) => {
        impl BitSetLike for $ty {
            #[allow(unused_variables)]
            fn new_bitset($ix: usize) -> Self {
                $new
            }

            #[allow(unused_variables)]
            fn len(&self) -> usize {
                let $set = self;
                $len
            }

            fn test(&self, $ix: usize) -> bool {
                let $set = self;
                $test
            }

            fn set(&mut self, $ix: usize) {
                let $set = self;
                $on;
            }

            fn clear(&mut self, $ix: usize) {
                let $set = self;
                $off;
            }
        }

        pub mod $module {
            use super::{BitSetStrategy, SampledBitSetStrategy, SizeRange};

            pub fn between(min: usize, max: usize) -> BitSetStrategy<$ty> {
                BitSetStrategy::new(min, max)
            }

            pub fn masked(mask: $ty) -> BitSetStrategy<$ty> {
                BitSetStrategy::masked(mask)
            }

            pub fn sampled(size: impl Into<SizeRange>, bits: impl Into<SizeRange>) -> SampledBitSetStrategy<$ty> {
                SampledBitSetStrategy::new(size, bits)
            }

            $($more)*
        }
    };
}

/// Makes each integer type a bit set, with a module of the same name.
macro_rules! integers {
    ($($ty:ident)*) => {$(
        bit_set! {
            $ty: std::primitive::$ty, |bits, ix| 0, Self::BITS as usize, *bits & 1 << ix != 0, *bits |= 1 << ix, *bits &= !(1 << ix);
            pub const ANY: BitSetStrategy<$ty> = BitSetStrategy { min: 0, max: $ty::BITS as usize, mask: None };
        }
    )*};
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

bit_set! {
    bool_vec: Vec<bool>, |flags, ix| vec![false; ix], Vec::len(flags), flags.get(ix) == Some(&true),
    {
        flags.resize(Vec::len(flags).max(ix + 1), false);
        flags[ix] = true;
    },
    flags.get_mut(ix).into_iter().for_each(|flag| *flag = false);
}

#[cfg(feature = "bit-set")]
bit_set! {
    bitset: ::bit_set::BitSet, |set, ix| Self::with_capacity(ix), set.capacity(), set.contains(ix), set.insert(ix), set.remove(ix);
}

/// A set of bits of any length.
#[derive(Clone, Debug)]
pub struct VarBitSet(Vec<bool>);

impl VarBitSet {
    pub fn saturated(len: usize) -> Self {
        Self(vec![true; len])
    }
}

impl BitSetLike for VarBitSet {
    fn new_bitset(max: usize) -> Self {
        Self(Vec::new_bitset(max))
    }

    fn len(&self) -> usize {
        self.0.len()
    }

    fn test(&self, ix: usize) -> bool {
        self.0.test(ix)
    }

    fn set(&mut self, ix: usize) {
        self.0.set(ix);
    }

    fn clear(&mut self, ix: usize) {
        BitSetLike::clear(&mut self.0, ix);
    }
}

impl FromIterator<usize> for VarBitSet {
    fn from_iter<T: IntoIterator<Item = usize>>(bits: T) -> Self {
        with_bits(0, bits)
    }
}
