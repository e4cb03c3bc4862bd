//! `Arbitrary` for numbers, `bool`, `char`, tuples and arrays.

use super::{Arbitrary, any, by_strategy};
use crate::choice::{Domain, Kind};
use crate::source::{Reject, Source};
use crate::strategy::catalog::sample::Index;
use crate::strategy::{Just, Scalar, Single, Strategy, for_each_tuple};

macro_rules! scalars {
    ($($scalar:ty)*: $domain:expr) => {$(
        impl Arbitrary for $scalar {
            #[inline]
            fn arbitrary(source: &mut Source) -> Result<Self, Reject> {
                Ok(Self::from_key(source.choose($domain)))
            }

            #[inline(always)]
            fn __single() -> Option<Single<Self>> {
                Some(Single { domain: *$domain, value: Self::from_key })
            }
        }
    )*};
}

// A constant domain is not built again for each value, which takes a tenth of the time in an unoptimised build.
scalars!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize char:
    const { &Domain { kind: Self::KIND, min: Self::MIN as _, max: Self::MAX as _ } });
scalars!(f32 f64: &Domain { kind: Self::KIND, min: !Self::NAN.abs().to_key(), max: Self::NAN.abs().to_key() });

impl Arbitrary for bool {
    #[inline]
    fn arbitrary(source: &mut Source) -> Result<Self, Reject> {
        Ok(source.choose(&Domain::up_to(Kind::Unsigned, 1)) == 1)
    }
}

impl<T: Arbitrary, const N: usize> Arbitrary for [T; N] {
    fn arbitrary(source: &mut Source) -> Result<Self, Reject> {
        Ok(elements(N, source)?.try_into().unwrap_or_else(|_| unreachable!("there are N")))
    }

    fn __boxed(source: &mut Source) -> Result<Box<Self>, Reject> {
        Ok(elements(N, source)?.try_into().unwrap_or_else(|_| unreachable!("there are N")))
    }

    fn __may_have_user_drop() -> bool {
        T::__may_have_user_drop()
    }
}

fn elements<T: Arbitrary>(len: usize, source: &mut Source) -> Result<Vec<T>, Reject> {
    if let Some(Single { domain, value }) = T::__single()
        && let Some(keys) = source.array(len, &domain)
    {
        return Ok(keys.iter().map(|&key| value(key)).collect());
    }
    (0..len).map(|_| source.draw(&any())).collect()
}

macro_rules! tuple {
    ($($name:ident $index:tt)*) => {
        by_strategy! { [$($name: Arbitrary),*] ($($name,)*) => ($(any::<$name>(),)*); }
    };
}

for_each_tuple!(tuple);

by_strategy! {
    [] () => Just(());
    // The range leaves out `u32::MAX`, because a range over the whole type is drawn far less
    // evenly.
    [] Index => (0..u32::MAX).prop_map(Index);
}
