//! A property that makes every kind of choice. The `saved` and `token` fuzz targets replay the
//! cases that they parse on it.

use std::collections::BTreeMap;

use proptest_core::prelude::*;

#[derive(Arbitrary, Debug)]
#[expect(dead_code, reason = "only generated")]
enum Tree {
    Leaf(f32, f64, i128),
    Named(BTreeMap<String, Tree>),
    Fork(Box<[Tree; 2]>),
}

/// Runs the property, which must hold whatever the choices are.
pub fn case() {
    forall!(_: Vec<Option<Tree>>, size in sized(Just), n in -5..300, x in 0.5..2.0, c in 'b'..'y' => {
        size <= 100 && (-5..300).contains(&n) && (0.5..2.0).contains(&x) && ('b'..'y').contains(&c)
    });
}
