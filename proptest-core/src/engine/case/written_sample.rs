//! Passes the contents of a sample's file straight to its argument. This is the fallback for a
//! sample that no choices of the argument's strategy were found to give.
//!
//! Such a sample runs as a further `#[example]`, whose index follows those of the written ones. The code that
//! `#[property]` expands to calls [`ArgumentType`] in place of the argument's draw.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::ffi::OsString;
use std::marker::PhantomData;
use std::ops::Deref;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use super::body::{Call, given, reject};
use super::sample_file::SampleFile;
use crate::source::Reject;

/// A type of text or bytes, which can hold the contents of a file.
pub trait FromFile: Sized + std::fmt::Debug {
    /// Converts the contents. The error says why this type cannot hold them, and what to do.
    fn from_file(bytes: Vec<u8>) -> Result<Self, String>;
}

impl FromFile for String {
    fn from_file(bytes: Vec<u8>) -> Result<Self, String> {
        Self::from_utf8(bytes)
            .map_err(|_| "it is not UTF-8. Remove the file, or take bytes".to_owned())
    }
}

impl FromFile for Vec<u8> {
    fn from_file(bytes: Vec<u8>) -> Result<Self, String> {
        Ok(bytes)
    }
}

impl FromFile for Vec<char> {
    fn from_file(bytes: Vec<u8>) -> Result<Self, String> {
        Ok(String::from_file(bytes)?.chars().collect())
    }
}

impl<const N: usize> FromFile for [u8; N] {
    fn from_file(bytes: Vec<u8>) -> Result<Self, String> {
        let len = bytes.len();
        bytes.try_into().map_err(|_| {
            format!("it has {len} bytes and not {N}. Remove the file, or take a `Vec<u8>`")
        })
    }
}

/// Implements [`FromFile`] for each type after the colon, by converting from the type before it.
macro_rules! converted {
    ($base:ty: $($other:ty),*) => {$(
        impl FromFile for $other {
            fn from_file(bytes: Vec<u8>) -> Result<Self, String> {
                <$base>::from_file(bytes).map(Self::from)
            }
        }
    )*};
}

converted!(String: Box<str>, Rc<str>, Arc<str>, Cow<'_, str>, OsString, PathBuf);
converted!(Vec<u8>: Box<[u8]>, Rc<[u8]>, Arc<[u8]>, Cow<'_, [u8]>, VecDeque<u8>);
#[cfg(feature = "bytes")]
converted!(Vec<u8>: bytes::Bytes);

/// Stands for the type `T` of an argument's value, which the compiler infers from [`Self::of`].
///
/// Method lookup decides what `sample` does: this type has it only if `T` is text or bytes, and derefs to
/// `OtherType`, whose `sample` fails the run.
pub struct ArgumentType<T>(OtherType<T>);

/// The fallback of an [`ArgumentType`] for a type that cannot hold a file.
pub struct OtherType<T>(PhantomData<T>);

impl<T> ArgumentType<T> {
    /// The starting value, whose `T` is inferred later from a call of [`Self::of`].
    pub const UNKNOWN: Self = Self(OtherType(PhantomData));

    /// Returns `drawn` unchanged. The call only lets the compiler infer `T` from the argument's
    /// draw.
    #[inline(always)]
    pub fn of(&self, drawn: T) -> T {
        drawn
    }
}

impl<T: FromFile> ArgumentType<T> {
    /// Reads the sample file of `call` as a `T`. Fails the run if the file cannot be read, or if
    /// `T` cannot hold it.
    pub fn sample(&self, call: Call<'_>) -> T {
        let file = sample_of(call);
        let bytes =
            std::fs::read(&file.path).map_err(|error| format!("it cannot be read: {error}"));
        match bytes.and_then(T::from_file) {
            Ok(value) => given(file.argument, value),
            Err(problem) => reject(Reject::misuse(file.refusal(&problem))),
        }
    }
}

impl<T> Deref for ArgumentType<T> {
    type Target = OtherType<T>;

    fn deref(&self) -> &OtherType<T> {
        &self.0
    }
}

impl<T> OtherType<T> {
    /// Fails the run, since the argument cannot take the sample of `call`.
    pub fn sample(&self, call: Call<'_>) -> T {
        let problem = "that argument is neither text nor bytes, and no choices were found with which it holds the file. \
                       Give it a type such as `&str` or `&[u8]`";
        reject(Reject::misuse(sample_of(call).refusal(problem)))
    }
}

/// Fails the run, because the sample of `call` is for an argument whose strategy reads an earlier
/// argument. Passing the file as it is could break a relation between the two that the body relies
/// on.
pub fn dependent_sample<T>(call: Call<'_>) -> T {
    let problem = "its strategy depends on an earlier argument, and no values were found with which it gives the file. \
                   Move it before that argument, and make the other depend on it";
    reject(Reject::misuse(sample_of(call).refusal(problem)))
}

fn sample_of(call: Call<'_>) -> &SampleFile {
    call.sample.expect("the expansion has checked that the case has a sample")
}
