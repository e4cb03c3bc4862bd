//! A property for each known bug in a published crate, for the `guided-real` table to fuzz.

#![cfg(test)]

macro_rules! properties {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            let bug = forall_problems::discovery::real::$name();
            proptest_core::forall!(input in proptest_core::any() => !(bug.shows)(input));
        }
    )*};
}

properties! {
    decimal_from_i128 decimal_is_integer bigint_to_f64 half_min range_set_equality
    title_case fraction_parse map_previous rope_hash range_map_coalescing
}
