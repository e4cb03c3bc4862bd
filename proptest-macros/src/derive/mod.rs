//! The `#[derive(Arbitrary)]` macro.

mod ast;
mod attr;
mod bounds;
mod expand;
mod valid;

use proc_macro2::TokenStream;
use quote::quote;
use syn::DeriveInput;

use crate::errors::Errors;
use crate::syntax::fragments::{self, Context};
use ast::Item;

/// Writes the `Arbitrary` impl for the type in `tokens`, or reports the mistakes in its attributes.
pub fn expand(tokens: TokenStream) -> TokenStream {
    let input: DeriveInput = match syn::parse2(fragments::protect_all(tokens, Context::Other)) {
        Ok(input) => input,
        Err(error) => return error.into_compile_error(),
    };
    let mut errors = Errors::default();
    let item = Item::new(&input, &mut errors);
    valid::check(&input, &item, &mut errors);
    match errors.finish() {
        Ok(()) => expand::expand(&item),
        Err(errors) => {
            let errors = errors.into_compile_error();
            let fallback = expand::fallback(&item);
            quote!(#errors #fallback)
        }
    }
}
