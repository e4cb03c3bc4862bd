//! The strategy for strings of any characters, which the public module `string` exports.

use super::collection::{Collection, SizeRange};
use crate::source::{Reject, Source};
use crate::strategy::Strategy;

/// A strategy for a `String` of `size` characters (not bytes), each drawn from `chars`.
///
/// ```
/// use proptest_core::{prelude::*, string::string};
///
/// forall!(pin in string('0'..='9', 4) => pin.parse::<u16>().is_ok());
/// ```
pub fn string<S: Strategy<Value = char>>(chars: S, size: impl Into<SizeRange>) -> Text<S> {
    Text(Collection::new(chars, size.into()))
}

/// The strategy that [`string`] returns: it builds a `String` from a strategy for characters.
#[derive(Clone, Debug)]
#[must_use]
pub struct Text<S>(Collection<S, String>);

impl<S: Strategy<Value = char>> Strategy for Text<S> {
    type Value = String;

    fn generate(&self, source: &mut Source) -> Result<String, Reject> {
        source.text(|random, _| random.plan_phrase(), |source| self.0.generate(source))
    }

    fn __may_have_user_drop(&self) -> bool {
        false
    }
}
