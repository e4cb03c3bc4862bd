//! What `#[property]` and `forall!` both expand to.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use crate::binding::Binding;
use crate::covers::covers;
use crate::nesting::{Place, mark_nested};
use crate::tokens::{at, literals, located, mentions};

/// A body, with the return type that it declares.
pub struct Body {
    pub output: TokenStream,
    pub tokens: TokenStream,
    /// Where a `false` or an `Err` is reported.
    pub span: Span,
}

impl Body {
    /// A statement that runs the body and judges its outcome. As a closure, so that `return` and `?`
    /// cannot skip the checks of an outer block.
    pub fn run(&self, krate: &TokenStream, call: &dyn ToTokens) -> TokenStream {
        let (krate, closure) = (located(krate, self.span), self.closure());
        quote_spanned!(self.span=> #krate::__private::Call::body(#call, #closure);)
    }

    fn closure(&self) -> TokenStream {
        let (output, tokens) = (&self.output, mark_nested(self.tokens.clone(), Place::Plain));
        quote_spanned!(self.span=> || #output #tokens)
    }

    /// Like [`run`](Self::run), for a body that awaits.
    pub fn run_async(&self, krate: &TokenStream) -> TokenStream {
        let (tokens, krate) =
            (mark_nested(self.tokens.clone(), Place::Async), located(krate, self.span));
        let body = quote_spanned!(at(self.span)=> async { #tokens }.await);
        quote_spanned!(self.span=> #krate::__private::enter(); #krate::__private::judge(#body);)
    }

    /// An expression for the `Site` of a property with this body.
    pub fn site(&self, krate: &TokenStream, bindings: &[Binding]) -> TokenStream {
        let literals = literals(krate, self.tokens.clone());
        let covers = covers(krate, self.tokens.clone());
        let item = quote_spanned!(at(self.span)=> {
            fn site() {}
            ::core::any::type_name_of_val(&site)
        });
        let bindings: String = bindings.iter().map(Binding::text).collect();
        let is_async = mentions(self.tokens.clone(), &|word| word == "async");
        quote!(#krate::__private::Site {
            item: #item,
            closure: ::core::any::type_name_of_val(&|| ()),
            is_test: ::core::cfg!(test),
            is_async: #is_async,
            package: (::core::option_env!("CARGO_PKG_NAME"), ::core::option_env!("CARGO_MANIFEST_DIR")),
            is_binary: ::core::option_env!("CARGO_BIN_NAME").is_some(),
            bindings: #bindings,
            literals: const { #literals },
            covers: const { #covers },
            file: ::core::file!(),
        })
    }
}
