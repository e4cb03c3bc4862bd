//! The `#[state_machine]` attribute.

mod ast;
mod expand;
mod item;
mod step;
mod valid;

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::Error;
use syn::parse::{ParseStream, Parser};

use crate::errors::Errors;
use crate::syntax::attributes;
use ast::{Machine, Options};
use item::Impl;

/// Expands an `impl` with `#[state_machine(arguments)]`, or reports its mistakes.
pub fn expand(arguments: TokenStream, tokens: TokenStream) -> TokenStream {
    let parse = |input: ParseStream| {
        if !Impl::is_next(input) {
            let message = "`#[state_machine]` goes on an `impl` block that has `#[rule]` methods";
            return Err(Error::new(Span::call_site(), message));
        }
        input.parse::<Impl>()
    };
    let item = match parse.parse2(tokens.clone()) {
        Ok(item) => item,
        Err(error) => {
            let error = error.into_compile_error();
            return quote!(#error #tokens);
        }
    };
    let mut errors = Errors::default();
    let options = Options::parse(arguments.clone(), &mut errors);
    let krate = &options.krate;
    let invocation = quote!(#[#krate::state_machine(#arguments)]);
    let conditional = [&item::HELPER_ATTRIBUTES[..], &["cfg"]].concat();
    if let Some(copies) = attributes::split_on_cfg_attr(&item, &conditional, &invocation) {
        return copies;
    }
    valid::check(&item, &mut errors);
    let machine = Machine::new(&item, &mut errors);
    match errors.finish() {
        Ok(()) => expand::expand(&options, item, &machine),
        Err(errors) => {
            let errors = errors.into_compile_error();
            let fallback = expand::fallback(&options, item);
            quote!(#errors #fallback)
        }
    }
}
