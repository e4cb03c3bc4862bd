//! Collects the literals in a body for the runtime's dictionary, so that generators sometimes try them.

use proc_macro2::{Literal, TokenStream, TokenTree};
use quote::quote;
use syn::Lit;

use crate::tokens::{is_written, macro_name};

/// The most literals that are taken from one body.
const MAX_LITERALS: usize = 64;
/// The longest string literal that is taken, in bytes.
const MAX_TEXT_LEN: usize = 40;
/// Integers up to this one are left out, since generators produce them often anyway.
const MAX_COMMON_INTEGER: u128 = 2;
/// The macros whose literals are messages rather than possible inputs.
const MESSAGE_MACROS: [&str; 8] =
    ["panic", "note", "println", "eprintln", "todo", "unreachable", "classify", "cover"];

/// Writes a slice of the runtime's `Literal`s for the literals in `body`.
pub fn expand(krate: &TokenStream, body: TokenStream) -> TokenStream {
    let mut variants = Vec::new();
    collect(body, &mut variants);
    variants.truncate(MAX_LITERALS);
    quote!(&[#(#krate::__private::Literal::#variants),*])
}

fn collect(stream: TokenStream, variants: &mut Vec<TokenStream>) {
    let tokens = Vec::from_iter(stream);
    for (index, token) in tokens.iter().enumerate() {
        let is_message = || {
            macro_name(&tokens[..index])
                .is_some_and(|name| MESSAGE_MACROS.iter().any(|known| name == known))
        };
        match token {
            // An attribute such as `#[tokio::test]` adds messages of its own to the body.
            TokenTree::Literal(literal) if is_written(token) => variants.extend(variant(literal)),
            TokenTree::Group(group) if !is_message() => collect(group.stream(), variants),
            _ => {}
        }
    }
}

/// Writes `literal` as a variant of the runtime's `Literal`. Returns `None` if it is not worth trying.
fn variant(literal: &Literal) -> Option<TokenStream> {
    let integer = |value: u128| (value > MAX_COMMON_INTEGER).then(|| quote!(Integer(#value)));
    // A string with a brace is probably a format string.
    let text = |text: String| {
        (text.len() <= MAX_TEXT_LEN && !text.contains('{')).then(|| quote!(Text(#text)))
    };
    match Lit::new(literal.clone()) {
        Lit::Int(number) => integer(number.base10_parse().ok()?),
        Lit::Byte(byte) => integer(byte.value().into()),
        Lit::Float(number) => {
            let bits = number.base10_parse::<f64>().ok()?.to_bits();
            Some(quote!(Float(::core::primitive::f64::from_bits(#bits))))
        }
        Lit::Str(string) => text(string.value()),
        Lit::Char(character) => text(character.value().into()),
        _ => None,
    }
}
