//! Finds the `cover!` calls in a body, so that a requirement counts even if no test case reaches it.

use std::ops::ControlFlow;

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::{Expr, ExprLit, Lit, Result, Token};

use crate::syntax::fragments::{self, Context, edit_group, ungrouped_expr};
use crate::syntax::written::Written;
use crate::tokens::{current_statement, is_punct, is_word, macro_name, mentions};

/// The words in lower case that a condition may have, and still be the same in every case.
const CONSTANT_WORDS: [&str; 12] = [
    "align_of",
    "as",
    "core",
    "is_empty",
    "len",
    "mem",
    "needs_drop",
    "size_of",
    "std",
    "u32",
    "u64",
    "usize",
];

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

/// Follows each `cover!` statement in `body` with a call that tells the runtime of it. If the macro is
/// the user's own, the runtime then knows that it requires nothing.
pub fn note_calls(krate: &TokenStream, body: TokenStream) -> TokenStream {
    if !mentions(body.clone(), &|word| word == "cover") {
        return body;
    }
    note_calls_in(krate, body.clone(), Context::Other).unwrap_or(body)
}

/// Returns `None` if `stream` has no `cover!` statement.
fn note_calls_in(
    krate: &TokenStream,
    stream: TokenStream,
    context: Context,
) -> Option<TokenStream> {
    if context == Context::MacroArguments {
        return None;
    }
    let tokens = Vec::from_iter(stream);
    let mut output = Vec::new();
    let mut is_changed = false;
    for (index, token) in tokens.iter().enumerate() {
        let edited =
            edit_group(&tokens, index, |inner, context| note_calls_in(krate, inner, context));
        is_changed |= edited.is_some();
        output.push(edited.unwrap_or_else(|| token.clone()));
        if let [before @ .., TokenTree::Group(arguments)] = &tokens[..index]
            && context == Context::Block
            && is_punct(token, ';')
            && macro_name(before).is_some_and(|name| name == "cover")
            && let Ok(Cover { label, .. }) = syn::parse2(arguments.stream())
        {
            let key = quote!(const { #krate::__private::Cover::key(::core::stringify!(#label)) });
            output.extend(quote!(#krate::__private::reached_cover(#key);));
            is_changed = true;
        }
    }
    is_changed.then(|| fragments::collect(&output, context))
}

/// Returns true if `before` ends with an `if` or a `match` and a condition that names no variable, such as
/// `N > 0`. Such a condition takes the same branch in every case.
fn ends_with_constant_condition(before: &[TokenTree]) -> bool {
    let before = current_statement(before);
    let keyword = before.iter().rposition(|token| is_word(token, "if") || is_word(token, "match"));
    let Some(condition) = keyword.map(|keyword| &before[keyword + 1..]) else { return false };
    let is_constant = |word: &Ident| word.to_string().starts_with(char::is_uppercase);
    let is_variable =
        |word: &Ident| !is_constant(word) && !CONSTANT_WORDS.iter().any(|known| word == known);
    let stream: TokenStream = condition.iter().cloned().collect();
    mentions(stream.clone(), &is_constant) && !mentions(stream, &is_variable)
}

/// Adds the `cover!` calls in `stream` that are surely part of this build to `found`.
///
/// A statement under a `#[cfg]` and the rules of a `macro_rules!` are skipped. The search breaks off at
/// a `cfg!`, because any code after it may be unreachable in this build. The branches of a
/// constant condition are skipped too, and the search breaks off if one of them may leave the body.
fn collect(stream: TokenStream, found: &mut Vec<Cover>) -> ControlFlow<()> {
    let tokens = Vec::from_iter(stream);
    let mut is_conditional = false;
    let mut is_constant_branch = false;
    for (index, token) in tokens.iter().enumerate() {
        let is_call_of = |wanted| macro_name(&tokens[..index]).is_some_and(|name| name == wanted);
        match token {
            TokenTree::Ident(word) => is_conditional |= word == "macro_rules",
            TokenTree::Punct(punct) => is_conditional &= punct.as_char() != ';',
            TokenTree::Group(group) if group.delimiter() == Delimiter::Bracket => {
                is_conditional |= mentions(group.stream(), &|word| word == "cfg");
            }
            TokenTree::Group(_) if is_call_of("cfg") => return ControlFlow::Break(()),
            TokenTree::Group(group)
                if group.delimiter() == Delimiter::Brace
                    && !is_conditional
                    && (is_constant_branch || ends_with_constant_condition(&tokens[..index])) =>
            {
                if mentions(group.stream(), &|word| word == "return" || word == "continue") {
                    return ControlFlow::Break(());
                }
                is_constant_branch =
                    tokens.get(index + 1).is_some_and(|next| is_word(next, "else"));
            }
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
