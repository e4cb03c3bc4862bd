//! Records what a `Deserialize` impl asks for and complains of, while `probe` runs it.
//!
//! Serde reads tagged and untagged enums and flattened fields into a buffer first, and then
//! deserialises from that buffer, without calling our deserializer. It still builds each error with
//! our error type, even one that it then discards. So the errors are recorded where they are made.

use std::cell::RefCell;
use std::fmt::{self, Display};

use ::serde::de::{self, Expected, Unexpected};

use crate::choice::Domain;

thread_local! {
    /// The trace of the running probe, or `None` outside any.
    static TRACE: RefCell<Option<Trace>> = const { RefCell::new(None) };
}

/// What happened while a type deserialised the watched part of its input.
#[derive(Default)]
pub(super) struct Trace {
    /// The type that read the watched part, or `None` if nothing did.
    pub reader: Option<Reader>,
    /// The methods of the deserializer that were called on the watched part, outermost first.
    pub requests: Vec<Request>,
    /// Every error that was made, in order.
    pub complaints: Vec<Complaint>,
    /// A hash of the resulting value's enum variant, or `None` if the watched part was refused.
    pub variant: Option<u64>,
    is_over: bool,
}

/// The type that deserialises one part of the input.
#[derive(Clone, Copy)]
pub(super) struct Reader {
    pub type_name: &'static str,
    /// The size of the type, in bytes.
    pub size: usize,
    /// True if the type alone decides what is accepted. It is false for a `DeserializeSeed` that
    /// may hold state.
    pub is_stateless: bool,
}

/// The kind of value that a type has asked the deserializer for.
#[derive(Clone, Copy)]
pub(super) enum Request {
    Any,
    Bool,
    /// An integer, a float or a character of this domain.
    Scalar(Domain),
    Text,
    Bytes,
    Option,
    Unit,
    List,
    Tuple(usize),
    Map,
    /// A struct with these fields, among which are their aliases.
    Struct(&'static [&'static str]),
    Enum(&'static [&'static str]),
    Identifier,
}

/// An error that a `Deserialize` impl has made.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Complaint {
    /// The type met `Value::poison`, which no type accepts. The text says what it expected.
    Poison(String),
    /// The type met another value of the wrong kind. The text says what it expected.
    Kind(String),
    /// The type refused a value of the right kind. The text says what it expected.
    Content(String),
    /// The type refused a list of this length. The text says what it expected.
    Length(usize, String),
    Missing(&'static str),
    Duplicate(&'static str),
    /// A name was none of these variants.
    Variant(&'static [&'static str]),
    Other(String),
}

impl Display for Complaint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Poison(text) | Self::Kind(text) | Self::Content(text) | Self::Length(_, text) => {
                write!(f, "expected {text}")
            }
            Self::Missing(field) => write!(f, "missing field `{field}`"),
            Self::Duplicate(field) => write!(f, "duplicate field `{field}`"),
            Self::Variant(variants) => write!(f, "expected one of {variants:?}"),
            Self::Other(message) => f.write_str(message),
        }
    }
}

/// Calls `run`, and returns the trace of the watched part of what it deserialises.
pub(super) fn record(run: impl FnOnce()) -> Trace {
    let outer = TRACE.replace(Some(Trace::default()));
    run();
    TRACE.replace(outer).unwrap_or_default()
}

/// Lets `change` add to the running trace, if there is one and its watched part has not ended.
fn update(change: impl FnOnce(&mut Trace)) {
    TRACE.with_borrow_mut(|trace| {
        if let Some(trace) = trace.as_mut().filter(|trace| !trace.is_over) {
            change(trace);
        }
    });
}

/// Notes that `reader` begins to deserialise the watched part, and forgets what came before.
pub(super) fn begin(reader: Reader) {
    update(|trace| *trace = Trace { reader: Some(reader), ..Trace::default() });
}

pub(super) fn request(request: Request) {
    update(|trace| trace.requests.push(request));
}

/// Notes that the watched part has ended, with the result that [`Trace::variant`] describes.
pub(super) fn end(variant: Option<u64>) {
    update(|trace| {
        trace.variant = variant;
        trace.is_over = true;
    });
}

/// The error of our deserializer. What went wrong is in the trace.
#[derive(Debug)]
pub(super) struct Refused;

fn complain(complaint: Complaint) -> Refused {
    update(|trace| trace.complaints.push(complaint));
    Refused
}

impl Display for Refused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("invalid input")
    }
}

impl std::error::Error for Refused {}

impl de::Error for Refused {
    fn custom<T: Display>(message: T) -> Self {
        complain(Complaint::Other(message.to_string()))
    }

    fn invalid_type(unexpected: Unexpected<'_>, expected: &dyn Expected) -> Self {
        match unexpected {
            Unexpected::NewtypeStruct => complain(Complaint::Poison(expected.to_string())),
            _ => complain(Complaint::Kind(expected.to_string())),
        }
    }

    fn invalid_value(_: Unexpected<'_>, expected: &dyn Expected) -> Self {
        complain(Complaint::Content(expected.to_string()))
    }

    fn invalid_length(len: usize, expected: &dyn Expected) -> Self {
        complain(Complaint::Length(len, expected.to_string()))
    }

    fn unknown_variant(_: &str, variants: &'static [&'static str]) -> Self {
        complain(Complaint::Variant(variants))
    }

    fn missing_field(field: &'static str) -> Self {
        complain(Complaint::Missing(field))
    }

    fn duplicate_field(field: &'static str) -> Self {
        complain(Complaint::Duplicate(field))
    }
}
