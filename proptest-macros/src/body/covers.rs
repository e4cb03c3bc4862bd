//! Finds the `cover!` calls in a body, so that a requirement counts even if no test case reaches it.

use std::ops::ControlFlow;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::{Expr, ExprLit, Lit, Result, Token};

use crate::syntax::fragments::ungrouped_expr;
use crate::syntax::written::Written;
use crate::tokens::{macro_name, mentions};

/// The arguments of a `cover!` call that are known at compile time.
struct Cover {
    /// The required share of the cases, or `None` if it is not a literal.
    percent: Option<f64>,
    label: TokenStream,
}

/// Writes a slice of the runtime's `Cover`s for the `cover!` calls in `body`. The slice is empty if the
/// body uses a `Runner`, since the calls may then belong to that inner run.
pub fn expand(krate: &TokenStream, body: TokenStream) -> TokenStream {
    let mut found = Vec::new();
    if !mentions(body.clone(), &|word| word == "Runner") {
        _ = collect(body, &mut found);
    }
    let covers = found.into_iter().map(|Cover { percent, label }| {
        let percent = match percent {
            Some(percent) => quote!(::core::option::Option::Some(#percent)),
            None => quote!(::core::option::Option::None),
        };
        quote!(#krate::__private::Cover { label: ::core::stringify!(#label), percent: #percent })
    });
    quote!(&[#(#covers),*])
}

/// Adds the `cover!` calls in `stream` that are surely part of this build to `found`.
///
/// A statement under a `#[cfg]` and the rules of a `macro_rules!` are skipped. The search breaks off at
/// a `cfg!`, because any code after it may be unreachable in this build.
fn collect(stream: TokenStream, found: &mut Vec<Cover>) -> ControlFlow<()> {
    let tokens = Vec::from_iter(stream);
    let mut is_conditional = false;
    for (index, token) in tokens.iter().enumerate() {
        let is_call_of = |wanted| macro_name(&tokens[..index]).is_some_and(|name| name == wanted);
        match token {
            TokenTree::Ident(word) => is_conditional |= word == "macro_rules",
            TokenTree::Punct(punct) => is_conditional &= punct.as_char() != ';',
            TokenTree::Group(group) if group.delimiter() == Delimiter::Bracket => {
                is_conditional |= mentions(group.stream(), &|word| word == "cfg");
            }
            TokenTree::Group(_) if is_call_of("cfg") => return ControlFlow::Break(()),
            TokenTree::Group(group) if is_conditional => {
                let next = tokens.get(index + 1);
                let ends_statement = group.delimiter() == Delimiter::Brace
                    && matches!(next, Some(TokenTree::Ident(word)) if word != "else");
                is_conditional = !ends_statement;
            }
            // `cover!` itself reports malformed arguments.
            TokenTree::Group(group) if is_call_of("cover") => {
                found.extend(syn::parse2(group.stream()).ok())
            }
            TokenTree::Group(group) => collect(group.stream(), found)?,
            TokenTree::Literal(_) => {}
        }
    }
    ControlFlow::Continue(())
}

impl Parse for Cover {
    fn parse(input: ParseStream) -> Result<Self> {
        let percent = match ungrouped_expr(&input.parse::<Written<Expr>>()?.tree) {
            Expr::Lit(ExprLit { lit: Lit::Int(number), .. }) => number.base10_parse().ok(),
            Expr::Lit(ExprLit { lit: Lit::Float(number), .. }) => number.base10_parse().ok(),
            _ => None,
        };
        input.parse::<Token![,]>()?;
        let _condition: Written<Expr> = input.parse()?;
        input.parse::<Token![,]>()?;
        Ok(Self { percent, label: input.parse()? })
    }
}
