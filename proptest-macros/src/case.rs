//! What `#[property]` and `forall!` both expand to.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};

use crate::tokens::{at, literals, located, mark_nested};

/// A body, with the return type that it declares.
pub struct Body {
    pub output: TokenStream,
    pub tokens: TokenStream,
    /// Where a `false` or an `Err` is reported.
    pub span: Span,
}

impl Body {
    /// A statement that runs the body and judges its outcome. As a closure, so that `return` and
    /// `?` cannot skip the checks of an outer block.
    pub fn run(&self, krate: &TokenStream) -> TokenStream {
        let (output, tokens) = (&self.output, mark_nested(self.tokens.clone()));
        let krate = located(krate, self.span);
        quote_spanned!(self.span=> #krate::__private::block(|| #output #tokens);)
    }

    /// An expression for the `Site` of a property with this body.
    pub fn site(&self, krate: &TokenStream, is_test: bool) -> TokenStream {
        let literals = literals(krate, self.tokens.clone());
        let item = quote_spanned!(at(self.span)=> {
            fn site() {}
            ::core::any::type_name_of_val(&site)
        });
        quote!(#krate::__private::Site { item: #item, is_test: #is_test, literals: const { #literals } })
    }
}
