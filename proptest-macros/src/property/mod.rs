//! `#[property]`.

mod ast;
mod example;
mod expand;
mod options;

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{FnArg, Result};

use crate::nesting::{Setting, mark_nested};
use ast::{Function, Property};

pub fn expand(options: TokenStream, item: TokenStream) -> TokenStream {
    try_expand(options, item.clone())
        .unwrap_or_else(|error| [error.into_compile_error(), fallback(item)].into_iter().collect())
}

fn try_expand(tokens: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let options = options::parse(tokens.clone())?;
    let mut function: Function = syn::parse2(item)?;
    // An attribute such as `#[tokio::test]` makes the function a plain one that builds a runtime and
    // blocks on the body. With that done first, each case gets a runtime of its own.
    if !options.is_deferred
        && options.executor.is_none()
        && let Some(executor) = function.take_async_test()
    {
        let (krate, deferred) = (&options.krate, format_ident!("{}", options::DEFERRED));
        let Function { attrs, vis, sig, body } = function;
        return Ok(
            quote!(#executor #[#krate::property(#deferred, #tokens)] #(#attrs)* #vis #sig #body),
        );
    }
    Ok(expand::expand(&Property::new(options, function)?))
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
    let body = mark_nested(TokenTree::Group(body).into_token_stream(), Setting::Async);
    quote!(#[allow(warnings)] #(#attrs)* #vis #sig #body)
}
