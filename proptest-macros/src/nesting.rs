//! What a `forall!` must know of its surroundings: whether it is nested, and whether it awaits.

use proc_macro2::{Delimiter, Ident, Spacing, TokenStream, TokenTree};
use quote::{format_ident, quote};

use crate::tokens::{macro_name, mentions, refill};

/// Where a `forall!` is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// In a function of which we know nothing.
    Outermost,
    /// In the body of another, or of a `#[property]`, where nothing can await.
    Plain,
    /// The same, where something may.
    Async,
}

impl Place {
    /// What follows the `@` that marks a nested block.
    pub fn of(mark: &Ident) -> Self {
        if mark == "plain" { Self::Plain } else { Self::Async }
    }

    fn mark(self) -> Ident {
        format_ident!("{}", if self == Self::Plain { "plain" } else { "awaiting" })
    }
}

/// Marks each `forall!` in a body as nested, so that its block may consume outer values.
/// One in an inner function is left alone, as that may be called from anywhere.
pub fn mark_nested(body: TokenStream, mut place: Place) -> TokenStream {
    let mut tokens: Vec<TokenTree> = Vec::new();
    let (outer, mut is_in_signature) = (place, false);
    for mut token in body {
        match &mut token {
            TokenTree::Ident(_) if matches!(tokens.last(), Some(TokenTree::Ident(last)) if last == "fn") =>
            {
                is_in_signature = true;
            }
            TokenTree::Ident(word) if word == "async" => place = Place::Async,
            TokenTree::Punct(punct) if punct.as_char() == ';' => place = outer,
            TokenTree::Group(group) if is_in_signature => {
                is_in_signature = group.delimiter() != Delimiter::Brace;
            }
            TokenTree::Group(group) => {
                let (stream, name) = (group.stream(), macro_name(&tokens));
                if name.is_some_and(|name| name == "forall") {
                    if !matches!(stream.clone().into_iter().next(), Some(TokenTree::Punct(p)) if p.as_char() == '@')
                    {
                        let mark = place.mark();
                        refill(group, quote!(@#mark #stream));
                    }
                } else if mentions(stream.clone(), &|ident| ident == "forall") {
                    // Another macro may put it in a future.
                    refill(
                        group,
                        mark_nested(stream, if name.is_some() { Place::Async } else { place }),
                    );
                }
            }
            _ => {}
        }
        tokens.push(token);
    }
    tokens.into_iter().collect()
}

/// Whether a body awaits, other than inside an `async` block, closure or function of its own.
pub fn awaits(body: TokenStream, place: Place) -> bool {
    let tokens: Vec<_> = body.into_iter().collect();
    let mut is_after_async = false;
    tokens.iter().enumerate().any(|(index, token)| match token {
        TokenTree::Ident(ident) => {
            is_after_async |= ident == "async";
            ident == "await" && !is_after_async
        }
        TokenTree::Group(group) if is_after_async => {
            is_after_async = group.delimiter() != Delimiter::Brace;
            false
        }
        TokenTree::Group(group) => {
            let name = macro_name(&tokens[..index]).filter(|_| place != Place::Plain);
            name.is_some_and(|name| awaits_unseen(name, group.stream()))
                || awaits(group.stream(), place)
        }
        TokenTree::Punct(punct) => {
            is_after_async &= punct.as_char() != ';';
            false
        }
        TokenTree::Literal(_) => false,
    })
}

/// Whether a macro is one of those of tokio and futures that await without saying so. Their
/// `select!` has arms like `pattern = future => ..`, where that of a channel has `recv(r) -> pattern => ..`.
fn awaits_unseen(name: &Ident, arguments: TokenStream) -> bool {
    if name != "select" && name != "select_biased" {
        return name == "join" || name == "try_join";
    }
    let (mut signs, mut sign) = (Vec::new(), String::new());
    for token in arguments {
        if let TokenTree::Punct(punct) = token {
            sign.push(punct.as_char());
            signs.extend((punct.spacing() == Spacing::Alone).then(|| std::mem::take(&mut sign)));
        }
    }
    let has = |start: &str| signs.iter().any(|sign| sign.starts_with(start));
    let binds = signs.iter().any(|sign| ["=", "=&", "=*"].contains(&sign.as_str()));
    binds && has("=>") && !has("->")
}
