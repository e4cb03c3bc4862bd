//! Replaces the lifetime parameters of a property or a rule with `'_` in the generated code.
//!
//! The caller of `fn check<'a>(text: &'a str)` chooses `'a`. In the generated code there is no such
//! call: `text` borrows from a local variable, which cannot outlive a lifetime parameter. With `'_`
//! the compiler infers the lifetime that a caller would have chosen.

use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::Generics;

use super::fragments::{Context, edit, edit_group};
use crate::tokens::{current_statement, is_punct, is_word};

/// The keywords that begin an item, which may declare a lifetime of the same name for itself.
const ITEM_KEYWORDS: [&str; 7] = ["enum", "fn", "impl", "struct", "trait", "type", "union"];

/// Replaces each use in `code` of a lifetime that `generics` declares.
pub fn erase(code: TokenStream, generics: &Generics) -> TokenStream {
    let names: Vec<_> = generics.lifetimes().map(|param| &param.lifetime.ident).collect();
    if names.is_empty() {
        return code;
    }
    erase_in(code.clone(), Context::Other, &names).unwrap_or(code)
}

/// Returns `None` if `code` uses none of the lifetimes in `names`.
fn erase_in(code: TokenStream, context: Context, names: &[&Ident]) -> Option<TokenStream> {
    edit(code, context, |tokens, index| {
        if is_in_item(&tokens[..index]) {
            return None;
        }
        match &tokens[index] {
            TokenTree::Ident(name) if names.contains(&name) && is_lifetime(tokens, index) => {
                Some(Ident::new("_", name.span()).into())
            }
            _ => edit_group(tokens, index, |inner, context| erase_in(inner, context, names)),
        }
    })
}

/// Returns true if the tokens `before` a position end inside the header of an item, or just before its body.
fn is_in_item(before: &[TokenTree]) -> bool {
    current_statement(before).windows(2).any(|pair| {
        // A function pointer type has `(` after its `fn`.
        ITEM_KEYWORDS.iter().any(|keyword| is_word(&pair[0], keyword))
            && (matches!(pair[1], TokenTree::Ident(_)) || is_punct(&pair[1], '<'))
    })
}

/// Returns true if the identifier `tokens[index]` is the name in a lifetime, and not in a loop label.
fn is_lifetime(tokens: &[TokenTree], index: usize) -> bool {
    let [before @ .., quote] = &tokens[..index] else { return false };
    let is_label = tokens.get(index + 1).is_some_and(|next| is_punct(next, ':'))
        || before.last().is_some_and(|word| is_word(word, "break") || is_word(word, "continue"));
    is_punct(quote, '\'') && !is_label
}
