//! Type-erased strategies, and recursive strategies, which are built from them.

use std::any::type_name;
use std::fmt::{self, Debug};
use std::panic::Location;
use std::ptr;
use std::rc::{Rc, Weak};

use super::{Strategy, from_fn};
use crate::generate::Odds;
use crate::source::{Reject, RejectSite, Source};

/// A type-erased strategy for `T`, which [`Strategy::boxed`] returns. Cloning it is cheap.
#[must_use]
pub struct BoxedStrategy<T>(pub(super) Rc<dyn Strategy<Value = T>>);

impl<T: Debug> Strategy for BoxedStrategy<T> {
    type Value = T;

    #[inline(always)]
    fn generate(&self, source: &mut Source) -> Result<T, Reject> {
        self.0.generate(source)
    }

    fn __may_have_user_drop(&self) -> bool {
        self.0.__may_have_user_drop()
    }
}

impl<T> Clone for BoxedStrategy<T> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}

impl<T> Debug for BoxedStrategy<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "BoxedStrategy<{}>", type_name::<T>())
    }
}

/// A strategy for trees. A tree is either a value of `leaf`, or a value of the strategy that
/// `branch` builds from the tree strategy itself. Trees are always finite, stay within the size
/// budget of the case, and shrink towards their subtrees and leaves.
///
/// ```
/// use proptest_core::prelude::*;
///
/// #[derive(Debug, PartialEq)]
/// enum Json {
///     Number(u8),
///     Array(Vec<Json>),
/// }
///
/// let json = recursive(any().prop_map(Json::Number), |inner| {
///     vec(inner, 0..4).prop_map(Json::Array)
/// });
/// let array = Runner::new().find(&json, |json| matches!(json, Json::Array(_)));
/// assert_eq!(array, Some(Json::Array(vec![])));
/// ```
#[track_caller]
pub fn recursive<T, L, B>(leaf: L, branch: impl FnOnce(BoxedStrategy<T>) -> B) -> BoxedStrategy<T>
where
    T: Debug + 'static,
    L: Strategy<Value = T> + 'static,
    B: Strategy<Value = T> + 'static,
{
    let place = Location::caller();
    BoxedStrategy(Rc::new_cyclic(|whole: &Weak<Recursive<L, B>>| {
        let whole = whole.clone();
        let inner = from_fn(move |source| match whole.upgrade() {
            Some(whole) => whole.generate(source),
            None => Err(Reject::misuse(
                "the `inner` strategy of `recursive` works only as a part of the branch",
            )),
        });
        let branch = branch(inner.boxed());
        Recursive { leaf, branch, place }
    }))
}

struct Recursive<L, B> {
    leaf: L,
    branch: B,
    place: &'static Location<'static>,
}

impl<L: Strategy, B: Strategy<Value = L::Value>> Strategy for Recursive<L, B> {
    type Value = L::Value;

    fn generate(&self, source: &mut Source) -> Result<L::Value, Reject> {
        let identity = (type_name::<L::Value>(), ptr::from_ref(self).addr());
        source.nested(identity, |source| {
            source.alternative(Odds::Weighted(&[2, 3]), |source, part| {
                let (what, result) = match part {
                    0 => ("the leaf of `recursive`", self.leaf.generate(source)),
                    _ => ("the branch of `recursive`", self.branch.generate(source)),
                };
                source.dead_ends.note(RejectSite { what, place: self.place, part }, &result);
                result
            })
        })
    }
}
