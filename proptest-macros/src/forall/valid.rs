//! Checks a `forall!` block as it is parsed, and explains common slips better than a parser's error does.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use syn::parse::Parse;
use syn::{Attribute, Error, Expr, Result};

use crate::errors::Errors;
use crate::syntax::attributes;
use crate::syntax::written::parse_prefix;
use crate::tokens::{is_group, is_punct, is_word, starts_with_operator};

/// The end of an error message that shows a correct block.
pub const USAGE: &str = "as in `forall!(xs: Vec<u8>, i in 0..=xs.len() => { .. })`";

/// Checks that the `arguments` of a block begin with a binding and contain a `=>`.
pub fn check_outline(arguments: &[TokenTree]) -> Result<()> {
    let bindings = before_arrow(arguments);
    let start = arguments.first().map_or(Span::call_site(), TokenTree::span);
    if bindings.first().is_none_or(|first| is_punct(first, '|')) {
        return Err(Error::new(start, format!("expected a binding, {USAGE}")));
    }
    if bindings.len() < arguments.len() {
        return Ok(());
    }
    // In `x in 0..n { .. }` the braces are a body that lacks its `=>`.
    let span = match arguments.last() {
        Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace => group.span_open(),
        _ => start,
    };
    Err(Error::new(span, format!("expected `=>` and a body after the bindings, {USAGE}")))
}

/// Refuses the attributes on a binding that belong on the argument of a function.
pub fn check_attributes(attrs: &[Attribute], errors: &mut Errors) {
    for attr in attrs.iter().filter(|attr| attributes::is_any(attr, &["strategy"])) {
        errors.add(attr, "in `forall!`, a strategy follows its pattern, as in `x in 0..10`");
    }
}

/// Checks the `tokens` that follow the `=>` at `arrow`. Returns true if they parse as one expression
/// other than a block. Syntax errors in the body are left for rustc to report.
pub fn check_body(tokens: &[TokenTree], arrow: Span) -> Result<bool> {
    match tokens {
        [] => {
            let message = "expected a body after `=>`: a condition, or a block with assertions";
            return Err(Error::new(arrow, message));
        }
        [only] if is_group(only, Delimiter::Brace) => return Ok(false),
        _ => {}
    }
    let Ok((_, length)) = parse_prefix(tokens, Expr::parse) else { return Ok(false) };
    match tokens.get(length) {
        Some(comma) if is_punct(comma, ',') => Err(Error::new(
            comma.span(),
            "unexpected `,` after the body; join conditions with `&&`, or write a block with assertions",
        )),
        next => Ok(next.is_none()),
    }
}

/// Improves the parser's `error` about the type that `rest` begins with, after the `:` at `colon`.
pub fn explain_type(rest: &[TokenTree], colon: Span, error: Error) -> Error {
    let tokens = before_arrow(rest);
    if tokens.first().is_none_or(|first| is_punct(first, ',') || is_word(first, "in")) {
        return Error::new(colon, "expected a type after `:`, such as `u8`");
    }
    let tokens = tokens.split(|token| is_word(token, "in")).next().unwrap_or_default();
    unclosed_angle(tokens, |_| true).or_else(|| dangling_operator(tokens)).unwrap_or(error)
}

/// Improves the parser's `error` about the strategy that `rest` begins with, after the `in` at `keyword`.
pub fn explain_strategy(rest: &[TokenTree], keyword: Span, error: Error) -> Error {
    let tokens = before_arrow(rest);
    if tokens.first().is_none_or(|first| is_punct(first, ',')) {
        return Error::new(keyword, "expected a strategy after `in`, such as `0..10`");
    }
    let follows_turbofish =
        |before: &[TokenTree]| before.last().is_some_and(|last| is_punct(last, ':'));
    unclosed_angle(tokens, follows_turbofish).or_else(|| dangling_operator(tokens)).unwrap_or(error)
}

/// Returns an error about the first `<` in `tokens` that no `>` closes, or `None` if there is none.
/// `opens_generics` tells from the tokens before an outermost `<` that it is not a comparison.
fn unclosed_angle(tokens: &[TokenTree], opens_generics: fn(&[TokenTree]) -> bool) -> Option<Error> {
    let mut open = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let before = &tokens[..index];
        if is_punct(token, '<') && (!open.is_empty() || opens_generics(before)) {
            open.push(token.span());
        } else if is_punct(token, '>') && !before.last().is_some_and(|last| is_punct(last, '-')) {
            open.pop();
        }
    }
    Some(Error::new(*open.first()?, "this `<` has no matching `>`"))
}

/// Returns an error about the first operator in `tokens` that ends a binding, or `None` if there is none.
fn dangling_operator(tokens: &[TokenTree]) -> Option<Error> {
    tokens.split(|token| is_punct(token, ',')).find_map(|piece| {
        let is_operator = |token: &&TokenTree| matches!(token, TokenTree::Punct(_));
        let operator = &piece[piece.len() - piece.iter().rev().take_while(is_operator).count()..];
        let text: String = operator.iter().map(ToString::to_string).collect();
        // A type, an expression or an open range may end with these.
        if text.trim_end_matches(['>', '?']).is_empty() || text == ".." {
            return None;
        }
        let operator: TokenStream = operator.iter().cloned().collect();
        Some(Error::new_spanned(operator, format!("expected an operand after `{text}`")))
    })
}

/// Returns the tokens before the first `=>`, or all of them if there is none.
fn before_arrow(tokens: &[TokenTree]) -> &[TokenTree] {
    let arrow = (0..tokens.len()).find(|&index| starts_with_operator(&tokens[index..], '=', '>'));
    &tokens[..arrow.unwrap_or(tokens.len())]
}
