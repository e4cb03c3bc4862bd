//! Shrinking problems on large byte buffers of a fixed length.

use proptest_core::prelude::*;

use crate::shrinking::{Problem, Row};

fn zeros_and<const N: usize>(last: u8) -> [u8; N] {
    std::array::from_fn(|at| if at + 1 == N { last } else { 0 })
}

pub fn rows() -> Vec<Row> {
    vec![
        Problem::new("page", zeros_and::<4096>(100), |page| page.iter().any(|&byte| byte >= 100))
            .over(any()),
        Problem::new("buffer", zeros_and::<10_000>(100).to_vec(), |buffer| {
            buffer.iter().any(|&byte| byte >= 100)
        })
        .over(vec(any::<u8>(), 10_000)),
    ]
}
