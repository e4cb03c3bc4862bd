//! `#[property]`.

mod ast;
mod example;
mod expand;
mod options;

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{FnArg, Result};

use ast::{Function, Property};

pub fn expand(options: TokenStream, item: TokenStream) -> TokenStream {
    let property =
        || -> Result<_> { Property::new(options::parse(options)?, syn::parse2(item.clone())?) };
    match property() {
        Ok(property) => expand::expand(&property),
        Err(error) => [error.into_compile_error(), fallback(item)].into_iter().collect(),
    }
}

/// The item without our attributes, so that one mistake gives one error and the editor still works.
fn fallback(item: TokenStream) -> TokenStream {
    let Ok(Function { mut attrs, vis, mut sig, body }) = syn::parse2(item.clone()) else {
        return item;
    };
    attrs.retain(|attr| attr.path().is_ident("cfg") || attr.path().is_ident("doc"));
    for argument in &mut sig.inputs {
        if let FnArg::Typed(argument) = argument {
            argument.attrs.retain(|attr| attr.path().is_ident("cfg"));
        }
    }
    let body = crate::tokens::mark_nested(TokenTree::Group(body).into_token_stream());
    quote!(#[allow(warnings)] #(#attrs)* #vis #sig #body)
}
