//! Collects the mistakes in one macro call, so that the user sees all of them in one build.

use std::fmt::Display;

use quote::ToTokens;
use syn::{Error, Result};

/// The compile errors that parsing and validation have found so far.
#[derive(Default)]
pub struct Errors(Option<Error>);

impl Errors {
    /// Records an error that underlines `tokens`.
    pub fn add(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.push(Error::new_spanned(tokens, message));
    }

    /// Records an error that is already built.
    pub fn push(&mut self, error: Error) {
        match &mut self.0 {
            Some(earlier) => earlier.combine(error),
            None => self.0 = Some(error),
        }
    }

    /// Returns the value in `result`, or records its error and returns `None`.
    pub fn recover<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.push(error)).ok()
    }

    /// Returns all recorded errors combined into one, or `Ok` if there are none.
    pub fn finish(self) -> Result<()> {
        self.0.map_or(Ok(()), Err)
    }
}
