//! A strategy for any type that implements serde's `Deserialize`.
//!
//! A `Deserialize` impl cannot be asked what it accepts, only be run. So the work has two stages:
//!
//! 1. Once for each type, [`learn`] runs the impl on many small inputs, and builds a [`schema`] from what the impl asks
//!    for and complains of. [`probe`] makes one such run, and [`trace`] records it.
//! 2. For each case, [`generate`] draws a [`value`] of that schema, and the type is deserialised from it.
//!
//! # Terms
//!
//! - A *place* is a position in the type's input, such as `lines[0].price`.
//! - A *probe* is one run of the impl, with a chosen value at one place.
//! - A *complaint* is an error that the impl makes during a probe.
//! - *Poison* is a value that no type accepts. The error about it says what the type expected.
//! - A place is *buffered* if serde copies it into a buffer of its own before the type reads it, as
//!   it does for flattened fields and for tagged and untagged enums.
//! - The *watched* value of a probe is the part of the input whose deserialisation is traced.
//! - A *node* of the schema describes the values of a place. Its *example* is one that the type
//!   accepts, and its *arms* are the alternatives among which it chooses.
//! - A *checked* node has each of its values tried on the type as soon as that is drawn.
//!
//! # Invariants
//!
//! - **Every value comes from the type's own impl.** A wrong schema costs variety or time, but never gives a value
//!   that the type would refuse.
//! - **The schema depends only on the type and the user's hints,** never on the seed, on earlier
//!   cases or on the random distributions. It decides what the choices of a saved case mean.

mod formats;
mod gaps;
mod generate;
mod learn;
mod probe;
mod schema;
mod trace;
mod value;

use std::any::{TypeId, type_name};
use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::fmt::{self, Debug};
use std::marker::PhantomData;
use std::panic::Location;
use std::rc::Rc;

use ::serde::de::DeserializeOwned;

use crate::report::{short, warn_once};
use crate::source::{Reject, Source};
use crate::strategy::Strategy;
use generate::{Checks, Generator, given};
use learn::{Hints, Subject};
use schema::{ROOT, Schema};

/// Once a value has used this many choices, its remaining collections are kept short.
const LARGE: usize = 2000;

/// The schema of a type, or the reason why no value of it can be made.
type Learnt = Result<Rc<Schema>, Reject>;

/// What a schema depends on: the type, the user's names, and the simplest value of each of the user's strategies.
type CacheKey = (TypeId, Vec<String>, Vec<Option<String>>);

thread_local! {
    /// The schemas that this thread has learnt. They are cached because the expression
    /// `from_serde()` is evaluated again for every case.
    static SCHEMAS: RefCell<HashMap<CacheKey, Learnt>> = RefCell::default();
}

/// Values of a type that implements serde's `Deserialize`. Needs the feature `serde`.
///
/// ```
/// use proptest_core::{bridges::from_serde, prelude::*};
///
/// #[derive(Debug, PartialEq, serde::Deserialize)]
/// #[serde(tag = "type")]
/// enum Event {
///     Ping,
///     Move { x: i32, to: Option<std::net::Ipv4Addr> },
/// }
///
/// let far = Runner::new().seed(1).find(from_serde(), |event| matches!(event, Event::Move { x: 100.., .. }));
/// assert_eq!(far, Some(Event::Move { x: 100, to: None }));
///
/// // In a derive, for one field:
/// #[derive(Debug, Arbitrary)]
/// struct Delivery {
///     attempt: u8,
///     #[strategy(from_serde())]
///     event: Event,
/// }
/// ```
///
/// Each value is made by the type's own impl, so it is one that the type accepts. Strings that must have a common
/// format, such as dates, URLs and UUIDs, get it. For other formats, see [`FromSerde::strings`].
///
/// If no value can be made, the property fails, and names the field that is the cause. If only a variant or an
/// optional field cannot be made, a warning names it.
#[track_caller]
pub fn from_serde<T: DeserializeOwned + Debug + 'static>() -> FromSerde<T> {
    FromSerde {
        hints: Hints::default(),
        schema: OnceCell::new(),
        place: Location::caller(),
        value: PhantomData,
    }
}

/// The strategy that [`from_serde`] returns.
#[must_use]
pub struct FromSerde<T> {
    hints: Hints,
    schema: OnceCell<Learnt>,
    place: &'static Location<'static>,
    value: PhantomData<fn() -> T>,
}

impl<T> FromSerde<T> {
    /// Adds a format for strings that the type validates. A validated field gets values of
    /// `strategy` if the field accepts that strategy's simplest value. Call this once for each
    /// format.
    ///
    /// ```
    /// use proptest_core::{bridges::from_serde, prelude::*};
    ///
    /// #[derive(Debug, serde::Deserialize)]
    /// #[serde(try_from = "String")]
    /// struct Ticket(u32);
    ///
    /// impl TryFrom<String> for Ticket {
    ///     type Error = &'static str;
    ///
    ///     fn try_from(text: String) -> Result<Self, Self::Error> {
    ///         text.strip_prefix("bug/").and_then(|number| number.parse().ok()).map(Ticket).ok_or("not a ticket")
    ///     }
    /// }
    ///
    /// let tickets = from_serde::<Vec<Ticket>>().strings(any::<u32>().prop_map(|number| format!("bug/{number}")));
    /// assert!(Runner::new().seed(1).find(tickets, |tickets| tickets.len() > 3).is_some());
    /// ```
    pub fn strings<S>(mut self, strategy: S) -> Self
    where
        S: Strategy<Value: Into<String>> + 'static,
    {
        self.hints.strings.push(strategy.prop_map(Into::<String>::into).boxed());
        Self { schema: OnceCell::new(), ..self }
    }

    /// Adds names that serde does not reveal, spelled as they are serialised. Two kinds of name
    /// need this: the variants of a flattened enum that has no `tag`, and renamed optional fields
    /// of a struct that is flattened or has a flattened field.
    pub fn names(mut self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        self.hints.names.extend(names.into_iter().map(Into::into));
        Self { schema: OnceCell::new(), ..self }
    }
}

impl<T: DeserializeOwned + Debug + 'static> FromSerde<T> {
    fn cached_schema(&self) -> Learnt {
        let simplest = self
            .hints
            .strings
            .iter()
            .map(|strings| given(Vec::new(), |source| strings.generate(source)));
        let key = (TypeId::of::<T>(), self.hints.names.clone(), simplest.collect());
        if let Some(known) = SCHEMAS.with_borrow(|schemas| schemas.get(&key).cloned()) {
            return known;
        }
        let schema = learn::schema(Subject::of::<T>(), &self.hints);
        let learnt = match gaps::refusal(&schema) {
            Some(refusal) => Err(Reject::misuse(format!("`{self:?}` {refusal}"))),
            None => {
                if let Some(warning) = gaps::warning(&schema) {
                    warn_once(&format!("`{self:?}` at {} {warning}", self.place));
                }
                Ok(Rc::new(schema))
            }
        };
        SCHEMAS.with_borrow_mut(|schemas| schemas.insert(key, learnt.clone()));
        learnt
    }
}

impl<T: DeserializeOwned + Debug + 'static> Strategy for FromSerde<T> {
    type Value = T;

    fn generate(&self, source: &mut Source) -> Result<T, Reject> {
        let schema =
            self.schema.get_or_init(|| self.cached_schema()).as_ref().map_err(Reject::clone)?;
        let generator = Generator {
            schema,
            strings: &self.hints.strings,
            place: self.place,
            checks: Checks::Marked,
            large_from: Cell::new(source.choices() + LARGE),
            nested_bytes: Cell::new(0),
        };
        let reason = Cow::Borrowed(type_name::<T>());
        source.filter(self.place, &reason, |source| {
            Ok(value::deserialize(&generator.unchecked(ROOT, source)?).ok())
        })
    }
}

impl<T> Clone for FromSerde<T> {
    fn clone(&self) -> Self {
        Self { hints: self.hints.clone(), schema: self.schema.clone(), ..*self }
    }
}

impl<T> Debug for FromSerde<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "from_serde::<{}>()", short(type_name::<T>()))
    }
}
