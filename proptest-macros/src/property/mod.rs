//! `#[property]`.

mod ast;
mod example;
mod expand;
mod options;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::nesting::{Place, mark_nested};
use crate::syntax::{Function, Input, Result};
use crate::tokens::refill;
use ast::Property;

pub fn expand(options: TokenStream, item: TokenStream) -> TokenStream {
    try_expand(options, &item).unwrap_or_else(|error| {
        let fallback = read(&item).map_or(item, fallback);
        quote!(#error #fallback)
    })
}

fn read(item: &TokenStream) -> Result<Function> {
    let mut input = Input::new(item);
    let function = Function::read(&mut input.clone())?;
    input.attributes();
    input.visibility();
    function.ok_or_else(|| input.error("`#[property]` goes on a function with a body"))
}

fn try_expand(tokens: TokenStream, item: &TokenStream) -> Result<TokenStream> {
    let (options, mut function) = (options::parse(&tokens)?, read(item)?);
    // An attribute such as `#[tokio::test]` makes the function a plain one that builds a runtime and
    // blocks on the body. With that done first, each case gets a runtime of its own.
    if !options.is_deferred
        && options.executor.is_none()
        && function.qualifier("async").is_some()
        && let Some(at) =
            function.attrs.iter().position(|it| it.path.len() > 1 && it.ends_in("test"))
    {
        let (krate, deferred) = (&options.krate, format_ident!("{}", options::DEFERRED));
        let executor = function.attrs.remove(at);
        return Ok(quote!(#executor #[#krate::property(#deferred, #tokens)] #function));
    }
    Ok(expand::expand(&Property::new(options, function)?))
}

/// The item without our attributes, so that one mistake gives one error and the editor still works.
fn fallback(mut function: Function) -> TokenStream {
    function.attrs.retain(|attr| attr.is("cfg") || attr.is("doc"));
    for parameter in &mut function.parameters {
        parameter.attrs.retain(|attr| attr.is("cfg"));
    }
    let body = mark_nested(function.body.stream(), Place::Async);
    refill(&mut function.body, body);
    quote!(#[allow(warnings)] #function)
}
