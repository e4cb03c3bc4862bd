//! The `cover!`s that are written in a body, which count even if no case reaches them.

use std::ops::ControlFlow;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;

use crate::syntax::{Input, literal};
use crate::tokens::{macro_name, mentions};

/// As the runtime's `Cover`s. Those of a body that has a `Runner` may belong to that.
pub fn covers(krate: &TokenStream, body: TokenStream) -> TokenStream {
    let mut found = Vec::new();
    if !mentions(body.clone(), &|word| word == "Runner") {
        _ = collect(body, &mut found);
    }
    let covers = found.into_iter().map(|(percent, label)| {
        let percent = match percent {
            Some(percent) => quote!(::core::option::Option::Some(#percent)),
            None => quote!(::core::option::Option::None),
        };
        quote!(#krate::__private::Cover { label: ::core::stringify!(#label), percent: #percent })
    });
    quote!(&[#(#covers),*])
}

/// What follows a `#[cfg]` or is in a `macro_rules!` may not be there at all. What follows a `cfg!` may
/// never run in this build, however far off it is.
fn collect(stream: TokenStream, found: &mut Vec<(Option<f64>, TokenStream)>) -> ControlFlow<()> {
    let (tokens, mut is_uncertain) = (Vec::from_iter(stream), false);
    for (index, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Ident(word) => is_uncertain |= word == "macro_rules",
            TokenTree::Punct(punct) => is_uncertain &= punct.as_char() != ';',
            TokenTree::Group(group) if group.delimiter() == Delimiter::Bracket => {
                is_uncertain |= mentions(group.stream(), &|word| word == "cfg");
            }
            TokenTree::Group(_) if macro_name(&tokens[..index]).is_some_and(|it| it == "cfg") => {
                return ControlFlow::Break(());
            }
            TokenTree::Group(group) if is_uncertain => {
                let next = tokens.get(index + 1);
                is_uncertain = group.delimiter() != Delimiter::Brace
                    || !matches!(next, Some(TokenTree::Ident(word)) if word != "else");
            }
            TokenTree::Group(group)
                if macro_name(&tokens[..index]).is_some_and(|it| it == "cover") =>
            {
                found.extend(arguments(Input::inside(group)));
            }
            TokenTree::Group(group) => collect(group.stream(), found)?,
            TokenTree::Literal(_) => {}
        }
    }
    ControlFlow::Continue(())
}

/// The percentage, if it is a literal, and the label.
fn arguments(mut input: Input) -> Option<(Option<f64>, TokenStream)> {
    let mut first = Input::new(&input.expression());
    let percent = first.literal().filter(|_| first.is_empty()).and_then(|it| literal::float(&it));
    (input.eat(",") && !input.expression().is_empty() && input.eat(","))
        .then(|| (percent, input.rest()))
}
