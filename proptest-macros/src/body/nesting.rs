//! Tells each `forall!` block that is written inside another body that it is nested.
//!
//! An outermost block runs its body many times, so the body cannot consume the values around it. A
//! nested block runs once, and can. A macro cannot see its surroundings, so the outer macro writes a
//! marker such as `@in_sync` at the start of the inner block's arguments.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::{Result, Token};

use crate::syntax::fragments::{Context, edit, edit_group};
use crate::tokens::{current_statement, is_punct, is_word, macro_name, mentions};

/// Where a `forall!` block is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Nesting {
    /// In an ordinary function, which may or may not be `async`.
    Outermost,
    /// In the body of a `#[property]` or another block, at a place where `.await` is not allowed.
    InSync,
    /// In the body of a `#[property]` or another block, at a place where `.await` may be allowed.
    InAsync,
}

/// Parses the marker that [`mark_nested`] wrote. A block without a marker is outermost.
impl Parse for Nesting {
    fn parse(input: ParseStream) -> Result<Self> {
        if input.parse::<Option<Token![@]>>()?.is_none() {
            return Ok(Self::Outermost);
        }
        Ok(if input.parse::<Ident>()? == "in_sync" { Self::InSync } else { Self::InAsync })
    }
}

/// Parses the marker `@returns`, which [`exits`](super::exits) writes before that of [`Nesting`]. Returns
/// true if it is there: the block is then at a place where `return` leaves the body around it.
pub fn parse_returns(input: ParseStream) -> Result<bool> {
    let ahead = input.fork();
    let is_marked = ahead.parse::<Token![@]>().is_ok()
        && ahead.parse::<Ident>().is_ok_and(|word| word == "returns");
    if is_marked {
        input.parse::<Token![@]>()?;
        input.parse::<Ident>()?;
    }
    Ok(is_marked)
}

/// Marks each `forall!` block in `body` as nested. `nesting` applies to the top level of the body.
/// A block in an inner function stays unmarked, as that function may be called from anywhere.
pub fn mark_nested(body: TokenStream, nesting: Nesting) -> TokenStream {
    mark(body.clone(), Context::Other, nesting).unwrap_or(body)
}

/// Returns `None` if `stream` has no block to mark.
fn mark(stream: TokenStream, context: Context, outer: Nesting) -> Option<TokenStream> {
    if !mentions(stream.clone(), &|word| word == "forall") {
        return None;
    }
    let mut nesting = outer;
    edit(stream, context, |tokens, index| {
        if is_word(&tokens[index], "async") {
            nesting = Nesting::InAsync;
        } else if is_punct(&tokens[index], ';') {
            nesting = outer;
        }
        let before = &tokens[..index];
        edit_group(tokens, index, |inner, context| match macro_name(before) {
            _ if is_in_function(before) => None,
            Some(name) if name == "forall" => with_marker(inner, nesting),
            // Another macro may put its arguments in a future.
            Some(_) => mark(inner, context, Nesting::InAsync),
            None => mark(inner, context, nesting),
        })
    })
}

/// Returns true if a group after the tokens `before` is a part or the body of a function definition.
fn is_in_function(before: &[TokenTree]) -> bool {
    let begins_function =
        |pair: &[TokenTree]| is_word(&pair[0], "fn") && matches!(pair[1], TokenTree::Ident(_));
    current_statement(before).windows(2).any(begins_function)
}

/// Puts a marker before the `arguments` of a block. Returns `None` if they already have one.
fn with_marker(arguments: TokenStream, nesting: Nesting) -> Option<TokenStream> {
    if arguments.clone().into_iter().next().is_some_and(|first| is_punct(&first, '@')) {
        return None;
    }
    let marker = if nesting == Nesting::InSync { quote!(@in_sync) } else { quote!(@in_async) };
    Some(quote!(#marker #arguments))
}
