//! Finds the code that is written in a body but is not part of it: closures, `async` blocks, constants
//! and items. A `return` there does not leave the body, so [`exits`](super::exits) skips such code.

use proc_macro2::{Delimiter, Spacing, TokenTree};
use syn::ExprClosure;
use syn::parse::Parse;

use crate::syntax::written::parse_prefix;
use crate::tokens::{ends_with_braces, is_group, is_punct, is_word, is_written};

/// The keywords that an operand may follow.
const PREFIX_KEYWORDS: [&str; 11] =
    ["async", "break", "else", "if", "in", "let", "match", "move", "mut", "return", "while"];
/// The keywords that begin code which ends with its first block, or else at a `;`.
const BLOCK_KEYWORDS: [&str; 7] = ["async", "const", "enum", "impl", "mod", "struct", "trait"];

/// Returns the number of tokens in the closure, `async` block, constant or item with which `rest` begins.
/// Returns `None` if it begins with none. `before` are the tokens that precede `rest`.
pub fn separate_length(before: &[TokenTree], rest: &[TokenTree]) -> Option<usize> {
    let through = |is_end: &dyn Fn(&TokenTree) -> bool| {
        rest.iter().position(is_end).map_or(rest.len(), |end| end + 1)
    };
    let statement_length = || through(&|token| is_punct(token, ';'));
    let first = &rest[0];
    if is_punct(first, '|') {
        if ends_operand(before) {
            // The second half of a `||` between operands must not be taken for a closure.
            let is_joint =
                matches!(first, TokenTree::Punct(bar) if bar.spacing() == Spacing::Joint);
            return Some(
                1 + usize::from(is_joint && rest.get(1).is_some_and(|next| is_punct(next, '|'))),
            );
        }
        let statement = &rest[..statement_length()];
        return Some(
            parse_prefix(statement, ExprClosure::parse)
                .map_or(statement.len(), |(_, length)| length),
        );
    }
    // These keywords have other uses, in `'static`, `*const T`, `&raw const x` and `fn(u8)`.
    let has_prefix = before
        .last()
        .is_some_and(|last| is_punct(last, '\'') || is_punct(last, '*') || is_word(last, "raw"));
    let is_named = matches!(rest.get(1), Some(TokenTree::Ident(_)));
    let is_async_closure = is_word(first, "async")
        && rest[1..]
            .iter()
            .find(|token| !is_word(token, "move"))
            .is_some_and(|next| is_punct(next, '|'));
    if has_prefix || is_async_closure || is_executor_block(rest) {
        return None;
    }
    let has_type = rest.iter().skip(2).take(2).any(|token| is_punct(token, ':'));
    if ["const", "static"].iter().any(|word| is_word(first, word)) && is_named && has_type {
        return Some(statement_length());
    }
    let ends_with_block =
        is_word(first, "fn") && is_named || BLOCK_KEYWORDS.iter().any(|word| is_word(first, word));
    ends_with_block.then(|| through(&|token| ends_with_braces(token) || is_punct(token, ';')))
}

/// Returns true if `tokens` begin with an `async` that a macro has put before the user's block, as
/// `#[tokio::test]` does. That block is the body of the user's `async fn`.
fn is_executor_block(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [keyword, block, ..]
        if is_word(keyword, "async")
            && is_group(block, Delimiter::Brace)
            && !is_written(keyword)
            && block.span().source_text().is_some_and(|text| text.starts_with('{')))
}

/// Returns true if `tokens` surely end with an operand, so that a `|` after them is an operator.
pub fn ends_operand(tokens: &[TokenTree]) -> bool {
    match tokens {
        [] => false,
        // A label or an attribute.
        [.., sigil, _] if is_punct(sigil, '\'') || is_punct(sigil, '#') => false,
        [.., TokenTree::Ident(word)] => !PREFIX_KEYWORDS.iter().any(|keyword| word == keyword),
        [.., TokenTree::Group(group)] => group.delimiter() != Delimiter::Brace,
        [.., TokenTree::Literal(_)] => true,
        [.., punct] => is_punct(punct, '?'),
    }
}
