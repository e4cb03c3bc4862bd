//! What attributes say of the code under them.

use std::ops::Range;

use syn::punctuated::Punctuated;
use syn::{Expr, ExprLit, Lit, Meta, Token};

use super::tokens::range;

/// A test, or code that only tests can use.
pub fn is_test(meta: &Meta) -> bool {
    const TESTS: [&str; 7] =
        ["test", "bench", "property", "state_machine", "rstest", "test_case", "quickcheck"];
    let name = meta.path().segments.last();
    name.is_some_and(|name| TESTS.iter().any(|test| name.ident == test))
        || meta.path().is_ident("cfg") && arguments(meta).iter().any(needs_test)
}

fn needs_test(predicate: &Meta) -> bool {
    let name = predicate.path();
    let parts = arguments(predicate);
    name.is_ident("test")
        || name.is_ident("all") && parts.iter().any(needs_test)
        || name.is_ident("any") && !parts.is_empty() && parts.iter().all(needs_test)
}

/// It may remove the code.
pub fn is_conditional(meta: &Meta) -> bool {
    meta.path().is_ident("cfg")
}

/// It is none of the compiler's or of a known tool.
pub fn may_be_macro(meta: &Meta) -> bool {
    const INERT: &str = "allow automatically_derived cfg cfg_attr clippy cold deny deprecated doc \
        expect forbid inline macro_export macro_use must_use mutants no_mangle rustfmt \
        target_feature track_caller warn";
    let first = meta.path().segments.first();
    !first.is_some_and(|first| INERT.split(' ').any(|it| first.ident == it))
        || conditional(meta).iter().any(may_be_macro)
}

/// `#[mutants::skip]`, with which code is marked for cargo-mutants.
pub fn is_skip(meta: &Meta) -> bool {
    meta.path().segments.iter().map(|segment| &segment.ident).eq(["mutants", "skip"].iter())
        || conditional(meta).iter().any(is_skip)
}

/// The values of `#[path = ".."]`, whatever their conditions.
pub fn paths(meta: &Meta) -> Vec<String> {
    if let Meta::NameValue(pair) = meta
        && let Expr::Lit(ExprLit { lit: Lit::Str(path), .. }) = &pair.value
        && pair.path.is_ident("path")
    {
        return vec![path.value()];
    }
    conditional(meta).iter().flat_map(paths).collect()
}

/// Where each `inline(always)` is, whatever its conditions.
pub fn forced_inlines(meta: &Meta) -> Vec<Range<usize>> {
    if meta.path().is_ident("inline")
        && arguments(meta).iter().any(|it| it.path().is_ident("always"))
    {
        return vec![range(meta)];
    }
    conditional(meta).iter().flat_map(forced_inlines).collect()
}

/// The attributes in a `cfg_attr`.
fn conditional(meta: &Meta) -> Vec<Meta> {
    let arguments = meta.path().is_ident("cfg_attr").then(|| arguments(meta));
    arguments.into_iter().flatten().skip(1).collect()
}

fn arguments(meta: &Meta) -> Vec<Meta> {
    let parser = Punctuated::<Meta, Token![,]>::parse_terminated;
    let list = meta.require_list().and_then(|list| list.parse_args_with(parser));
    list.into_iter().flatten().collect()
}
