//! What macro expansions call. None of it is public API.

use std::any::type_name;
use std::borrow::Cow;

use crate::{Arbitrary, Reject, Source, Strategy, any};

pub use crate::choice::{Literal, Odds};
pub use crate::runner::{Expectation, Property, Site, classify, collect, cover, duration};
pub use crate::runner::{Trace, argument, argument_any, target};
pub use crate::runner::{assume, bind, bind_any, block, enter, enter_async, given, judge, note};
pub use crate::strategy::alternative::{arm, one_of};
pub use proptest_macros::forall;

pub type Build<T> = fn(&mut Source) -> Result<T, Reject>;

/// What `#[state_machine]` says of the type `M`.
pub struct Machine<M> {
    pub max_steps: usize,
    pub rules: Vec<Rule<M>>,
    /// Checks every invariant.
    pub check: fn(&mut M, &Trace),
}

pub struct Rule<M> {
    pub name: &'static str,
    /// 0 when its precondition does not hold.
    pub weight: fn(&M) -> u32,
    pub step: fn(&mut M, &Trace) -> Result<(), Reject>,
}

/// Like `bind`, in a form that gives one error for one mistake.
#[inline(always)]
pub fn field<T>(
    source: &mut Source,
    strategy: &(impl Strategy<Value = T> + ?Sized),
) -> Result<T, Reject> {
    source.draw(strategy)
}

#[inline(always)]
pub fn field_any<T: Arbitrary>(source: &mut Source) -> Result<T, Reject> {
    source.draw(&any())
}

/// A value of a derived struct.
#[inline(always)]
pub fn derived_struct<T>(source: &mut Source, build: Build<T>) -> Result<T, Reject> {
    source.nested((type_name::<T>(), 0), build)
}

/// A value of a derived enum. Each variant is a function, so that its locals share no stack frame
/// with those of hundreds of others.
#[inline(always)]
pub fn derived_enum<T>(
    source: &mut Source,
    odds: Odds<'_>,
    variants: &[Build<T>],
) -> Result<T, Reject> {
    source.nested((type_name::<T>(), 0), |source| {
        source.alternative(odds, |source, index| variants[index](source))
    })
}

pub fn filtered<T>(
    source: &mut Source,
    reason: &'static str,
    keep: impl Fn(&T) -> bool,
    build: Build<T>,
) -> Result<T, Reject> {
    source.filter(&Cow::Borrowed(reason), |source| Ok(Some(build(source)?).filter(&keep)))
}

#[diagnostic::on_unimplemented(
    message = "`target!` takes a number, and `{Self}` is none",
    note = "give it an integer or a float, such as `path.len()` or `elapsed.as_secs_f64()`"
)]
pub trait Score {
    fn score(self) -> f64;
}

macro_rules! scores {
    ($($number:ty)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Score for $number {
            #[inline]
            fn score(self) -> f64 {
                self as f64
            }
        }
    )*};
}

scores!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64);

#[diagnostic::do_not_recommend]
impl<T: Score + Copy> Score for &T {
    fn score(self) -> f64 {
        (*self).score()
    }
}
