//! A strategy for types that implement the `arbitrary` crate's trait, which builds values from
//! bytes.

use std::any::type_name;
use std::fmt::{self, Debug};
use std::iter::once;
use std::marker::PhantomData;

use ::arbitrary::{Arbitrary, Unstructured};

use crate::source::{Reject, Source};
use crate::strategy::Strategy;
use crate::strategy::arbitrary::any;
use crate::strategy::catalog::collection::vec;

/// The largest upper size hint that random cases fill completely.
const MAX_SUGGESTED_BYTES: usize = 1 << 16;

/// Values of a type that implements `arbitrary::Arbitrary`. Needs the feature `arbitrary`.
///
/// ```
/// use proptest_core::{bridges::from_arbitrary, prelude::*};
///
/// let unsorted = Runner::new().seed(1).find(from_arbitrary::<Vec<u32>>(), |list| !list.is_sorted());
/// assert_eq!(unsorted, Some(vec![1, 0]));
/// ```
pub fn from_arbitrary<T: for<'a> Arbitrary<'a> + Debug>() -> FromArbitrary<T> {
    FromArbitrary(PhantomData)
}

/// The strategy that [`from_arbitrary`] returns.
#[must_use]
pub struct FromArbitrary<T>(PhantomData<fn() -> T>);

impl<T: for<'a> Arbitrary<'a> + Debug> Strategy for FromArbitrary<T> {
    type Value = T;

    fn generate(&self, source: &mut Source) -> Result<T, Reject> {
        let (least, most) = T::size_hint(0);
        let mut bytes = match most.filter(|&most| most == least) {
            Some(size) => source.draw(&vec(any::<u8>(), size))?,
            None => {
                // `arbitrary` fills in zeros once the bytes end, so late fields need the full length.
                if let Some(most) = most.filter(|&most| most <= MAX_SUGGESTED_BYTES) {
                    source.suggest(|below| match below(4) {
                        0 => once(most)
                            .chain((0..most).map(|_| below(256)))
                            .map(|result| result as i128)
                            .collect(),
                        _ => Vec::new(),
                    });
                }
                source.draw(&vec(any::<u8>(), least..))?
            }
        };
        // `arbitrary` reads a number from its lowest byte up, whereas its highest byte should be
        // the first to shrink.
        bytes.reverse();
        T::arbitrary_take_rest(Unstructured::new(&bytes)).map_err(|error| {
            Reject::new(format!("`{}` refused its bytes: {error}", type_name::<T>()))
        })
    }
}

impl<T> Clone for FromArbitrary<T> {
    fn clone(&self) -> Self {
        Self(PhantomData)
    }
}

impl<T> Debug for FromArbitrary<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "from_arbitrary::<{}>()", type_name::<T>())
    }
}
