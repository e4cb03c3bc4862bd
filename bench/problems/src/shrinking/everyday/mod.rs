//! Shrinking problems of the kinds that everyday tests have, which keep the shrinker from being
//! tuned only to the public comparison. Only forall runs them. Except in `programs`, only the exact
//! minimum counts.

mod buffers;
mod collections;
mod derived;
mod floats;
mod integers;
mod nested;
mod operations;
mod programs;
mod text;

use super::Row;

/// A row for each everyday problem, with forall's strategy for it.
pub fn rows() -> Vec<Row> {
    let families = [
        text::rows,
        floats::rows,
        integers::rows,
        collections::rows,
        operations::rows,
        derived::rows,
        nested::rows,
        buffers::rows,
        programs::rows,
    ];
    families.iter().flat_map(|rows| rows()).collect()
}
