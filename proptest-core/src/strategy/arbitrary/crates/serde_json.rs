//! `Arbitrary` for the values of the `serde_json` crate.

use std::any::type_name;

use serde_json::{Map, Number, Value};

use crate::generate::Odds;
use crate::source::{Reject, Source};
use crate::strategy::Strategy;
use crate::strategy::arbitrary::collections::of_any;
use crate::strategy::arbitrary::{Arbitrary, by_strategy};
use crate::strategy::catalog::collect::impl_collect;

impl Arbitrary for Value {
    fn arbitrary(source: &mut Source) -> Result<Self, Reject> {
        source.nested((type_name::<Self>(), 0), |source| {
            source.alternative(Odds::Weighted(&[1, 1, 2, 2, 2, 2]), |source, index| match index {
                0 => Ok(Self::Null),
                1 => bool::arbitrary(source).map(Self::Bool),
                2 => Number::arbitrary(source).map(Self::Number),
                3 => String::arbitrary(source).map(Self::String),
                4 => Vec::arbitrary(source).map(Self::Array),
                _ => Map::arbitrary(source).map(Self::Object),
            })
        })
    }
}

impl Arbitrary for Number {
    fn arbitrary(source: &mut Source) -> Result<Self, Reject> {
        source.alternative(Odds::Weighted(&[2, 1, 2]), |source, index| match index {
            0 => i64::arbitrary(source).map(Self::from),
            1 => u64::arbitrary(source).map(Self::from),
            _ => {
                let float = (f64::MIN..=f64::MAX).generate(source)?;
                Ok(Self::from_f64(float).expect("the range is finite"))
            }
        })
    }
}

impl_collect!("Map" [] Map<String, Value>, Self::with_capacity, false, |map, (key, value): (String, Value)| {
    !map.contains_key(&key) && map.insert(key, value).is_none()
});

by_strategy! {
    [] Map<String, Value> => of_any::<Self>();
}
