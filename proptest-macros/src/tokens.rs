//! Helpers that all the macros use to search token streams and to give spans to generated code.

use proc_macro2::{Delimiter, Group, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};

/// Names a generated variable that the user's code can neither see nor shadow.
///
/// Hygiene separates the variable from the user's variables, but not from statics and constants,
/// which a `let` may not shadow. The prefix keeps it apart from those.
pub fn hidden(name: &str) -> Ident {
    Ident::new(&format!("__forall_{name}"), Span::mixed_site())
}

/// Returns a span for generated tokens whose errors should point at `span`. The tokens still count
/// as macro output, so lints leave them alone.
pub fn at(span: Span) -> Span {
    Span::call_site().located_at(span)
}

/// Makes errors about `tokens` point at `span`, without changing how their names resolve.
pub fn located(tokens: &TokenStream, span: Span) -> TokenStream {
    let locate = |mut token: TokenTree| {
        token.set_span(token.span().located_at(span));
        token
    };
    tokens.clone().into_iter().map(locate).collect()
}

/// Writes a call of a function in `proptest_core::__private`, whose errors point at `span`.
/// `function` is the name, with any generic arguments.
pub fn private_call(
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

/// The path of the library, unless a `crate = path` option gives another.
pub fn default_crate() -> TokenStream {
    quote!(::proptest_core)
}

/// Returns true if `is_wanted` accepts some identifier or keyword in `tokens`, at any depth.
pub fn mentions(tokens: TokenStream, is_wanted: &dyn Fn(&Ident) -> bool) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => is_wanted(&ident),
        TokenTree::Group(group) => mentions(group.stream(), is_wanted),
        _ => false,
    })
}

/// Returns the macro's name if the tokens `before` a group end in `name!`, so that the group holds
/// the arguments of a macro call. Returns `None` otherwise, as for `if !(..)`.
pub fn macro_name(before: &[TokenTree]) -> Option<&Ident> {
    let [.., TokenTree::Ident(name), bang] = before else { return None };
    let is_keyword = || syn::parse2::<Ident>(name.to_token_stream()).is_err();
    (is_punct(bang, '!') && !is_keyword()).then_some(name)
}

/// Returns false if another macro made `token`, so that the source has other text at its span.
pub fn is_written(token: &TokenTree) -> bool {
    token.span().source_text().is_none_or(|text| text == token.to_string())
}

/// Returns true if `token` is the punctuation character `wanted`.
pub fn is_punct(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted)
}

/// Returns true if `token` is the identifier or keyword `wanted`.
pub fn is_word(token: &TokenTree, wanted: &str) -> bool {
    matches!(token, TokenTree::Ident(word) if word == wanted)
}

/// Returns true if `token` is a group with the given delimiter.
pub fn is_group(token: &TokenTree, delimiter: Delimiter) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == delimiter)
}

/// Returns true if `tokens` begin with the two-character operator `first` `second`, such as `=>`.
pub fn starts_with_operator(tokens: &[TokenTree], first: char, second: char) -> bool {
    matches!(tokens, [TokenTree::Punct(punct), next, ..]
        if punct.as_char() == first && punct.spacing() == Spacing::Joint && is_punct(next, second))
}

/// Returns true if `token` is a `{ .. }` group, or a `macro_rules!` fragment that ends with one.
pub fn ends_with_braces(token: &TokenTree) -> bool {
    is_group(&last_token(token), Delimiter::Brace)
}

/// Returns the last token inside `token` if it is a `macro_rules!` fragment, and else `token` itself.
pub fn last_token(token: &TokenTree) -> TokenTree {
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
            group.stream().into_iter().last().map_or(token.clone(), |last| last_token(&last))
        }
        _ => token.clone(),
    }
}

/// Returns the tokens at the end of `before` that belong to the current statement or item: those
/// after the last `;` or `{ .. }`.
pub fn current_statement(before: &[TokenTree]) -> &[TokenTree] {
    let ends_statement =
        |token: &TokenTree| is_punct(&last_token(token), ';') || ends_with_braces(token);
    &before[before.iter().rposition(ends_statement).map_or(0, |end| end + 1)..]
}

/// Returns a group with the delimiter and span of `group`, and with `stream` inside.
pub fn with_stream(group: &Group, stream: TokenStream) -> Group {
    let mut rebuilt = Group::new(group.delimiter(), stream);
    rebuilt.set_span(group.span());
    rebuilt
}
