//! A place in a list of tokens.
//!
//! A fragment of a `macro_rules!`, such as `$vis` or `$ty`, arrives as a group with no delimiter. It is opened
//! only to take a token that was asked for, so an expression or a type in one stays whole.

use std::rc::Rc;

use proc_macro2::{Delimiter, Group, Ident, Literal, Spacing, Span, TokenStream, TokenTree};
use quote::ToTokens;

use super::error::{Error, Result};

/// The signs of several characters of which no part may be taken for a sign of its own.
const COMPOUNDS: [&str; 4] = ["::", "->", "=>", "..="];

#[derive(Clone)]
pub struct Input {
    tokens: Rc<Vec<TokenTree>>,
    at: usize,
}

impl Input {
    pub fn new(tokens: &dyn ToTokens) -> Self {
        let mut tokens = Vec::from_iter(tokens.to_token_stream());
        tokens.retain(|token| fragment(token).is_none_or(|it| !it.is_empty()));
        Self { tokens: Rc::new(tokens), at: 0 }
    }

    pub fn inside(group: &Group) -> Self {
        Self::new(&group.stream())
    }

    pub fn peek(&self) -> Option<&TokenTree> {
        self.tokens.get(self.at)
    }

    pub fn is_empty(&self) -> bool {
        self.peek().is_none()
    }

    pub fn span(&self) -> Span {
        self.peek().map_or(Span::call_site(), TokenTree::span)
    }

    pub fn error(&self, message: &str) -> Error {
        Error::at(self.span(), message)
    }

    /// The next word or sign. It is empty for a literal, a group or the end.
    pub fn text(&self) -> String {
        match self.peek() {
            Some(TokenTree::Ident(word)) => word.to_string(),
            Some(TokenTree::Punct(punct)) => match COMPOUNDS.iter().find(|it| self.spells(it)) {
                Some(sign) => sign.to_string(),
                None => punct.to_string(),
            },
            _ => String::new(),
        }
    }

    /// Whether the next characters are those of `sign`, with no space between them.
    pub fn spells(&self, sign: &str) -> bool {
        sign.char_indices().all(|(nth, c)| {
            matches!(self.tokens.get(self.at + nth), Some(TokenTree::Punct(it))
                if it.as_char() == c && (it.spacing() == Spacing::Joint || nth + 1 == sign.len()))
        })
    }

    /// Goes past one token, or one compound sign.
    pub fn skip(&mut self) {
        let is_sign = matches!(self.peek(), Some(TokenTree::Punct(_)));
        self.at = self.tokens.len().min(self.at + if is_sign { self.text().len() } else { 1 });
    }

    /// Whether the word or sign `text` is next.
    pub fn is(&self, text: &str) -> bool {
        self.opened().text() == text
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.take(&|it| it.text() == text).is_some()
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.error(&format!("expected `{text}`"))) }
    }

    /// A name, or a keyword.
    pub fn word(&mut self) -> Option<Ident> {
        match self.take(&|it| matches!(it.peek(), Some(TokenTree::Ident(_))))? {
            TokenTree::Ident(word) => Some(word),
            _ => None,
        }
    }

    pub fn literal(&mut self) -> Option<Literal> {
        match self.take(&|it| matches!(it.peek(), Some(TokenTree::Literal(_))))? {
            TokenTree::Literal(literal) => Some(literal),
            _ => None,
        }
    }

    pub fn group(&mut self, delimiter: Delimiter) -> Option<Group> {
        match self.take(&|it| it.is_group(delimiter))? {
            TokenTree::Group(group) => Some(group),
            _ => None,
        }
    }

    pub fn is_group(&self, delimiter: Delimiter) -> bool {
        matches!(self.peek(), Some(TokenTree::Group(it)) if it.delimiter() == delimiter)
    }

    /// What has been read since `self` was `earlier`.
    pub fn since(&self, earlier: &Self) -> TokenStream {
        self.tokens[earlier.at..self.at].iter().cloned().collect()
    }

    pub fn rest(&self) -> TokenStream {
        self.tokens[self.at..].iter().cloned().collect()
    }

    fn take(&mut self, is_wanted: &dyn Fn(&Self) -> bool) -> Option<TokenTree> {
        *self = Some(self.opened()).filter(is_wanted)?;
        let token = self.peek().cloned();
        self.skip();
        token
    }

    /// With the tokens of a fragment that is next in its place.
    pub fn opened(&self) -> Self {
        let Some(inner) = self.peek().and_then(fragment) else { return self.clone() };
        let (before, after) = (&self.tokens[..self.at], &self.tokens[self.at + 1..]);
        let tokens = [before, &Self::new(&inner).tokens, after].concat();
        Self { tokens: Rc::new(tokens), at: self.at }.opened()
    }
}

fn fragment(token: &TokenTree) -> Option<TokenStream> {
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => Some(group.stream()),
        _ => None,
    }
}
