//! Looks through token streams that are otherwise passed on unparsed.

use proc_macro2::{Delimiter, Ident, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::Lit;

/// How many literals of a body are offered to the generators.
const MOST_LITERALS: usize = 64;
/// Macros whose string literals are messages, not inputs.
const MESSAGES: [&str; 8] =
    ["panic", "note", "println", "eprintln", "todo", "unreachable", "classify", "cover"];

/// An identifier that the user's code cannot see or shadow.
pub fn hidden(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

/// Moves generated tokens to where errors about them belong. They still count as generated, so
/// lints leave them alone.
pub fn at(span: Span) -> Span {
    Span::call_site().located_at(span)
}

pub fn located(tokens: &TokenStream, span: Span) -> TokenStream {
    let locate = |mut token: TokenTree| {
        token.set_span(token.span().located_at(span));
        token
    };
    tokens.clone().into_iter().map(locate).collect()
}

/// A call of a `__private` function, whose errors point at `span`.
pub fn call(
    krate: &TokenStream,
    span: Span,
    function: &TokenStream,
    arguments: &TokenStream,
) -> TokenStream {
    let krate = located(krate, span);
    let mut function = function.clone().into_iter();
    let name = located(&function.next().into_token_stream(), span);
    quote_spanned!(at(span)=> #krate::__private::#name #(#function)* (#arguments))
}

pub fn default_crate() -> TokenStream {
    quote!(::proptest_core)
}

pub fn mentions(tokens: TokenStream, is_wanted: &dyn Fn(&Ident) -> bool) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => is_wanted(&ident),
        TokenTree::Group(group) => mentions(group.stream(), is_wanted),
        _ => false,
    })
}

/// Whether `name` may be used as a variable, if only by a format string.
pub fn reads(tokens: TokenStream, name: &Ident) -> bool {
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        let is_called = matches!(tokens.peek(), Some(TokenTree::Group(next)) if next.delimiter() == Delimiter::Parenthesis);
        let is_read = match token {
            TokenTree::Ident(ident) => ident == *name && !is_called,
            TokenTree::Group(group) => reads(group.stream(), name),
            TokenTree::Literal(literal) => literal.to_string().contains(&format!("{{{name}")),
            TokenTree::Punct(_) => false,
        };
        if is_read {
            return true;
        }
    }
    false
}

/// The name of the macro whose arguments would come after `before`.
pub fn macro_name(before: &[TokenTree]) -> Option<&Ident> {
    match before {
        [.., TokenTree::Ident(name), TokenTree::Punct(bang)] if bang.as_char() == '!' => Some(name),
        _ => None,
    }
}

/// The literals of a body, as the runtime's `Literal`s. Generators sometimes try them.
pub fn literals(krate: &TokenStream, body: TokenStream) -> TokenStream {
    let mut found = Vec::new();
    collect_literals(body, &mut found);
    found.truncate(MOST_LITERALS);
    quote!(&[#(#krate::__private::Literal::#found),*])
}

fn collect_literals(stream: TokenStream, found: &mut Vec<TokenStream>) {
    let tokens: Vec<_> = stream.into_iter().collect();
    for (index, token) in tokens.iter().enumerate() {
        let is_message = || {
            macro_name(&tokens[..index]).is_some_and(|name| MESSAGES.iter().any(|it| name == it))
        };
        match token {
            TokenTree::Literal(literal) => found.extend(runtime_literal(literal)),
            TokenTree::Group(group) if !is_message() => collect_literals(group.stream(), found),
            _ => {}
        }
    }
}

/// 0, 1 and 2 are common enough as it is.
fn runtime_literal(literal: &Literal) -> Option<TokenStream> {
    let integer = |value: u128| (value > 2).then(|| quote!(Integer(#value)));
    let text =
        |text: String| (text.len() <= 40 && !text.contains('{')).then(|| quote!(Text(#text)));
    match Lit::new(literal.clone()) {
        Lit::Int(int) => integer(int.base10_parse().ok()?),
        Lit::Byte(byte) => integer(byte.value().into()),
        Lit::Char(c) => text(c.value().into()),
        Lit::Str(string) => text(string.value()),
        Lit::Float(float) => {
            let bits = float.base10_parse::<f64>().ok()?.to_bits().into_token_stream();
            Some(quote!(Float(::core::primitive::f64::from_bits(#bits))))
        }
        _ => None,
    }
}
