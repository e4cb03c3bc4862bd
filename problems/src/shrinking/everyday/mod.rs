//! Problems of the shapes that everyday tests have, which keep the shrinker general.
//! Only forall runs them, and but for the programs only the exact minimum counts.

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

/// Every problem, with forall's generator for it.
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
