//! Looks through token streams that are otherwise passed on unparsed.

use proc_macro2::{Delimiter, Group, Ident, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};

use crate::syntax::literal;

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
    if let Some(value) = literal::integer(literal).or(literal::byte(literal).map(u128::from)) {
        (value > 2).then(|| quote!(Integer(#value)))
    } else if let Some(bits) = literal::float(literal).map(f64::to_bits) {
        Some(quote!(Float(::core::primitive::f64::from_bits(#bits))))
    } else {
        let text = literal::string(literal).or(literal::character(literal).map(String::from))?;
        (text.len() <= 40 && !text.contains('{')).then(|| quote!(Text(#text)))
    }
}

/// A name without its `r#`.
pub fn unraw(name: &Ident) -> String {
    name.to_string().trim_start_matches("r#").to_owned()
}

pub fn refill(group: &mut Group, stream: TokenStream) {
    let span = group.span();
    *group = Group::new(group.delimiter(), stream);
    group.set_span(span);
}
