//! A mistake in the user's code, and where it is.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote_spanned};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug)]
pub struct Error {
    start: Span,
    end: Span,
    message: String,
}

impl Error {
    pub fn at(span: Span, message: &str) -> Self {
        Self { start: span, end: span, message: message.to_owned() }
    }

    pub fn on(tokens: &dyn ToTokens, message: &str) -> Self {
        let last = tokens.to_token_stream().into_iter().last();
        Self { end: last.map_or(span(tokens), |it| it.span()), ..Self::at(span(tokens), message) }
    }
}

/// rustc underlines from the first token of the call to its last.
impl ToTokens for Error {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let message = &self.message;
        tokens.extend(quote_spanned!(self.start=> ::core::compile_error!));
        tokens.extend(quote_spanned!(self.end=> { #message }));
    }
}

/// That of the first token, as stable Rust cannot join spans.
pub fn span(tokens: &dyn ToTokens) -> Span {
    tokens.to_token_stream().into_iter().next().map_or(Span::call_site(), |it| it.span())
}
