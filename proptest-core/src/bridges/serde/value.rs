//! The data that a type is deserialised from, and the deserializer that reads it.
//!
//! The data is shaped as JSON would be: an enum is its variant's name, or a map from that name to its content.

use std::any::type_name;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::marker::PhantomData;
use std::{mem, slice};

use ::serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Error as _, Visitor};

use super::trace::{self, Reader, Refused, Request};
use crate::choice::Domain;
use crate::strategy::arbitrary::Arbitrary;

/// The most options and newtypes that a type may unwrap around one value. A type such as `struct
/// A(Option<Box<A>>)` would otherwise unwrap a number for ever.
const MAX_WRAPPERS: u8 = 16;

/// A value of serde's data model.
#[derive(Clone, PartialEq)]
pub(super) enum Value {
    /// The unit, which also stands for `None`.
    Unit,
    Bool(bool),
    Signed(i128),
    Unsigned(u128),
    Float(f64),
    Char(char),
    Text(String),
    Bytes(Vec<u8>),
    Some(Box<Value>),
    Newtype(Box<Value>),
    List(Vec<Value>),
    Map(Vec<(Value, Value)>),
    /// The part of a probe that is traced. Deserialising stops after it.
    Watched(Box<Value>),
}

impl Value {
    pub fn text(text: &str) -> Self {
        Self::Text(text.to_owned())
    }

    /// A value that no type accepts, and whose errors can be told from all others. It is a unit in
    /// several nested newtypes, since each newtype struct unwraps one.
    pub fn poison() -> Self {
        (0..5).fold(Self::Unit, |inner, _| Self::Newtype(Box::new(inner)))
    }
}

/// The domain of `any::<T>()`, for a number or a character.
pub(super) fn domain_of<T: Arbitrary>() -> Domain {
    T::__single().expect("a scalar is one choice").domain
}

pub(super) fn deserialize<T: DeserializeOwned>(value: &Value) -> Result<T, Refused> {
    read(value, PhantomData)
}

/// Deserialises one part of the input with `seed`.
fn read<'de, S: DeserializeSeed<'de>>(value: &'de Value, seed: S) -> Result<S::Value, Refused> {
    let is_stateless = type_name::<S>() == type_name::<PhantomData<S::Value>>();
    read_with(value, is_stateless, |input| seed.deserialize(input))
}

/// Deserialises one part of the input with `deserialize`. If it is the watched part, that is traced, and an error
/// then stops the rest.
fn read_with<'de, T>(
    value: &'de Value,
    is_stateless: bool,
    deserialize: impl FnOnce(Input<'de>) -> Result<T, Refused>,
) -> Result<T, Refused> {
    let Value::Watched(value) = value else {
        return deserialize(Input { value, is_watched: false, wrappers: 0 });
    };
    trace::begin(Reader { type_name: type_name::<T>(), size: size_of::<T>(), is_stateless });
    let result = deserialize(Input { value, is_watched: true, wrappers: 0 });
    trace::end(result.ok().map(|value| {
        let mut hasher = DefaultHasher::new();
        mem::discriminant(&value).hash(&mut hasher);
        hasher.finish()
    }));
    Err(Refused)
}

/// The deserializer of one value.
#[derive(Clone, Copy)]
struct Input<'de> {
    value: &'de Value,
    is_watched: bool,
    /// The number of options and newtypes that the type has unwrapped to reach this value.
    wrappers: u8,
}

impl<'de> Input<'de> {
    fn note(self, request: Request) {
        if self.is_watched {
            trace::request(request);
        }
    }

    /// The input for `value` as the content of an option or a newtype.
    fn inner(self, value: &'de Value) -> Result<Self, Refused> {
        if self.wrappers == MAX_WRAPPERS {
            return Err(Refused::custom("options and newtypes are nested too deeply"));
        }
        Ok(Self { value, wrappers: self.wrappers + 1, ..self })
    }

    /// Passes the value to the method of `visitor` for its own kind, whichever kind the type asked
    /// for.
    fn visit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refused> {
        match self.value {
            Value::Unit => visitor.visit_unit(),
            &Value::Bool(flag) => visitor.visit_bool(flag),
            &Value::Signed(number) => match (number.try_into(), number.try_into()) {
                (Ok(unsigned), _) => visitor.visit_u64(unsigned),
                (_, Ok(signed)) => visitor.visit_i64(signed),
                _ => visitor.visit_i128(number),
            },
            &Value::Unsigned(number) => match number.try_into() {
                Ok(small) => visitor.visit_u64(small),
                Err(_) => visitor.visit_u128(number),
            },
            &Value::Float(number) => visitor.visit_f64(number),
            &Value::Char(character) => visitor.visit_char(character),
            Value::Text(text) => visitor.visit_borrowed_str(text),
            Value::Bytes(bytes) => visitor.visit_borrowed_bytes(bytes),
            Value::Some(inner) => visitor.visit_some(self.inner(inner)?),
            Value::Newtype(inner) | Value::Watched(inner) => {
                visitor.visit_newtype_struct(self.inner(inner)?)
            }
            Value::List(elements) => {
                let mut rest = Elements(elements.iter());
                let value = visitor.visit_seq(&mut rest)?;
                match rest.0.len() {
                    0 => Ok(value),
                    _ => Err(Refused::invalid_length(elements.len(), &"fewer elements")),
                }
            }
            Value::Map(entries) => {
                visitor.visit_map(Entries { rest: entries.iter(), value: &Value::Unit })
            }
        }
    }
}

/// Implements `Deserializer` methods that record their request, and then call `Input::visit`.
macro_rules! requests {
    ($($method:ident($($name:tt: $type:ty),*) => $request:expr;)*) => {$(
        fn $method<V: Visitor<'de>>(self, $($name: $type,)* visitor: V) -> Result<V::Value, Refused> {
            self.note($request);
            self.visit(visitor)
        }
    )*};
}

/// Implements the methods for integers. A visitor may implement only the method for the type that it asks for.
macro_rules! integers {
    ($($method:ident $visit:ident $type:ty;)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refused> {
            self.note(Request::Scalar(domain_of::<$type>()));
            let exact: Option<$type> = match *self.value {
                Value::Signed(number) => TryFrom::try_from(number).ok(),
                Value::Unsigned(number) => TryFrom::try_from(number).ok(),
                _ => None,
            };
            match exact {
                Some(number) => visitor.$visit(number),
                None => self.visit(visitor),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for Input<'de> {
    type Error = Refused;

    requests! {
        deserialize_any() => Request::Any;
        deserialize_bool() => Request::Bool;
        deserialize_f64() => Request::Scalar(domain_of::<f64>());
        deserialize_char() => Request::Scalar(domain_of::<char>());
        deserialize_str() => Request::Text;
        deserialize_string() => Request::Text;
        deserialize_bytes() => Request::Bytes;
        deserialize_byte_buf() => Request::Bytes;
        deserialize_unit() => Request::Unit;
        deserialize_unit_struct(_: &'static str) => Request::Unit;
        deserialize_ignored_any() => Request::Unit;
        deserialize_seq() => Request::List;
        deserialize_tuple(len: usize) => Request::Tuple(len);
        deserialize_tuple_struct(_: &'static str, len: usize) => Request::Tuple(len);
        deserialize_map() => Request::Map;
        deserialize_struct(_: &'static str, fields: &'static [&'static str]) => Request::Struct(fields);
        deserialize_identifier() => Request::Identifier;
    }

    integers! {
        deserialize_i8 visit_i8 i8;
        deserialize_i16 visit_i16 i16;
        deserialize_i32 visit_i32 i32;
        deserialize_i64 visit_i64 i64;
        deserialize_i128 visit_i128 i128;
        deserialize_u8 visit_u8 u8;
        deserialize_u16 visit_u16 u16;
        deserialize_u32 visit_u32 u32;
        deserialize_u64 visit_u64 u64;
        deserialize_u128 visit_u128 u128;
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refused> {
        self.note(Request::Scalar(domain_of::<f32>()));
        match *self.value {
            Value::Float(number) => visitor.visit_f32(number as f32),
            _ => self.visit(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refused> {
        self.note(Request::Option);
        match self.value {
            Value::Unit => visitor.visit_none(),
            Value::Some(inner) => visitor.visit_some(self.inner(inner)?),
            bare => visitor.visit_some(self.inner(bare)?),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Refused> {
        visitor.visit_newtype_struct(self.inner(self.value)?)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Refused> {
        self.note(Request::Enum(variants));
        match self.value {
            name @ Value::Text(_) => visitor.visit_enum(Variant { name, content: None }),
            Value::Map(entries) if entries.len() == 1 => {
                let (name, content) = &entries[0];
                visitor.visit_enum(Variant { name, content: Some(content) })
            }
            _ => self.visit(visitor),
        }
    }
}

/// The elements of a list that have not been read.
struct Elements<'de>(slice::Iter<'de, Value>);

impl<'de> de::SeqAccess<'de> for Elements<'de> {
    type Error = Refused;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Refused> {
        self.0.next().map(|element| read(element, seed)).transpose()
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.0.len())
    }
}

/// The entries of a map that have not been read.
struct Entries<'de> {
    rest: slice::Iter<'de, (Value, Value)>,
    /// The value of the key that was read last.
    value: &'de Value,
}

impl<'de> de::MapAccess<'de> for Entries<'de> {
    type Error = Refused;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Refused> {
        let Some((key, value)) = self.rest.next() else { return Ok(None) };
        self.value = value;
        read(key, seed).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Refused> {
        read(self.value, seed)
    }
}

/// One variant of an enum. It has no content if it was given by its name alone.
struct Variant<'de> {
    name: &'de Value,
    content: Option<&'de Value>,
}

impl<'de> Variant<'de> {
    fn content(&self) -> Result<&'de Value, Refused> {
        self.content.ok_or_else(|| {
            Refused::invalid_type(de::Unexpected::UnitVariant, &"a variant with content")
        })
    }
}

impl<'de> de::EnumAccess<'de> for Variant<'de> {
    type Error = Refused;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Refused> {
        Ok((read(self.name, seed)?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'de> {
    type Error = Refused;

    fn unit_variant(self) -> Result<(), Refused> {
        self.content.map_or(Ok(()), |content| read(content, PhantomData))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Refused> {
        read(self.content()?, seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Refused> {
        read_with(self.content()?, false, |input| input.deserialize_tuple(len, visitor))
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Refused> {
        read_with(self.content()?, false, |input| input.deserialize_struct("", fields, visitor))
    }
}
