//! Questions about attributes, which the finder and the digest ask of each item and statement.

use std::ops::Range;

use syn::punctuated::Punctuated;
use syn::{Expr, ExprLit, Lit, Meta, Token};

use super::tokens::range;

/// Whether an attribute marks a test, or code that is compiled only for tests.
pub fn is_test(meta: &Meta) -> bool {
    const TESTS: [&str; 7] =
        ["test", "bench", "property", "state_machine", "rstest", "test_case", "quickcheck"];
    let name = meta.path().segments.last();
    name.is_some_and(|name| TESTS.iter().any(|test| name.ident == test))
        || meta.path().is_ident("cfg") && arguments(meta).iter().any(needs_test)
}

/// Whether a `cfg` predicate can be true only in a build of tests.
fn needs_test(predicate: &Meta) -> bool {
    let name = predicate.path();
    let parts = arguments(predicate);
    name.is_ident("test")
        || name.is_ident("all") && parts.iter().any(needs_test)
        || name.is_ident("any") && !parts.is_empty() && parts.iter().all(needs_test)
}

/// Whether an attribute is a `cfg`, which may remove the code under it.
pub fn is_conditional(meta: &Meta) -> bool {
    meta.path().is_ident("cfg")
}

/// Whether an attribute may be a macro that reads or rewrites the code under it. Any attribute may,
/// except those that are known to be built in or to belong to a tool.
pub fn may_be_macro(meta: &Meta) -> bool {
    const INERT: &str = "allow automatically_derived cfg cfg_attr clippy cold deny deprecated doc \
        expect forbid inline macro_export macro_use must_use mutants no_mangle rustfmt \
        target_feature track_caller warn";
    let first = meta.path().segments.first();
    !first.is_some_and(|first| INERT.split(' ').any(|name| first.ident == name))
        || conditional(meta).iter().any(may_be_macro)
}

/// Whether an attribute is `#[mutants::skip]`, with which cargo-mutants users mark code to be left
/// alone.
pub fn is_skip(meta: &Meta) -> bool {
    meta.path().segments.iter().map(|segment| &segment.ident).eq(["mutants", "skip"].iter())
        || conditional(meta).iter().any(is_skip)
}

/// The paths that an attribute gives with `path = ".."`, even inside a `cfg_attr`.
pub fn paths(meta: &Meta) -> Vec<String> {
    if let Meta::NameValue(pair) = meta
        && let Expr::Lit(ExprLit { lit: Lit::Str(path), .. }) = &pair.value
        && pair.path.is_ident("path")
    {
        return vec![path.value()];
    }
    conditional(meta).iter().flat_map(paths).collect()
}

/// The byte range of each `inline(always)` in an attribute, even inside a `cfg_attr`.
pub fn forced_inlines(meta: &Meta) -> Vec<Range<usize>> {
    if meta.path().is_ident("inline")
        && arguments(meta).iter().any(|argument| argument.path().is_ident("always"))
    {
        return vec![range(meta)];
    }
    conditional(meta).iter().flat_map(forced_inlines).collect()
}

/// The attributes that a `cfg_attr` applies. The list is empty for any other attribute.
fn conditional(meta: &Meta) -> Vec<Meta> {
    let arguments = meta.path().is_ident("cfg_attr").then(|| arguments(meta));
    arguments.into_iter().flatten().skip(1).collect()
}

/// The comma-separated arguments of an attribute. The list is empty if they have another form.
fn arguments(meta: &Meta) -> Vec<Meta> {
    let parser = Punctuated::<Meta, Token![,]>::parse_terminated;
    let list = meta.require_list().and_then(|list| list.parse_args_with(parser));
    list.into_iter().flatten().collect()
}
