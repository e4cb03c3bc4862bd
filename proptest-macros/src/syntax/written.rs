//! Parses a piece of syntax into a syn tree, and keeps the tokens that the user wrote beside it.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Pat, Result};

use super::fragments::{self, Context};
use crate::tokens::{is_group, is_punct, is_word, starts_with_operator};

/// A syntax tree together with the tokens that it was parsed from.
///
/// The macros inspect the tree, but print the tokens: printing a tree rebuilds every group in it, and
/// the text of a doctest's bindings is hashed into the names of stored files.
#[derive(Clone)]
pub struct Written<T> {
    /// The parsed form. Its `macro_rules!` fragments are protected, so any part of it may be printed.
    pub tree: T,
    tokens: Vec<TokenTree>,
}

impl<T> Written<T> {
    /// Parses the start of `input` with `parser`. Consumes nothing if that fails.
    pub fn parse_with(input: ParseStream, parser: fn(ParseStream) -> Result<T>) -> Result<Self> {
        let mut tokens = lookahead(input);
        let (tree, length) = parse_prefix(&tokens, parser)?;
        tokens.truncate(length);
        for _ in 0..length {
            input.parse::<TokenTree>()?;
        }
        Ok(Self { tree, tokens })
    }

    /// Returns exactly the tokens that the user wrote. They are for messages and names; generated code
    /// must use [`ToTokens`], which protects fragments.
    pub fn source(&self) -> TokenStream {
        self.tokens.iter().cloned().collect()
    }

    /// Returns the span of the first token, where errors about the whole piece point.
    pub fn start(&self) -> Span {
        self.source().span()
    }
}

impl Written<Pat> {
    /// Parses a pattern, which may have alternatives.
    pub fn parse_pattern(input: ParseStream) -> Result<Self> {
        Self::parse_with(input, Pat::parse_multi)
    }

    /// Prints the pattern for a `let` or a parameter, where alternatives need parentheses.
    pub fn to_single_pattern(&self) -> TokenStream {
        match &self.tree {
            Pat::Or(_) | Pat::Paren(_) if !self.is_parenthesized() => quote!((#self)),
            _ => self.to_token_stream(),
        }
    }

    fn is_parenthesized(&self) -> bool {
        matches!(&self.tokens[..], [only] if is_group(only, Delimiter::Parenthesis))
    }
}

impl<T: Parse> Parse for Written<T> {
    fn parse(input: ParseStream) -> Result<Self> {
        Self::parse_with(input, T::parse)
    }
}

impl<T> ToTokens for Written<T> {
    fn to_tokens(&self, output: &mut TokenStream) {
        match &self.tokens[..] {
            // The generated code gives a lone fragment no operator as a neighbour.
            [only] => only.to_tokens(output),
            tokens => output.extend(fragments::collect(tokens, Context::Other)),
        }
    }
}

/// Parses the start of `tokens` with `parser`. Returns the result and the number of tokens that it took.
pub fn parse_prefix<T>(
    tokens: &[TokenTree],
    parser: impl FnOnce(ParseStream) -> Result<T>,
) -> Result<(T, usize)> {
    let parse = |input: ParseStream| {
        let tree = parser(input)?;
        let unused = input.parse::<TokenStream>()?.into_iter().count();
        Ok((tree, tokens.len().saturating_sub(unused)))
    };
    parse.parse2(fragments::protect_all(tokens.iter().cloned().collect(), Context::Other))
}

/// Returns the tokens of `input` that the next piece of syntax could include. No piece goes on past
/// a `;`, into a `=>` or into the next function, so a long input is not copied for each piece.
fn lookahead(input: ParseStream) -> Vec<TokenTree> {
    let mut tokens = Vec::new();
    let mut cursor = input.cursor();
    while let Some((token, rest)) = cursor.token_tree() {
        tokens.push(token);
        cursor = rest;
        let last_two = &tokens[tokens.len().saturating_sub(2)..];
        let begins_function =
            matches!(last_two, [keyword, TokenTree::Ident(_)] if is_word(keyword, "fn"));
        if begins_function || starts_with_operator(last_two, '=', '>') {
            tokens.truncate(tokens.len() - 2);
            break;
        }
        if last_two.last().is_some_and(|last| is_punct(last, ';')) {
            break;
        }
    }
    tokens
}
