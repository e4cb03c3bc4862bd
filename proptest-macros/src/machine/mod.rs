//! `#[state_machine]`.

mod ast;
mod expand;
mod step;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Error, FnArg, ImplItem, ItemImpl};

use ast::{Machine, Options};

pub fn expand(options: TokenStream, tokens: TokenStream) -> TokenStream {
    let mut item: ItemImpl = match syn::parse2(tokens.clone()) {
        Ok(item) => item,
        // A mistake inside the block is for rustc to report.
        Err(error) if tokens.clone().into_iter().any(|token| token.to_string() == "impl") => {
            return error.into_compile_error();
        }
        Err(_) => {
            let message = "`#[state_machine]` goes on an `impl` block that has `#[rule]` methods";
            let error = Error::new(proc_macro2::Span::call_site(), message).into_compile_error();
            return quote!(#error #tokens);
        }
    };
    let (options, parsed) = Options::parse(options);
    let machine = parsed.and_then(|()| Machine::new(syn::parse2(tokens)?));
    mark_openings(&mut item, &options.krate);
    strip(&mut item);
    match machine {
        Ok(machine) => expand::expand(&options, &item, &machine),
        // With a stub, so that one mistake gives one error.
        Err(error) => {
            let error = error.into_compile_error();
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
fn mark_openings(item: &mut ItemImpl, krate: &TokenStream) {
    for item in &mut item.items {
        if let ImplItem::Fn(method) = item
            && method.attrs.iter().any(|attr| attr.path().is_ident("rule"))
            && let end @ 1.. = ast::opening(&method.block)
        {
            method.block.stmts.insert(end, syn::parse_quote!(#krate::__private::opened();));
        }
    }
}

/// Takes out the attributes that are ours.
fn strip(item: &mut ItemImpl) {
    let is_theirs = |attr: &Attribute| {
        !["rule", "invariant", "strategy", "from"].iter().any(|it| attr.path().is_ident(it))
    };
    for item in &mut item.items {
        if let ImplItem::Fn(method) = item {
            method.attrs.retain(is_theirs);
            for argument in &mut method.sig.inputs {
                if let FnArg::Typed(argument) = argument {
                    argument.attrs.retain(is_theirs);
                }
            }
        }
    }
}
