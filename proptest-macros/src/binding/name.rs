//! Turns the pattern of a binding into the name that reports and saved cases show.
//!
//! The name is part of the text that identifies a doctest's stored cases. Apart from whitespace, it
//! must never change.

use proc_macro2::{Delimiter, Group, Punct, Spacing, TokenStream, TokenTree};
use syn::Pat;

use crate::syntax::written::Written;
use crate::tokens::starts_with_operator;

/// Returns the text of `pattern` without `mut`, `ref` and `r#`. The result does not depend on how the
/// user spaced the pattern, so an `#[example]` can name an argument by repeating its pattern.
pub fn name_of(pattern: &Written<Pat>) -> String {
    let text = respaced(pattern.source()).to_string();
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '#';
    let words = text.split_inclusive(|c| !is_in_word(c));
    let kept = words.filter(|word| !matches!(*word, "mut " | "ref "));
    kept.map(|word| word.trim_start_matches("r#")).collect()
}

/// Rebuilds `stream` so that its punctuation prints with uniform spacing.
fn respaced(stream: TokenStream) -> TokenStream {
    let tokens = flattened(stream);
    let respace = |(index, token): (usize, &TokenTree)| match token {
        TokenTree::Group(group) => Group::new(group.delimiter(), respaced(group.stream())).into(),
        TokenTree::Punct(punct) => {
            let is_joint = matches!(punct.as_char(), '-' | '\'')
                || [(':', ':'), ('.', '.'), ('.', '=')]
                    .iter()
                    .any(|&(first, second)| starts_with_operator(&tokens[index..], first, second));
            Punct::new(punct.as_char(), if is_joint { Spacing::Joint } else { Spacing::Alone })
                .into()
        }
        other => other.clone(),
    };
    tokens.iter().enumerate().map(respace).collect()
}

/// Returns the tokens of `stream`, with each `macro_rules!` fragment replaced by its content.
fn flattened(stream: TokenStream) -> Vec<TokenTree> {
    let flatten = |token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
            flattened(group.stream())
        }
        other => vec![other],
    };
    stream.into_iter().flat_map(flatten).collect()
}
