//! Integration tests, which use the library only through its public API.

mod failures;
mod format;
mod project;
mod search;
mod support;
mod surface;
mod values;
mod writing;
