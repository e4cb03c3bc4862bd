//! What macro expansions call. None of it is public API.

use std::any::type_name;
use std::borrow::Cow;
use std::panic::Location;

use crate::source::{Reject, Source, Spot};
use crate::strategy::Strategy;
use crate::strategy::arbitrary::{Arbitrary, any};

pub use crate::engine::case::body::{
    Call, assume, bind, bind_any, enter, enter_async, given, judge, note, opened,
};
pub use crate::engine::case::marks::{classify, collect, cover};
pub use crate::engine::case::target::{Score, target};
pub use crate::entry::property::{Expectation, Property};
pub use crate::entry::site::Site;
pub use crate::generate::{Literal, Odds};
pub use crate::report::Cover;
pub use crate::stateful::table::{Machine, Rule, Work};
pub use crate::stateful::trace::{Trace, argument, argument_any};
pub use crate::strategy::alternative::{arm, one_of};
pub use forall_protocol::duration::parse as duration;
pub use proptest_macros::forall;

pub type Build<T> = fn(&mut Source) -> Result<T, Reject>;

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
#[track_caller]
#[inline(always)]
pub fn derived_struct<T>(source: &mut Source, build: Build<T>) -> Result<T, Reject> {
    let result = source.nested((type_name::<T>(), 0), build);
    source.dead_ends.note(Spot { what: "the struct", place: Location::caller(), part: 0 }, &result);
    result
}

/// A value of a derived enum. Each variant is a function, so that its locals share no stack frame
/// with those of hundreds of others.
#[track_caller]
#[inline(always)]
pub fn derived_enum<T>(
    source: &mut Source,
    odds: Odds<'_>,
    variants: &[Build<T>],
) -> Result<T, Reject> {
    let place = Location::caller();
    source.nested((type_name::<T>(), 0), |source| {
        source.alternative(odds, |source, part| {
            let result = variants[part](source);
            source.dead_ends.note(Spot { what: "a variant of the enum", place, part }, &result);
            result
        })
    })
}

#[track_caller]
pub fn filtered<T>(
    source: &mut Source,
    reason: &'static str,
    keep: impl Fn(&T) -> bool,
    build: Build<T>,
) -> Result<T, Reject> {
    source.filter(Location::caller(), &Cow::Borrowed(reason), |source| {
        Ok(Some(build(source)?).filter(&keep))
    })
}

/// Lends a value to an argument that is a reference. One that is a reference already is passed as it
/// is, since `&&T` would lose its lifetime and not coerce to a slice or a trait object.
pub struct Loan<'a, T>(Owner<'a, T>);

pub struct Owner<'a, T>(&'a T);

impl<'a, T> Loan<'a, T> {
    pub fn of(value: &'a T) -> Self {
        Self(Owner(value))
    }
}

impl<'b, T: ?Sized> Loan<'_, &'b T> {
    pub fn reference(&self) -> &'b T {
        self.0.0
    }
}

impl<'a, T> std::ops::Deref for Loan<'a, T> {
    type Target = Owner<'a, T>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<'a, T> Owner<'a, T> {
    pub fn reference(&self) -> &'a T {
        self.0
    }
}
