//! Tests of the library as an outsider uses it.

mod failures;
mod format;
mod project;
mod search;
mod support;
mod surface;
mod values;
mod writing;
