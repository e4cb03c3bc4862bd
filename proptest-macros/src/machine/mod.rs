//! `#[state_machine]`.

mod ast;
mod expand;
mod step;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use crate::syntax::{Attribute, Error, Impl, Input};
use crate::tokens::refill;
use ast::{Machine, Options};

pub fn expand(options: TokenStream, tokens: TokenStream) -> TokenStream {
    let mut item = match Impl::read(&mut Input::new(&tokens)) {
        Ok(Some(item)) => item,
        Ok(None) => {
            let message = "`#[state_machine]` goes on an `impl` block that has `#[rule]` methods";
            let error = Error::at(proc_macro2::Span::call_site(), message);
            return quote!(#error #tokens);
        }
        Err(error) => return error.into_token_stream(),
    };
    let (options, parsed) = Options::parse(&options);
    let machine = parsed.and_then(|()| Machine::new(item.clone()));
    mark_openings(&mut item, &options.krate);
    strip(&mut item);
    match machine {
        Ok(machine) => expand::expand(&options, &item, &machine),
        // With a stub, so that one mistake gives one error.
        Err(error) => {
            let stub = expand::implement(
                &options,
                &item,
                &quote!(StateMachine),
                &quote!(::core::unreachable!()),
            );
            quote!(#error #[allow(warnings)] #item #stub)
        }
    }
}

/// Has each rule say where the `assume!`s that open it end.
fn mark_openings(item: &mut Impl, krate: &TokenStream) {
    for method in item.methods() {
        if method.attrs.iter().any(|attr| attr.is("rule"))
            && let Some([opening, rest]) = ast::opening(&method.body)
        {
            refill(&mut method.body, quote!(#opening #krate::__private::opened(); #rest));
        }
    }
}

/// Takes out the attributes that are ours.
fn strip(item: &mut Impl) {
    let is_theirs =
        |attr: &Attribute| !["rule", "invariant", "strategy", "from"].iter().any(|it| attr.is(it));
    for method in item.methods() {
        method.attrs.retain(is_theirs);
        for parameter in &mut method.parameters {
            parameter.attrs.retain(is_theirs);
        }
    }
}
