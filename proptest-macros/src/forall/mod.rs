//! The `forall!(bindings => body)` macro.

mod ast;
mod expand;
mod valid;

use proc_macro2::TokenStream;
use quote::quote;
use syn::Error;

/// Expands a `forall!` block, or reports its mistakes.
pub fn expand(input: TokenStream) -> TokenStream {
    // The braces let several errors stand where one expression is expected.
    let report = |error: Error| {
        let errors = error.into_compile_error();
        quote!({ #errors })
    };
    syn::parse2(input).map_or_else(report, |block| expand::expand(&block))
}
