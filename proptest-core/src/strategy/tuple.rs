//! Makes tuples and arrays of strategies into strategies.

use super::Strategy;
use crate::source::{Reject, Source};

/// Invokes the macro `$each` once for every tuple length up to 12, with the tuple's type parameters
/// and field indices.
macro_rules! for_each_tuple {
    ($each:ident) => {
        $crate::strategy::for_each_tuple!(
            $each [] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11
        );
    };
    ($each:ident [$($done:tt)*] $name:ident $index:tt $($rest:tt)*) => {
        $each!($($done)* $name $index);
        $crate::strategy::for_each_tuple!($each [$($done)* $name $index] $($rest)*);
    };
    ($each:ident [$($done:tt)*]) => {};
}

pub(crate) use for_each_tuple;

macro_rules! tuple {
    ($($name:ident $index:tt)*) => {
        impl<$($name: Strategy),*> Strategy for ($($name,)*) {
            type Value = ($($name::Value,)*);

            #[inline]
            fn generate(&self, source: &mut Source) -> Result<Self::Value, Reject> {
                // Each `?` would be a function call in unoptimised builds, on the path of every case.
                Ok(($(
                    match source.draw(&self.$index) {
                        Ok(value) => value,
                        Err(reject) => return Err(reject),
                    },
                )*))
            }

            fn __may_have_user_drop(&self) -> bool {
                $(self.$index.__may_have_user_drop())||*
            }
        }
    };
}

for_each_tuple!(tuple);

impl<S: Strategy, const N: usize> Strategy for [S; N] {
    type Value = [S::Value; N];

    fn generate(&self, source: &mut Source) -> Result<Self::Value, Reject> {
        let elements: Vec<_> =
            self.iter().map(|strategy| source.draw(strategy)).collect::<Result<_, _>>()?;
        Ok(elements.try_into().unwrap_or_else(|_| unreachable!("there are N")))
    }

    fn __may_have_user_drop(&self) -> bool {
        self.iter().any(S::__may_have_user_drop)
    }
}
